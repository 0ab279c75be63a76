"""The set of a player's optimal strategies, seen from one of its corners."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from flint import fmpq_mat
from sympy import S

from exactgame.check import best_replies, concessions, solution_fault
from exactgame.errors import CertificationError
from exactgame.games.solving import solve
from exactgame.model import Game, Mix, Player, Solution
from exactgame.scalars import ratio, to_fmpq

FEW_SPARE = 40


class Face:
    """The optimal tableau, cut down to the columns that can enter at no cost.

    Those are its `moves`: an unplayed strategy that would do as well, or the slack of a reply in
    the kernel that is itself unplayed. Every optimum is reached by amounts z ≥ 0 of the moves with
    `rates`·z ≤ `room`. The first rows of both are the kernel's probabilities; the rest, slacks.
    With `most_spare`, it is the part of the face that only so many unplayed strategies reach.
    """

    def __init__(self, solution: Solution, player: Player, most_spare: int | None = None) -> None:
        if not solution.kernel[0]:
            solution = solve(solution.game)
        if player == "row":
            game, value = solution.game.swapped(), -solution.value
            solution = Solution(game, value, solution.column, solution.row, solution.kernel[::-1])
        self.solution = solution
        self.rows, self.columns = solution.kernel
        kernel = set(self.columns)
        as_good = best_replies(solution.game, solution.row)
        self.spare_columns = [j for j in as_good if j not in kernel][:most_spare]
        self.spare_rows = [i for i in self.rows if not solution.row[i]]
        self.moves = len(self.spare_columns) + len(self.spare_rows)

    @cached_property
    def _other_rows(self) -> list[int]:
        return sorted(set(range(self.solution.game.shape[0])) - set(self.rows))

    @cached_property
    def room(self) -> list[Any]:
        game, value, mix = self.solution.game, self.solution.value, self.solution.column
        conceded = concessions(game, mix)
        slacks = [(to_fmpq(value) - to_fmpq(conceded[i])) for i in self._other_rows]
        return [to_fmpq(mix[j]) for j in self.columns] + [s * game.payoffs.scale for s in slacks]

    @cached_property
    def rates(self) -> list[list[Any]]:
        payoffs = self.solution.game.payoffs
        added = 1 - int(self.solution.value * payoffs.scale // 1)  # Keeps the kernel nonsingular.
        kernel = payoffs.lines(list(self.columns), rows_played=False)
        spare = payoffs.lines(self.spare_columns, rows_played=False)

        def in_kernel(rows: Sequence[int]) -> fmpq_mat:
            return fmpq_mat([[cell + added for cell in kernel[i]] for i in rows])

        def entering(rows: Sequence[int]) -> fmpq_mat:
            return fmpq_mat(
                [[c + added for c in spare[i]] + [+(i == k) for k in self.spare_rows] for i in rows]
            )

        top = in_kernel(self.rows).solve(entering(self.rows))
        rest = self._other_rows
        bottom = (entering(rest) - in_kernel(rest) * top).tolist() if rest else []
        return [*top.tolist(), *bottom]

    def mix(self, amounts: Sequence[Any], kernel_room: Sequence[Any]) -> Mix:
        """The strategy after these moves, which leave this room in the first rows; proved."""
        mix = [S.Zero] * len(self.solution.column)
        for places, chances in ((self.spare_columns, amounts), (self.columns, kernel_room)):
            for j, chance in zip(places, chances, strict=False):
                if chance:
                    mix[j] = ratio(to_fmpq(chance))
        game, value, reply = self.solution.game, self.solution.value, self.solution.row
        if fault := solution_fault(Solution(game, value, reply, tuple(mix))):
            raise CertificationError(fault)
        return tuple(mix)


def is_only_optimum(solution: Solution, player: Player) -> bool:
    # Where there are a great many moves, a few of them are nearly always enough to leave by.
    part = Face(solution, player, FEW_SPARE)
    whole_seen = len(part.spare_columns) < FEW_SPARE
    return _is_a_point(part) and (whole_seen or _is_a_point(Face(solution, player)))


def _is_a_point(face: Face) -> bool:
    if not face.moves or all(face.room):
        return not face.moves
    # Some mixture of moves is free unless the rows without room, as a game, can block them all.
    blocking = [
        row for row, room in zip(face.rates, face.room, strict=True) if not room and any(row)
    ]
    if not blocking:
        return False
    whole, _ = fmpq_mat(blocking).numer_denom()
    return bool(solve(Game([list(map(int, row)) for row in whole.tolist()])).value > 0)
