"""A game's answers as sympy formulas, each with the condition under which it holds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from sympy import Expr, Integer, cancel
from sympy.logic.boolalg import Boolean

from exactgame.model import Player
from exactgame.symbolic.formulas import Formula
from exactgame.symbolic.regions import Region
from exactgame.symbolic.sides import Saddle, Side, reduction
from exactgame.symbolic.spaces import Condition, OneUnknown, Space
from exactgame.symbolic.sweep import Stretch


@dataclass(frozen=True, repr=False)
class Piece:
    """The value and an optimal strategy for each player, wherever `condition` holds."""

    value: Expr
    row: tuple[Expr, ...]
    column: tuple[Expr, ...]
    where: Condition
    space: Space = field(compare=False)

    @property
    def condition(self) -> Boolean:
        return self.space.relation(self.where)

    def mix(self, player: Player) -> tuple[Expr, ...]:
        return self.row if player == "row" else self.column

    def __repr__(self) -> str:
        return f"Piece({self.condition}: value={self.value}, row={self.row}, column={self.column})"


def swept_piece(space: OneUnknown, stretch: Stretch) -> Piece:
    def written(formula: Formula) -> Expr:
        return space.payoffs.algebra.expression_on(formula, stretch.span)

    row, column = (
        tuple(written(Formula(weight, sum(weights))) for weight in weights)
        for weights in (stretch.row, stretch.column)
    )
    where = Region((stretch.span,), space.domain.whole)
    return Piece(written(stretch.value), row, column, where, space)


def general_pieces(rows: Side, columns: Side, saddles: Sequence[Saddle]) -> list[Piece] | None:
    """For several unknowns: None unless the game is always stable or reduces to 2 × 2."""
    space, payoffs = rows.space, rows.lines
    height, width = len(rows.lines), len(columns.lines)
    pieces = [
        Piece(payoffs[i][j], _mix({i: 1}, height), _mix({j: 1}, width), where, space)
        for i, j, where in saddles
    ]
    for piece in pieces[::-1]:
        if any(other is not piece and space.implies(piece.where, other.where) for other in pieces):
            pieces.remove(piece)
    if space.always(space.any_of(piece.where for piece in pieces)):
        return pieces
    _, kept_rows, kept_columns = reduction(rows, columns)
    if (len(kept_rows), len(kept_columns)) != (2, 2):
        return None
    (top, bottom), (left, right) = kept_rows, kept_columns
    (a, b), (c, d) = ((payoffs[i][left], payoffs[i][right]) for i in kept_rows)
    # Without a saddle point, both entries of one diagonal exceed both of the other.
    unstable = space.any_of(
        space.all_of(space.compare(x, ">", y) for x in high for y in low)
        for high, low in (((a, d), (b, c)), ((b, c), (a, d)))
    )
    value, *chances = (
        cancel(x / (a - b - c + d)) for x in (a * d - b * c, d - c, a - b, d - b, a - c)
    )
    row = _mix({top: chances[0], bottom: chances[1]}, height)
    column = _mix({left: chances[2], right: chances[3]}, width)
    return [*pieces, Piece(value, row, column, unstable, space)]


def _mix(chances: dict[int, Expr], count: int) -> tuple[Expr, ...]:
    return tuple(Integer(0) + chances.get(strategy, 0) for strategy in range(count))
