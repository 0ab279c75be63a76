"""Results display well in a notebook, whatever their size."""

import json

import numpy
import pytest

import exactgame as eg
from tests.support import ROOT

TOUR = ROOT / "worked_examples" / "tour.ipynb"
LONGEST_REPR = 200


def test_the_tour_is_stored_without_outputs():
    assert not any(cell.get("outputs") for cell in json.loads(TOUR.read_text("utf-8"))["cells"])


@pytest.mark.tools
def test_the_tour_runs_and_every_cell_is_typeset(tmp_path):
    pytest.importorskip("ipykernel")
    client = pytest.importorskip("nbclient").NotebookClient
    notebook = pytest.importorskip("nbformat").read(TOUR, as_version=4)
    client(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    pictures = 0
    for cell in notebook.cells:
        if cell.cell_type == "code":
            (output,) = cell.outputs
            html = output.data.get("text/html", "")
            assert "<math" in html or "<svg" in html or "text/latex" in output.data, cell.source
            assert len(output.data["text/plain"]) <= LONGEST_REPR, cell.source
            pictures += "<svg" in html
    assert pictures >= 3


def test_results_for_a_large_game_stay_small():
    payoffs = numpy.random.default_rng(0).integers(-9, 10, (1000, 1000))
    payoffs[:2], payoffs[2:, :2] = 10, -10
    payoffs[:2, :2] = [[1, 0], [0, 1]]
    solution = eg.solve(payoffs)
    verification = eg.verify(solution, row=[0.001] * 1000)
    for result in (solution.game, solution, eg.optimal_strategies(payoffs), verification):
        assert len(repr(result)) <= LONGEST_REPR
        assert len(result._repr_html_()) < 20_000
