"""A battle of whole troops as tables of integers, and its best allocations as longest paths."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from sympy import Rational

from exactgame.balancing.blotto.battle import Field

Path = tuple[int, ...]
Array = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Contest:
    """`tables[g, k, l] / scale` is the payoff of k troops against l on a field in `groups[g]`.

    `endings` has the totals that the player may spend, and `their_endings` the opponent's, each
    with what it adds to that side's payoff. Fields in a group are alike, so some optimal strategy
    treats them alike: one path stands for all of its reorderings within the groups.
    """

    groups: tuple[tuple[int, ...], ...]
    tables: Array
    endings: Mapping[int, int]
    their_endings: Mapping[int, int]
    scale: int

    @classmethod
    def of(
        cls,
        fields: Sequence[Field],
        payoff: Callable[[Field, int, int], Rational],
        endings: Mapping[int, Rational],
        their_totals: Iterable[int],
    ) -> Contest:
        kinds, theirs = list(dict.fromkeys(fields)), dict.fromkeys(their_totals, 0)
        own_troops, their_troops = range(max(endings) + 1), range(max(theirs) + 1)
        tables = [[[payoff(f, x, y) for y in their_troops] for x in own_troops] for f in kinds]
        rows = [*(row for table in tables for row in table), list(endings.values())]
        scale = math.lcm(*{number.q for row in rows for number in row})

        def whole(number: Rational) -> int:
            return int(number.p * (scale // number.q))

        groups = tuple(tuple(i for i, f in enumerate(fields) if f == kind) for kind in kinds)
        cells = np.array([[list(map(whole, row)) for row in table] for table in tables], object)
        extras = {total: whole(score) for total, score in endings.items()}
        if cls(groups, cells, extras, theirs, scale).ceiling < 2**62:
            cells = cells.astype(np.int64)
        return cls(groups, cells, extras, theirs, scale)

    @cached_property
    def swapped(self) -> Contest:
        tables = -self.tables.transpose(0, 2, 1)
        return Contest(self.groups, tables, self.their_endings, self.endings, self.scale)

    @cached_property
    def kinds(self) -> list[int]:
        """The group that each field is in."""
        return [g for _, g in sorted((i, g) for g, group in enumerate(self.groups) for i in group)]

    @cached_property
    def unit(self) -> int:
        """A multiple of every group's size, which makes averages over a group whole."""
        return math.lcm(*map(len, self.groups))

    @cached_property
    def ceiling(self) -> int:
        """More than the size of any path's score."""
        extra = max(map(abs, self.endings.values()))
        return (int(abs(self.tables).max()) * len(self.kinds) + extra + 1) * self.unit

    def even_split(self, total: int) -> Path:
        fields = len(self.kinds)
        return tuple((total + i) // fields for i in reversed(range(fields)))

    def scores(self, theirs: Sequence[Path]) -> Array:
        """For each group, what k troops on a field score against each path, times `unit`."""
        troops = np.array(theirs).T
        parts = zip(self.groups, self.tables, strict=True)
        return np.array([sum(t[:, troops[i]] for i in g) * (self.unit // len(g)) for g, t in parts])

    def totals(self, scores: Array, endings: Mapping[int, Any], paths: Sequence[Path]) -> Array:
        """What each path gets from each group's `scores`, and for the total that it spends."""
        placed = sum(scores[g][k] for g, k in zip(self.kinds, np.array(paths).T, strict=True))
        spent = np.array([endings[sum(path)] for path in paths], scores.dtype)
        totals: Array = (np.transpose(placed) + spent).T
        return totals

    def longest_paths(self, scores: Array, endings: Mapping[int, Any]) -> list[Path]:
        """For each group and each number of troops on one of its fields, the best of the rest."""
        size, fields = max(endings) + 1, len(self.kinds)
        # Stopping at a total that is not allowed costs more than any placing can make up.
        barred = min(endings.values()) - 1 - 2 * fields * abs(scores).max()
        last = np.array([endings.get(used, barred) for used in range(2 * size - 1)], scores.dtype)
        found = []
        for first, *_ in self.groups:
            others = [i for i in range(fields) if i != first]
            ahead, choices = last.copy(), {}
            for i in reversed(others):
                options = sliding_window_view(ahead, size) + scores[self.kinds[i]]
                ahead[:size], choices[i] = options.max(1), options.argmax(1)
            used = np.arange(size)
            paths = np.tile(used[:, None], fields)
            for i in others:
                paths[:, i] = choices[i].take(used, mode="clip")
                used += paths[:, i]
            for group in self.groups:
                paths[:, group] = -np.sort(-paths[:, group])
            found += [tuple(path) for path in paths.tolist() if sum(path) in endings]
        return list(dict.fromkeys(found))
