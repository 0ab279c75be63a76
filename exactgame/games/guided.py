"""Setting min Σr up so that the float guide finds its basis."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from exactgame.check import solution_fault
from exactgame.games.min_sum import read_off
from exactgame.model import Game, Solution
from exactgame.simplex.basis import Basis
from exactgame.simplex.evidence import Evidence, first_proved, search
from exactgame.simplex.guide import Tolerances, guide
from exactgame.simplex.tables import Table

OUTLYING = 10**5  # An outlier is this many times as far out as the usual payoffs are spread.
FEWEST_SPARSE_CELLS = 2500


class _Programme:
    """max Σy subject to (A + added)·y ≤ 1. If `swapped`, A is the game as the column player sees
    it. The payoffs of A are `spread` apart."""

    def __init__(self, game: Game, swapped: bool, added: Any, spread: Any) -> None:
        self.game, self.swapped, self.added, self.spread = game, swapped, added, spread
        payoffs = game.payoffs.array.T if swapped else game.payoffs.array
        self.cells = np.ones((payoffs.shape[0] + 1, payoffs.shape[1] + 1), payoffs.dtype)
        (np.subtract if swapped else np.add)(added, payoffs, out=self.cells[:-1, :-1])
        self.cells[-1, -1] = 0

    def floats(self) -> Table:
        cells, spread = self.cells[:-1, :-1], self.spread
        if self.added and type(spread) is int and spread > 4 * OUTLYING:
            cells, spread = _gap_closed(cells, spread)
        table = np.ones(self.cells.shape, order="F")
        np.divide(cells, spread, out=table[:-1, :-1], casting="unsafe")
        table[-1, -1] = 0
        return table

    def proved(self, evidence: Evidence) -> Solution | None:
        x, duals = evidence.x, evidence.y
        if evidence.basis.status != "optimal" or not all(
            any(side) and min(side) >= 0 for side in (x.numerators, duals.numerators)
        ):
            return None
        y = dict(zip(x.places, x.numerators, strict=True))
        r = dict(zip(duals.places, duals.numerators, strict=True))
        if self.swapped:  # The programmes change places, and the value changes sign.
            found = read_off(self.game, -self.added, y, r, -duals.denominator)
        else:
            found = read_off(self.game, self.added, r, y, x.denominator)
        return None if solution_fault(found) else found


def by_guide(game: Game, least: Any, spread: Any) -> Solution:
    height, width = game.payoffs.shape
    if height * width >= FEWEST_SPARSE_CELLS and (nonzeros := game.payoffs.nonzeros):
        # Adding a constant would fill in the zeros, and a player who is ahead needs none.
        behind = sum(nonzeros[2]) < 0
        for swapped in (behind, not behind):
            bare = _Programme(game, swapped, 0, spread)
            if found := first_proved(bare.cells, _quick_guesses(bare), bare.proved):
                return found
    # The simplex method takes fewer pivots when the constraints are the fewer.
    tall = height > width
    programme = _Programme(game, tall, 2 * spread + least if tall else spread - least, spread)
    return search(programme.cells, programme.floats, programme.proved)


def _quick_guesses(programme: _Programme) -> Iterator[Basis]:
    table = programme.floats()
    height, width = table.shape[0] - 1, table.shape[1] - 1
    if height == width == len(set(table[:-1, :-1].argmax(axis=0).tolist())):
        everything = tuple(range(height))
        yield Basis(everything, everything)
    if (basis := guide(table, Basis(), Tolerances())).status == "optimal":
        yield basis


def _gap_closed(cells: Table, spread: int) -> tuple[Table, int]:
    """The cells with any far outliers drawn in, and their new spread; they run from it to twice it.

    A payoff such as −1e30 for a forbidden move would leave doubles no digits for the others, and
    one that is merely very bad nearly always gives the same basis.
    """
    sample = sorted(cells.flat[:: cells.size // 50 | 1].tolist())
    low, middle, high = (sample[len(sample) * tenths // 10] for tenths in (2, 5, 8))
    reach = (high - low) * OUTLYING
    if not 0 < 4 * reach < spread:
        return cells, spread
    centred = cells - middle
    far = abs(centred) > reach
    centred[far] //= abs(centred[far]).min() // reach
    least, most = centred.min(), centred.max()
    return centred + (most - 2 * least), most - least
