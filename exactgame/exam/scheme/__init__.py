"""Mark schemes."""

from exactgame.exam.scheme.question import scheme_of
from exactgame.exam.scheme.table import Credit, MarkScheme, SchemeLine, SchemePart

__all__ = ["Credit", "MarkScheme", "SchemeLine", "SchemePart", "scheme_of"]
