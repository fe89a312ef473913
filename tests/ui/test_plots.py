"""What the plots say, read from their SVG text."""

import re
from pathlib import Path


def labels(file):
    return re.findall(r">([^<>]+)</text>", Path(file).read_text())


def test_short_times_are_not_labelled_zero(cli):
    assert cli("compare", "cut-off", "--plot", "runs.svg").code == 0
    times = [float(label) for label in labels("runs.svg") if re.fullmatch(r"\d+\.\d+", label)]
    assert times
    assert all(times)


def test_no_plan_is_a_band_and_not_a_point(cli):
    assert cli("horizon", "tie", "--from", 1, "--to", 2, "--plot", "sweep.svg").code == 0
    assert "no plan" in labels("sweep.svg")
    assert "<pattern" in Path("sweep.svg").read_text()
