"""`solve` beside its peers, on every family."""

import multiprocessing
import resource
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import exactgame as eg
from benchmarks import families, peers
from benchmarks.timing import EXACTGAME, Measurement, best_time, process_time, sympy_import_time

# Family, size, and the speed-up that we aim for over the faster of SoPlex and QSopt_ex.
AGAINST_EXACT = [
    ("dense", 100, 2),
    ("dense", 200, 20),
    ("dense", 400, 150),
    ("dense", 600, 150),
    ("doubles", 200, 150),
    ("ternary", 300, 25),
    ("tournament", 300, 25),
    ("low_rank", 300, 25),
    ("wide", 40, 25),
    ("tall", 40, 25),
    ("near_ties", 150, 5),
    ("blotto", 12, 5),
    ("hilbert", 40, 2),
    ("magnitudes", 30, 2),
    ("denominators", 50, 2),
    ("duplicated", 300, 2),
    ("near_duplicates", 150, 2),
    ("outliers", 200, 2),
    ("kuhn", 3, 2),
    ("kuhn", 4, 2),
    ("sparse", 300, 2),
    ("diagonal", 300, 2),
    ("diagonal", 1000, 2),
    ("banded", 300, 2),
    ("banded", 1000, 2),
    ("network", 300, 2),
    ("network", 1000, 2),
    ("intervals", 300, 2),
    ("harmonic", 300, 2),
    ("cycle", 301, 2),
    ("triangular", 100, 2),
    ("geometric", 100, 2),
    ("duel", 300, 2),
    ("scaled_rows", 100, 2),
    ("long_integers", 50, 2),
]
AGAINST_HIGHS = (100, 200, 400, 1000)
AGAINST_CDDLIB = (3, 5, 8, 9, 10, 30)  # The route changes between 8 and 9.
TINY_GAMES = 30  # One tiny game says little: it may even have a saddle point.


def _games(family, size, seed, count):
    return [families.make(family, size, seed + k) for k in range(count)]


def _ours(family, size, seed, count):
    games = _games(family, size, seed, count)
    eg.solve(families.make("dense", 40, seed))  # Loads the libraries.
    values = []
    seconds = best_time(lambda: values.extend([eg.solve(game).value for game in games]))
    return seconds / count, values[-1], resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def _compared(family, size, seed, peer, target):
    """We run in a fresh process, so that its peak memory is this game's."""
    count = TINY_GAMES if peer is peers.cddlib else 1
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        seconds, value, megabytes = pool.submit(_ours, family, size, seed, count).result()
    games = _games(family, size, seed, count)
    work, note = f"{family} {len(games[0])}×{len(games[0][0])}", f"{megabytes} MB"
    if peer is None:
        return Measurement(work, seconds, note=note)
    if (theirs := peer(games if count > 1 else games[0])) is None:
        return Measurement(work, seconds, note=f"{note}; peers absent, or gave up")
    if theirs.value is None:
        note += "; peer stopped unfinished"
    elif not theirs.agrees_with(value):
        note += "; VALUES DIFFER"
    return Measurement(work, seconds, theirs.peer, theirs.seconds, target, note)


def measurements(seed, limit, only):
    with tempfile.TemporaryDirectory() as folder:

        def exact_peer(matrix):
            peers.write_lp(matrix, model := Path(folder, "game.lp"))
            return peers.exact_programs(model, limit)

        runs = [(family, size, exact_peer, target) for family, size, target in AGAINST_EXACT]
        runs += [("dense", size, peers.highs, 2) for size in AGAINST_HIGHS]
        runs += [("dense", size, peers.cddlib, 2) for size in AGAINST_CDDLIB]
        runs += [("dense", 2000, None, None)]
        for family, size, peer, target in runs:
            if only(f"{family}:{size}"):
                yield (found := _compared(family, size, seed, peer, target))
                if (family, size, peer) == ("dense", 400, exact_peer):
                    yield _from_a_file(families.make(family, size, seed), folder, found)
    if only("start-up"):
        sympy = "import sympy", sympy_import_time()
        tiny = process_time(EXACTGAME, "solve", "2 1 -1; -3 -2 2; -3 -4 1")
        yield Measurement("`exactgame solve`, 3×3", tiny, *sympy, 1 / 1.7)
        yield Measurement("`exactgame --help`", process_time(EXACTGAME, "--help"), *sympy, 2)


def _from_a_file(matrix, folder, in_python):
    table = Path(folder, "game.csv")
    table.write_text("".join(",".join(map(str, row)) + "\n" for row in matrix))
    seconds = process_time(EXACTGAME, "solve", table)
    against = in_python.against, in_python.their_seconds
    return Measurement("`exactgame solve`, 400×400 CSV", seconds, *against, 10)
