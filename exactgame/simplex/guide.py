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
    """The primal method on positive `values`. Returns the variable that is unbounded, if any.

    A pivot subtracts one outer product from the table. They are saved up in `lefts` and `rights`
    and applied together, since one matrix product is many times faster than its parts.
    """
    zero, least_pivot, _ = tolerances
    floor = zero / 10
    delay = 1 if table.dtype == object else 32 if table.size < 120_000 else 64
    lefts = np.empty((delay, table.shape[0]), table.dtype)
    rights = np.empty((delay, table.shape[1]), table.dtype)
    body, across = table[:-1], table.T
    for batch in range(20 * sum(table.shape) // delay + 1):
        progress.report(f"guessing the basis: {batch * delay:,} pivots")
        gains = table[-1] - zero
        if batch * delay % 32 == 0:
            lengths = np.einsum("ij,ij->j", body, body) + 1
        # Lengths only rank the columns, so a large table is read for them in half the bytes.
        coarse = table.astype(np.float32) if delay > 32 else table
        for k in range(delay):
            left, right = lefts[:k], rights[:k]
            gains[-1] = 0
            j = (gains * abs(gains) / lengths).argmax()
            if (gain := gains[j]) <= 0:
                return _settle(table, left, right, None)
            column = across[j] - right[:, j].dot(left)
            lefts[k] = column
            column[-1] = 0
            i = (column / values).argmax()
            if column[i] < least_pivot:
                i = (np.where(column < least_pivot, 0, column) / values).argmax()
                if column[i] < least_pivot and gain < 10 * least_pivot:
                    # So slight a gain with nothing to stop it is rounding: write it off.
                    table[-1, j] -= gain + zero
                    gains[j], rights[k] = -zero, 0
                    continue
                if column[i] < least_pivot:
                    return _settle(table, left, right, nonbasic[j])
            pivot = column[i]
            row = table[i] - left[:, i].dot(right)
            row[j] += 1
            row = np.divide(row, pivot, out=rights[k])
            lefts[k, i] -= 1

            # Goldfarb and Reid's recurrence for the squared length of each edge.
            length = column.dot(column) + 1
            overlaps = column.astype(coarse.dtype, copy=False).dot(coarse)
            overlaps = overlaps - left.dot(column).dot(right)
            lengths += row * (row * length - overlaps - overlaps)
            lengths[j] = length / pivot / pivot
            np.maximum(lengths, 1, out=lengths)

            gains -= row * (gain + zero)
            step = values[i] / pivot
            values -= column * step
            values[i] = step
            np.maximum(values, floor, out=values)
            basic[i], nonbasic[j] = nonbasic[j], basic[i]
        _settle(table, lefts, rights, None)
    return None


def _settle(table: Table, lefts: Table, rights: Table, outcome: int | None) -> int | None:
    table -= lefts.T @ rights
    return outcome
