"""Every extreme optimal strategy."""

from dataclasses import dataclass

from sympy import Rational

from exactgame.games.min_sum import solve
from exactgame.model import Game, Mix, Player, Solution
from exactgame.presentable import Presentable
from exactgame.simplex import Tableau, optimise


@dataclass(frozen=True)
class Optima(Presentable):
    """A strategy is optimal exactly when it is a mixture of those in `row`, or in `column`."""

    game: Game
    value: Rational
    row: tuple[Mix, ...]
    column: tuple[Mix, ...]


def optimal_strategies(game: Game) -> Optima:
    return Optima(game, solve(game).value, _columns(game.swapped()), _columns(game))


def is_only_optimum(solution: Solution, player: Player) -> bool:
    return len(getattr(optimal_strategies(solution.game), player)) == 1


def _columns(game):
    m, n = game.shape
    added = 1 - min(map(min, game.matrix))
    _, end = optimise(Tableau.of([[a + added for a in r] for r in game.matrix], [1] * m, [1] * n))
    seen, todo, found = {frozenset(end.basic)}, [end], set()
    while todo:
        t = todo.pop()
        found.add(tuple(t.value(j) / t.objective for j in range(n)))
        for j in range(n):
            for i in t.leaving_rows(j) if t.cells[-1][j] == 0 else ():
                u = t.pivot(i, j)
                if frozenset(u.basic) not in seen:
                    seen.add(frozenset(u.basic))
                    todo.append(u)
    return tuple(sorted(found, reverse=True))
