"""Balance reports, in a designer's words."""

from importlib import import_module

from exactgame.document import Document
from exactgame.presentable import Presentable

# Loaded one at a time, so that a chart's report waits for neither algebra nor Blotto.
_MODULES = {"Balance": "charts", "Checkup": "checkups", "Tuning": "tuning", "Blotto": "blotto"}


def describe(result: Presentable) -> Document:
    module = import_module(f"{__name__}.{_MODULES[type(result).__name__]}")
    document: Document = module.describe(result)
    return document
