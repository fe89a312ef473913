"""Sweeps over a scenario's keys, held against scenarios that were edited by hand."""

import copy
import csv
import json
import shutil
import statistics
from dataclasses import replace
from pathlib import Path

import pytest

import emberplan
from emberplan.adapters.scenarios.value_lists import typed, values_of
from emberplan.core.results import Status
from emberplan.experiments.sweeps.variations import Variations

YARD = {"kind": "rescue", "map": ["T..P.", ".....", "TP..F"]}
LANE = {
    "kind": "evacuation",
    "roads": [{"from": "a", "to": "b", "seconds": 120}, {"from": "b", "to": "c", "seconds": 180}],
    "people": [{"at": "b", "count": 2}, {"at": "c", "count": 3}],
    "trucks": ["a", "c"],
    "shelters": ["a"],
}
FIRE = {
    "kind": "wildfire",
    "terrain": {"generate": "plains", "seed": 1, "size": 32},
    "cell_size": 10,
    "fuel": {"mix": [1, 2], "seed": 1},
    "wind": {"speed": 1, "from": 270},
    "ignitions": [[16, 8]],
    "minutes": 20,
}


def answer(result):
    return result.status, result.lost, result.cost, result.length


def save(scenario, file="s.yaml"):
    Path(file).write_text(json.dumps(scenario))
    return file


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1, 2,2, 5..7", [1, 2, 5, 6, 7]),
        ("0..0.3:0.1", [0, 0.1, 0.2, 0.3]),
        ("20..-10:15", [20, 5, -10]),
        ("true,null,../a.tif,010", [True, None, "../a.tif", "010"]),
        ("[left,top],{speed: 2, from: W}", [["left", "top"], {"speed": 2, "from": "W"}]),
    ],
)
def test_lists_and_ranges(text, values):
    assert typed(values_of(text)) == values


@pytest.mark.parametrize(
    ("base", "vary", "edit"),
    [
        (YARD, {"fire.spreads_every": 2}, {"fire": {"spreads_every": 2}}),
        (YARD | {"fire": {"spreads_every": 1}}, {"fire.spreads_every": None}, {"fire": None}),
        (YARD, {"trucks": 1}, {"map": ["T..P.", ".....", ".P..F"]}),
        (YARD | {"exits": "left"}, {"exits.0.row": 1}, {"exits": {"side": "left", "row": 1}}),
        (LANE, {"trucks": 1}, {"trucks": ["a"]}),
        (
            LANE | {"trucks": ["a", "a"]},
            {"trucks.ready": 5, "trucks.0.ready": 2},
            {"trucks": [{"at": "a", "ready": 2}, {"at": "a", "ready": 5}]},
        ),
        (LANE, {"trucks.seats": 3, "trucks": 1}, {"trucks": [{"at": "a", "seats": 3}]}),
        (
            LANE,
            {"people[1].priority": 9},
            {"people": [LANE["people"][0], LANE["people"][1] | {"priority": 9}]},
        ),
    ],
)
def test_a_point_is_the_scenario_edited_by_hand(base, vary, edit):
    before = copy.deepcopy(base)
    [point] = emberplan.sweep(base, vary, solver="cpsat").points
    by_hand, unchanged = (emberplan.solve(one, solver="cpsat") for one in (base | edit, base))
    assert answer(point.result) == answer(by_hand) != answer(unchanged)
    assert base == before


def test_a_group_that_fits_no_truck_in_use_is_divided():
    fleet = LANE | {"trucks": [{"at": "a", "seats": 2}, {"at": "a", "seats": 3}]}
    found = emberplan.sweep(fleet, {"trucks": "1..2"}, solver="cpsat")
    assert [(point.result.lost, len(point.result.people)) for point in found.points] == [(0, 3), (0, 2)]


def test_mean_and_spread_over_seeds():
    found = emberplan.sweep(FIRE, {"wind.speed": [1, 3], "fuel.seed": range(3), "minutes": 20})
    for row in found.summary():
        wind = {"wind": {"speed": row["wind.speed"], "from": 270}}
        fires = (FIRE | wind | {"fuel": {"mix": [1, 2], "seed": seed}} for seed in range(3))
        burned = [emberplan.simulate(fire).burned_hectares for fire in fires]
        assert row["burned_hectares_mean"] == pytest.approx(statistics.mean(burned))
        assert row["burned_hectares_sd"] == pytest.approx(statistics.stdev(burned))
        assert row["burned_hectares_max"] == max(burned) > min(burned)
    assert {"minutes", "result_minutes"} <= found.rows()[0].keys()


def test_the_fire_of_an_evacuation_in_another_folder(cli):
    pytest.importorskip("shapely")
    pytest.importorskip("pyproj")
    pytest.importorskip("pyogrio")

    def layer(name, shape, points, **fields):
        feature = {
            "type": "Feature",
            "properties": fields,
            "geometry": {"type": shape, "coordinates": points},
        }
        save({"type": "FeatureCollection", "features": [feature]}, f"town/{name}.geojson")

    Path("town").mkdir()
    layer("roads", "LineString", [[10, 50], [10.01, 50]])
    layer("fire", "Polygon", [[[10.009, 49.99], [10.02, 50], [10.009, 50.01], [10.009, 49.99]]], minutes=60)
    west, east = {"lon": 10, "lat": 50}, {"lon": 10.01, "lat": 50}
    town = {
        "kind": "evacuation",
        "roads": "roads.geojson",
        "fire": {"file": "fire.geojson", "time": "minutes"},
    }
    file = save(town | {"people": [east], "trucks": [west], "shelters": [west]}, "town/s.yaml")
    run = cli(
        "sweep", file, "--vary", "fire.speed=1,2", "--vary", "start=0,10", "--solver", "cpsat", "--json"
    )
    assert [one["people"][0]["deadline"] for one in run.objects] == [60, 50, 30, 20]


@pytest.mark.parametrize(
    ("vary", "cause"),
    [
        ("fire.spread_every=1", "did you mean 'spreads_every'"),
        ("fire.spreads_every=3,0", "with fire.spreads_every=0: "),
        ("fire.spreads_every=1-5", "a range is written 1..5"),
        ("trucks=1..3", "from 1 to the 2"),
        ("map.7=T", "count from 0 to 2"),
        ("seed=1,x", "whole number"),
        ("seed=0..99999999999", "limit of 10,000"),
        ("seed=", "at least one"),
        ("seed=[1", "no list of values"),
        ("typo=null", "no key 'typo'"),
        ("seed", "KEY=VALUES"),
    ],
)
def test_a_slip_is_refused_before_any_work(cli, vary, cause):
    run = cli("sweep", save(YARD), "--vary", vary, "--out", "log.jsonl")
    assert (run.code, run.out, Path("log.jsonl").exists()) == (2, "", False)
    assert cause in run.err


def test_workers_write_the_table_and_a_log_to_resume_from(cli):
    command = ("sweep", save(YARD), "--out", "log.jsonl", "--csv", "t.csv", "--vary")
    first = cli(*command, "horizon=20,1", "--jobs", 2, "--json").objects
    assert [(one["varied"], one["status"]) for one in first] == [
        ({"horizon": 20}, "optimal_within_horizon"),
        ({"horizon": 1}, "infeasible_within_horizon"),
    ]
    assert cli(*command, "horizon=20,1", "--json").objects == first
    assert "1 run now, 2 already done" in cli(*command, "horizon=1,2,20").out
    rows = csv.DictReader(Path("t.csv").read_text().splitlines())
    assert [row["cost_exact"] for row in rows] == ["", "", first[0]["cost_exact"]]
    save(YARD | {"following": False})
    assert "1 run now" in cli(*command, "horizon=20").out
    assert "not written by 'check --out'" in cli("check", "tie", "--out", "log.jsonl").err


def test_a_simulation_resumes_and_one_cut_short_is_run_again_with_more_time(tmp_path):
    def point(seconds):
        return emberplan.sweep(FIRE, {"seed": 4}, time_limit=seconds, out=tmp_path / "log").points[0]

    short, whole, again = point(1e-9), point(60), point(60)
    assert (short.status, whole.reused, again.reused) == ("cut_short", False, True)
    assert again.result == emberplan.simulate(FIRE, seed=4)


def test_the_wind_of_an_evacuation_is_that_of_its_wildfire(cli):
    for module in ("shapely", "pyproj", "pyogrio", "rasterio"):
        pytest.importorskip(module)
    town = emberplan.load("town")
    shutil.copytree(town.folder.parent, "copy")
    fire = Path("copy/wildfire/town-fire.yaml")
    fire.write_text(fire.read_text().replace("speed: 4.5", "speed: 6"))
    [(_, windier)] = Variations(town, [("fire.wind.speed", "6")])
    by_hand = emberplan.load("copy/evacuation/town.yaml")
    assert windier.problem.groups == by_hand.problem.groups != town.problem.groups


def test_a_crash_marks_its_point(cli, stand_in):
    stand_in(native=lambda *given: 1 / 0)
    run = cli("sweep", save(YARD), "--vary", "seed=1,2", "--json")
    assert (run.code, [one["status"] for one in run.objects]) == (1, ["error", "error"])


def test_the_plot_tells_proved_from_unproved_and_no_plan_from_zero():
    found = emberplan.sweep(YARD, {"horizon": [1, 20, 21]})
    none, best, last = found.points
    unproved = replace(last, result=replace(last.result, status=Status.FEASIBLE))
    figure = replace(found, points=(none, best, unproved)).plot()
    cost, _, strip = figure.axes
    marks = {
        line.get_markerfacecolor() == "white": list(line.get_xdata())
        for line in cost.lines
        if line.get_marker() == "o"
    }
    assert marks == {False: [20], True: [21]}
    assert [label.get_text() for label in strip.get_yticklabels()] == ["no plan (proved)"]
    assert list(strip.lines[0].get_xdata()) == [1]
