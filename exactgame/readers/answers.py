"""Another solver's answer, from JSON, a table or a solution file, as the fields of a JSON answer.

Numbers stay as text, because NaN in an answer is a finding and not a fault in the file.
"""

import re
from collections.abc import Sequence
from typing import Any

from exactgame.errors import InputError, located
from exactgame.files import FilePath
from exactgame.readers.decimal_marks import with_points
from exactgame.readers.exact_json import load_json
from exactgame.readers.programs.solutions import read_solution
from exactgame.readers.source import decode, load_bytes, name_of

_PARTS = ("row", "column", "value")
_PART = re.compile(r"(?:game[ _])?(row|col|value)(?:umn)?(?:[ _](?:strategy|player))?\s*[:=]?")
_LAYOUTS = (
    'Start each line with "row", "column" or "value", followed by its numbers, '
    "or use those words as the headings of columns."
)


def read_answer(source: FilePath, is_game: bool) -> Any:
    """`source` is a file, `-` for standard input, or JSON typed in place."""
    if isinstance(source, str) and source.lstrip().startswith(("{", "[")):
        return load_json(source, "the answer", number=_numeral)
    data, name = load_bytes(source), name_of(source)
    text = "" if data.startswith(b"PK\x03\x04") else decode(data, name)
    if text.lstrip().startswith(("{", "[")):
        return load_json(text, name, number=_numeral)
    if is_game:
        from exactgame.readers.grids import read_grids

        rows = [list(row) for grid in read_grids(data, name) for row in grid.rows if any(row)]
        with located(name):
            return _from_table(rows)
    with located(name):
        if (fields := read_solution(text)) is None:
            raise InputError(
                "this is no solution or basis file of HiGHS or GLPK. "
                'Give one of those, or JSON with any of "status", "objective" and "x".'
            )
    return fields


def read_strategy(text: str) -> list[str]:
    """The entries of "2/3 1/3 0" or "[0.5, 0.5]". Beside spaces, a comma may be a decimal mark."""
    entries = re.split(r" ?; ?| ?, | ,?", " ".join(text.strip().strip("[]()").split()))
    return _with_points(entries) if len(entries) > 1 else list(filter(None, entries[0].split(",")))


def _numeral(text: str) -> int | str:
    """A short whole number may be a status code."""
    return int(text) if text.isdigit() and len(text) < 10 else text


def _with_points(chances: Sequence[str]) -> list[str]:
    """No probability runs to thousands, so a comma in one is its decimal mark."""
    return [chance.replace(",", ".") for chance in chances]


def _part(cell: str) -> str | None:
    found = _PART.fullmatch(cell.lower())
    return found and {"col": "column"}.get(found[1], found[1])


def _from_table(rows: list[list[str]]) -> dict[str, Any]:
    start = next((k for k, row in enumerate(rows) if any(map(_part, row))), None)
    if start is None:
        return _unlabelled(rows)
    heading, *below = rows = rows[start:]
    if len([cell for cell in heading if _part(cell)]) > 1 or not any(map(_has_digit, heading[1:])):
        width = max(map(len, rows))
        padded = (row + [""] * (width - len(row)) for row in rows)
        lines = [list(line) for line in zip(*padded, strict=True)]
        if not any(_part(cell) for row in below for cell in row):
            # A first column without a heading holds labels or positions.
            return _labelled(lines[1:] if not _part(lines[0][0]) else lines)
    return _labelled([row[next(k for k, cell in enumerate(row) if cell) :] for row in rows])


def _has_digit(cell: str) -> bool:
    return bool(re.search(r"(?i)\d|nan|inf", cell))


def _labelled(lines: Sequence[Sequence[str]]) -> dict[str, Any]:
    """A part may run over several lines, each either numbers or one `label, number`."""
    entries: dict[str, list[Sequence[str]]] = {}
    for label, *cells in lines:
        while cells and not cells[-1]:
            cells.pop()
        if (part := _part(label)) is None:
            raise InputError(f'"{label:.40}" is no part of an answer. {_LAYOUTS}')
        if cells:
            entries.setdefault(part, []).append(cells)
    return {part: _part_of(part, lines) for part, lines in entries.items()}


def _part_of(part: str, lines: Sequence[Sequence[str]]) -> Any:
    if part == "value":
        values = {cell for cells in lines for cell in cells if cell}
        if len(values) > 1:
            raise InputError("there is more than one value. Keep only one.")
        return with_points(list(values), ";" if "," in min(values) else ",")[0]
    if len(lines) == 1:
        return _numbers(lines[0])
    if any(len(cells) != 2 for cells in lines) or len({cells[0] for cells in lines}) != len(lines):
        raise InputError(f"there is more than one {part} strategy. Keep only one.")
    labels, chances = zip(*lines, strict=True)
    return dict(zip(labels, _numbers(chances), strict=True))


def _numbers(cells: Sequence[str]) -> list[str]:
    # A strategy may fill one cell, as "2/3 1/3 0".
    whole = len(cells) == 1 and re.search(r"\s", cells[0])
    return read_strategy(cells[0]) if whole else _with_points(cells)


def _unlabelled(rows: list[list[str]]) -> dict[str, Any]:
    """The row strategy, the column strategy and perhaps the value, a line each."""
    if not rows:
        return {}
    if not (len(rows) == 2 or (len(rows) == 3 and len(rows[2]) == 1 < len(rows[0] + rows[1]) - 1)):
        raise InputError(f"it is not clear whose numbers these are. {_LAYOUTS}")
    return _labelled([[part, *row] for part, row in zip(_PARTS, rows, strict=False)])
