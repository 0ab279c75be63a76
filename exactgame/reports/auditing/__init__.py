"""Write-ups of verdicts on answers, solvers and certificates."""

from importlib import import_module

from exactgame.document import Document
from exactgame.presentable import Presentable


def describe(result: Presentable) -> Document:
    """Each module of `auditing` that defines a result has its namesake here."""
    module = type(result).__module__.rpartition(".")[2]
    document: Document = import_module(f"{__name__}.{module}").describe(result)
    return document
