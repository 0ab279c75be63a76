"""Options for a game with unknown entries."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Unknowns:
    def given(self) -> dict[str, Any]:
        """The options that were set, as keywords for `solve`, `explain` and `mark_scheme`."""
        return {}
