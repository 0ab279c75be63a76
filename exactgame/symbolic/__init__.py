"""Games whose payoffs have unknowns or surds."""

from exactgame.symbolic.pieces import Piece
from exactgame.symbolic.regions import Region, Span
from exactgame.symbolic.solution import SymbolicSolution
from exactgame.symbolic.values import ValueFunction, value_function

__all__ = ["Piece", "Region", "Span", "SymbolicSolution", "ValueFunction", "value_function"]
