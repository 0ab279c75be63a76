"""Methods of solving by hand, recorded as steps."""

from exactgame.methods.boards import BOARDS, Board
from exactgame.methods.layout import Layout, layout
from exactgame.methods.request import Ask, Method, Request, Whose
from exactgame.methods.route import Part, Route, record
from exactgame.methods.steps import Step
from exactgame.methods.view import View

__all__ = [
    "BOARDS",
    "Ask",
    "Board",
    "Layout",
    "Method",
    "Part",
    "Request",
    "Route",
    "Step",
    "View",
    "Whose",
    "layout",
    "record",
]
