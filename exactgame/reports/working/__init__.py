"""Steps become words."""

from exactgame.reports.working.cast import Cast
from exactgame.reports.working.result import Working

__all__ = ["Cast", "Working"]
