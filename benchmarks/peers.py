"""Other solvers. Each gives its time and the game's value, or is left out where it is absent."""

import re
import shutil
import subprocess
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from flint import fmpq

from benchmarks.timing import best_time

SOPLEX_EXACT = "--readmode=1 --solvemode=2 --int:syncmode=1 --int:checkmode=2 -f0 -o0"
SOPLEX_TUNED = "-s0 --int:ratfac_minstalls=0 --bool:ratrec=false"


class Result(NamedTuple):
    """`value` is None where the peer ran out of time, or gave no answer."""

    peer: str
    seconds: float
    value: object


def write_lp(matrix, path):
    """Maximise v, which is free, subject to every column's gain being at least v."""
    lines = ["Maximize", " obj: v", "Subject To"]
    for j, column in enumerate(zip(*matrix, strict=True)):
        terms = [f"{'-' if a < 0 else '+'} {abs(a)} p{i}" for i, a in enumerate(column) if a]
        lines += [f" c{j}: - v", *_wrapped(terms), " >= 0"]
    lines += [" total:", *_wrapped([f"+ p{i}" for i in range(len(matrix))]), " = 1"]
    Path(path).write_text("\n".join([*lines, "Bounds", " v free", "End", ""]))


def _wrapped(terms):
    return [" " + " ".join(terms[start : start + 8]) for start in range(0, len(terms), 8)]


def _process(peer, command, answer, pattern, limit):
    answer.unlink(missing_ok=True)
    try:
        seconds = best_time(lambda: subprocess.run(command, capture_output=True, timeout=limit))
    except subprocess.TimeoutExpired:
        return Result(peer, limit, None)
    text = answer.read_text() if answer.exists() else ""
    found = re.search(pattern, text, re.MULTILINE)
    return Result(peer, seconds, fmpq(found[1]) if found else fmpq(0) if "p" in text else None)


def exact_programs(model, limit):
    """QSopt_ex, and SoPlex under two settings, as whole processes on a ready LP file.

    Once one has answered, the others get twice its time: only the fastest counts.
    """
    answer = Path(model).with_suffix(".answer")
    runs = []
    if shutil.which("esolver"):
        runs.append(("QSopt_ex", ["esolver", "-L", "-O", answer, model], r"Value = (\S+)"))
    if shutil.which("soplex"):
        for flags in (f"{SOPLEX_EXACT} {SOPLEX_TUNED}", SOPLEX_EXACT):
            runs.append(("SoPlex", ["soplex", *flags.split(), f"-X={answer}", model], r"^v\s+(\S+)"))
    results = []
    for peer, command, pattern in runs:
        result = _process(peer, command, answer, pattern, limit)
        if result.value is not None:
            limit = min(limit, 2 * result.seconds + 0.1)
        if result.value is not None or result.seconds >= limit:
            results.append(result)
    return min(results, key=lambda result: (result.value is None, result.seconds), default=None)


def _call(peer, work):
    values = []
    return Result(peer, best_time(lambda: values.append(work()), most_runs=2000), values[0])


def cddlib(matrix):
    if not find_spec("cdd"):
        return None
    import cdd
    import cdd.gmp

    m = len(matrix)
    rows = [[0, *column, -1] for column in zip(*matrix, strict=True)]
    rows += [[0, *(int(i == k) for k in range(m)), 0] for i in range(m)]
    rows += [[1, *[-1] * m, 0], [-1, *[1] * m, 0], [0, *[0] * m, 1]]

    def work():
        program = cdd.gmp.linprog_from_array(rows, obj_type=cdd.LPObjType.MAX)
        cdd.gmp.linprog_solve(program)
        return fmpq(*Fraction(program.obj_value).as_integer_ratio())

    return _call("cddlib", work)


def highs(matrix):
    if not find_spec("scipy"):
        return None
    import numpy as np
    from scipy.optimize import linprog

    payoffs = np.array(matrix, dtype=float)
    m, n = payoffs.shape
    program = {
        "c": [0] * m + [-1],
        "A_ub": np.hstack([-payoffs.T, np.ones((n, 1))]),
        "b_ub": np.zeros(n),
        "A_eq": [[1] * m + [0]],
        "b_eq": [1],
        "bounds": [(0, None)] * m + [(None, None)],
    }
    return _call("HiGHS (floats)", lambda: -linprog(**program).fun)
