"""Games whose payoffs have unknowns or surds."""

from exactgame.symbolic.regions import Region, Span
from exactgame.symbolic.values import ValueFunction, value_function

__all__ = ["Region", "Span", "ValueFunction", "value_function"]
