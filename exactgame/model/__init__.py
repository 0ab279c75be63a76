"""The frozen values that every layer shares."""

from exactgame.model.game import Game, Mix, Player, Solution, as_game
from exactgame.model.matrix import MAX_PAYOFFS, Matrix, refuse_oversized
from exactgame.model.program import Constraint, LinearProgram, LinearSolution, Range, Status

__all__ = [
    "MAX_PAYOFFS",
    "Constraint",
    "Game",
    "LinearProgram",
    "LinearSolution",
    "Matrix",
    "Mix",
    "Player",
    "Range",
    "Solution",
    "Status",
    "as_game",
    "refuse_oversized",
]
