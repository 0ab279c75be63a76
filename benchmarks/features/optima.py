"""Listing and evening out optima, and solving from floats."""

import random

import exactgame as eg
from benchmarks import families
from benchmarks.timing import EXACTGAME, Measurement, best_time, process_time


def _with_copies(size, rng):
    """Three rows of a dense game's optimum stand twice: eight extreme optima."""
    rows = families.dense(size, rng)
    played = [row for row, chance in zip(rows, eg.solve(rows).row, strict=True) if chance]
    return rows + played[:3]


def measurements():
    rng = random.Random()
    for size in (10, 100):
        game = _with_copies(size, rng)
        typed = "; ".join(" ".join(map(str, row)) for row in game)
        shape = f"{len(game)}×{size}"
        listing = best_time(lambda game=game: eg.optimal_strategies(game))
        yield Measurement(f"`optimal_strategies`, {shape}", listing)
        evening = best_time(lambda game=game: eg.solve(game, even=True))
        yield Measurement(f"`solve(even=True)`, {shape}", evening)
        command = process_time(EXACTGAME, "solve", typed, "--all")
        yield Measurement(f"`exactgame solve --all`, {shape}", command)
    for size in (100, 1000):
        listing = best_time(lambda size=size: eg.optimal_strategies([[0] * size] * size).text())
        yield Measurement(f"Listing the optima of {size}×{size} zeros, as text", listing)
    for size in (30, 300):
        floats = families.table(size, size, rng.random)
        seconds = best_time(lambda floats=floats: eg.solve(floats))
        yield Measurement(f"`solve` from floats, {size}×{size}", seconds)
