"""Judging a claimed answer to a linear program: its status, each constraint and its objective."""

import numbers
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from flint import fmpq
from sympy import Rational, S

from exactgame.auditing import claims
from exactgame.auditing.bases import vertex
from exactgame.auditing.verdicts import NumberCheck, Verdict, check_number, compare, summary, worst
from exactgame.errors import InputError, located
from exactgame.model import LinearProgram, LinearSolution
from exactgame.presentable import Presentable
from exactgame.scalars import decimal_text, ratio, to_fmpq
from exactgame.simplex import solve_program

# However much its terms cancel, the default tolerance asks for four figures of the objective.
_RELATIVE_SLACK = 100
_EITHER = "infeasible or unbounded"
_SCIPY_STATUSES = ("optimal", "iteration limit", "infeasible", "unbounded", "numerical trouble")

Terms = Sequence[tuple[int, Rational]]


class Violation(NamedTuple):
    """The claimed point passes the `limit` of a bound or constraint by `amount`."""

    kind: Literal["bound", "constraint"]
    position: int
    name: str
    limit: Rational
    amount: Rational
    allowed: Rational

    @property
    def is_wrong(self) -> bool:
        return bool(self.amount > self.allowed)


class PointCheck(NamedTuple):
    """`violations` has the worst first. `objective` judges the objective's value at `x`."""

    x: tuple[Rational, ...]
    violations: tuple[Violation, ...]
    objective: NumberCheck | None


@dataclass(frozen=True, repr=False)
class ProgramVerification(Presentable):
    """`reasons` has a sentence for each fault. It is false when the verdict is "wrong".

    `digits` is how many figures of x the answer was printed to, where those are few.
    """

    solution: LinearSolution
    tolerance: Rational
    verdict: Verdict
    reasons: tuple[str, ...]
    claimed_status: str
    claimed_objective: NumberCheck | None = None
    point: PointCheck | None = None
    digits: int | None = None

    @property
    def status(self) -> str:
        """The true status."""
        return self.solution.status

    @property
    def objective(self) -> Rational | None:
        """The true objective."""
        return self.solution.objective

    def __bool__(self) -> bool:
        return self.verdict != "wrong"

    def __repr__(self) -> str:
        return summary(self.verdict, self.reasons)

    def as_json(self) -> dict[str, Any]:
        keys = ("verdict", "status", "objective", "reasons", "tolerance", "claimed_status")
        point = self.point
        return {
            **{name: getattr(self, name) for name in keys},
            "claimed_objective": self.claimed_objective and vars(self.claimed_objective),
            "objective_at_x": point and point.objective and vars(point.objective),
            "violations": point and [violation._asdict() for violation in point.violations],
        }


def verify_program(
    program: LinearProgram | LinearSolution, parts: Mapping[str, Any], tolerance: Rational
) -> ProgramVerification:
    """An answer without a status claims to be optimal. Numbers count only beside that claim."""
    if not parts.keys() - {"digits"}:
        raise InputError("There is nothing to check. Give a status, an objective, x or a basis.")
    solution = solve_program(program) if isinstance(program, LinearProgram) else program
    status = _status(parts.get("status", "optimal"))
    found = ProgramVerification(solution, tolerance, "exact", (), status)
    if status == "optimal":
        found = _with_numbers(found, parts)
    if solution.status != status and (status != _EITHER or solution.status == "optimal"):
        reason = f'The status is "{status}", but the program is {_truly(solution)}.'
        return replace(found, verdict="wrong", reasons=(reason, *found.reasons))
    return found


def _truly(solution: LinearSolution) -> str:
    if solution.objective is None:
        return solution.status
    return f"optimal at {decimal_text(solution.objective, 12)}"


def _status(claim: Any) -> str:
    if isinstance(claim, numbers.Integral):
        if isinstance(claim, bool) or not 0 <= int(claim) < len(_SCIPY_STATUSES):
            raise InputError(f'status {claim} is none of SciPy\'s. Write a word such as "optimal".')
        return _SCIPY_STATUSES[int(claim)]
    # An enum member such as HighsModelStatus.kUnboundedOrInfeasible is read by its words.
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(getattr(claim, "name", claim)))
    text = text.removeprefix("k ").replace("_", " ").strip().lower()
    words = set(text.split())
    if {"infeasible", "unbounded"} <= words or text in ("dual infeasible", "inf or unbd"):
        return _EITHER
    return {"primal infeasible": "infeasible"}.get(text, text)


def _with_numbers(found: ProgramVerification, parts: Mapping[str, Any]) -> ProgramVerification:
    solution, tolerance = found.solution, found.tolerance
    verdicts: list[Verdict] = ["exact"]
    reasons: list[str] = []
    digits = parts.get("digits")
    if digits is not None:
        if type(digits) is not int or not 1 <= digits <= 100:
            raise InputError('"digits" should be a whole number from 1 to 100.')
        tolerance += Rational(5, 10**digits)
    point = objective = None
    try:
        if (x := _point(solution.program, parts)) is not None:
            point = _check_point(solution, x, tolerance)
            verdicts += ["close"] * bool(point.violations)
            verdicts += [point.objective.verdict] if point.objective else []
            reasons += _point_faults(point)
    except claims.Unusable as error:
        reasons.append(f"{'x' if 'x' in parts else 'The basis'} {error}.")
    if "objective" in parts and solution.objective is not None:
        with located("the objective"):
            allowance = found.tolerance * _objective_scale(solution)
            objective = check_number(parts["objective"], solution.objective, allowance)
        verdicts.append(objective.verdict)
        if objective.fault:
            reasons.append(
                f"The objective {objective.fault}{_hint(solution, objective, allowance)}."
            )
    return replace(
        found,
        verdict="wrong" if reasons else worst(verdicts),
        reasons=tuple(reasons),
        claimed_objective=objective,
        point=point,
        digits=digits,
    )


def _point(program: LinearProgram, parts: Mapping[str, Any]) -> tuple[Rational, ...] | None:
    if "x" in parts:
        x = parts["x"]
        # HiGHS makes up the names c0, c1, … for a program that has none.
        if isinstance(x, Mapping) and not program.names and "c0" in x:
            x = list(x.values())
        with located("x"):
            return claims.vector(x, program.variables, "variables")
    with located("the basis"):
        return vertex(program, parts["basis"]) if "basis" in parts else None


def _check_point(
    solution: LinearSolution, x: tuple[Rational, ...], tolerance: Rational
) -> PointCheck:
    program, point = solution.program, list(map(to_fmpq, x))
    unit = _unit(solution.x if solution.status == "optimal" and solution.x else x)
    violations = sorted(
        _violations(program, point, unit, tolerance),
        key=lambda broken: (broken.allowed / broken.amount, -broken.amount),
    )
    objective = None
    if solution.objective is not None:
        reached = ratio(_level(list(enumerate(program.objective)), point)) + program.constant
        objective = compare(reached, solution.objective, tolerance * _objective_scale(solution))
    return PointCheck(x, tuple(violations), objective)


def _violations(
    program: LinearProgram, x: Sequence[fmpq], unit: fmpq, tolerance: Rational
) -> Iterator[Violation]:
    bounds = zip(program.variables, program.bounds, strict=True)
    groups: dict[Literal["bound", "constraint"], Iterable[Any]] = {
        "bound": ((((j, S.One),), limits, name) for j, (name, limits) in enumerate(bounds)),
        "constraint": program.constraints,
    }
    for kind, rows in groups.items():
        for k, (terms, (low, high), name) in enumerate(rows):
            level = _level(terms, x)
            for limit, sign in ((low, -1), (high, 1)):
                if limit is not None and (amount := sign * (level - to_fmpq(limit))) > 0:
                    allowed = tolerance * _size(terms, x, unit)
                    yield Violation(kind, k, name or str(k + 1), limit, ratio(amount), allowed)


def _point_faults(point: PointCheck) -> Iterator[str]:
    if broken := [violation for violation in point.violations if violation.is_wrong]:
        kind, _, name, _, amount, allowed = broken[0]
        others = f", and {len(broken) - 1:,} more" * (len(broken) > 1)
        yield (
            f"x breaks {'the bound on' if kind == 'bound' else kind} {name} by "
            f"{decimal_text(amount, 3)}, where {decimal_text(allowed, 3)} is allowed{others}."
        )
    if point.objective and point.objective.fault:
        yield f"The objective at x {point.objective.fault}."


def _hint(solution: LinearSolution, objective: NumberCheck, allowance: Rational) -> str:
    """Solvers differ on the constant term of an MPS file."""
    for times, habit in ((1, "left out"), (2, "given the other sign")):
        if (
            objective.error
            and abs(objective.error + times * solution.program.constant) <= allowance
        ):
            return f"; the objective's constant seems to have been {habit}"
    return ""


def _level(terms: Terms, x: Sequence[fmpq]) -> fmpq:
    return sum((to_fmpq(a) * x[j] for j, a in terms if x[j]), fmpq())


def _unit(x: Sequence[Rational]) -> fmpq:
    """The least size credited to a variable: 1, or less where the whole solution is smaller."""
    return to_fmpq(min(S.One, max(map(abs, x), default=S.Zero)) or S.One)


def _size(terms: Terms, x: Sequence[fmpq], unit: fmpq) -> Rational:
    """How large a sum's terms are, which scales with its coefficients. A variable at exactly 0
    adds nothing, or a vast coefficient on it would excuse anything."""
    sizes = [(abs(to_fmpq(a)), abs(x[j])) for j, a in terms if a]
    total = sum((a * max(level, unit) for a, level in sizes if level), fmpq())
    return ratio(max(total, unit * min((a for a, _ in sizes), default=fmpq())))


def _objective_scale(solution: LinearSolution) -> Rational:
    program, x = solution.program, solution.x or ()
    size = _size(list(enumerate(program.objective)), list(map(to_fmpq, x)), _unit(x))
    varying = abs(solution.objective - program.constant)
    return min(size, _RELATIVE_SLACK * varying) if varying else size
