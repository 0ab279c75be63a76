"""Options that several commands share are written once, as the fields of a dataclass."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from typing import Any


def with_groups_expanded(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer each dataclass parameter as its fields, and rebuild it for the command."""
    declared = inspect.signature(command, eval_str=True).parameters
    groups = {
        name: inspect.signature(parameter.annotation, eval_str=True).parameters
        for name, parameter in declared.items()
        if isinstance(parameter.annotation, type) and is_dataclass(parameter.annotation)
    }
    shown = [
        member.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, parameter in declared.items()
        for member in (groups[name].values() if name in groups else [parameter])
    ]

    @wraps(command)
    def expanded(**values: Any) -> None:
        for name, members in groups.items():
            values[name] = declared[name].annotation(**{key: values.pop(key) for key in members})
        command(**values)

    vars(expanded)["__signature__"] = inspect.Signature(shown)
    expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in shown}
    return expanded
