"""The exact simplex tableau, and its one pivot."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from sympy import Rational, S

from exactgame.scalars import ratio


class Tableau(NamedTuple):
    """A condensed tableau for: maximise P = c·x + constant subject to Ax + s = b, x ≥ 0, s ≥ 0.

    Variables are numbered: the x first, then one slack for each constraint. Row i reads
    `basic[i] + Σ entry(i, j) × nonbasic[j] = entry(i, -1)`, and the last row is the same for P.

    Entries are held as whole `cells` over one `denominator`, so a pivot divides exactly and never
    reduces a fraction (Bareiss). For that each row is first multiplied up to whole numbers, which
    rescales its variable; `down` and `across` keep those factors for the rows and columns.
    """

    cells: Sequence[Sequence[int]]
    denominator: int
    basic: tuple[int, ...]
    nonbasic: tuple[int, ...]
    down: tuple[int, ...]
    across: tuple[int, ...]

    @classmethod
    def of(
        cls, a: Sequence[Sequence[Any]], b: Sequence[Any], c: Sequence[Any], constant: Any = 0
    ) -> Tableau:
        """The tableau at the origin, from rationals of any kind."""
        rows = [[*row, limit] for row, limit in zip(a, b, strict=True)]
        rows.append([*(-cost for cost in c), constant])
        down = tuple(math.lcm(*(int(v.denominator) for v in row)) for row in rows)
        cells = [
            [int(v.numerator) * (factor // int(v.denominator)) for v in row]
            for row, factor in zip(rows, down, strict=True)
        ]
        return cls.of_integers(cells)._replace(down=down)

    @classmethod
    def of_integers(cls, cells: Sequence[Sequence[int]]) -> Tableau:
        """The tableau at the origin whose entries are `cells`: rows [A, b], then [−c, constant]."""
        height, width = len(cells) - 1, len(cells[0]) - 1
        basic, nonbasic = tuple(range(width, width + height)), tuple(range(width))
        return cls(cells, 1, basic, nonbasic, (1,) * (height + 1), (1,) * (width + 1))

    def entry(self, row: int, column: int) -> Rational:
        """Row -1 is the objective's, and column -1 holds the values."""
        top = self.cells[row][column] * self.across[column]
        return ratio(top, self.denominator * self.down[row])

    @property
    def objective(self) -> Rational:
        return self.entry(-1, -1)

    def expanded(self) -> tuple[tuple[Rational, ...], ...]:
        """Every row, the objective's last, with a column for each variable and then the value."""
        places = {variable: j for j, variable in enumerate(self.nonbasic)}
        return tuple(
            (
                *(
                    self.entry(i, places[variable]) if variable in places else S(+(variable == own))
                    for variable in range(len(self.basic) + len(self.nonbasic))
                ),
                self.entry(i, -1),
            )
            for i, own in enumerate((*self.basic, None))
        )

    def value(self, variable: int) -> Rational:
        return self.entry(self.basic.index(variable), -1) if variable in self.basic else S.Zero

    def price(self, variable: int) -> Rational:
        """The objective row under a variable; under a slack, that is the dual solution."""
        nonbasic = self.nonbasic
        return self.entry(-1, nonbasic.index(variable)) if variable in nonbasic else S.Zero

    def ratios(self, column: int) -> dict[int, Rational]:
        """θ for each row with a positive entry in `column`."""
        rows = (i for i in range(len(self.basic)) if self.cells[i][column] > 0)
        return {i: self.entry(i, -1) / self.entry(i, column) for i in rows}

    def improving_columns(self) -> list[int]:
        """Columns that may enter; empty at an optimum."""
        return [j for j, cost in enumerate(self.cells[-1][:-1]) if cost < 0]

    def leaving_rows(self, column: int) -> list[int]:
        """Rows tied in the ratio test; empty if the column is unbounded."""
        tied: list[int] = []
        top, bottom = 1, 0
        for i, row in enumerate(self.cells[:-1]):
            if row[column] > 0:
                excess = row[-1] * bottom - top * row[column]
                if excess < 0:
                    tied, top, bottom = [i], row[-1], row[column]
                elif excess == 0:
                    tied.append(i)
        return tied

    def pivot(self, row: int, column: int) -> Tableau:
        """Exchange `basic[row]` with `nonbasic[column]`; the entry there must not be 0."""
        lead, old = self.cells[row], self.denominator
        new = lead[column]
        if new < 0:  # Negating every cell keeps the denominator positive.
            lead, new = [-cell for cell in lead], -new
        sign = 1 if lead is self.cells[row] else -1
        cells = []
        for i, line in enumerate(self.cells):
            if i == row:
                after = list(lead)
                after[column] = sign * old
            else:
                factor = line[column]
                after = [(cell * new - factor * top) // old for cell, top in zip(line, lead)]  # noqa: B905
                after[column] = -sign * factor
            cells.append(after)
        basic, nonbasic = _exchanged(self.basic, row, self.nonbasic, column)
        down, across = _exchanged(self.down, row, self.across, column)
        return Tableau(cells, new, basic, nonbasic, down, across)

    def dual(self) -> Tableau:
        """The dual programme's tableau: the negated transpose, with the same variable numbers."""
        *body, values = zip(*self.cells, strict=True)
        cells = [[*(-cell for cell in column[:-1]), column[-1]] for column in body]
        cells.append([*values[:-1], -values[-1]])
        unit = math.lcm(*self.down, *self.across)
        down, across = (tuple(unit // f for f in side) for side in (self.across, self.down))
        return Tableau(cells, self.denominator, self.nonbasic, self.basic, down, across)


def _exchanged(
    left: tuple[int, ...], i: int, right: tuple[int, ...], j: int
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    first, second = list(left), list(right)
    first[i], second[j] = right[j], left[i]
    return tuple(first), tuple(second)
