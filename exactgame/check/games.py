"""What a strategy guarantees, and whether two strategies prove a value."""

from collections.abc import Sequence

from sympy import Rational

from exactgame.model import Game, Mix, Solution
from exactgame.scalars import exact_text


def gains(game: Game, row: Sequence[Rational]) -> Mix:
    """The expected payoff of a row mix against each column. Its guarantee is the least."""
    columns = zip(*game.matrix, strict=True)
    return tuple(sum(p * a for p, a in zip(row, column, strict=True)) for column in columns)


def concessions(game: Game, column: Sequence[Rational]) -> Mix:
    """The expected payoff of each row against a column mix. Its guarantee is the greatest."""
    return tuple(sum(q * a for q, a in zip(column, row, strict=True)) for row in game.matrix)


def distribution_fault(mix: Sequence[Rational], strategies: int) -> str | None:
    """Why `mix` is not a probability distribution, worded to follow "the row strategy"."""
    if len(mix) != strategies:
        return f"has {len(mix)} probabilities for {strategies} strategies"
    if min(mix) < 0:
        return f"has the negative probability {exact_text(min(mix))}"
    return None if sum(mix) == 1 else f"sums to {exact_text(sum(mix))}, not 1"


def solution_fault(solution: Solution) -> str | None:
    """Why the two strategies do not prove the value; None when they do."""
    game = solution.game
    for side, mix, count in zip(("row", "column"), (solution.row, solution.column), game.shape):
        if fault := distribution_fault(mix, count):
            return f"the {side} strategy {fault}"
    if min(gains(game, solution.row)) < solution.value:
        return "the row strategy wins less than the value"
    if max(concessions(game, solution.column)) > solution.value:
        return "the column strategy concedes more than the value"
    return None
