"""What a strategy guarantees, and whether two strategies prove a value."""

import math
from collections.abc import Sequence
from operator import mul
from typing import Any

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat
from sympy import Rational

from exactgame.model import Game, Mix, Solution
from exactgame.scalars import abbreviated, exact_text, ratio

_LONG = 2**1200  # Beyond this, flint's products repay the cost of handing it the payoffs.


def gains(game: Game, row: Sequence[Rational]) -> Mix:
    """The expected payoff of a row mix against each column. Its guarantee is the least."""
    weights, unit = _whole(row)
    return tuple(ratio(t, unit * game.payoffs.scale) for t in _totals(game, weights, True))


def concessions(game: Game, column: Sequence[Rational]) -> Mix:
    """The expected payoff of each row against a column mix. Its guarantee is the greatest."""
    weights, unit = _whole(column)
    return tuple(ratio(t, unit * game.payoffs.scale) for t in _totals(game, weights, False))


def best_replies(game: Game, row: Sequence[Rational]) -> list[int]:
    """The columns against which a row strategy wins least."""
    weights, _ = _whole(row)
    replies = _contenders(game, weights, True) or list(range(game.shape[1]))
    totals = _totals(game, weights, True, replies)
    least = min(totals)
    return [j for j, total in zip(replies, totals, strict=True) if total == least]


def distribution_fault(mix: Sequence[Rational], strategies: int) -> str | None:
    """Why `mix` is not a probability distribution, worded to follow "the row strategy"."""
    return _distribution_fault(len(mix), strategies, *_whole(mix))


def solution_fault(solution: Solution) -> str | None:
    """Why the two strategies do not prove the value; None when they do."""
    game, value = solution.game, solution.value
    for side, mix, count in zip(("row", "column"), (solution.row, solution.column), game.shape):  # noqa: B905
        weights, unit = _whole(mix)
        if fault := _distribution_fault(len(mix), count, weights, unit):
            return f"the {side} strategy {fault}"
        totals = _totals(game, weights, side == "row", _contenders(game, weights, side == "row"))
        level = value.p * unit * game.payoffs.scale
        if side == "row" and min(totals) * value.q < level:
            return "the row strategy wins less than the value"
        if side == "column" and max(totals) * value.q > level:
            return "the column strategy concedes more than the value"
    return None


def _distribution_fault(given: int, wanted: int, weights: dict[int, Any], unit: Any) -> str | None:
    if given != wanted:
        return f"has {given} probabilities for {wanted} strategies"
    if (total := sum(weights.values())) and (least := min(weights.values())) < 0:
        return f"has the negative probability {abbreviated(exact_text(ratio(least, unit)))}"
    if total != unit:
        return f"sums to {abbreviated(exact_text(ratio(total, unit)))}, not 1"
    return None


def _whole(mix: Sequence[Rational]) -> tuple[dict[int, Any], Any]:
    """The probabilities other than 0, as whole numbers over their common denominator."""
    played = {k: chance for k, chance in enumerate(mix) if chance.p}
    denominators = {chance.q for chance in played.values()}
    if max(denominators, default=1) < _LONG:
        unit = math.lcm(*denominators)
    else:
        unit = fmpz(1)
        for denominator in denominators:
            unit = unit.lcm(denominator)
    factors = {denominator: unit // denominator for denominator in denominators}
    return {k: chance.p * factors[chance.q] for k, chance in played.items()}, unit


def _totals(
    game: Game, weights: dict[int, Any], of_rows: bool, replies: list[int] | None = None
) -> list[Any]:
    """Σ weight × cell, for each reply."""
    lines = game.payoffs.lines(list(weights), of_rows, replies)
    factors = list(weights.values())
    if not factors or (type(factors[0]) is int and type(lines[0][0]) is int):
        return [sum(map(mul, line, factors)) for line in lines]
    kind = fmpz_mat if type(lines[0][0]) is int else fmpq_mat
    return list((kind(lines) * kind(len(factors), 1, factors)).entries())


def _contenders(game: Game, weights: dict[int, Any], of_rows: bool) -> list[int] | None:
    """The replies that leading bits alone cannot rule out as the best; None for all.

    Dropping the other bits leaves sums that fit int64, and moves each by less than `doubt`.
    """
    if not weights or game.payoffs.is_small or isinstance(game.payoffs.array[0, 0], fmpq):
        return None
    array, played = game.payoffs.array, list(weights)
    cells = array[played] if of_rows else -array[:, played].T
    largest = int(max(cells.max(), -cells.min()))
    cell_shift = max(largest.bit_length() - 24, 0)
    doubt = ((largest >> cell_shift) + 2) * len(weights)
    kept = 61 - doubt.bit_length()
    weight_shift = max(max(map(abs, weights.values())).bit_length() - kept, 0)
    leading = [int(weight >> weight_shift) for weight in weights.values()]
    if cell_shift:
        cells, doubt = cells >> cell_shift, doubt + sum(map(abs, leading))
    rough = leading @ cells.astype("int64", copy=False)
    return list((rough <= rough.min() + 2 * doubt).nonzero()[0].tolist())
