"""Solving a game: a saddle point if there is one, and otherwise the programme min Σr.

A constant is added to make the value V positive. Then min Σr subject to Aᵀr ≥ 1, r ≥ 0 gives
V = 1/Σr and p = rV. Its dual, max Σy subject to Ay ≤ 1, y ≥ 0, gives q = yV. One tableau holds
both; we pivot on the dual, which is feasible from the start.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from sympy import S

from exactgame.check import solution_fault
from exactgame.errors import CertificationError
from exactgame.games.saddle import worst_cases
from exactgame.model import Game, Mix, Solution
from exactgame.scalars import ratio
from exactgame.scalars.convert import shares
from exactgame.simplex import Tableau, pivots, steepest

if TYPE_CHECKING:
    from exactgame.simplex.evidence import Evidence
    from exactgame.simplex.guide import Table

# Exact pivots beat the guide while rows × columns × the lesser, and the entries, stay below these.
MOST_EXACT_WORK = 1000
LONGEST_EXACT_ENTRY = 2**128
OUTLYING = 10**5  # An outlier is this many times as far out as the usual payoffs are spread.


def solve(game: Game) -> Solution:
    """One optimal strategy for each player, the same on every run, and proved."""
    minima, maxima = worst_cases(game.payoffs)
    maximin, minimax = max(minima), min(maxima)
    height, width = len(minima), len(maxima)
    least, spread = min(minima), max(maxima) - min(minima)
    if maximin == minimax:
        i, j = minima.index(maximin), maxima.index(minimax)
        value = ratio(maximin, game.payoffs.scale)
        found = Solution(game, value, _mix({i: 1}, height), _mix({j: 1}, width), ((i,), (j,)))
    elif (
        height * width * min(height, width) <= MOST_EXACT_WORK
        and type(spread) is int
        and spread < LONGEST_EXACT_ENTRY
    ):
        found = _by_exact_pivots(game, 1 - least)
    else:
        return _by_guide(game, least, spread)
    if fault := solution_fault(found):
        raise CertificationError(fault)
    return found


def _by_exact_pivots(game: Game, added: int) -> Solution:
    width = game.shape[1]
    cells = [[cell + added for cell in row] + [1] for row in game.payoffs.rows]
    end = Tableau.of_integers([*cells, [-1] * width + [0]])
    for pivot in pivots(end, steepest):
        end = pivot.after
    prices = end.cells[-1]
    r = {name - width: prices[j] for j, name in enumerate(end.nonbasic) if name >= width}
    y = {name: end.cells[i][-1] for i, name in enumerate(end.basic) if name < width}
    return _solution(game, added, r, y, end.denominator)


def _by_guide(game: Game, least: Any, spread: Any) -> Solution:
    import numpy as np

    from exactgame.simplex.evidence import search

    # The simplex method takes fewer pivots when the constraints are the fewer, so a tall game is
    # solved as the column player sees it.
    tall = game.shape[0] > game.shape[1]
    payoffs = -game.payoffs.array.T if tall else game.payoffs.array
    added = 2 * spread + least if tall else spread - least
    cells = np.ones((payoffs.shape[0] + 1, payoffs.shape[1] + 1), payoffs.dtype)
    np.add(payoffs, added, out=cells[:-1, :-1])
    cells[-1, -1] = 0

    def floats() -> Table:
        table = np.ones(cells.shape)
        np.divide(*_gap_closed(cells[:-1, :-1], spread), out=table[:-1, :-1], casting="unsafe")
        table[-1, -1] = 0
        return table

    def proved(evidence: Evidence) -> Solution | None:
        y, r = (dict(zip(v.places, v.numerators, strict=True)) for v in (evidence.x, evidence.y))
        usable = all(any(side.values()) and min(side.values()) >= 0 for side in (y, r))
        if evidence.basis.status != "optimal" or not usable:
            return None
        if tall:  # The programmes change places, and the value changes sign.
            found = _solution(game, -added, y, r, -evidence.y.denominator)
        else:
            found = _solution(game, added, r, y, evidence.x.denominator)
        return None if solution_fault(found) else found

    return search(cells, floats, proved)


def _gap_closed(cells: Table, spread: Any) -> tuple[Table, Any]:
    """The cells with any far outliers drawn in, and their new spread; they run from it to twice it.

    A payoff such as −1e30 for a forbidden move would leave doubles no digits for the others, and
    one that is merely very bad nearly always gives the same basis.
    """
    sample = sorted(cells.flat[:: cells.size // 50 | 1].tolist())
    low, middle, high = (sample[len(sample) * tenths // 10] for tenths in (2, 5, 8))
    reach = (high - low) * OUTLYING
    if type(spread) is not int or not 0 < 4 * reach < spread:
        return cells, spread
    centred = cells - middle
    far = abs(centred) > reach
    centred[far] //= abs(centred[far]).min() // reach
    least, most = centred.min(), centred.max()
    return centred + (most - 2 * least), most - least


def _solution(
    game: Game, added: Any, r: dict[int, Any], y: dict[int, Any], y_denominator: Any
) -> Solution:
    """`r` and `y` hold the numerators of each programme's basic variables; V = 1/Σy − added."""
    height, width = game.shape
    total = sum(y.values())
    value = ratio(y_denominator - added * total, total * game.payoffs.scale)
    kernel = tuple(sorted(r)), tuple(sorted(y))
    return Solution(game, value, _mix(r, height), _mix(y, width), kernel)


def _mix(weights: dict[int, Any], strategies: int) -> Mix:
    mix = [S.Zero] * strategies
    for strategy, share in zip(weights, shares(list(weights.values())), strict=True):
        mix[strategy] = share
    return tuple(mix)
