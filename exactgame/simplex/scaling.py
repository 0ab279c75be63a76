"""Floats for the guide, with rows and columns scaled so that their entries are near 1."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from exactgame.simplex.tables import Table


class Scaling:
    """For a table [[A, b], [c, 0]] in which A has these `entries` at these rows and columns."""

    def __init__(
        self, rows: Any, columns: Any, entries: Sequence[Any], limits: Sequence[Any], width: int
    ) -> None:
        i, j, height = np.asarray(rows, int), np.asarray(columns, int), len(limits)
        signs, sizes = _signs_and_sizes(entries)
        self._across = np.zeros(width)
        for _ in range(4):
            down = _means(i, sizes - self._across[j], height)
            self._across = _means(j, sizes - down[i], width)
        self.floats = np.zeros((height + 1, width + 1), order="F")
        self.floats[i, j] = signs * np.exp2((sizes - down[i] - self._across[j]).clip(-300, 300))
        self.floats[:-1, -1] = _near_one(limits, down)

    def aim(self, costs: Sequence[Any]) -> None:
        self.floats[-1, :-1] = _near_one(costs, self._across)


def _signs_and_sizes(numbers: Sequence[Any]) -> tuple[Table, Table]:
    """Logarithms, since the numbers may be beyond the range of doubles."""
    try:
        floats = np.array(numbers, float)
    except OverflowError:
        signs = np.array([(n > 0) - (n < 0) for n in numbers], float)
        parts = ((int(abs(n.numerator)) or 1, int(n.denominator)) for n in numbers)
        return signs, np.array([math.log2(top) - math.log2(bottom) for top, bottom in parts])
    return np.sign(floats), np.log2(abs(floats) + (floats == 0))


def _means(groups: Table, sizes: Table, count: int) -> Table:
    means: Table = np.bincount(groups, sizes, count) / np.bincount(groups, None, count).clip(1)
    return means


def _near_one(numbers: Sequence[Any], shifts: Table) -> Table:
    signs, sizes = _signs_and_sizes(numbers)
    sizes -= shifts
    typical = sizes[signs != 0].mean() if signs.any() else 0
    scaled: Table = signs * np.exp2((sizes - typical).clip(-300, 300))
    return scaled
