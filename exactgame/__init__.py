"""Solve zero-sum matrix games exactly, and show the working.

Payoffs are the row player's, who maximises. Names load on first use, so that importing the
package, and `exactgame --help`, cost nothing.
"""

from importlib import import_module

from exactgame import presenter
from exactgame.errors import CertificationError, InputError
from exactgame.presentable import Presentable

Presentable.presenter = presenter

_HOMES = {
    "Game": "model",
    "LinearProgram": "model",
    "Solution": "model",
    "solve": "api.solving",
    "optimal_strategies": "api.solving",
    "explain": "api.working",
    "mark_scheme": "api.working",
    "linprog": "api.programs",
    "solve_many": "api.batches",
    "read": "readers",
    "verify": "api.verifying",
    "audit": "api.verifying",
    "balance": "api.balancing",
    "blotto": "api.balancing",
    "generate": "api.teaching",
    "review": "api.teaching",
    "mark": "api.teaching",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'exactgame' has no attribute {name!r}")
    found = globals()[name] = getattr(import_module(f"exactgame.{_HOMES[name]}"), name)
    return found


__all__ = ["CertificationError", "InputError"]
