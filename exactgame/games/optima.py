"""Every extreme optimal strategy: the corners of each player's face."""

from dataclasses import dataclass

from flint import fmpq, fmpq_mat
from sympy import Rational

from exactgame.errors import InputError
from exactgame.games.cone import TooManyRaysError, extreme_rays
from exactgame.games.face import Face
from exactgame.games.solving import solve
from exactgame.model import Game, Mix, Player, Solution
from exactgame.presentable import Presentable
from exactgame.scalars import to_fmpq
from exactgame.scalars.write import brief

MOST_OPTIMA = 10_000


@dataclass(frozen=True, repr=False)
class Optima(Presentable):
    """A strategy is optimal exactly when it is a mixture of those in `row`, or in `column`."""

    game: Game
    value: Rational
    row: tuple[Mix, ...]
    column: tuple[Mix, ...]

    def __repr__(self) -> str:
        value = brief(self.value)
        return f"<Optima: value {value}, {len(self.row)} for rows, {len(self.column)} for columns>"


def optimal_strategies(game: Game) -> Optima:
    solution = solve(game)
    return Optima(game, solution.value, _corners(solution, "row"), _corners(solution, "column"))


def _corners(solution: Solution, player: Player) -> tuple[Mix, ...]:
    face = Face(solution, player)
    if not face.moves:
        return (face.solution.column,)
    size = len(face.columns)
    # In the cone over the face, with t for 1, each row says: room·t − rates·z ≥ 0.
    rows = [(room, *(-r for r in rates)) for rates, room in zip(face.rates, face.room, strict=True)]
    rows[size:] = dict.fromkeys(row for row in rows[size:] if min(row) < 0)
    whole, unit = fmpq_mat(rows).numer_denom()
    try:
        rays = extreme_rays([list(map(int, row)) for row in whole.tolist()], MOST_OPTIMA)
    except TooManyRaysError:
        raise InputError(
            f"The {player} player has too many optimal strategies to list: the search stops at "
            f"{MOST_OPTIMA:,} candidates, or a few seconds' work. Solve without --all for one "
            "optimum, or with --even for the most even."
        ) from None
    mixes = (
        face.mix([fmpq(z, t) for z in rest], [fmpq(v, t * unit) for v in rest[face.moves :][:size]])
        for t, *rest in rays
    )
    return tuple(sorted(mixes, key=lambda mix: list(map(to_fmpq, mix)), reverse=True))
