"""The checker. It imports no solver, and every answer passes it before it is returned."""

from exactgame.check.games import (
    best_replies,
    concessions,
    distribution_fault,
    gains,
    solution_fault,
)
from exactgame.check.programs import program_fault

__all__ = [
    "best_replies",
    "concessions",
    "distribution_fault",
    "gains",
    "program_fault",
    "solution_fault",
]
