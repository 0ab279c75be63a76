"""HTML tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser

from exactgame.readers.exact_json import MAX_NESTING
from exactgame.readers.grid import Grid, Row, named, part_name, refuse_too_many_merged
from exactgame.readers.latex import cell_text

_HIDDEN = ("script", "style", "annotation", "caption")
# What an element means in the number grammar: its opening, what parts its children, its closing.
_MEANINGS = {
    "mfrac": ("\\frac{", "}{", "}"),
    "msqrt": ("\\sqrt{", "", "}"),
    "msup": ("{", "}^{", "}"),
    "msub": ("", "_{", "}"),
    "sup": ("^{", "", "}"),
    "sub": ("_{", "", "}"),
}
_MATHML = ("mrow", "mn", "mi", "mo", "mtext", "mstyle")


@dataclass
class _Table:
    line: int
    rows: list[list[str]] = field(default_factory=list)
    covered: dict[int, int] = field(default_factory=dict)  # Column -> rows that a merge reaches.
    open_cell: int | None = None
    headed: bool = False


class _Tables(HTMLParser):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.found: list[_Table] = []
        self.open: list[_Table] = []
        self.formula: list[tuple[str, int]] = []  # Open elements, with their count of children.
        self.hidden = False
        self.merged = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if max(len(self.open), len(self.formula)) > MAX_NESTING:
            raise named(self.name, f"the HTML is nested too deeply. The limit is {MAX_NESTING}.")
        self.hidden = tag in _HIDDEN or (self.hidden and tag not in ("tr", "td", "th"))
        if tag == "table":
            self.open.append(_Table(self.getpos()[0]))
            self.found.append(self.open[-1])
        elif tag == "tr" and self.open:
            self.open[-1].rows.append([])
            self.open[-1].open_cell = None
        elif tag in ("td", "th") and self.open:
            self.open[-1].headed |= tag == "th"
            self.start_cell(self.open[-1], dict(attrs))
        elif tag in _MEANINGS or tag in _MATHML:
            if self.formula:
                parent, children = self.formula.pop()
                self.formula.append((parent, children + 1))
                self.handle_data(_MEANINGS[parent][1] if children and parent in _MEANINGS else "")
            self.formula.append((tag, 0))
            self.handle_data(_MEANINGS[tag][0] if tag in _MEANINGS else "")
        elif tag in ("br", "p", "div"):
            self.handle_data(" ")

    def start_cell(self, table: _Table, attributes: dict[str, str | None]) -> None:
        table.rows = table.rows or [[]]
        row = table.rows[-1]
        across, down = (_span(attributes.get(key)) for key in ("colspan", "rowspan"))
        self.merged += across * down - 1
        refuse_too_many_merged(self.merged, self.name)
        while table.covered.get(len(row), 0) >= len(table.rows):
            row.append("")
        table.open_cell, self.formula = len(row), []
        if down > 1:
            columns = range(len(row), len(row) + across)
            table.covered |= dict.fromkeys(columns, len(table.rows) + down - 1)
        row += [""] * across

    def handle_endtag(self, tag: str) -> None:
        self.hidden = self.hidden and tag not in _HIDDEN
        if tag == "table" and self.open:
            self.open.pop()
        elif tag in ("td", "th") and self.open:
            self.open[-1].open_cell = None
        elif self.formula and self.formula[-1][0] == tag:
            self.formula.pop()
            self.handle_data(_MEANINGS[tag][2] if tag in _MEANINGS else "")

    def handle_data(self, data: str) -> None:
        if self.open and not self.hidden and (cell := self.open[-1].open_cell) is not None:
            self.open[-1].rows[-1][cell] += data.replace("\u2062", "")


def _span(written: str | None) -> int:
    digits = (written or "").strip()[:9]
    return max(1, int(digits)) if digits.isdecimal() else 1


def html_grids(text: str, name: str) -> Iterator[tuple[int, Grid]]:
    """Each table, and the line on which it starts."""
    tables = _Tables(name)
    try:
        tables.feed(text)
    except AssertionError:  # How html.parser rejects a damaged declaration.
        raise named(name, "the HTML is damaged. Check each <! declaration.") from None
    if tables.open:
        raise named(name, f"the table at line {tables.open[0].line} has no </table>. Add it.")
    for table in tables.found:
        rows = [Row.of(map(marked_up_text, cells)) for cells in table.rows]
        yield table.line, Grid(rows, part_name(name, table.line), "<", headed=table.headed)


def marked_up_text(cell: str) -> str:
    """A cell of a web page or of Markdown, which may hold mathematics in LaTeX."""
    is_latex = re.search(r"\$.+\$|[\^_]\{|\\(?:\(|[a-z]+\s*\{|[tdc]?frac)", cell)
    return cell_text(cell) if is_latex else cell
