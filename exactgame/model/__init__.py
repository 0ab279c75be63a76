"""The frozen values that every layer shares."""

from exactgame.model.game import PLAYERS, Game, Kernel, Mix, Player, Solution, as_game, opponent
from exactgame.model.matrix import MAX_PAYOFFS, Matrix, refuse_oversized
from exactgame.model.program import Constraint, LinearProgram, LinearSolution, Range, Status

__all__ = [
    "MAX_PAYOFFS",
    "PLAYERS",
    "Constraint",
    "Game",
    "Kernel",
    "LinearProgram",
    "LinearSolution",
    "Matrix",
    "Mix",
    "Player",
    "Range",
    "Solution",
    "Status",
    "as_game",
    "opponent",
    "refuse_oversized",
]
