"""`generate`, `review`, `mark` and `mark_class`. Each half loads only when it is used."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from exactgame.api.teaching.marking import mark, mark_class
    from exactgame.api.teaching.setting import generate, review

__all__ = ["generate", "mark", "mark_class", "review"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    half = "marking" if name.startswith("mark") else "setting"
    return getattr(import_module(f"{__name__}.{half}"), name)
