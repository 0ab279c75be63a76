"""Joins results to their reports and renderers, loading only those that are asked for."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from exactgame.document import Document
    from exactgame.files import FilePath
    from exactgame.presentable import Presentable

# The package that defines a result -> the module of `reports` whose `describe` writes it up.
_REPORTS = {
    "model": "answers",
    "games": "answers",
    "symbolic": "symbolic",
    "auditing": "auditing",
    "balancing": "balancing",
}


def describe(result: Presentable) -> Document:
    report = _REPORTS[type(result).__module__.split(".")[1]]
    document: Document = import_module(f"exactgame.reports.{report}").describe(result)
    return document


def render(document: Document, format: str, fragment: bool) -> str:
    from exactgame.render import render

    return render(document, format, fragment)


def save(document: Document, path: FilePath, fragment: bool) -> None:
    from exactgame.render import save

    save(document, path, fragment)
