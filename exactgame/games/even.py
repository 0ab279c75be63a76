"""The most even optimum: the least probability as large as can be, then the next (leximin)."""

from typing import NamedTuple

from sympy import Rational, S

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


class _Quantity(NamedTuple):
    """A probability or a slack: `room` less the sum over `terms`, each (move, rate)."""

    terms: tuple[tuple[int, Rational], ...]
    room: Rational


def _leximin(face: Face) -> Mix:
    if not face.moves:
        return face.solution.column
    spare = [_Quantity(((k, S.NegativeOne),), S.Zero) for k in range(len(face.spare_columns))]
    rows = [
        _Quantity(tuple((k, ratio(rate)) for k, rate in enumerate(rates) if rate), ratio(room))
        for rates, room in zip(face.rates, face.room, strict=True)
    ]
    kernel, slacks = rows[: len(face.columns)], rows[len(face.columns) :]
    amounts = _evened([*spare, *kernel], slacks, face.moves)
    left = [
        to_fmpq(room) - sum(to_fmpq(a * amounts[k]) for k, a in terms) for terms, room in kernel
    ]
    return face.mix(amounts, left)


def _evened(probabilities: list[_Quantity], slacks: list[_Quantity], moves: int) -> Mix:
    """Raise the least probabilities to a level, fix those that can rise no more, and repeat.

    Each independent group of moves has its own level, so that all rise in the same programme.
    """
    rising = [quantity for quantity in probabilities if quantity.terms]
    fixed = [Constraint(terms, Range(high=room)) for terms, room in slacks if terms]
    group_of = _groups([*rising, *slacks], moves)
    amounts = (S.Zero,) * moves
    while rising:
        progress.report(f"evening out: {len(rising):,} strategies left")
        groups = [group_of[terms[0][0]] for terms, _ in rising]
        level_of = {group: k for k, group in enumerate(dict.fromkeys(groups), moves)}
        raised = [
            Constraint((*terms, (level_of[group], S.One)), Range(high=room))
            for (terms, room), group in zip(rising, groups, strict=True)
        ]
        objective = (S.Zero,) * moves + (S.One,) * len(level_of)
        bounds = (Range(S.Zero),) * len(objective)
        best = solve_program(LinearProgram(objective, (*raised, *fixed), bounds, maximise=True))
        if best.x is None or best.duals is None:
            raise CertificationError(f"The set of optima came out {best.status}.")
        amounts = best.x
        # A positive dual proves that this probability cannot rise above its level.
        fixed += [
            Constraint(terms, Range(high=room - amounts[level_of[group]]))
            for (terms, room), group, dual in zip(rising, groups, best.duals, strict=False)
            if dual
        ]
        rising = [quantity for quantity, dual in zip(rising, best.duals, strict=False) if not dual]
    return amounts


def _groups(quantities: list[_Quantity], moves: int) -> list[int]:
    """A name for each move, shared by any that change the same quantity."""
    names = list(range(moves))
    for terms, _ in quantities:
        if len(joined := {names[k] for k, _ in terms}) > 1:
            first = min(joined)
            names = [first if name in joined else name for name in names]
    return names
