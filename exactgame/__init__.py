"""Solve zero-sum matrix games exactly, and show the working.

Payoffs are the row player's, who maximises. Names load on first use, so that importing the
package, and `exactgame --help`, cost nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from exactgame import presenter
from exactgame.errors import CertificationError as CertificationError, InputError as InputError
from exactgame.presentable import Presentable

Presentable.presenter = presenter

_EXPORTS = {
    "model": ("Game", "LinearProgram", "Solution"),
    "readers": ("read", "read_text"),
    "api.solving": ("solve", "optimal_strategies"),
    "api.working": ("explain", "mark_scheme"),
    "api.teaching.setting": ("generate", "review"),
    "api.teaching.marking": ("mark", "mark_class"),
    "api.programs": ("linprog", "read_program"),
    "api.verifying": ("verify", "audit", "save_certificate", "check_certificate"),
    "api.batches": ("solve_many",),
    "api.balancing": ("balance", "check_balance", "monitor", "tune", "blotto"),
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}

if TYPE_CHECKING:
    from exactgame.api.balancing import (
        balance as balance,
        blotto as blotto,
        check_balance as check_balance,
        monitor as monitor,
        tune as tune,
    )
    from exactgame.api.batches import solve_many as solve_many
    from exactgame.api.programs import linprog as linprog, read_program as read_program
    from exactgame.api.solving import optimal_strategies as optimal_strategies, solve as solve
    from exactgame.api.teaching.marking import mark as mark, mark_class as mark_class
    from exactgame.api.teaching.setting import generate as generate, review as review
    from exactgame.api.verifying import (
        audit as audit,
        check_certificate as check_certificate,
        save_certificate as save_certificate,
        verify as verify,
    )
    from exactgame.api.working import explain as explain, mark_scheme as mark_scheme
    from exactgame.model import Game as Game, LinearProgram as LinearProgram, Solution as Solution
    from exactgame.readers import read as read, read_text as read_text
else:
    __all__ = ["CertificationError", "InputError", *_HOMES]

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'exactgame' has no attribute {name!r}")
        found = globals()[name] = getattr(import_module(f"exactgame.{_HOMES[name]}"), name)
        return found

    def __dir__() -> list[str]:
        return __all__
