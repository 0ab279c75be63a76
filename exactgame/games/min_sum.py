"""Solving a game: a saddle point if there is one, or else the programme min Σr."""

from sympy import S

from exactgame.check import solution_fault
from exactgame.errors import CertificationError
from exactgame.games.saddle import play_safe
from exactgame.model import Game, Solution
from exactgame.simplex import Tableau, optimise


def solve(game: Game) -> Solution:
    m, n = game.shape
    safe = play_safe(game)
    if safe.stable:
        i, j = safe.saddle_points[0]
        mixes = (tuple(S(+(k == at)) for k in range(size)) for at, size in ((i, m), (j, n)))
        found = Solution(game, safe.maximin, *mixes, ((i,), (j,)))
    else:
        added = 1 - min(safe.row_minima)
        _, end = optimise(
            Tableau.of([[a + added for a in r] for r in game.matrix], [1] * m, [1] * n)
        )
        v = 1 / end.objective
        kernel = (
            tuple(sorted(k - n for k in end.nonbasic if k >= n)),
            tuple(sorted(k for k in end.basic if k < n)),
        )
        row = tuple(end.price(n + i) * v for i in range(m))
        found = Solution(game, v - added, row, tuple(end.value(j) * v for j in range(n)), kernel)
    if fault := solution_fault(found):
        raise CertificationError(fault)
    return found
