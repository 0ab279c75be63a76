"""Whole troops, by the flow program of Behnezhad and others (2017), solved path by path.

A strategy is a unit flow through the nodes (fields done, troops used), and a path is an
allocation. The program has thousands of arcs, but an optimal flow needs few paths. So we solve
the game on the paths met so far, and add those that the node potentials show to be better, until
there are none. The potentials then prove the answer against every allocation.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import add

from flint import fmpz_mat
from sympy import Rational, S

from exactgame import games, progress
from exactgame.balancing.blotto.battle import Field, Plan, allocation_label
from exactgame.check.balance import best_total
from exactgame.errors import CertificationError, InputError
from exactgame.model import Game, Matrix, Mix, Solution

MANY_PATHS = 600
# The most troops a side, and the most for that number times the kinds of field.
MAX_TROOPS, MAX_LOAD = 200, 450

Path = tuple[int, ...]


@dataclass(frozen=True)
class Contest:
    """`tables[g][k][l] / scale` is the payoff of k troops against l on a field in `groups[g]`.

    `endings` has the totals that the player may spend, and `their_endings` the opponent's, each
    with what it adds to that side's payoff. Fields in a group are alike, so some optimal strategy
    treats them alike: one path stands for all of its reorderings within the groups.
    """

    groups: tuple[tuple[int, ...], ...]
    tables: tuple[Sequence[Sequence[int]], ...]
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

        return cls(
            tuple(tuple(i for i, field in enumerate(fields) if field == kind) for kind in kinds),
            tuple([list(map(whole, row)) for row in table] for table in tables),
            {total: whole(score) for total, score in endings.items()},
            theirs,
            scale,
        )

    @cached_property
    def swapped(self) -> Contest:
        tables = tuple([[-s for s in line] for line in zip(*t, strict=True)] for t in self.tables)
        return Contest(self.groups, tables, self.their_endings, self.endings, self.scale)

    @property
    def unit(self) -> int:
        """A multiple of every group's size, which makes averages over a group whole."""
        return math.lcm(*map(len, self.groups))

    def sorted_within_groups(self, path: Sequence[int]) -> Path:
        placed: dict[int, int] = {}
        for group in self.groups:
            placed |= zip(group, sorted((path[i] for i in group), reverse=True), strict=True)
        return tuple(placed[i] for i in range(len(path)))

    def even_split(self, total: int) -> Path:
        fields = sum(map(len, self.groups))
        return tuple((total + i) // fields for i in reversed(range(fields)))

    def loads(self, paths: Sequence[Path]) -> list[fmpz_mat]:
        """For each group, how many of its fields each path gives 0, 1, 2, … troops."""
        matrices = []
        for group in self.groups:
            counts = fmpz_mat(len(paths), max(self.endings) + 1)
            for row, path in enumerate(paths):
                for i in group:
                    counts[row, path[i]] += 1
            matrices.append(counts)
        return matrices

    def scores(self, theirs: Sequence[Path]) -> list[fmpz_mat]:
        """For each group, what k troops on a field score against each path, times `unit`."""
        parts = zip(self.groups, self.tables, self.swapped.loads(theirs), strict=True)
        return [fmpz_mat(t) * load.transpose() * (self.unit // len(g)) for g, t, load in parts]


class Subgame:
    """The paths met so far, for the player (`rows`) and for the opponent (`columns`)."""

    def __init__(self, contest: Contest) -> None:
        self.contest = contest
        self.rows, self.columns = (
            [side.even_split(total) for total in {min(side.endings), max(side.endings)}]
            for side in (contest, contest.swapped)
        )

    def game(self) -> Game:
        contest = self.contest
        parts = zip(contest.loads(self.rows), contest.scores(self.columns), strict=True)
        first, *rest = (load * scores for load, scores in parts)
        extras = (contest.endings[sum(path)] * contest.unit for path in self.rows)
        cells = tuple(
            tuple([int(cell) + extra for cell in row])
            for row, extra in zip(sum(rest, first).tolist(), extras, strict=True)
        )
        labels = map(allocation_label, self.rows), map(allocation_label, self.columns)
        return Game(Matrix(cells, contest.scale * contest.unit), *labels)

    def grow(self, strategies: Iterable[Mix], ceilings: Iterable[tuple[Mix, Rational]]) -> bool:
        """Add paths that upset what was found here; False when it holds in the whole game.

        Each of the player's `strategies` must meet no better reply. Each of the `ceilings` is
        weights on the columns, with a premium on spending everything, that no row may outscore.
        """
        contest, rows, columns = self.contest, self.rows, self.columns
        new_columns = [
            path
            for mix in dict.fromkeys(strategies)
            for path in _better(contest.swapped, columns, rows, mix, S.Zero)
        ]
        new_rows = [
            path
            for weights, premium in dict.fromkeys(ceilings)
            for path in _better(contest, rows, columns, weights, premium)
        ]
        rows.extend(dict.fromkeys(new_rows))
        columns.extend(dict.fromkeys(new_columns))
        progress.report(f"Comparing {len(rows):,} allocations with {len(columns):,}")
        return bool(new_rows or new_columns)

    def solve(self) -> Solution:
        """Unused paths are dropped to keep the game small: each only twice, so that this ends."""
        drops: tuple[Counter[Path], ...] = Counter(), Counter()
        while True:
            found = games.solve(self.game())
            if not self.grow([found.row], [(found.column, S.Zero)]):
                return found
            sides = zip((self.rows, self.columns), (found.row, found.column), drops, strict=True)
            for paths, mix, dropped in sides:
                if len(mix) > MANY_PATHS:
                    pairs = zip(paths, mix, strict=False)
                    idle = {path for path, p in pairs if not p and dropped[path] < 2}
                    dropped.update(idle)
                    paths[:] = [path for path in paths if path not in idle]


def refuse_too_many(troops: Rational, fields: Sequence[Field], unit: str, remedy: str) -> None:
    if troops > (limit := min(MAX_TROOPS, MAX_LOAD // len(set(fields)))):
        raise InputError(f"On these fields the limit is {limit} {unit} a side. {remedy}.")


def plan(paths: Sequence[Path], mix: Mix, step: Rational = S.One) -> Plan:
    used = sorted(((path, p) for path, p in zip(paths, mix, strict=True) if p), reverse=True)
    return tuple((tuple(step * troops for troops in path), p) for path, p in used)


def _better(
    contest: Contest, known: Sequence[Path], theirs: Sequence[Path], weights: Mix, premium: Rational
) -> Iterator[Path]:
    """Paths that outscore every known one against these weights on the opponent's paths."""
    common = math.lcm(premium.q, *(weight.q for weight in weights))
    whole = fmpz_mat([[weight.p * (common // weight.q)] for weight in weights if weight])
    used = [path for path, weight in zip(theirs, weights, strict=True) if weight]
    if not used:
        whole, used = fmpz_mat([[0]]), [theirs[0]]
    by_field = {
        i: scores
        for group, table in zip(contest.groups, contest.scores(used), strict=True)
        for scores in [list(map(int, (table * whole).entries()))]
        for i in group
    }
    fields = [by_field[i] for i in range(len(by_field))]
    total_weight = int(sum(whole.entries()))
    endings = {t: score * contest.unit * total_weight for t, score in contest.endings.items()}
    endings[max(endings)] += int(premium * common) * contest.unit * contest.scale

    def score(path: Path) -> int:
        return sum(map(list.__getitem__, fields, path)) + endings[sum(path)]

    record = max(map(score, known))
    better = {
        contest.sorted_within_groups(path)
        for group in contest.groups
        for path in _longest_paths(fields, endings, group[0])
        if score(path) > record
    }
    if not better and best_total(fields, endings) != record:
        raise CertificationError("an allocation does better than the search found")
    yield from sorted(better)


def _longest_paths(
    fields: Sequence[Sequence[int]], endings: Mapping[int, int], first: int
) -> Iterator[Path]:
    """For each number of troops on field `first`, the best way to place the rest."""
    budget = max(endings)
    others = [i for i in range(len(fields)) if i != first]
    # Stopping at a total that is not allowed costs more than any placing can make up.
    barred = min(endings.values()) - 1 - sum(max(field) - min(field) for field in fields)
    ahead = [endings.get(used, barred) for used in range(budget + 1)]
    choices: dict[int, list[int]] = {}
    for i in reversed(others):
        options = [list(map(add, fields[i], ahead[used:])) for used in range(budget + 1)]
        ahead = list(map(max, options))
        choices[i] = list(map(list.index, options, ahead))
    for used in range(budget + 1):
        path = [used] * len(fields)
        for i in others:
            path[i] = choices[i][used]
            used += path[i]
        if used in endings:
            yield tuple(path)
