"""Games with unknowns or surds become words."""

from exactgame.reports.symbolic.answer import describe
from exactgame.reports.symbolic.conditions import Writer

__all__ = ["Writer", "describe"]
