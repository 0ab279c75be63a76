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
_PREVIEW_ROWS = 30


def describe(result: Presentable) -> Document:
    report = _REPORTS[type(result).__module__.split(".")[1]]
    document: Document = import_module(f"exactgame.reports.{report}").describe(result)
    return document


def render(document: Document, format: str, fragment: bool) -> str:
    from exactgame.render import render

    return render(document, format, fragment)


def preview(document: Document) -> str:
    """HTML for a notebook cell, with very long tables cut short."""
    from dataclasses import replace

    from exactgame.document import Block, Paragraph, Table

    blocks: list[Block] = []
    for block in document.blocks:
        if isinstance(block, Table) and len(block.rows) > 2 * _PREVIEW_ROWS:
            rest = f"… and {len(block.rows) - _PREVIEW_ROWS:,} more rows, which .save() writes."
            blocks += [replace(block, rows=block.rows[:_PREVIEW_ROWS]), Paragraph(rest)]
        else:
            blocks.append(block)
    return render(replace(document, blocks=tuple(blocks)), "html", fragment=True)


def save(document: Document, path: FilePath, fragment: bool) -> None:
    from exactgame.render import save

    save(document, path, fragment)
