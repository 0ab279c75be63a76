"""Text whose cells are parted by tabs, semicolons, bars, commas or spaces."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from exactgame.model import MAX_PAYOFFS, refuse_oversized
from exactgame.readers.cells import Kind, count_payoffs, kind_of
from exactgame.readers.grid import Grid, Row, named, refuse_too_long
from exactgame.readers.options import SEPARATORS
from exactgame.readers.spaced import rejoined, spaced_rows, split_at_spaces

_DELIMITERS = "\t;|,"
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 60, 200
_RUNS_INTO_NUMBER = re.compile(r"[\t;|] *[-+−]?[\d.]")


def with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def split_lines(text: str, name: str) -> list[str]:
    text = with_newlines(text)
    refuse_too_long(text.count("\n") - 1, name)
    return text.split("\n")


def delimited_grid(text: str, name: str, separator: str | None = None) -> Grid:
    lines = split_lines(text, name)
    if declared := re.fullmatch(r'"?sep=([\t;|,])"?', lines[0]):
        separator, lines[0] = separator or declared[1], ""
    mark = SEPARATORS.get(separator, separator) if separator else _find_separator(lines)
    _refuse_oversized(lines, mark, name)
    if mark == " ":
        return Grid(spaced_rows(lines), name, mark)
    for i, line in enumerate(lines):
        if line.startswith("# "):
            _refuse_if_row(_row(line, mark), Grid((), name), i)
            lines[i] = ""
    if mark == ",":
        lines = list(map(_with_pairs_quoted, lines))
    has_quotes = any('"' in line for line in lines)
    rows = _quoted_rows(lines, mark, name) if has_quotes else (_row(line, mark) for line in lines)
    return Grid(list(rows), name, mark)


def _find_separator(lines: Sequence[str]) -> str:
    """The separator that makes most lines into rows of payoffs; a tie goes to the rarer sign."""
    with_digits = (line for line in lines if re.search(r"\d", line))
    sample = list(islice(with_digits, _SAMPLE_LINES))
    scores = {mark: sum(_is_tidy(line, mark) for line in sample) for mark in f"{_DELIMITERS} "}
    if scores["\t"] and all("\t" in line for line in sample if _is_tidy(line, " ")):
        return "\t"
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else _most_regular(lines[:_SAMPLE_LINES]) or " "


def _most_regular(lines: Sequence[str]) -> str | None:
    counts = {mark: sum(mark in line for line in lines) for mark in _DELIMITERS}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] else None


def _is_tidy(line: str, mark: str) -> bool:
    """Whether `mark` splits the start of the line into labels and then sound payoffs."""
    start = line[:_SAMPLE_CHARACTERS]
    if mark == " ":
        cells = rejoined(split_at_spaces(start))
    else:
        guarded = _with_pairs_quoted(start) if mark == "," else start
        reader = csv.reader([guarded], delimiter=mark, skipinitialspace=True)
        cells = [cell.strip() for cell in next(reader)]
    cells = cells[:8] if len(start) == len(line) else cells[:-1][:8] or cells
    if len(cells) < 2 or not count_payoffs(cells):
        return False
    stray = _RUNS_INTO_NUMBER if mark != " " else re.compile(r"[\t;|]|[^\W\d],[-+−]?[\d.]|,.*,")
    return not any(kind_of(cell) is Kind.DAMAGED or stray.search(cell) for cell in cells)


def _refuse_oversized(lines: Sequence[str], mark: str, name: str) -> None:
    if sum(map(len, lines)) < MAX_PAYOFFS:
        return
    middle = lines[len(lines) // 2]
    width = len(middle.split() if mark == " " else middle.rstrip(mark).split(mark))
    refuse_too_long(width - 2, name)
    height = sum(len(line) >= width for line in lines)
    if (height - 1) * (width - 1) > MAX_PAYOFFS:  # A row and a column may be labels.
        refuse_oversized(height, width)


def _with_pairs_quoted(line: str) -> str:
    """The comma in `(3, -3)` does not end a cell."""
    if ("(" not in line and "[" not in line) or '"' in line:
        return line
    return re.sub(r"(?<![^,]) *+([(\[][^()\[\],]++,[^()\[\],]++[)\]]) *+(?![^,])", r'"\1"', line)


def _row(line: str, mark: str) -> Row:
    text = line if mark == "\t" else line.replace("\t", " ").replace(mark, "\t")
    if " \t" in text or "\t " in text or not text.isascii():
        return Row("\t".join(map(str.strip, text.split("\t"))))
    return Row(text.strip(" "))


def _quoted_rows(lines: Sequence[str], mark: str, name: str) -> Iterator[Row]:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=mark, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            text = "\t".join(cells)
            if "\n" not in text and text.count("\t") < len(cells):
                yield _row(text, "\t")
            elif any(
                "\n" in cell and re.search(rf"\n.*[{mark}] *-?\d|\d\n$", cell) for cell in cells
            ):
                raise named(name, f"a quotation mark on line {start} is never closed. Remove it.")
            else:
                yield Row.of(cells)
            start = reader.line_num + 1
    except csv.Error:
        raise named(
            name, f"a cell on line {start} is too long. Look for a stray quotation mark."
        ) from None


def _refuse_if_row(comment: Row, grid: Grid, i: int) -> None:
    """`# of wins,1,2` could be a row."""
    has_label = re.search(r"[^\W\d]", comment[0])
    if has_label and len(comment) > 1 and all(kind_of(c) is Kind.NUMBER for c in comment[1:]):
        raise grid.error("this may be a comment or a row. Delete it, or take off the #.", i)
