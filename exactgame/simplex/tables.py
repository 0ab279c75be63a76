"""Two ways for the guide to pivot on a table of floats, which is stored column by column.

A pivot subtracts one outer product, `left` × `right`. With 1 taken from the pivot in `left` and
added to it in `right`, that also gives the pivot's own row and column.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Table = NDArray[Any]

FEWEST_CELLS_SIFTED = 5_000  # In a smaller table, it costs more to find the columns that change.
FEWEST_CELLS_HALVED = 120_000


def uneven(count: int) -> Table:
    """Numbers between 1 and 2 with no pattern, the same on every run."""
    numbers: Table = 1.5 + np.sin(np.arange(count) ** 2.0) / 2
    return numbers


def _slopes(columns: Table, zeros: Table, out: Table | None = None) -> Table:
    edges = columns[:, :-1]
    slopes: Table = np.divide(columns[:, -1] - zeros, np.sqrt(np.vecdot(edges, edges)), out)
    return slopes


class PromptTable:
    """Each pivot is made at once, on just the columns that it changes. Best while the table is
    small or sparse.

    `slopes` ranks the columns: it is positive where a gain exceeds `zero`.
    """

    def __init__(self, table: Table, zero: Any) -> None:
        self._columns, self._zero = table.T, zero
        self._sifts = table.size > FEWEST_CELLS_SIFTED
        # Cells that a pivot can change in the time of a delayed one. What it spares is `_credit`.
        self._allowance, self._credit = 14_000 + table.size // 10, 0
        # Tied columns, taken in order, would link a banded table into one dense chain.
        self._zeros = zero * uneven(table.shape[1]) if self._sifts else np.array(zero)
        self._slopes = _slopes(self._columns, self._zeros)
        self.slopes, self.gains = self._slopes[:-1], table[-1]

    def column(self, j: int) -> Table:
        column: Table = self._columns[j].copy()
        return column

    def pivot(self, i: int, j: int, left: Table) -> "PromptTable | DelayedTable":
        """`left` is column `j`, and is used up. Returns the table to go on with."""
        columns, pivot = self._columns, left[i]
        right = columns[:, i] / pivot
        changed = right.nonzero()[0] if self._sifts else right
        self._credit += self._allowance - len(changed) * len(left)
        if self._credit < 0:
            return DelayedTable(columns.T, self._zero).pivot(i, j, left)
        left[i] = pivot - 1
        right[j] = 1 + 1 / pivot
        if len(changed) * 2 > len(right):
            columns -= right[:, None].dot(left[None])
            _slopes(columns, self._zeros, self._slopes)
        else:
            block = columns.take(changed, 0)
            block -= right[changed, None].dot(left[None])
            columns[changed] = block
            self._slopes[changed] = _slopes(block, self._zeros[changed])
        return self

    def settle(self) -> None:
        pass


class DelayedTable:
    """Pivots are saved up and subtracted together, since one matrix product is many times faster
    than its parts. Meanwhile the true columns are `columns − rightsᵀ·lefts`, and their squared
    lengths follow Goldfarb and Reid's recurrence."""

    def __init__(self, table: Table, zero: Any) -> None:
        self._columns, self._zero = table.T, zero
        self._halves = table.dtype != object and table.size >= FEWEST_CELLS_HALVED
        batch = 1 if table.dtype == object else 64 if self._halves else 32
        self._room = [np.empty((batch, side), table.dtype) for side in table.shape]
        self._ones = np.ones(table.shape[1], table.dtype)
        self._keep(0)
        self._pivots = 0
        self._refresh()
        self._rank()

    def _keep(self, count: int) -> None:
        self._lefts, self._rights = self._room[0][:count], self._room[1][:count]

    def _refresh(self) -> None:
        columns = self._columns
        self.gains = columns[:, -1].copy()
        # Overlaps only rank the columns, so a large table is read for them in half the bytes.
        self._coarse = columns.astype(np.float32) if self._halves else columns
        if self._pivots % 32 == 0:
            self._lengths = np.einsum("ij,ij->i", columns[:, :-1], columns[:, :-1]) + 1

    def _rank(self) -> None:
        excess = self.gains - self._zero
        self.slopes = (excess * abs(excess) / self._lengths)[:-1]

    def column(self, j: int) -> Table:
        column: Table = self._columns[j] - self._rights[:, j].dot(self._lefts)
        return column

    def pivot(self, i: int, j: int, left: Table) -> "DelayedTable":
        lefts, rights, lengths, pivot = self._lefts, self._rights, self._lengths, left[i]
        gain, left[-1] = left[-1], 0
        overlaps = self._coarse.dot(left.astype(np.float32) if self._halves else left)
        overlaps = overlaps - lefts.dot(left).dot(rights)
        length, count = left.dot(left) + 1, len(lefts)
        row = self._columns[:, i] - lefts[:, i].dot(rights)
        row[j] += 1
        left[i], left[-1] = pivot - 1, gain
        self._room[0][count] = left
        right = np.divide(row, pivot, out=self._room[1][count])
        self._keep(count + 1)
        self.gains -= right * gain
        lengths += right * (right * length - overlaps - overlaps)
        lengths[j] = length / pivot / pivot
        np.maximum(lengths, self._ones, out=lengths)
        self._pivots += 1
        if count + 1 == len(self._room[0]):
            self.settle()
            self._refresh()
        self._rank()
        return self

    def settle(self) -> None:
        """Bring the table itself up to date."""
        columns = self._columns
        # In strips, since fresh memory for the whole product costs more than computing it.
        strip = max(15_000 // columns.shape[1], 64)
        for top in range(0, len(columns) if len(self._lefts) else 0, strip):
            columns[top : top + strip] -= self._rights.T[top : top + strip] @ self._lefts
        self._keep(0)
