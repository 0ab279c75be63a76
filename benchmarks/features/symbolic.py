"""Games with unknowns: an exam question, and the cost of each piece of a 20×20 game."""

import random

from sympy import Symbol, sqrt
from sympy.core.cache import clear_cache

import exactgame as eg
from benchmarks.timing import EXACTGAME, Measurement, best_time, process_time, sympy_import_time

k = Symbol("k")


def with_unknown(height, width, varying=1):
    """The unknown stands along the diagonal, in the first `varying` rows."""
    matrix = [[random.randint(-99, 99) for _ in range(width)] for _ in range(height)]
    for i in range(varying):
        matrix[i][i] += random.choice([-1, 1]) * random.randint(1, 9) * k
    return matrix


def typed(matrix):
    return "; ".join(" ".join(str(entry).replace(" ", "") for entry in row) for row in matrix)


def afresh(work):
    def run():
        clear_cache()
        work()

    return best_time(run)


def pieces_in_proportion():
    """One game over ever wider ranges, each against the narrowest's time for as many pieces."""
    matrix = with_unknown(20, 20, varying=20)
    stretches = eg.solve(matrix).stretches
    each = None
    for share in (8, 4, 2, 1):
        start = (len(stretches) - len(stretches) // share) // 2
        first, last = stretches[start], stretches[start + len(stretches) // share - 1]
        low, high = (s.span.inside.expression for s in (first, last))
        assume = [k >= low, k <= high]
        count = len(eg.solve(matrix, assume=assume).stretches)
        seconds = afresh(lambda assume=assume: eg.solve(matrix, assume=assume).value)
        each = each or seconds / count
        work = f"20×20 with one unknown, {count} pieces"
        yield Measurement(work, seconds, "in proportion to the first", each * count, 1 / 1.5)


def measurements():
    exam, importing = with_unknown(3, 4), sympy_import_time()
    for command, *options in ["solve"], ["solve", "--json"], ["explain"], ["scheme"]:
        seconds = process_time(EXACTGAME, command, typed(exam), *options, patience=1.5)
        work = f"`{' '.join([command, *options])}`, 3×4 with one unknown"
        yield Measurement(work, seconds, "import sympy", importing, 1 / 2)
    yield Measurement("3×4 with one unknown, in Python", afresh(lambda: eg.solve(exam).value))
    yield from pieces_in_proportion()
    large = with_unknown(40, 40)
    yield Measurement("40×40 with one unknown entry", afresh(lambda: eg.solve(large).value))
    seconds = process_time(EXACTGAME, "solve", typed(large))
    yield Measurement("`solve`, 40×40 with one unknown entry", seconds)
    several = [[2, -3, "c"], [-3, "b", 4], ["a", -1, -2]]
    seconds = afresh(lambda: eg.solve(several, assume="a < 0 < b < c").text())
    yield Measurement("Every condition of a 3×3 game with three unknowns", seconds)
    for size in (3, 30):
        surds = [
            [random.randint(-9, 9) + sqrt(random.choice([2, 3, 5])) for _ in range(size)]
            for _ in range(size)
        ]
        seconds = afresh(lambda surds=surds: eg.solve(surds).value)
        yield Measurement(f"{size}×{size} with √2, √3 and √5", seconds)
