"""Options for a game with unknown entries."""

from dataclasses import dataclass
from typing import Annotated, Any

import typer


def _option(name: str, about: str, metavar: str | None = None) -> Any:
    return typer.Option(name, help=about, metavar=metavar)


@dataclass(frozen=True)
class Unknowns:
    assume: Annotated[
        list[str] | None, _option("--assume", 'Limit the unknowns: "k > -4", "a < 0 < b".', "TEXT")
    ] = None
    integer: Annotated[bool, _option("--integer", "The unknowns are integers.")] = False
    stable: Annotated[bool, _option("--stable", "For which k is the game stable?")] = False
    play_safe: Annotated[
        list[str] | None, _option("--play-safe", "For which k is this play-safe?", "LABEL")
    ] = None
    dominated: Annotated[
        list[str] | None, _option("--dominated", "For which k is this dominated?", "LABEL")
    ] = None
    value: Annotated[str | None, _option("--value", "Which k gives this value?", "V")] = None
    probability: Annotated[
        list[str] | None, _option("--probability", "Which k makes this optimal?", "LABEL=P")
    ] = None
    graph: Annotated[bool, _option("--graph", "Draw the value against k.")] = False

    def given(self) -> dict[str, Any]:
        """The options that were set, as keywords for `solve`, `explain` and `mark_scheme`."""
        return {name: given for name, given in vars(self).items() if given not in (None, False)}
