"""`solve`, `explain` and `mark_scheme` for games with unknowns or surds."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from exactgame.errors import InputError
from exactgame.model import Game
from exactgame.symbolic import SymbolicSolution
from exactgame.symbolic.questions import Questions

if TYPE_CHECKING:
    from exactgame.exam.scheme import MarkScheme
    from exactgame.methods import Board, Method, Whose
    from exactgame.reports.symbolic.working import SymbolicWorking

_OPTIONS = ("assume", "integer", *Questions._fields)


def solve_unknowns(game: Game, **options: Any) -> SymbolicSolution:
    """Solve for every value of the unknowns.

    `assume` limits their range, as text ("k > -4") or sympy relations, and `integer` their
    domain. The report and JSON also answer: `stable`; `play_safe` and `dominated`, each a label
    or labels; `value`, a number; `probability`, such as {"Q": "7/37"}; and `graph`.
    """
    for option in options:
        if option not in _OPTIONS:
            raise InputError(f"There is no option {option}. For unknowns: {', '.join(_OPTIONS)}.")
        if not game.unknowns:
            raise InputError(
                f"--{option.replace('_', '-')} is for a game with an unknown entry, such as k, "
                "and this game has none. Leave it out or, if its letters were taken for labels, "
                "use --labels none."
            )
    return SymbolicSolution.of(game, **options)


def explain_unknowns(
    game: Game, board: Board, player: Whose, method: Method, add: Any = None, **options: Any
) -> SymbolicWorking:
    """The working for the questions asked or, with none, for stability and the whole solution."""
    from exactgame.reports.symbolic.working import SymbolicWorking, refuse_unworkable

    refuse_unworkable(game, method)
    return SymbolicWorking.of(solve_unknowns(game, **options), board, player, method, add)


def scheme_unknowns(game: Game, **options: Any) -> MarkScheme:
    from exactgame.exam.unknowns import scheme_of

    return scheme_of(explain_unknowns(game, **options))
