"""A block of a grid becomes a game."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager

from exactgame.errors import InputError, located
from exactgame.model import Game, refuse_oversized
from exactgame.readers.blocks import Block
from exactgame.readers.cells import DASHES, Kind, kind_of, split_pair
from exactgame.readers.decimal_marks import with_points
from exactgame.readers.grid import in_file
from exactgame.readers.labels import Table, find_labels
from exactgame.readers.margins import without_margins
from exactgame.readers.options import Options
from exactgame.readers.payoffs import constant_total, read_matrix
from exactgame.scalars import exact, exact_text, quoted

_NO_MATCH = DASHES | {"", "n/a", "N/A", "NA", "NaN", "nan"}
# The apostrophe that keeps a spreadsheet from running a label as a formula.
_TEXT_MARK = re.compile(r"(?<![^\t])'(?=[' ]*[-=+@])")


def read_block(block: Block, options: Options) -> Game:
    table = without_margins(find_labels(block, options.labels), options.margins)
    width = _width(table)
    with in_file(table.grid.name):
        refuse_oversized(len(table.body), width)
    lines = _complete_lines(table, width, options)
    lines = [_TEXT_MARK.sub("", line) if "'" in line else line for line in lines]
    with in_file(table.grid.name):
        lines = with_points(lines, table.grid.separator, options.decimal)
    if options.diagonal is not None:
        lines = _with_diagonal(table, lines, width, options.diagonal)
    rows, columns = _labels(table.row_labels, "R"), _labels(table.header, "C")
    row_player, column_player = (_TEXT_MARK.sub("", name) for name in table.players)
    players = row_player or "Row", column_player or "Column"

    def at(i: int, j: int) -> AbstractContextManager[None]:
        return located(_place(table, i, j), (table.rows[i], table.columns[j]))

    if not _holds_pairs(lines):
        return Game(read_matrix(lines, width, at), rows, columns, players)
    first, second = (read_matrix(half, width, at) for half in _split_pairs(table, lines))
    with in_file(table.grid.name):
        total = constant_total(first, second, lambda i, j: _where(table, i, j))
        refuse_other_payee(options)
    return Game(first, rows, columns, players, total)


def refuse_other_payee(options: Options) -> None:
    if options.payoffs_to == "column":
        raise InputError("this gives both players' payoffs already. Leave out --payoffs-to.")


def _where(table: Table, i: int, j: int) -> str:
    return _place(table, i, j).removeprefix(f"{table.grid.name}, ")


def _place(table: Table, i: int, j: int) -> str:
    place = table.grid.place(table.rows[i], table.columns[j])
    if table.row_labels and table.header:
        return f"{place} ({quoted(table.row_labels[i])} against {quoted(table.header.cell(j))})"
    return place


def _fault(table: Table, i: int, j: int, problem: str) -> InputError:
    return InputError(f"{_place(table, i, j)}: {problem}", (table.rows[i], table.columns[j]))


def _width(table: Table) -> int:
    """The header's width, or else the usual row's. A chart's last row may end in a blank."""
    lengths = Counter(map(len, table.body))
    width = len(table.header) if table.header else max(lengths, key=lengths.__getitem__)
    if not width:
        raise table.grid.error("there are labels but no payoffs.", table.rows[0])
    return width


def _complete_lines(table: Table, width: int, options: Options) -> list[str]:
    """Each row's text, once none is too long and every blank is on a diagonal to be filled."""
    faults = [fault for fault in (_uneven(table, width), _blank(table, width, options)) if fault]
    if faults:
        raise InputError(" ".join(map(str, faults[: 1 + bool(table.header)])), faults[0].cell)
    for i, label in enumerate(table.row_labels or ()):
        if not label and options.labels is None:
            problem = (
                "this row has no label. Give it one, or use --labels both to keep it as it is."
            )
            raise table.grid.error(problem, table.rows[i])
    return [row.text + "\t" * (width - max(1, len(row))) for row in table.body]


def _uneven(table: Table, width: int) -> InputError | None:
    lengths = set(map(len, table.body))
    for i, row in enumerate(table.body):
        ends_on_diagonal = i == len(row) == width - 1 and any(
            "\t\t" in f"\t{r.text}" for r in table.body[:1]
        )
        is_short = len(row) < width and not ends_on_diagonal
        if len(row) > width or (is_short and (not table.header or len(lengths) == 1)):
            word = next((cell for cell in row if kind_of(cell) in (Kind.WORD, Kind.DAMAGED)), "")
            label = f" ({quoted(table.row_labels[i])})" if table.row_labels else ""
            others = f"under {width} headings" if table.header else f"where others have {width}"
            return InputError(
                f"{table.grid.place(table.rows[i])}{label}: the rows have different lengths; this "
                f"one has {len(row)} {'cell' if len(row) == 1 else 'cells'} of payoffs {others}"
                f"{f', and {quoted(word)} is not a number' if word else ''}. "
                "Look for a blank, missing or extra cell.",
                (table.rows[i], table.columns[min(len(row), width, len(table.columns) - 1)]),
            )
    return None


def _blank(table: Table, width: int, options: Options) -> InputError | None:
    mirror = _mirror_columns(table, width)
    first, count, on_diagonal = None, 0, None
    for i, row in enumerate(table.body):
        if len(row) >= width and "\t\t" not in f"\t{row.text}":
            continue
        blanks = {j for j, cell in enumerate(row[:width]) if not cell}
        blanks.update(range(len(row), min(width, len(row) + 2)))
        count += len(blanks) + max(0, width - len(row) - 2)
        if mirror and mirror[i] in blanks:
            blanks.remove(mirror[i])
            count -= 1
            on_diagonal = on_diagonal or (i, mirror[i])
        first = first or ((i, min(blanks)) if blanks else None)
    if first and first[1] < len(table.columns):
        others = f", as are {count - 1:,} more" if count > 2 else ", as is one more" * (count - 1)
        problem = f"the payoff is blank{others}. Fill in every payoff; a blank is never read as 0."
        return _fault(table, *first, problem)
    if on_diagonal and options.diagonal is None:
        problem = "the diagonal is blank. Give its payoff with --diagonal VALUE, such as 0 or 50%."
        return _fault(table, *on_diagonal, problem)
    return None


def _mirror_columns(table: Table, width: int) -> Sequence[int]:
    """The column in which each row meets itself; none unless the table is square."""
    if len(table.body) != width:
        return ()
    columns = {label: j for j, label in enumerate(table.header or ())}
    if table.row_labels and len(columns) == width and set(table.row_labels) == set(columns):
        return [columns[label] for label in table.row_labels]
    return range(width)


def _with_diagonal(table: Table, lines: list[str], width: int, diagonal: object) -> list[str]:
    mirror, value = _mirror_columns(table, width), exact(diagonal)
    if not mirror:
        problem = f"--diagonal needs a square table, and this one is {len(lines)}×{width}."
        raise table.grid.error(problem, table.rows[0])
    if "%" in lines[0] and "%" not in str(diagonal) and value.is_Rational and abs(value) > 1:
        problem = f"the payoffs are percentages. Write --diagonal {exact_text(value)}%."
        raise table.grid.error(problem, table.rows[0])
    text = exact_text(value)
    filled = []
    for line, j in zip(lines, mirror, strict=True):
        cells = line.split("\t")
        cells[j] = text if cells[j] in _NO_MATCH else cells[j]
        filled.append("\t".join(cells))
    return filled


def _holds_pairs(lines: Sequence[str]) -> bool:
    if not any("," in line or ";" in line for line in lines):
        return False
    cells = [cell for line in lines[:20] for cell in line.split("\t", 20)[:20]]
    return 2 * sum(split_pair(cell) is not None for cell in cells) > len(cells)


def _split_pairs(table: Table, lines: Sequence[str]) -> tuple[list[str], list[str]]:
    firsts, seconds = [], []
    for i, line in enumerate(lines):
        pairs = []
        for j, cell in enumerate(line.split("\t")):
            if (pair := split_pair(cell)) is None:
                problem = f"{quoted(cell)} is not a pair, as the others are. Write it as (3, -3)."
                raise _fault(table, i, j, problem)
            pairs.append(pair)
        firsts.append("\t".join([first for first, _ in pairs]))
        seconds.append("\t".join([second for _, second in pairs]))
    return firsts, seconds


def _labels(cells: Sequence[str] | None, initial: str) -> list[str] | None:
    if cells is None:
        return None
    return [_TEXT_MARK.sub("", cell) or f"{initial}{n}" for n, cell in enumerate(cells, 1)]
