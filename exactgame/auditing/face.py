"""Questions about all of one player's optima, each put as a linear program over their face."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from flint import fmpq, fmpq_mat
from sympy import Rational, S

from exactgame import progress
from exactgame.check import concessions
from exactgame.errors import CertificationError
from exactgame.games.face import Face
from exactgame.model import Constraint, LinearProgram, LinearSolution, Mix, Range
from exactgame.scalars import ratio, to_fmpq
from exactgame.simplex import solve_objectives, solve_program

# A limit this many times further off than the point's own errors is left out until it is broken.
_REACH = 2**12


class OptimalFace:
    """Each quantity is room − rates·z for the face's moves z, and none may be negative. They are
    the moves themselves, then the kernel's probabilities, then the slacks."""

    def __init__(self, face: Face) -> None:
        self.face = face
        moves, size = face.moves, len(face.columns)
        rows = list(zip(map(tuple, face.rates), face.room, strict=True))
        own = [(tuple(-(j == k) for j in range(moves)), 0) for k in range(moves)]
        rows = [*own, *rows[:size], *(row for row in rows[size:] if max(row[0]) > 0)]
        self.rates = fmpq_mat([rates for rates, _ in rows])
        self.room = fmpq_mat([[room] for _, room in rows])
        self.terms = [tuple([(k, ratio(r)) for k, r in enumerate(rates) if r]) for rates, _ in rows]
        self.spans = [sum(map(abs, rates)) for rates, _ in rows]
        self.places = {j: k for k, j in enumerate(face.spare_columns)}
        self.places |= {j: moves + k for k, j in enumerate(face.columns)}

    def nearest(self, point: Sequence[Rational]) -> Mix:
        """An optimum whose greatest difference from `point`, in any one probability, is least.

        A float answer misses by less than the float guide can see, so the program is written in
        the step from the point, magnified.
        """
        start = self._moves_to(point)
        levels = self._levels(start)
        errors = {q: levels[q] - to_fmpq(point[j]) for j, q in self.places.items() if self.spans[q]}
        margins = {q: levels[q] / span for q, span in enumerate(self.spans) if span}
        size = max(-min(margins.values()), *map(abs, errors.values()))
        unit = fmpq(2) ** (size.p.bit_length() - size.q.bit_length())
        boxes = list(self._boxes({q: error / unit for q, error in errors.items()}))
        kept: dict[int, fmpq] = {}
        broken = [q for q, margin in margins.items() if margin < _REACH * unit]
        while True:
            progress.report("finding the nearest optimum")
            kept |= {q: levels[q] / unit for q in broken}
            step = _point_of(solve_program(self._program(kept, boxes)))
            reached = self._levels(
                [z + unit * to_fmpq(u) for z, u in zip(start, step, strict=False)]
            )
            if not (broken := [q for q, level in enumerate(reached) if level < 0]):
                return self.face.mix(reached, reached[self.face.moves :])

    def never_used(self, strategies: Iterable[int]) -> set[int]:
        """Those of the strategies that no optimum uses."""
        unused = set(strategies)

        def groups() -> Iterator[set[int]]:
            before = None
            while (doubtful := unused & self.places.keys()) not in (set(), before):
                yield (before := doubtful)

        for used in self._supports(groups(), most=True):
            unused.difference_update(used)
        return unused

    def always_used(self, strategies: Iterable[int]) -> set[int]:
        """Those of the strategies that every optimum uses."""
        needed = {j for j in strategies if self.face.solution.column[j]}
        falling = [j for j in sorted(needed) if any(r.p > 0 for _, r in self.terms[self.places[j]])]
        groups = (group for group in (falling, *([j] for j in falling)) if needed & set(group))
        for used in self._supports(groups, most=False):
            needed.intersection_update(used)
        return needed

    def _supports(self, groups: Iterable[Collection[int]], most: bool) -> Iterator[set[int]]:
        """For each group, what is played by an optimum that gives it the most weight, or least."""

        def objective(group: Collection[int]) -> list[Rational]:
            progress.report("finding what every optimum plays")
            quantities = {self.places[j] for j in group}
            signs = [(1 if most else -1) * (q in quantities) for q in range(len(self.terms))]
            return [*map(ratio, (fmpq_mat([signs]) * self.rates).entries()), S.Zero]

        program = self._program(dict(enumerate(self.room.entries())), [])
        for found in solve_objectives(program, map(objective, groups)):
            levels = self._levels(list(map(to_fmpq, _point_of(found)[:-1])))
            yield {j for j, q in self.places.items() if levels[q]}

    def _moves_to(self, point: Sequence[Rational]) -> list[fmpq]:
        face, game = self.face, self.face.solution.game
        conceded = concessions(game, point) if face.spare_rows else ()
        limit = face.solution.value * sum(point) if face.spare_rows else S.Zero
        slacks = [(limit - conceded[i]) * game.payoffs.scale for i in face.spare_rows]
        return list(map(to_fmpq, (*(point[j] for j in face.spare_columns), *slacks)))

    def _levels(self, moves: Sequence[fmpq]) -> list[fmpq]:
        return list((self.room - self.rates * fmpq_mat(len(moves), 1, moves)).entries())

    def _boxes(self, errors: dict[int, fmpq]) -> Iterator[Constraint]:
        """After the step, each error is at most the last variable either way."""
        last = self.face.moves
        for q, error in errors.items():
            yield Constraint((*self.terms[q], (last, S.One)), Range(low=ratio(error)))
            yield Constraint((*self.terms[q], (last, S.NegativeOne)), Range(high=ratio(error)))

    def _program(self, rooms: dict[int, fmpq], boxes: list[Constraint]) -> LinearProgram:
        """Minimise one more variable, where each quantity in `rooms` may fall by that much."""
        moves = self.face.moves
        floors = [ratio(-rooms[k]) if k in rooms else None for k in range(moves)]
        limits = (
            Constraint(self.terms[q], Range(high=ratio(room)))
            for q, room in rooms.items()
            if q >= moves and self.terms[q]
        )
        bounds = tuple(map(Range, (*floors, S.Zero)))
        return LinearProgram((*[S.Zero] * moves, S.One), (*limits, *boxes), bounds)


def _point_of(found: LinearSolution) -> Mix:
    if found.status != "optimal" or found.x is None:
        raise CertificationError(f"The set of optima came out {found.status}.")
    return found.x
