"""Solving a game of rational payoffs."""

from exactgame.games.even import most_even
from exactgame.games.face import is_only_optimum
from exactgame.games.optima import Optima, optimal_strategies
from exactgame.games.saddle import PlaySafe, play_safe
from exactgame.games.solving import solve

__all__ = [
    "Optima",
    "PlaySafe",
    "is_only_optimum",
    "most_even",
    "optimal_strategies",
    "play_safe",
    "solve",
]
