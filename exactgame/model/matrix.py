"""A table of exact payoffs, stored so that large ones stay cheap."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sympy import Expr, Rational

from exactgame.errors import InputError, located
from exactgame.scalars import Floats, exact, ratio

if TYPE_CHECKING:
    from numpy.typing import NDArray

MAX_PAYOFFS = 6000 * 6000


def refuse_oversized(height: int, width: int) -> None:
    if height * width > MAX_PAYOFFS:
        raise InputError(
            f"A table of {height:,} × {width:,} payoffs is too large. "
            f"The limit is {MAX_PAYOFFS:,} payoffs, such as 6,000 × 6,000."
        )


@dataclass(frozen=True, eq=False)
class Matrix:
    """The payoffs are `cells / scale`.

    `cells` is rows of ints or, as a fast reader gives them, an int64 array. Where a common
    denominator would be vast they are flint fractions, and where any payoff has an unknown or a
    surd they are all sympy expressions.
    """

    cells: Sequence[Sequence[Any]] | NDArray[Any]
    scale: int = 1

    @classmethod
    def of(cls, table: Any, floats: Floats = "simplest") -> Matrix:
        """From rows of anything that is a number, or from a numpy or sympy matrix."""
        if isinstance(table, Matrix):
            return table
        rows = table.tolist() if hasattr(table, "tolist") else table
        values = []
        for i, row in enumerate(rows):
            values.append([])
            for j, cell in enumerate(row):
                with located(f"row {i + 1}, column {j + 1}", (i, j)):
                    values[i].append(exact(cell, floats))
        if not all(isinstance(value, Rational) for row in values for value in row):
            return cls(tuple(map(tuple, values)))
        scale = math.lcm(*{value.q for row in values for value in row})
        return cls(tuple(tuple(v.p * (scale // v.q) for v in row) for row in values), scale)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.cells), len(self.cells[0])

    @property
    def is_rational(self) -> bool:
        return not isinstance(self.cells[0][0], Expr)

    @cached_property
    def rows(self) -> Sequence[Sequence[Any]]:
        """The cells as Python numbers."""
        return self.cells if isinstance(self.cells, Sequence) else self.cells.tolist()

    @cached_property
    def values(self) -> tuple[tuple[Expr, ...], ...]:
        if not self.is_rational:
            return tuple(map(tuple, self.rows))
        return tuple(tuple(ratio(cell, self.scale) for cell in row) for row in self.rows)

    def negated_transpose(self) -> Matrix:
        columns = zip(*self.rows, strict=True)
        return Matrix(tuple(tuple(-cell for cell in column) for column in columns), self.scale)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Matrix) and self.values == other.values

    def __hash__(self) -> int:
        return hash(self.values)
