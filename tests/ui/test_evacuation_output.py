"""An evacuation's timetable, exports and picture, against times worked out by hand."""

import csv
import json
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pyogrio.raw
import pytest
from evacuation_scenarios import scenario_of
from evacuation_truth import random_town
from facts import states
from PIL import Image

import emberplan
from emberplan.domains.evacuation.geography import Geography, Position

VILLAGE = """kind: evacuation
roads:
  - {from: depot, to: mill, seconds: 240, name: Mill Lane}
  - {from: ridge, to: mill, seconds: 290, closes: 1500, name: Ridge Road}
  - {from: ridge, to: school, seconds: 420, one_way: true}
  - {from: depot, to: school, seconds: 180}
people:
  - {at: ridge, count: 3, deadline: 20, name: "=1+1 $^$\\e[2J"}
  - {at: mill, count: 2, priority: 3}
  - {at: ridge, count: 2, deadline: 9, name: Lookout}
trucks: [{at: depot, seats: 4}]
shelters: [school]
"""
PLACES = {"depot": (10.0, 50.0), "mill": (10.03, 50.0), "ridge": (10.03, 50.02), "school": (10.0, 50.02)}
WARNING = "the fire threatens shelter 0"


@pytest.fixture
def village(cli):
    Path("village.yaml").write_text(VILLAGE)
    return "village.yaml"


@pytest.fixture
def mapped(village, monkeypatch):
    """The village on the ground, with a fire in its north-east."""
    scenario = emberplan.load(village)
    problem = scenario.problem
    burnt = np.array([(10.02, 50.01), (10.04, 50.01), (10.04, 50.03), (10.02, 50.03)])
    geography = Geography(
        crs="EPSG:4326",
        places=PLACES,
        lines=[np.array([PLACES[road.start], PLACES[road.end]]) for road in problem.roads],
        groups=[Position(PLACES[group.at], 12.34) for group in problem.groups],
        trucks=[Position(PLACES["depot"], 5.0)],
        shelters=[Position(PLACES["school"], 70.0)],
        fire=SimpleNamespace(burnt_by=lambda minute: [[burnt]]),
    )
    scenario = replace(scenario, problem=replace(problem, geography=geography, warnings=(WARNING,)))
    monkeypatch.setattr("emberplan.checking.timed_loading.load", lambda *_, **__: scenario)
    return village


def test_the_timetable_and_who_is_left(cli, village):
    out = cli("solve", village, "--trace").out
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert states(out, "Mill Lane, Ridge Road … tightest: Ridge Road")
    assert r"10 0:09 0:10 group 0 +3 3 10.0 16.1 =1+1 $^$\x1b[2J" in lines  # 970 s is rounded down
    assert "34 0:33 0:34 shelter 0 -2 0 - - school" in lines
    assert "0:08:50 16.1 drive to ridge by Ridge Road" in lines
    assert states(out, "Lookout … 2 people … left behind … turn 10 … deadline")
    assert states(out, "Left behind … 2 people … 1 group … lost 2")
    assert "\x1b" not in out


def test_moves_and_warnings_are_in_the_text_and_the_json(cli, mapped):
    out = cli("solve", mapped, "--out", "result.json").out
    assert WARNING in out
    assert "by at most 70 m, for shelter 0" in out
    assert "(moved 5 m)" in out
    result = json.loads(Path("result.json").read_text())
    assert [result[key][0]["moved_m"] for key in ("people", "trucks", "shelters")] == [12.3, 5, 70]
    assert (result["shelters"][0]["lon"], result["shelters"][0]["lat"]) == PLACES["school"]
    assert result["warnings"] == [WARNING]
    assert cli("solve", mapped, "--horizon", 1, "--json").objects[0]["warnings"] == [WARNING]


def test_the_drivers_table(cli, mapped):
    assert [cli("solve", mapped, "--export", "drivers.csv").code for _ in range(2)] == [0, 0]
    rows = list(csv.DictReader(Path("drivers.csv").read_text().splitlines()))
    assert [(row["trip"], row["stop"], row["leave_min"], row["load"], row["lat"]) for row in rows] == [
        ("", "start", "0.0", "0", "50.0"),
        ("0", "group", "10.0", "3", "50.02"),
        ("0", "shelter", "18.0", "0", "50.02"),
        ("1", "group", "26.0", "2", "50.0"),
        ("1", "shelter", "34.0", "0", "50.02"),
    ]
    assert (rows[1]["name"][:5], rows[1]["streets"]) == ("'=1+1", "Mill Lane > Ridge Road")


def test_gdal_reads_the_geojson_and_trips_follow_the_roads(cli, mapped):
    assert [cli("solve", mapped, "--export", "plan.geojson").code for _ in range(2)] == [0, 0]
    about, _, _, (kinds,) = pyogrio.raw.read("plan.geojson", columns=["feature"])
    assert (about["crs"], list(kinds)) == ("EPSG:4326", [*["trip"] * 2, *["stop"] * 5, "left behind"])
    features = json.loads(Path("plan.geojson").read_text())["features"]
    ways = ["depot mill ridge school", "school depot mill depot school"]
    assert [trip["geometry"]["coordinates"] for trip in features[:2]] == [
        [list(PLACES[place]) for place in way.split()] for way in ways
    ]
    assert "after its deadline of 9" in features[-1]["properties"]["reason"]


def test_the_map_has_the_fire_where_it_burns(cli, mapped):
    assert cli("solve", mapped, "--plot", "map.png").code == 0
    pixels = np.asarray(Image.open("map.png").convert("RGB"))
    rows, columns = np.nonzero((pixels == (0xD9, 0x76, 0x5A)).all(axis=2))
    assert np.median(rows) < len(pixels) / 2
    assert np.median(columns) > pixels.shape[1] / 2


@pytest.mark.parametrize(("horizon", "code", "label"), [(40, 0, "left behind"), (1, 3, "cannot be saved")])
def test_the_schematic(cli, village, horizon, code, label):
    assert cli("solve", village, "--horizon", horizon, "--plot", "map.svg").code == code
    drawn = Path("map.svg").read_text()
    assert label in drawn
    assert "4.8, closes at 25" in drawn


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["solve", "--plot", "a.gif"], "use .html, .png or .svg"),
        (["solve", "--export", "a.kml"], ".geojson or .csv"),
        (["solve", "--export", "a.geojson"], "needs longitudes and latitudes"),
        (["solve", "--export", "people.csv"], "people.csv"),
        (["edit"], "cannot show an evacuation"),
    ],
)
def test_refusals(cli, village, arguments, message):
    Path("people.csv").write_text("at,count\n")
    finished = cli(*arguments, village)
    assert (finished.code, finished.out) == (2, "")
    assert message in finished.err
    assert Path("people.csv").read_text() == "at,count\n"


@pytest.mark.parametrize("seed", range(15))
def test_verify_reads_all_that_solve_writes(cli, seed):
    Path("town.yaml").write_text(json.dumps(random_town(seed)))
    solved = cli("solve", "town.yaml", "--trace", "--out", "plan.json", "--export", "plan.csv")
    Path("plan.txt").write_text(solved.out)
    plans = ["plan.txt", "plan.json", *(["plan.csv"] if solved.code == 0 else [])]
    graded = cli("verify", "town.yaml", *plans, "--json").objects
    assert [grade["verdict"] for grade in graded] == ["optimal"] * len(plans)


@pytest.mark.parametrize(
    ("text", "verdict", "finding"),
    [
        ("Truck 0: G0 -> S0 -> G1 -> S0\nDistress: 186", "optimal", "rightly"),
        ('[[{"group": 1}, {"shelter": 0}]]', "legal", "lose"),
        ("\ufefftruck;truck_name;stop;number\r\n0;;group;1\r\n;;;\r\n0;;shelter;0\r\n", "legal", "lose"),
        ("g0, s0, g1, s0\ndistress: 185", "misstated", "185"),
        ("group 0 on turn 9, shelter", "illegal", "ends on turn 10, not 9"),
        ("group 1, group 0, shelter", "illegal", "5 people in 4 seats"),
        ("truck 1: shelter 0", "illegal", "truck 1 does not exist"),
        ("truck 0: mill", "unreadable", "is not understood"),
        ('{"plan": [[{"group": "a"}]]}', "unreadable", "truck 0 needs"),
    ],
)
def test_typed_plans(cli, village, text, verdict, finding):
    Path("mine.txt").write_text(text, encoding="utf-8")
    row = " ".join(cli("verify", village, "mine.txt").out.split())
    assert f"mine.txt {verdict}" in row
    assert finding in row


def test_crowded_groups_get_a_close_up(cli):
    road = {"type": "LineString", "coordinates": [[10, 50], [10.2, 50.1]]}
    feature = {"type": "Feature", "properties": {"highway": "primary"}, "geometry": road}
    Path("roads.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [feature]}))
    people = [{"at": {"lon": 10 + step / 500, "lat": 50 + step / 1000}} for step in range(5)]
    town = {"kind": "evacuation", "roads": "roads.geojson", "people": people, "trucks": people[:1]}
    Path("far.yaml").write_text(json.dumps(town | {"shelters": [{"at": {"lon": 10.2, "lat": 50.1}}]}))
    assert cli("solve", "far.yaml", "--plot", "map.svg").code == 0
    assert Path("map.svg").read_text().count('id="axes_') == 3


def test_no_numbers_overlap_on_the_map_or_the_timeline():
    people = [{"at": "ab"[number % 2]} for number in range(6)] + [{"at": "a", "deadline": 1}] * 2
    roads = [{"from": "depot", "to": "a", "seconds": 9000}, {"from": "a", "to": "b", "seconds": 60}]
    town = {"roads": roads, "people": people, "trucks": [{"at": "depot"}], "shelters": ["a"]}
    figure = emberplan.solve(scenario_of({"kind": "evacuation"} | town)).plot()
    figure.draw_without_rendering()
    for axes, count in zip(figure.axes, (9, 7), strict=True):
        numbers = [
            text for text in axes.texts if text.get_text().isdigit() and text.get_fontweight() == "bold"
        ]
        boxes = [text.get_window_extent() for text in numbers]
        assert len(boxes) == count
        assert all(box.count_overlaps(boxes) == 1 and axes.bbox.contains(*box.min) for box in boxes)
