"""The one exact simplex, and the float guide that tells it where to start."""

from exactgame.simplex.pivoting import Pivot, Rule, dual_pivots, optimise, pivots, steepest
from exactgame.simplex.programs import solve_objectives, solve_program
from exactgame.simplex.tableau import Tableau

__all__ = [
    "Pivot",
    "Rule",
    "Tableau",
    "dual_pivots",
    "optimise",
    "pivots",
    "solve_objectives",
    "solve_program",
    "steepest",
]
