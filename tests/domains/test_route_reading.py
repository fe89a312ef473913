"""Route scenarios that need no raster library, and the generator."""

import hashlib
import re
import sys

import numpy as np
import pytest
from facts import pattern_of

import emberplan
from emberplan.domains.ground.landscapes import landscape
from emberplan.domains.route.figures import figures_of

FLAT = "[[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]"


@pytest.fixture
def read(tmp_path):
    def problem(**keys):
        keys = {"kind": "route", "terrain": FLAT, "cell_size": 10, "start": [0, 0], "goal": [2, 3], **keys}
        lines = (f"{key}: {value}\n" for key, value in keys.items() if value is not None)
        (tmp_path / "trip.yaml").write_text("".join(lines))
        return emberplan.load(tmp_path / "trip.yaml").problem

    return problem


@pytest.mark.parametrize(
    "terrain",
    [
        "[[1, 2.1], [null, 4]]",
        "[[1, 2.1], [-9999, 4]]",
        "['1 2.1', 'nan 4']",
        "|\n  1, 2.1\n\n  .nan, 4",
        "|\n  1,2.1\n  nan,4",
    ],
)
def test_heights_may_be_written_in_several_ways(read, terrain):
    trip = read(terrain=terrain, goal=[1, 1], nodata=-9999)
    np.testing.assert_array_equal(trip.terrain.heights, [[1, 2.1], [np.nan, 4]])
    assert trip.closed.tolist() == [[False, False], [True, False]]


def test_resampling_averages_heights_and_hides_no_hazard(read):
    heights = np.arange(30).reshape(5, 6).tolist()
    keys = {"window": {"cols": [1, 99]}, "resample": 2, "avoid": [{"cells": [[3, 4], [0, 0]]}]}
    trip = read(terrain=heights, start=[1, 2], goal=[4, 5], **keys)
    assert trip.terrain.heights.tolist() == [[4.5, 6.5, 8], [16.5, 18.5, 20], [25.5, 27.5, 29]]
    assert np.argwhere(trip.closed).tolist() == [[1, 1]]
    assert (trip.start, trip.goal, trip.run((2, 0), (2, 1))) == ((0, 0), (2, 2), 20)
    assert trip.plan_through([trip.goal]) == ((4, 5),)


def test_ground_is_closed_by_the_slope_that_results_report(read, monkeypatch):
    monkeypatch.setattr("emberplan.adapters.terrain.grids._CELLS_AT_ONCE", 20)
    heights = np.random.default_rng(1).uniform(0, 20, (9, 8))
    heights[:2, :2], heights[4, 4], heights[6, 4] = 5, np.nan, np.nan
    trip = read(
        terrain=heights.tolist(), goal=[0, 0], cell_size={"width": 9, "height": 14}, max_ground_slope=0.6
    )
    for cell in map(tuple, np.argwhere(~np.isnan(heights)).tolist()):
        there = type(trip)(terrain=trip.terrain, closed=trip.closed, start=cell, goal=cell)
        assert trip.closed[cell] == (figures_of(there, (cell,))["steepest_ground"] > 0.6)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"terrain": "[[1, 2], [3]]"}, "row 1 has 1 heights, but row 0 has 2"),
        ({"terrain": "[[1, high]]"}, "row 0 has 'high' in column 1"),
        ({"terrain": "[]"}, "there are no heights"),
        ({"terrain": "{generate: hills}"}, "'terrain.generate' must be 'plains' or 'mountains'"),
        ({"terrain": "{generate: plains, size: 20000}"}, "limit of 100,000,000"),
        ({"terrain": "lost.tif"}, "lost.tif does not exist"),
        ({"cell_size": None}, "need 'cell_size'"),
        ({"cell_size": 0}, "at least 0.01"),
        ({"resample": 20000}, "100 km"),
        ({"start": [3, 0]}, "line 4: 'start': row 3, col 0 … outside"),
        ({"goal": [3, 2]}, "are row and col swapped?"),
        ({"start": {"row": 1, "x": 2}}, "give row and col, or x and y"),
        ({"start": {"row": 1, "column": 2}}, "did you mean 'col'?"),
        ({"start": {"x": 1, "y": 2}}, "no map coordinates"),
        ({"start": {"lon": 1, "lat": 2}}, "need a coordinate reference system"),
        ({"nodata": 0}, "row 0, col 0 is on nodata"),
        ({"window": {"rows": [1, 3]}}, "outside the window … rows 1 to 2"),
        ({"window": {"rows": [2, 2]}}, "[first, past the last]"),
        ({"window": {"rows": [7, 9]}}, "lies outside the raster"),
        ({"avoid": [{"cells": []}, {"cells": [[2, 3]]}]}, "'goal': row 2, col 3 … avoid[1]"),
        ({"avoid": {"cells": [[1, 1]]}, "resample": 2}, "shares its block of 2 x 2"),
        ({"avoid": [{"cells": [[9, 9]]}]}, "the cell [9, 9] is outside"),
        ({"avoid": [{"cells": [1, 1]}]}, "two numbers in brackets"),
        ({"avoid": [{"cells": [], "values": [1]}]}, "'values' goes with raster"),
        ({"terrain": [[0, 9]], "goal": [0, 1], "max_ground_slope": 0.5}, "on ground steeper than"),
        ({"cost_model": "fast"}, "must be 'slope', 'tobler' or 'crew'"),
        ({"max_slope": 70}, "within the limit of 2"),
        ({"max_slope": 0}, "more than 0"),
        ({"climb_penalty": "nan"}, "climb_penalty"),
        ({"descent_bonus": 2}, "every step costs something"),
        ({"cost_model": "crew", "easy_slope": 0.1}, "has no effect"),
    ],
)
def test_bad_input_is_named(read, keys, message):
    with pytest.raises(emberplan.ScenarioError, match=pattern_of(message)):
        read(**keys)


@pytest.mark.parametrize("name", ["https://host.invalid/a.tif", "/vsizip/a.zip/a.tif", "GTIFF_DIR:1:a.tif"])
def test_only_local_files_may_be_named(read, name, monkeypatch):
    monkeypatch.setitem(sys.modules, "rasterio", None)  # so that nothing could be opened
    for keys in ({"terrain": repr(name)}, {"avoid": [{"raster": name}]}):
        with pytest.raises(emberplan.ScenarioError, match="local files only"):
            read(**keys)


def test_only_rasters_need_rasterio(read, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "rasterio", None)
    (tmp_path / "a.map").write_bytes(b"type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.@T\r\n.G.\r\n")
    trip = read(terrain="a.map", cell_size=None, goal=[1, 2])
    assert trip.closed.tolist() == [[False, True, True], [False, False, False]]
    assert trip.run((0, 0), (1, 0)) == 1
    assert read(terrain="{generate: plains, rows: 3, cols: 5}").closed.shape == (3, 5)
    with pytest.raises(emberplan.ScenarioError, match="blocked on the map"):
        read(terrain="a.map", goal=[0, 1])
    (tmp_path / "a.tif").touch()
    with pytest.raises(emberplan.ScenarioError, match=re.escape('pip install ".[geo]"')):
        read(terrain="a.tif")


@pytest.mark.parametrize(("family", "digest"), [("plains", "f5778de90e17"), ("mountains", "108302c01dc4")])
def test_a_seed_keeps_its_landscape(family, digest):
    """Scenario files name landscapes by their seeds, so these heights may never change."""
    heights = landscape(family, seed=1, rows=128, columns=128)
    assert hashlib.sha256(heights.astype("<f4").tobytes()).hexdigest()[:12] == digest
    assert np.array_equal(landscape(family, seed=1, rows=300, columns=2000)[:128, :128], heights)


@pytest.mark.parametrize("solvable", [True, False])
@pytest.mark.parametrize(("rows", "cols"), [(1, 40), (3, 3), (24, 24)])
def test_generated_files_are_as_solvable_as_asked(tmp_path, solvable, rows, cols):
    for made in emberplan.generate("route", count=6, solvable=solvable, rows=rows, cols=cols, out=tmp_path):
        from_file, direct = emberplan.solve(made.path), emberplan.solve(made)
        assert from_file.status == ("optimal" if solvable else "infeasible")
        assert from_file.cost == direct.cost
