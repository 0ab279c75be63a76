"""General linear programs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sympy import Rational, S

from exactgame.check import program_fault
from exactgame.errors import CertificationError
from exactgame.model import LinearProgram, LinearSolution
from exactgame.simplex.pivoting import optimise
from exactgame.simplex.tableau import Tableau


def solve_program(program: LinearProgram) -> LinearSolution:
    """Optimal, infeasible or unbounded, with a certificate that has been checked."""
    n = len(program.objective)
    rows = []
    for k, (terms, (low, high), _) in enumerate(program.constraints):
        rows += [(k, sign, terms, limit) for sign, limit in ((1, high), (-1, low))]
    for j, (low, high) in enumerate(program.bounds):
        rows += [(None, s, ((j, S.One),), limit) for s, limit in ((1, high), (-1, low))]
    rows = [row for row in rows if row[3] is not None]
    a = []
    for _, sign, terms, _ in rows:
        line = [0] * n
        for j, v in terms:
            line[j] += sign * v
        a.append(line + [-v for v in line])
    sense = 1 if program.maximise else -1
    c = [sense * v for v in program.objective]
    start = Tableau.of(a, [row[1] * row[3] for row in rows], c + [-v for v in c])
    status, end = optimise(start)

    def gathered(weights):
        out = [S.Zero] * len(program.constraints)
        for (k, sign, _, _), w in zip(rows, weights):
            if k is not None:
                out[k] += sign * w
        return tuple(out)

    x = tuple(end.value(j) - end.value(n + j) for j in range(n))
    slacks = range(2 * n, 2 * n + len(rows))
    if status == "optimal":
        duals = gathered(sense * end.price(v) for v in slacks)
        found = LinearSolution(program, status, sense * end.objective + program.constant, x, duals)
    elif status == "infeasible":
        i = next(
            i for i, r in enumerate(end.cells[:-1]) if r[-1] < 0 and min(r[:-1], default=0) >= 0
        )
        found = LinearSolution(
            program, status, farkas=gathered(-end.expanded()[i][v] for v in slacks)
        )
    else:
        j = next(j for j in end.improving_columns() if not end.leaving_rows(j))
        step = {v: -end.entry(i, j) for i, v in enumerate(end.basic)} | {end.nonbasic[j]: S.One}
        ray = tuple(step.get(j, S.Zero) - step.get(n + j, S.Zero) for j in range(n))
        found = LinearSolution(program, status, x=x, ray=ray)
    if fault := program_fault(found):
        raise CertificationError(fault)
    return found


def solve_objectives(
    program: LinearProgram, objectives: Iterable[Sequence[Rational]]
) -> Iterator[LinearSolution]:
    """The program under each objective in turn, each solve starting where the last ended."""
    for objective in objectives:
        yield solve_program(replace(program, objective=tuple(objective)))
