"""Setting min Σr up so that the float guide finds its basis."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from exactgame.check import solution_fault
from exactgame.games.min_sum import read_off
from exactgame.model import Game, Matrix, Solution
from exactgame.simplex.basis import Basis
from exactgame.simplex.evidence import Evidence, first_proved, search
from exactgame.simplex.guide import Tolerances, guide
from exactgame.simplex.scaling import Scaling
from exactgame.simplex.tables import Table

OUTLYING = 10**5  # An outlier is this many times as far out as the usual payoffs are spread.
BADLY_SCALED = 1000
FEWEST_SPARSE_CELLS = 2500


class _Programme:
    """max Σy subject to (A + added)·y ≤ 1. If `swapped`, A is the game as the column player sees
    it."""

    def __init__(self, game: Game, swapped: bool, added: Any) -> None:
        self.game, self.swapped, self.added = game, swapped, added
        payoffs = game.payoffs.array.T if swapped else game.payoffs.array
        self.cells = np.ones((payoffs.shape[0] + 1, payoffs.shape[1] + 1), payoffs.dtype)
        (np.subtract if swapped else np.add)(added, payoffs, out=self.cells[:-1, :-1])
        self.cells[-1, -1] = 0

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
    payoffs = game.payoffs
    height, width = payoffs.shape
    nonzeros = payoffs.nonzeros if height * width >= FEWEST_SPARSE_CELLS else None
    hunches = _every_strategy(payoffs) if nonzeros else []
    # Adding a constant fills in zeros and swamps small rows, and a player who is ahead needs none.
    # Payoffs that cancel out suggest that neither is.
    entries = nonzeros or (_is_badly_scaled(payoffs, spread) and _entries(payoffs.array))
    if entries and (lead := sum(entries[2])):
        for swapped in (lead < 0, lead > 0):
            bare = _Programme(game, swapped, 0)
            bases = chain(hunches, _scaled_guess(bare, *entries))
            if found := first_proved(bare.cells, bases, bare.proved):
                return found
            hunches = []
    # The simplex method takes fewer pivots when the constraints are the fewer.
    tall = height > width
    shifted = _Programme(game, tall, 2 * spread + least if tall else spread - least)
    if hunches and (found := first_proved(shifted.cells, hunches, shifted.proved)):
        return found
    return search(shifted.cells, partial(_floats, shifted.cells, spread), shifted.proved)


def _every_strategy(payoffs: Matrix) -> list[Basis]:
    """Where each row has a best reply of its own, as in hide and seek, all may be played."""
    height, width = payoffs.shape
    everything = tuple(range(height))
    lines = (payoffs.array.argmax(axis=1), payoffs.array.argmin(axis=1)) if height == width else ()
    return [Basis(everything, everything)] * any(len(set(b.tolist())) == width for b in lines)


def _is_badly_scaled(payoffs: Matrix, spread: Any) -> bool:
    """Whether the typical payoff of a row, or of a column, varies widely."""
    if type(spread) is int and spread < OUTLYING:
        return False
    height, width = payoffs.shape
    sample = abs(payoffs.array[:: height // 12 + 1, :: width // 12 + 1])
    for lines in (sample, sample.T):
        medians = sorted(sorted(line)[len(line) // 2] for line in lines.tolist())
        if medians[~(len(medians) // 4)] > medians[len(medians) // 4] * BADLY_SCALED > 0:
            return True
    return False


def _entries(array: Table) -> tuple[Any, Any, list[Any]]:
    rows, columns = array.nonzero()
    return rows, columns, array[rows, columns].tolist()


def _scaled_guess(bare: _Programme, rows: Any, columns: Any, cells: list[Any]) -> Iterator[Basis]:
    if bare.swapped:
        rows, columns, cells = columns, rows, [-cell for cell in cells]
    height, width = (side - 1 for side in bare.cells.shape)
    scaling = Scaling(rows, columns, cells, [1] * height, width)
    scaling.aim([1] * width)
    if (basis := guide(scaling.floats, Basis(), Tolerances())).status == "optimal":
        yield basis


def _floats(cells: Table, spread: Any) -> Table:
    """With the payoffs, which run from `spread` to twice it, between 1 and 2."""
    payoffs = cells[:-1, :-1]
    if type(spread) is int and spread > 4 * OUTLYING:
        payoffs, spread = _gap_closed(payoffs, spread)
    if type(spread) is int and spread < 1e300 and payoffs.dtype == object:
        payoffs, spread = payoffs.astype(float), float(spread)  # Quicker than long division.
    table = np.ones(cells.shape, order="F")
    np.divide(payoffs, spread, out=table[:-1, :-1], casting="unsafe")
    table[-1, -1] = 0
    return table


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
