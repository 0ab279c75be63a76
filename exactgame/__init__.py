"""Solve zero-sum matrix games exactly, and show the working.

Payoffs are the row player's, who maximises. Names load on first use, so that importing the
package, and `exactgame --help`, cost nothing.
"""

from importlib import import_module

from exactgame import presenter
from exactgame.errors import CertificationError, InputError
from exactgame.presentable import Presentable

Presentable.presenter = presenter

_EXPORTS = {
    "model": ("Game", "LinearProgram", "Solution"),
    "readers": ("read",),
    "api.solving": ("solve", "optimal_strategies"),
    "api.working": ("explain", "mark_scheme"),
    "api.teaching": ("generate", "review", "mark", "mark_class"),
    "api.programs": ("linprog", "read_program"),
    "api.verifying": ("verify", "audit", "save_certificate", "check_certificate"),
    "api.batches": ("solve_many",),
    "api.balancing": ("balance", "check_balance", "monitor", "tune", "blotto"),
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'exactgame' has no attribute {name!r}")
    found = globals()[name] = getattr(import_module(f"exactgame.{_HOMES[name]}"), name)
    return found


__all__ = ["CertificationError", "InputError"]
