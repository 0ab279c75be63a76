"""GAME, and the options that say how to read it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from exactgame.model import Game


@dataclass(frozen=True)
class Reading:
    """How to read a table."""

    def load(self, game: str) -> Game:
        from exactgame.model import Game

        return Game([row.split() for row in game.split(";")])


GameArgument = Annotated[
    str,
    typer.Argument(
        metavar="GAME", help='A file, - for standard input, or a matrix: "2 1 -1; -3 -2 2".'
    ),
]
