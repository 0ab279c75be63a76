"""What several test files share."""

import json
from pathlib import Path

import pytest
from hypothesis import strategies as st

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is absent")


def shared_cases(name):
    """The entries of a JSON list under ../shared as parameters; none where it is absent."""
    cases = json.loads((SHARED / name).read_text("utf-8")) if SHARED.is_dir() else []
    return [pytest.param(case, id=case.get("id") or case["file"]) for case in cases]


@st.composite
def matrices(draw, entries=None, largest=5):
    """Small entries, so that ties and degeneracy are common."""
    entries = st.integers(-3, 3) if entries is None else entries
    height, width = draw(st.integers(1, largest)), draw(st.integers(1, largest))
    row = st.lists(entries, min_size=width, max_size=width)
    return draw(st.lists(row, min_size=height, max_size=height))
