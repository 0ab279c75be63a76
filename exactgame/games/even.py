"""The most even optimum: the least probability as large as can be, then the next (leximin)."""

from typing import Any

from sympy import S

from exactgame import progress
from exactgame.errors import CertificationError
from exactgame.games.face import Face
from exactgame.model import Constraint, LinearProgram, Mix, Range, Solution
from exactgame.scalars import ratio, to_fmpq
from exactgame.simplex import solve_program


def most_even(solution: Solution) -> Solution:
    """It is unique, so identical strategies get equal shares."""
    row, column = (_leximin(Face(solution, player)) for player in ("row", "column"))
    return Solution(solution.game, solution.value, row, column)


def _leximin(face: Face) -> Mix:
    if not face.moves:
        return face.solution.column
    size, level = len(face.columns), face.moves
    # Each quantity is room − rates·z: the probabilities first, then the slacks.
    quantities: list[tuple[tuple[tuple[int, Any], ...], Any]] = [
        (((k, S.NegativeOne),), S.Zero) for k in range(len(face.spare_columns))
    ]
    probabilities = len(quantities) + size
    for rates, room in zip(face.rates, face.room, strict=True):
        terms = tuple((k, ratio(rate)) for k, rate in enumerate(rates) if rate)
        quantities.append((terms, ratio(room)))
    # A quantity that no move changes needs no constraint.
    floors = {k: S.Zero for k, (terms, _) in enumerate(quantities) if terms and k >= probabilities}
    rising = [k for k, (terms, _) in enumerate(quantities[:probabilities]) if terms]
    amounts = (S.Zero,) * face.moves
    while rising:
        progress.report(f"evening out: {len(rising):,} strategies left")
        constraints = [
            Constraint((*quantities[k][0], (level, S.One)), Range(high=quantities[k][1]))
            for k in rising
        ]
        for k, floor in floors.items():
            constraints.append(Constraint(quantities[k][0], Range(high=quantities[k][1] - floor)))
        objective, bounds = (*[S.Zero] * level, S.One), (Range(S.Zero),) * (level + 1)
        best = solve_program(LinearProgram(objective, tuple(constraints), bounds, maximise=True))
        if best.x is None or best.duals is None:
            raise CertificationError(f"The set of optima came out {best.status}.")
        amounts = best.x
        # A positive dual proves that this probability cannot rise above the level.
        floors |= {k: best.objective for k, dual in zip(rising, best.duals, strict=False) if dual}
        rising = [k for k in rising if k not in floors]
    kernel = quantities[probabilities - size : probabilities]
    left = [
        to_fmpq(room) - sum(to_fmpq(a * amounts[k]) for k, a in terms) for terms, room in kernel
    ]
    return face.mix(amounts, left)
