"""`solve` and `optimal_strategies`."""

from typing import Any

from exactgame import games
from exactgame.model import as_game


def solve(game: Any, **about_unknowns: Any) -> Any:
    game = as_game(game)
    if not game.is_rational:
        from exactgame.api.unknowns import solve_unknowns

        return solve_unknowns(game, **about_unknowns)
    return games.solve(game)


def optimal_strategies(game: Any) -> games.Optima:
    return games.optimal_strategies(as_game(game))
