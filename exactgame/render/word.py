"""Word, through one call of pandoc on HTML. What HTML cannot say is then set in its output."""

import io
import os
import re
import shutil
import subprocess
import zipfile
from base64 import b64encode
from collections.abc import Iterator
from html import escape
from importlib.resources import files

from exactgame.document import Block, Cell, Document, Figure, Heading, Lines, PageBreak, Table
from exactgame.errors import InputError
from exactgame.render.drawing import draw
from exactgame.render.formula import Row
from exactgame.render.html import Html, row_groups
from exactgame.render.mathml import mathml
from exactgame.render.pdf import png
from exactgame.render.plain import line_text
from exactgame.render.tables import (
    EM,
    PADDING_EMS,
    PAGE_EMS,
    TALL,
    Band,
    all_rows,
    figure_scale,
    fit,
    numeric_columns,
    only_line,
    row_height,
)

_A4 = (
    '<w:sectPr><w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1134" w:right="1134" '
    'w:bottom="1134" w:left="1134" w:header="567" w:footer="567" w:gutter="0"/></w:sectPr>'
)
_MARKED = (
    '<w:tcPr><w:tcBorders>{}</w:tcBorders><w:shd w:val="clear" w:fill="FFF0B8"/></w:tcPr>'.format(
        "".join(
            f'<w:{side} w:val="single" w:sz="12"/>' for side in ("top", "left", "bottom", "right")
        )
    )
)


def docx(document: Document) -> bytes:
    pandoc = shutil.which("pandoc")
    if pandoc is None:
        raise InputError(
            "Word files need pandoc, which is not on PATH. Install it from "
            "https://pandoc.org/installing.html or with your package manager, or write a .pdf."
        )
    writer = _Word()
    title = _styled("Title", writer.line((document.title,))) * bool(document.title)
    run = subprocess.run(
        [pandoc, "--from=html-auto_identifiers", "--to=docx", "--output=-"],
        input=(title + writer.blocks(document.blocks, PAGE_EMS)).encode(),
        capture_output=True,
        env=os.environ | {"SOURCE_DATE_EPOCH": "946684800"},
        check=False,
    )
    if run.returncode:
        raise InputError(f"pandoc failed: {run.stderr.decode(errors='replace').strip()}")
    finished = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(run.stdout)) as draft, zipfile.ZipFile(finished, "w") as out:
        for entry in draft.infolist():
            content = draft.read(entry)
            if entry.filename == "word/styles.xml":
                content = files(__package__).joinpath("word_styles.xml").read_bytes()
            elif entry.filename == "word/document.xml":
                content = writer.finish(content.decode()).encode()
            out.writestr(entry, content)
    return finished.getvalue()


def _styled(style: str, text: str) -> str:
    """pandoc drops an empty paragraph, and Word centres one that holds only an equation."""
    text += "&#8203;" * text.endswith(("</math>", "</math></strong>"))
    return f'<div custom-style="{style}"><p>{text or "&#160;"}</p></div>'


class _Word(Html):
    """Notes the widths of each table and whether each row may break, in the order of the page."""

    def __init__(self) -> None:
        self.grids: list[tuple[float, ...]] = []
        self.breaks: list[bool] = []

    def block(self, block: Block, room: float) -> str:
        match block:
            case Heading(words, level):
                return f"<h{level}>{self.line((words,))}</h{level}>"
            case Lines(lines, False):
                return "".join(_styled("Working", self.line(content)) for content in lines)
            case Table():
                # Equations keep their size in some word processors, so nothing is made smaller.
                bands = fit(block, room, smallest=1)
                return "".join(self.band(band) + _styled("Gap", "") for band in bands)
            case PageBreak():
                return _styled("NewPage", "")
        return super().block(block, room)

    def formula(self, row: Row) -> str:
        return mathml(row)

    def figure(self, figure: Figure, room: float) -> str:
        drawing = draw(figure, room * EM)
        inches = drawing.size[0] * figure_scale(drawing.size, room) / 72
        source = f"data:image/png;base64,{b64encode(png(drawing)).decode()}"
        name = escape(line_text(figure.caption) or "Graph")
        picture = _styled("Figure", f'<img src="{source}" alt="{name}" width="{inches:.2f}in">')
        return picture + _styled("Caption", self.line(figure.caption)) * bool(figure.caption)

    def band(self, band: Band) -> str:
        spare = 0 if band.wraps else min(0.8, (band.room - sum(band.widths)) / len(band.widths))
        self.grids.append(tuple(width + spare for width in band.widths))
        return f"<table>{row_groups(band.table, list(self.rows(band)))}</table>"

    def rows(self, band: Band) -> Iterator[str]:
        table = band.table
        numeric = numeric_columns(table)
        for i, row in enumerate(all_rows(table)):
            self.breaks.append(band.wraps and row_height(row, band.widths) > TALL)
            cells = (
                self.entry(cell, width, numeric[j], band.is_heading(i, j))
                for j, (cell, width) in enumerate(zip(row, band.widths, strict=True))
            )
            yield f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"

    def entry(self, cell: Cell, width: float, is_number: bool, is_heading: bool) -> str:
        inside = self.cell(cell, width - PADDING_EMS)
        if only_line(cell) is None:
            return inside
        style = "Marked" if cell.marked else "Number" if is_number else "Compact"
        return _styled(style, f"<strong>{inside}</strong>" if is_heading and inside else inside)

    def finish(self, xml: str) -> str:
        grids, breaks = iter(self.grids), iter(self.breaks)

        def grid(found: re.Match[str]) -> str:
            twips = [round(20 * EM * width) for width in next(grids)]
            return (
                f'<w:tblPr><w:tblStyle w:val="Table"/><w:tblW w:type="dxa" w:w="{sum(twips)}"/>'
                '<w:tblLayout w:type="fixed"/></w:tblPr><w:tblGrid>'
                + "".join(f'<w:gridCol w:w="{width}"/>' for width in twips)
                + "</w:tblGrid>"
            )

        def row(found: re.Match[str]) -> str:
            return f"<w:tr><w:trPr>{'<w:cantSplit/>' * (not next(breaks))}{found[1] or ''}</w:trPr>"

        xml = re.sub(r"<w:tblPr>.*?(?:</w:tblGrid>|<w:tblGrid ?/>)", grid, xml, flags=re.DOTALL)
        xml = re.sub(r"<w:tr>(?:<w:trPr>(.*?)</w:trPr>)?", row, xml)
        xml = re.sub(r'<w:tcPr ?/>(?=<w:p><w:pPr><w:pStyle w:val="Marked")', _MARKED, xml)
        return re.sub(r"<w:sectPr ?/>|<w:sectPr>.*</w:sectPr>", _A4, xml, flags=re.DOTALL)
