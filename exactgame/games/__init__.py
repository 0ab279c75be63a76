"""Solving a game of rational payoffs."""

from exactgame.games.min_sum import solve
from exactgame.games.optima import Optima, is_only_optimum, optimal_strategies
from exactgame.games.saddle import PlaySafe, play_safe

__all__ = ["Optima", "PlaySafe", "is_only_optimum", "optimal_strategies", "play_safe", "solve"]
