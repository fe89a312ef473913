"""The notebook runs in a real kernel, and shows the answers of the worked example in the rules."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

TOUR = Path(__file__).parent.parent / "docs" / "tour.ipynb"


@pytest.mark.slow
def test_the_tour(tmp_path, monkeypatch):
    for folder in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):  # a user's own kernel may be another Python
        monkeypatch.setenv(folder, str(tmp_path / folder))
    notebook = nbformat.read(TOUR, as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    scenario, best, ordered, fairest, points, sweep, own = (
        cell.outputs for cell in notebook.cells if cell.cell_type == "code"
    )

    def printed(outputs):
        return "".join(output.text for output in outputs if output.get("name") == "stdout")

    assert "clearing" in scenario[-1].data["text/html"]
    assert "166/15" in best[-1].data["text/html"]
    assert "optimal_within_horizon: distress 58/5, against 166/15" in printed(ordered)
    assert "The last pickup is on turn 7." in printed(fairest)
    assert [line.split()[-1] for line in printed(points).splitlines()] == [
        "None",
        *["58/5"] * 3,
        *["166/15"] * 2,
    ]
    assert "agree: 6 turns, against 5" in printed(own)
    assert all("image/png" in outputs[-1].data for outputs in (ordered, sweep))
