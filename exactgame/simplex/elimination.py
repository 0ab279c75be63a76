"""Solving a sparse system by exact Gaussian elimination, in an order that keeps it sparse."""

from heapq import heapify, heappop, heappush
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat

from exactgame.simplex.tables import Table

MOST_ENTRIES_A_ROW = 6
MOST_WORK_A_ROW = 12  # Past this the matrix has filled in, and a dense method is quicker.


class _Step(NamedTuple):
    """`multiples` of `row`, whose other entries are `rest`, cleared `column` in later rows."""

    row: int
    column: int
    pivot: Any
    rest: dict[int, Any]
    multiples: dict[int, Any]


def eliminate(matrix: Table, right: Table, left: Table) -> list[tuple[list[Any], Any]] | None:
    """x and y with matrix·x = right and y·matrix = left, each as numerators and a denominator.

    None unless nearly all entries are the same. Raises ZeroDivisionError if it is singular.
    """
    size = len(matrix)
    if (rows := _sparse_rows(matrix)) is None or (steps := _factorised(rows)) is None:
        return None
    down, across = [*right.tolist(), 0], [*left.tolist(), 0]
    x, y = [0] * len(rows), [0] * len(rows)
    for i, j, pivot, rest, multiples in steps:
        for other, multiple in multiples.items():
            down[other] -= multiple * down[i]
        y[i] = across[j] / pivot
        for k, entry in rest.items():
            across[k] -= entry * y[i]
    for i, j, pivot, rest, multiples in reversed(steps):
        for k, entry in rest.items():
            down[i] -= entry * x[k]
        x[j] = down[i] / pivot
        for other, multiple in multiples.items():
            y[i] -= multiple * y[other]
    wholes = (fmpq_mat(size, 1, vector[:size]).numer_denom() for vector in (x, y))
    return [(numerators.entries(), denominator) for numerators, denominator in wholes]


def _sparse_rows(matrix: Table) -> list[dict[int, Any]] | None:
    """A constant in all the other entries is carried by one more unknown: the sum of the rest."""
    size = len(matrix)
    usual = sorted(matrix[size // 2].tolist())[size // 2]
    places = (matrix != usual if usual else matrix.astype(bool)).ravel().nonzero()[0]
    if len(places) > size * min(MOST_ENTRIES_A_ROW, size // 8):
        return None
    rows: list[dict[int, Any]] = [{size: usual} if usual else {} for _ in range(size)]
    down, across = divmod(places, size)
    for i, j, entry in zip(
        down.tolist(), across.tolist(), matrix[down, across].tolist(), strict=True
    ):
        rows[i][j] = entry - usual
    return [*rows, {**dict.fromkeys(range(size), 1), size: -1}] if usual else rows


def _factorised(rows: list[dict[int, Any]]) -> list[_Step] | None:
    """Each pivot is in the shortest row left, and in the emptiest of its columns."""
    size = len(rows)
    columns: list[set[int]] = [set() for _ in rows]
    for i, row in enumerate(rows):
        for j in row:
            columns[j].add(i)
    waiting = [(len(row), i) for i, row in enumerate(rows)]
    heapify(waiting)
    steps: dict[int, _Step] = {}
    work_left = MOST_WORK_A_ROW * size
    while waiting and work_left > 0:
        length, i = heappop(waiting)
        if length != len(row := rows[i]) or i in steps:
            continue
        if not row:
            raise ZeroDivisionError
        for j in row:
            columns[j].remove(i)
        if length > 1:
            j = min(row, key=lambda k: len(columns[k]))
        pivot, multiples = fmpq(row.pop(j)), {}
        for other in columns[j]:
            line = rows[other]
            multiples[other] = multiple = line.pop(j) / pivot
            for k, entry in row.items():
                if left_over := line.pop(k, 0) - multiple * entry:
                    line[k] = left_over
                    columns[k].add(other)
                else:
                    columns[k].remove(other)
            heappush(waiting, (len(line), other))
            work_left -= length
        steps[i] = _Step(i, j, pivot, row, multiples)
    return list(steps.values()) if len(steps) == size else None
