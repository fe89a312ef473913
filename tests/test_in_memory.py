"""Scenarios, plans and answers that never touch the disk."""

import copy
import pickle
import subprocess
import sys
from dataclasses import asdict, replace
from pathlib import Path
from types import MappingProxyType

import numpy as np
import pandas as pd
import pytest
import yaml

import emberplan
from emberplan import ScenarioError
from emberplan.adapters.scenarios.bundled import examples

NASTY = "<script>$a$\x1b"
LINE = {"kind": "rescue", "map": ["P.T.P"]}
FIRE = {
    "kind": "wildfire",
    "terrain": [[0] * 9 for _ in range(9)],
    "cell_size": 10,
    "fuel": 1,
    "ignitions": [[4, 4]],
    "minutes": 30,
    "places": {NASTY: [4, 5], "far": {"row": 0, "col": 0}},
}


def assert_escaped(shown):
    html = pickle.loads(pickle.dumps(shown))._repr_html_()
    assert "&lt;script&gt;$a$\\x1b" in html
    assert "<script" not in html


@pytest.mark.parametrize("name", ["spreading-fire", "sort-easy", "parking-8", "hill", "ridge", "cut-off"])
def test_each_kind_is_solved_verified_drawn_and_shown_from_its_mapping(name):
    keys = yaml.safe_load(examples()[name].file.read_text(encoding="utf-8")) | {"name": NASTY}
    before = copy.deepcopy(keys)
    result = emberplan.solve(keys)
    assert keys == before
    assert replace(result, name=name, seconds=0) == replace(emberplan.solve(name), name=name, seconds=0)
    grades = emberplan.verify(keys, [result, {"plan": result.plan}])
    assert [grade.verdict for grade in grades] == ["optimal"] * 2
    with pytest.raises(ScenarioError, match=r"\[\{'plan': plan\}\]"):
        emberplan.verify(keys, result.plan)
    assert result.status in pickle.loads(pickle.dumps(result)).plot().get_suptitle()
    assert "scenario" not in asdict(result)
    assert_escaped(result)


@pytest.mark.parametrize(
    "rows",
    [
        ("T.P", ".#F"),
        "T.P\n.#F",
        "\n    T.P\n    .#F\n    ",
        [list("T.P"), tuple(".#F")],
        np.array(["T.P", ".#F"]),
        np.array([list("T.P"), list(".#F")]),
    ],
)
def test_a_map_is_the_same_however_it_is_built(rows):
    scenario = emberplan.load(MappingProxyType({"kind": "rescue", "map": rows, "horizon": np.float32(9)}))
    assert (scenario.problem.rows, scenario.horizon) == (("T.P", ".#F"), 9)


def test_arrays_are_copied_and_may_hold_gaps():
    heights = np.ma.masked_equal([[1.5, 9], [np.nan, 3], [0, 0]], 9)
    keys = {"kind": "route", "terrain": heights, "cell_size": np.int8(9), "start": (2, 0)}
    scenario = emberplan.load(keys | {"goal": np.array([1, 1])})
    heights[:] = 7
    np.testing.assert_equal(scenario.problem.terrain.heights, [[1.5, np.nan], [np.nan, 3], [0, 0]])
    burning = emberplan.load(LINE | {"fire": {"burns": np.array([[np.inf, 4, np.inf, 5, 9]])}})
    assert burning.problem.burns == ((None, 4, None, 5, 9),)


def test_a_path_is_relative_to_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ground.asc").write_text("ncols 3\nnrows 1\nxllcorner 900\nyllcorner 900\ncellsize 5\n0 0 0\n")
    keys = {"kind": "route", "terrain": Path("ground.asc"), "start": (0, 0), "goal": (0, 2)}
    assert emberplan.solve(keys, horizon=np.int64(5)).length == 2


@pytest.mark.parametrize(
    "fault",
    [
        {"mapp": 1},
        {"horizon": True},
        {"horizon": 2.5},
        {"horizon": 100_001},
        {"map": ["T.P", "."]},
        {"map": ["T" + "." * 512]},
        {"kind": "rescu"},
        {"people": [{"row": 9, "col": 9}]},
    ],
    ids=lambda fault: next(iter(fault)),
)
def test_a_mistake_has_the_message_of_its_file(fault, tmp_path):
    file = tmp_path / "a.yaml"
    file.write_text(yaml.safe_dump(LINE | fault))
    with pytest.raises(ScenarioError) as of_file:
        emberplan.load(file)
    with pytest.raises(ScenarioError) as of_mapping:
        emberplan.load(LINE | fault)
    assert str(of_mapping.value) == f"<mapping>: {str(of_file.value).split(': ', 2)[2]}"


def test_what_no_file_could_hold_is_refused():
    loop = []
    loop.append(loop)
    for value, words in [
        (loop, "limit of 20"),
        (np.broadcast_to(0.0, (50_000, 50_000)), "limit of 8 MB"),
        (["." * 2**20] * 9, "limit of 8 MB"),
        (range(10**9), "limit of 100,000"),
        ({"T.P"}, "'map': expected text.* type set"),
        ([["T", "PP"]], "one character"),
        ({(0, 0): "T"}, "a key must be a word"),
    ]:
        with pytest.raises(ScenarioError, match=words):
            emberplan.load(LINE | {"map": value})


def test_plans_in_memory_are_refereed_in_order_among_files(tmp_path):
    file = tmp_path / "plan.txt"
    file.write_text("RRLLLLL")
    result = emberplan.solve(LINE)
    plans = [replace(result, cost=result.cost - 1), file, {"plan": np.array(["LLL"])}, {}, "missing"]
    grades = emberplan.verify(LINE, plans)
    assert [row["verdict"] for row in grades.rows()] == [
        "misstated",
        "optimal",
        "illegal",
        *["unreadable"] * 2,
    ]
    assert [grade.verdict for grade in emberplan.verify(LINE, result)] == ["optimal"]
    assert emberplan.verify(LINE, "missing")[0].reason == "no such file"
    assert_escaped(emberplan.verify(LINE, [NASTY]))


def test_sweeps_and_comparisons_go_into_pandas_and_notebooks():
    keys = LINE | {"name": NASTY}
    sweep, runs = emberplan.sweep_horizon(keys), emberplan.compare(keys, method="a-star")
    frame = pd.DataFrame(sweep.rows())
    assert (frame["horizon"].tolist(), frame["cost"].isna().tolist()) == ([6, 7], [True, False])
    assert pd.DataFrame(runs.rows())["cost"].tolist() == [frame["cost"][1]] * 3
    assert sweep.plot().axes
    assert runs.plot()._repr_png_().startswith(b"\x89PNG")
    for shown in (emberplan.load(keys), sweep, runs, emberplan.check(keys)):
        assert_escaped(shown)


def test_large_things_are_summarised():
    wide = emberplan.load({"kind": "rescue", "map": ["T" + "." * 510 + "P"] + ["." * 512] * 20})
    assert "21 x 512" in wide._repr_html_()
    assert len(wide._repr_html_()) < 1000
    result = replace(emberplan.solve("parking-8"), plan=tuple(range(5000)))
    assert "plan=<5,000 items>" in repr(result)


def test_arrival_times_as_an_array_and_at_places(cli):
    result = emberplan.simulate(FIRE)
    near, far = result.places
    assert result.arrival[4, 4] == 0
    assert near["arrival"] == pytest.approx(result.arrival[4, 5], abs=1e-3)
    assert (far["arrival"], result.arrival[0, 0]) == (None, np.inf)
    assert np.isfinite(result.arrival).sum() / 100 == result.burned_hectares
    assert "far" in [text.get_text() for text in result.plot().axes[0].texts]
    assert_escaped(result)

    text = yaml.safe_dump(FIRE)
    assert cli("simulate", "-", "--json", stdin=text).objects[0]["places"] == result.places
    assert "not by 30" in cli("simulate", "-", stdin=text).out


def test_a_place_without_fuel_is_reached_when_the_fire_is_beside_it():
    fuel = np.ones((9, 9), int)
    fuel[4, 6] = 0
    result = emberplan.simulate(FIRE | {"fuel": fuel, "places": {"house": (4, 6)}})
    [house] = result.places
    assert not house["has_fuel"]
    assert house["arrival"] == pytest.approx(result.arrival[4, 5], abs=1e-3)
    with pytest.raises(ScenarioError, match=r"places\[house\].*outside the raster"):
        emberplan.load(FIRE | {"places": {"house": (4, 9)}})


def test_the_types_of_answers_import_nothing_heavy():
    code = "import sys, emberplan as e; e.Result, e.Sweep, e.SimulationResult; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "matplotlib", "pandas"} & set(modules.split())
