"""Options that several commands share are written once, as the fields of a dataclass."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from typing import Any

import typer

_KEYWORD = inspect.Parameter.KEYWORD_ONLY
_LAST = {"unknowns": 1, "reading": 2, "model_reading": 3, "output": 4}


def with_groups_expanded(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer each dataclass parameter as its fields, and rebuild it for the command.

    Help lists the command's own options first, then its groups, those in `_LAST` last.
    """
    declared = inspect.signature(command, eval_str=True).parameters
    groups = {
        name: inspect.signature(parameter.annotation, eval_str=True).parameters
        for name, parameter in declared.items()
        if isinstance(parameter.annotation, type) and is_dataclass(parameter.annotation)
    }
    members = [parameter for name, parameter in declared.items() if name not in groups]
    for name in sorted(groups, key=lambda name: _LAST.get(name, 0)):
        members += groups[name].values()
    members.append(inspect.Parameter("context", _KEYWORD, annotation=typer.Context))
    shown = [member.replace(kind=_KEYWORD) for member in members]

    @wraps(command)
    def expanded(context: typer.Context, **values: Any) -> None:
        if context.args:
            context.fail(
                f'"{context.args[0].strip()}" is one argument too many. Put quotes round anything '
                'that has spaces in it, as in "2 1 -1; -3 -2 2".'
            )
        for name, fields in groups.items():
            values[name] = declared[name].annotation(**{key: values.pop(key) for key in fields})
        command(**values)

    vars(expanded)["__signature__"] = inspect.Signature(shown)
    expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in shown}
    return expanded
