"""Conditions on several unknowns, decided by the exact simplex.

A product or power of unknowns counts as one more unknown. That can leave a condition longer than
it need be, but never changes where it holds.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from flint import fmpq_mpoly_ctx
from sympy import Add, And, Expr, Mul, Or, Rel, S, Symbol
from sympy.logic.boolalg import Boolean

from exactgame.errors import InputError, located
from exactgame.model import Constraint, Game, LinearProgram, Range
from exactgame.scalars import ratio
from exactgame.simplex import solve_program
from exactgame.symbolic.assumptions import Comparison, impossible
from exactgame.symbolic.formulas import Translator, surds_in
from exactgame.symbolic.payoffs import each_payoff
from exactgame.symbolic.reals import Polynomial
from exactgame.symbolic.regions import SIGNS, Relation
from exactgame.symbolic.spaces import Space

MAX_UNKNOWNS = 9
MAX_STRATEGIES = 8
MAX_DEGREE = 3
MAX_TRIALS = 20_000

Powers: TypeAlias = tuple[int, ...]


class Bound(NamedTuple):
    """The sum of `terms`, each the unknowns' powers and a whole coefficient, is ≥ 0 or > 0."""

    terms: tuple[tuple[Powers, int], ...]
    strict: bool

    def reversed(self) -> Bound:
        return Bound(tuple((powers, -size) for powers, size in self.terms), self.strict)

    def denied(self) -> Bound:
        return self.reversed()._replace(strict=not self.strict)


Case: TypeAlias = frozenset[Bound]


@dataclass(frozen=True)
class Cases:
    """Where the assumptions hold, and so does every bound of some case. No case is empty."""

    space: SeveralUnknowns
    cases: tuple[Case, ...]

    def __bool__(self) -> bool:
        return bool(self.cases)

    def __and__(self, other: Cases) -> Cases:
        return self.space.either(mine | theirs for mine in self.cases for theirs in other.cases)

    def __or__(self, other: Cases) -> Cases:
        return self.space.either(self.cases + other.cases)


class SeveralUnknowns(Space):
    domain: Cases

    def __init__(self, game: Game, assumptions: Sequence[Comparison]) -> None:
        self.unknowns = game.unknowns
        if len(self.unknowns) > MAX_UNKNOWNS or max(game.shape) > MAX_STRATEGIES:
            raise InputError(
                f"This game has {len(self.unknowns)} unknowns and is {game.shape[0]} × "
                f"{game.shape[1]}. With more than one, the limits are {MAX_UNKNOWNS} unknowns and "
                f"{MAX_STRATEGIES} strategies each. Put in numbers for all but one."
            )
        ring = fmpq_mpoly_ctx.get(("unknown", len(self.unknowns)))
        leaves = dict(zip(self.unknowns, ring.gens(), strict=True))
        self._translator = Translator(ring.constant(1), leaves, _total_degree, MAX_DEGREE)
        self._feasible: dict[Case, bool] = {}
        self.domain, self.nowhere = Cases(self, (frozenset(),)), Cases(self, ())
        each_payoff(game, self._polynomial)
        with located("An assumption"):
            # Leaving out ≠ only hides from the simplex that a case is impossible.
            stated = [self._cases(*each)[0] for each in assumptions if each.relation != "!="]
        self.assumed: Case = frozenset().union(*stated)
        if not self._possible(frozenset()):
            raise impossible()

    def _polynomial(self, expression: Expr) -> Polynomial:
        if not surds_in(expression):
            top, bottom = self._translator.formula(expression)
            if bottom.is_constant():
                return top / bottom
        raise InputError(
            f"With several unknowns, {expression} cannot be used: there may be no surd and no "
            "unknown in a denominator. Put in numbers for all but one unknown."
        )

    def _cases(self, left: Expr, relation: Relation, right: Expr) -> list[Case]:
        terms = list((self._polynomial(left) - self._polynomial(right)).terms())
        scale = math.lcm(*(int(size.q) for _, size in terms))
        common = math.gcd(*(int((size * scale).p) for _, size in terms))
        whole = tuple((tuple(map(int, e)), int((c * scale).p) // common) for e, c in terms)
        signs = SIGNS[relation]
        above = Bound(whole, 0 not in signs)
        if relation == "=":
            return [frozenset([above, above.reversed()])]
        return [frozenset([above if sign > 0 else above.reversed()]) for sign in signs - {0}]

    def _compare(self, left: Expr, relation: Relation, right: Expr) -> Cases:
        return self.either(self._cases(left, relation, right))

    def either(self, cases: Iterable[Case]) -> Cases:
        """Without impossible cases, bounds that the rest imply, or a case within another."""
        kept: list[Case] = []
        for case in map(self._shortened, filter(self._possible, cases)):
            if not case:
                return self.domain
            if not any(self._covered(case, [other]) for other in kept):
                kept = [other for other in kept if not self._covered(other, [case])] + [case]
        return Cases(self, tuple(kept))

    def _shortened(self, case: Case) -> Case:
        for bound in sorted(case):
            if not self._possible(case - {bound} | {bound.denied()}):
                case -= {bound}
        return case

    def implies(self, condition: Cases, other: Cases) -> bool:
        return all(self._covered(case, other.cases) for case in condition.cases)

    def _covered(self, case: Case, others: Sequence[Case]) -> bool:
        if not others:
            return not self._possible(case)
        for bound in sorted(others[0] - case):
            outside = case | {bound.denied()}
            if self._possible(outside) and not self._covered(outside, others[1:]):
                return False
            case |= {bound}
        return True

    def _possible(self, case: Case) -> bool:
        if case not in self._feasible:
            bounds = case | self.assumed
            if len(self._feasible) > MAX_TRIALS:
                raise _too_tangled()
            self._feasible[case] = _satisfiable(bounds)
        return self._feasible[case]

    def comparisons(self, case: Case) -> list[Comparison]:
        """Each bound with its positive terms on one side; opposite bounds make an equation."""
        found = []
        for bound in sorted(case, reverse=True):
            rising = bound.terms[0][1] > 0
            is_equation = bound.reversed() in case
            if rising or not is_equation:
                relation: Relation = ">" if bound.strict else ">="
                relation = relation if rising else "<" if bound.strict else "<="
                left, right = self._sides(bound if rising else bound.reversed())
                found.append(Comparison(left, "=" if is_equation else relation, right))
        return found

    def _sides(self, bound: Bound) -> tuple[Expr, Expr]:
        varying = [size for powers, size in bound.terms if any(powers)]
        divisor = math.gcd(*varying)
        sides: tuple[list[Expr], list[Expr]] = [], []
        for powers, size in bound.terms:
            term = Mul(ratio(size, divisor), *map(pow, self.unknowns, powers))
            moves = size < 0 or not any(powers)
            sides[moves].append(-term if moves else term)
        return Add(*sides[0]), Add(*sides[1])

    def assumed_of(self, unknown: Symbol) -> Case:
        """The assumptions that compare one unknown with a number."""
        own = tuple(int(other == unknown) for other in self.unknowns)
        alone = (b for b in self.assumed if {e for e, _ in b.terms if any(e)} == {own})
        return frozenset(alone)

    def relation(self, condition: Cases) -> Boolean:
        if self.always(condition):
            return S.true
        cases = (self.comparisons(case) for case in condition.cases)
        return Or(*(And(*(Rel(a, b, {"=": "=="}.get(r, r)) for a, r, b in c)) for c in cases))


def _total_degree(polynomial: Polynomial) -> int:
    return int(polynomial.total_degree())


def _too_tangled() -> InputError:
    return InputError(
        "These unknowns give too many cases to list. Order them with --assume, or put in numbers."
    )


def _satisfiable(bounds: Case) -> bool:
    """Whether the strict bounds can all be met with some positive room to spare."""
    if any(bound.denied() in bounds for bound in bounds):
        return False
    bounds = _without_the_slack(bounds)
    if not bounds:
        return True
    places = {powers for bound in bounds for powers, _ in bound.terms if any(powers)}
    place = {powers: number for number, powers in enumerate(sorted(places), 1)}
    constraints = tuple(
        Constraint(
            (*((place[e], S(size)) for e, size in terms if any(e)), (0, -S(int(strict)))),
            Range(-S(sum(size for powers, size in terms if not any(powers)))),
        )
        for terms, strict in sorted(bounds)
    )
    limits = (Range(S.Zero, S.One), *[Range()] * len(place))
    best = solve_program(LinearProgram((S.One, *[S.Zero] * len(place)), constraints, limits, True))
    return best.status == "optimal" and best.objective != 0


def _without_the_slack(bounds: Case) -> Case:
    """An unknown that only ever helps, or only hinders, can move far enough to meet its bounds."""
    while True:
        signs = {(e, size > 0) for bound in bounds for e, size in bound.terms if any(e)}
        loose = {powers for powers, sign in signs if (powers, not sign) not in signs}
        if not loose:
            return bounds
        bounds = frozenset(b for b in bounds if loose.isdisjoint(e for e, _ in b.terms))
