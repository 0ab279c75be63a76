"""The float guide: a steepest-edge simplex that guesses the final basis, and nothing else.

Its table is [[A, b], [c, 0]], so that the dual programme's is simply the negated transpose.
Entries are doubles or, where those fail, flint's floats of any precision.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactgame import progress
from exactgame.simplex.basis import Basis

Table = NDArray[Any]

MOST_PIVOTS_A_LINE = 20  # For each row and column. Past this, rounding has made the guide cycle.


class Tolerances(NamedTuple):
    """For a table whose typical entry is 1."""

    zero: Any = 1e-12  # A value or cost within this of 0 is 0.
    pivot: Any = 1e-9  # The least entry that may be a pivot.
    nudge: Any = 1e-9  # Values are raised by about this, unevenly, so that ties cannot stall us.


def guide(table: Table, start: Basis, tolerances: Tolerances) -> Basis:
    """Pivot on `table`, which is the tableau at `start` and is used up."""
    basic, nonbasic = start.labels(table.shape[0] - 1, table.shape[1] - 1)
    zero, _, nudge = tolerances
    # The second pass mends what the first one's nudges hid.
    for size in (nudge, zero * 10):
        if (table[:-1, -1] < -zero).any():
            # Feasibility by the dual method, on stand-in costs if ours would not let it start.
            dual = np.negative(table.T, order="C")
            values = dual[:-1, -1]
            values = (
                _nudged(values, size)
                if values.min(initial=0) >= -zero
                else _nudged(abs(values), size + 1e-3)
            )
            stuck = _climb(dual, values, nonbasic, basic, tolerances)
            if stuck is not None:
                return Basis.of(basic, nonbasic, "infeasible", stuck)
            table = np.negative(dual.T, order="C")
        if (table[-1, :-1] > zero).any():
            stuck = _climb(table, _nudged(table[:-1, -1], size), basic, nonbasic, tolerances)
            if stuck is not None:
                return Basis.of(basic, nonbasic, "unbounded", stuck)
    return Basis.of(basic, nonbasic)


def _nudged(values: Table, size: Any) -> Table:
    uneven = (1.5 + np.sin(np.arange(len(values)) ** 2.0) / 2).astype(values.dtype)
    values = np.maximum(values, 0)
    return np.append(values + (values + 1) * uneven * size, 1)


def _climb(
    table: Table, values: Table, basic: list[int], nonbasic: list[int], tolerances: Tolerances
) -> int | None:
    """The primal method on positive `values`. Returns the variable that is unbounded, if any."""
    zero, least_pivot, _ = tolerances
    with _DelayedTable(table) as delayed:
        for count in range(MOST_PIVOTS_A_LINE * sum(table.shape)):
            if count % delayed.batch == 0:
                progress.report(f"guessing the basis: {count:,} pivots")
                delayed.settle()
                gains = table[-1] - zero
                if count % 32 == 0:
                    lengths = np.einsum("ij,ij->j", table[:-1], table[:-1]) + 1

            gains[-1] = 0
            j = int((gains * abs(gains) / lengths).argmax())
            if not (gain := gains[j]) > 0:  # NaN stops us too; the checker will say so.
                break
            column = delayed.column(j)
            if (i := _leaving_row(column, values, least_pivot)) is None:
                if gain >= 10 * least_pivot:
                    return nonbasic[j]
                # So slight a gain with nothing to stop it is rounding: write it off.
                table[-1, j] -= gain + zero
                gains[j] = -zero
                continue

            overlaps = delayed.overlaps(column)
            row = delayed.pivot(i, j, column)
            basic[i], nonbasic[j] = nonbasic[j], basic[i]
            gains -= row * (gain + zero)
            _update_lengths(lengths, overlaps, row, column, i, j)
            step = values[i] / column[i]
            values -= column * step
            values[i] = step
            np.maximum(values, zero / 10, out=values)
    return None


def _leaving_row(column: Table, values: Table, least_pivot: Any) -> Any:
    """The ratio test, upside down so that it needs no mask unless the best pivot is too small."""
    i = (column / values).argmax()
    if column[i] >= least_pivot:
        return i
    i = (np.where(column < least_pivot, 0, column) / values).argmax()
    return i if column[i] >= least_pivot else None


def _update_lengths(
    lengths: Table, overlaps: Table, row: Table, column: Table, i: Any, j: int
) -> None:
    """Goldfarb and Reid's recurrence for the squared length of each edge."""
    length, pivot = column.dot(column) + 1, column[i]
    lengths += row * (row * length - overlaps - overlaps)
    lengths[j] = length / pivot / pivot
    np.maximum(lengths, 1, out=lengths)


class _DelayedTable:
    """A pivot subtracts one outer product from the table. These are saved up and subtracted
    together, since one matrix product is many times faster than its parts. Meanwhile the true
    table is `table − leftsᵀ·rights`."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._large = table.dtype != object and table.size >= 120_000
        self.batch = 1 if table.dtype == object else 64 if self._large else 32
        self._room = [np.empty((self.batch, side), table.dtype) for side in table.shape]
        self._keep(0)

    def __enter__(self) -> "_DelayedTable":
        return self

    def __exit__(self, *_: object) -> None:
        self.settle()

    def _keep(self, count: int) -> None:
        self._lefts, self._rights = self._room[0][:count], self._room[1][:count]

    def settle(self) -> None:
        if len(self._lefts):
            # In strips, since fresh memory for the whole product costs more than computing it.
            strip = max(15_000 // self._table.shape[1], 64)
            for top in range(0, len(self._table), strip):
                self._table[top : top + strip] -= self._lefts.T[top : top + strip] @ self._rights
            self._keep(0)
        # Overlaps only rank the columns, so a large table is read for them in half the bytes.
        self._coarse = self._table.astype(np.float32) if self._large else self._table

    def column(self, j: int) -> Table:
        """With 0 in place of its cost, which is kept for `pivot`."""
        column: Table = self._table[:, j] - self._rights[:, j].dot(self._lefts)
        self._cost, column[-1] = column[-1], 0
        return column

    def overlaps(self, column: Table) -> Table:
        """The scalar product of `column` with every column."""
        settled = (column.astype(np.float32) if self._large else column).dot(self._coarse)
        overlaps: Table = settled - self._lefts.dot(column).dot(self._rights)
        return overlaps

    def pivot(self, i: Any, j: int, column: Table) -> Table:
        """Returns what is taken from each row, for each unit that it has in `column`."""
        count = len(self._lefts)
        row = self._table[i] - self._lefts[:, i].dot(self._rights)
        left = self._room[0][count]
        left[:] = column
        left[-1] = self._cost
        # With these two changes, the one product also gives the pivot's own row and column.
        left[i] -= 1
        row[j] += 1
        right: Table = np.divide(row, column[i], out=self._room[1][count])
        self._keep(count + 1)
        return right
