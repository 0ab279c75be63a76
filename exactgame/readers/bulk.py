"""Rectangles of plain integers and decimals, read exactly without a sympy value for each."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from exactgame.model import Matrix

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# Below this many cells, importing numpy costs more than it saves.
_WORTH_NUMPY = 20_000
_CELLS_AT_ONCE = 2**18
_INT64_DIGITS = 18
_MOST_PLACES = 60


def plain_matrix(lines: Sequence[str], width: int) -> Matrix | None:
    """From lines of `width` tab-separated cells; None if any cell needs the full grammar."""
    others = set()
    for line in lines:
        others.update(line.encode(errors="replace").translate(None, b"0123456789\t+-"))
        if not others <= set(b".eE") or ("." in line and (".-" in line or ".+" in line)):
            return None
    try:
        suits_numpy = others <= set(b".") and len(lines) * width >= _WORTH_NUMPY
        if suits_numpy and (matrix := _machine_integers(lines, width)):
            return matrix
        if not others:
            return Matrix(tuple([tuple(map(int, line.split("\t"))) for line in lines]))
        return _long_decimals(lines)
    except ValueError:
        return None


def _machine_integers(lines: Sequence[str], width: int) -> Matrix | None:
    """Each decimal is its digits as an integer, shifted to the most places that any has."""
    import numpy as np

    cells = np.empty((len(lines), width), np.int64)
    places = np.zeros(cells.shape, np.int8)
    step = max(1, _CELLS_AT_ONCE // width)
    most_whole = 0
    for start in range(0, len(lines), step):
        text = "\n".join(lines[start : start + step]) + "\n"
        whole, decimals = _digit_counts(text)
        most_whole = max(most_whole, int(whole.max()))
        if most_whole + int(decimals.max()) > _INT64_DIGITS:
            return None
        digits = text.replace(".", "").split("\n")
        cells[start : start + step] = np.loadtxt(digits, np.int64, delimiter="\t", ndmin=2)
        places[start : start + step] = decimals.reshape(-1, width)
    most = int(places.max())
    if most_whole + most > _INT64_DIGITS:
        return None
    if places.min() < most:
        for start in range(0, len(lines), step):
            cells[start : start + step] *= np.int64(10) ** (most - places[start : start + step])
    return Matrix(cells, 10**most)


def _digit_counts(text: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each cell, the digits before its point and the digits after."""
    import numpy as np

    codes = np.frombuffer(text.encode(), np.uint8)
    marks = np.flatnonzero((codes <= ord("\n")) | (codes == ord(".")))
    is_point = codes[marks] == ord(".")
    follows_point = np.roll(is_point, 1)
    lengths = np.diff(marks, prepend=-1) - 1
    whole, decimals = lengths[~follows_point], (lengths * follows_point)[~is_point]
    if (is_point & follows_point).any() or not (whole + decimals).all():
        raise ValueError("a cell has two points or no digits")
    return whole, decimals


def _long_decimals(lines: Sequence[str]) -> Matrix | None:
    """Doubles written in full, such as 0.8444218515250481 and 1.5e-05, outgrow 64 bits."""
    rows = []
    for line in lines:
        digits, places = [], []
        for cell in line.lower().split("\t"):
            mantissa, mark, exponent = cell.partition("e")
            whole, _, decimals = mantissa.partition(".")
            digits.append(int(whole + decimals))
            places.append(len(decimals) - int(exponent) if mark else len(decimals))
        rows.append((digits, places))
    most = max(0, *(max(places) for _, places in rows))
    least = min(min(places) for _, places in rows)
    if most - min(least, 0) > _MOST_PLACES:
        return None
    shifts = {count: 10 ** (most - count) for count in range(least, most + 1)}
    cells = (
        tuple([number * shifts[count] for number, count in zip(*row, strict=True)]) for row in rows
    )
    return Matrix(tuple(cells), 10**most)
