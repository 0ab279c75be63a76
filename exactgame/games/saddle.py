"""Play-safe strategies and saddle points."""

from typing import NamedTuple

from sympy import Rational

from exactgame.model import Game
from exactgame.scalars import ratio


class PlaySafe(NamedTuple):
    """`rows` and `columns` are every play-safe strategy, ties included."""

    row_minima: tuple[Rational, ...]
    column_maxima: tuple[Rational, ...]
    maximin: Rational
    minimax: Rational
    rows: tuple[int, ...]
    columns: tuple[int, ...]

    @property
    def stable(self) -> bool:
        return bool(self.maximin == self.minimax)

    @property
    def saddle_points(self) -> tuple[tuple[int, int], ...]:
        return tuple((i, j) for i in self.rows for j in self.columns) if self.stable else ()


def play_safe(game: Game) -> PlaySafe:
    cells, scale = game.payoffs.rows, game.payoffs.scale
    minima, maxima = list(map(min, cells)), list(map(max, zip(*cells, strict=True)))
    maximin, minimax = max(minima), min(maxima)
    return PlaySafe(
        tuple(ratio(least, scale) for least in minima),
        tuple(ratio(most, scale) for most in maxima),
        ratio(maximin, scale),
        ratio(minimax, scale),
        tuple(i for i, least in enumerate(minima) if least == maximin),
        tuple(j for j, most in enumerate(maxima) if most == minimax),
    )
