"""A plan must hold under every fire that is listed."""

import json
import math
from pathlib import Path

import jsonschema
import pytest
import shapely
from facts import states

import emberplan
from emberplan.core.errors import ScenarioError
from emberplan.domains.evacuation.fire_list import listed_fires
from emberplan.experiments.sweeps.variations import Variations

MIDDLE = {"x": 4500, "y": 0}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def layer(name, *features):
    rows = [
        {"type": "Feature", "properties": own, "geometry": shape.__geo_interface__} for shape, own in features
    ]
    Path(name).write_text(json.dumps({"type": "FeatureCollection", "features": rows}))
    return {"file": name, "crs": "metres"}


def fire(name, *spans, north=0):
    """Each span of the road burns at its time."""
    boxes = ((shapely.box(west, north - 50, east, north + 50), {"time": time}) for west, east, time in spans)
    return layer(f"{name}.geojson", *boxes) | {"unit": "minutes"}


def town(fires, **keys):
    return {
        "kind": "evacuation",
        "roads": layer("roads.geojson", (shapely.LineString([(0, 0), (9000, 0)]), {})),
        "fire": fires,
        "people": [
            {"x": 0, "y": 0},
            {"x": 2000, "y": 0},
            {"x": 9000, "y": 0},
            {"x": 9000, "y": 0, "deadline": 7},
        ],
        "trucks": [MIDDLE],
        "shelters": [MIDDLE, {"x": 2000, "y": 0}],
    } | keys


def two_fires():
    return [
        fire("west", (-9, 99, 20), (1900, 2100, 90)),
        fire("b", (8900, 9009, 30), (1900, 2100, 50)) | {"name": "East"},
    ]


def test_each_part_takes_its_earliest_time_and_names_its_fire():
    problem = emberplan.load(town([*two_fires(), fire("far", (0, 9, 500), north=900)], start=5)).problem
    assert [group.deadline for group in problem.groups] == [15, 45, 25, 7]
    assert [road.closes // 60_000 for road in problem.roads] == [15, 45, 25]
    assert [shelter.usable for shelter in problem.shelters] == [True, False]
    assert problem.binding[1:] == (("west", "East", "East", None), (None, "East"), ("west", "East", "East"))
    assert problem.fire_known_until == 45 * 60_000
    assert problem.geography.threats[0].groups.tolist() == [20, 90, math.inf, math.inf]
    notes = " ".join(problem.warnings)
    assert states(notes, "'East' comes first to 2 groups … 1 shelter … 2 roads")
    assert "'far' misses the town" in notes


def test_the_plain_form_keeps_which_fire_binds():
    scenario = town(two_fires())
    jsonschema.validate(scenario, emberplan.json_schema())
    plain = emberplan.compile_scenario(scenario)
    assert [group.get("fire") for group in plain["derived"]["people"]] == ["west", "East", "East", None]
    assert (
        emberplan.load(emberplan.compile_scenario(plain)).problem.binding
        == emberplan.load(scenario).problem.binding
    )
    assert emberplan.load(plain | {"people": plain["people"][1:]}).problem.binding is None


def test_dated_and_undated_fires_share_one_start():
    fires = [
        fire("a", (-9, 99, "2024-08-09 14:00"), (8900, 9009, "2024-08-09 16:00")),
        fire("b", (500, 600, "2024-08-09 14:20"), (1900, 2100, "2024-08-09 15:20")) | {"speed": 2},
        fire("c", (8900, 9009, 100)) | {"began": "2024-08-09 13:30"},
    ]
    problem = emberplan.load(town(fires, start="2024-08-09 13:50")).problem
    assert [group.deadline for group in problem.groups] == [10, 60, 80, 7]
    ground = problem.geography
    assert [len(ground.fire.burnt_by(ground.start + turn)) for turn in (9, 10, 30, 60, 80, 130)] == [
        0,
        1,
        2,
        3,
        4,
        4,
    ]
    del fires[2]["began"]
    with pytest.raises(ScenarioError, match=r"fire\[2\].*'began'"):
        emberplan.load(town(fires, start="2024-08-09 13:50"))


def test_a_sweep_varies_every_fire_or_one():
    base = emberplan.load(town(two_fires()))
    assert {"west.geojson", "b.geojson"} <= {file.name for file in base.named_files}
    for key, deadlines in (("fire.speed", [10, 25, 15, 7]), ("fire.1.speed", [20, 25, 15, 7])):
        [(_, varied)] = Variations(base, [(key, "2")])
        assert [group.deadline for group in varied.problem.groups] == deadlines


@pytest.mark.parametrize(
    "wind", [{"speed": 5, "from": [270, 90]}, [{"speed": 5, "from": 270}, {"speed": 5, "from": 90}]]
)
def test_each_wind_is_a_fire(wind):
    fires = listed_fires({"file": "grass.yaml", "wind": wind})
    assert [(one.name, one.keys.wind) for one in fires] == [
        (f"grass, wind from {bearing}", {"speed": 5, "from": bearing}) for bearing in (270, 90)
    ]


@pytest.mark.parametrize(
    ("fires", "cause"),
    [
        ([], "no fire"),
        (["a.tif"] * 33, "limit of 32"),
        ({"file": "a.yaml", "wind": {"from": [*range(9_999)], "speed": [*range(9_999)]}}, "limit of 32"),
        ({"file": "a.yaml", "wind": [{"from": 270}, {"from": 300, "minute": 30}]}, "changes over time"),
        ({"file": "a.yaml", "wind": [270, 300]}, r"from: \[270, 300\]"),
        ({"file": "a.yaml", "wind": {"from": []}}, "empty"),
        ([{"file": "a.tif", "name": "A"}, {"file": "b.tif", "name": "A"}], r"fire\[1\].*named 'A'"),
        (["a.tif", {"file": "b.tif", "speed": 0}], r"fire\[1\].speed"),
    ],
)
def test_a_bad_list_is_refused(fires, cause):
    with pytest.raises(ScenarioError, match=cause):
        listed_fires(fires)


def test_the_parts_of_a_divided_group_keep_its_fire():
    people = [{"x": 0, "y": 0, "count": 8}, {"x": 9000, "y": 0, "deadline": "16:10"}, {"x": 9000, "y": 0}]
    scenario = town(two_fires(), people=people, trucks=[MIDDLE | {"seats": 4}], clock="15:50")
    problem = emberplan.load(scenario).problem
    assert [group.deadline for group in problem.groups] == [20, 20, 20, 30]
    assert problem.binding.groups == ("west", "west", None, "East")
    assert problem.geography.threats[1].groups.tolist() == [math.inf, math.inf, 30, 30]
    assert emberplan.load(emberplan.compile_scenario(scenario)).problem.binding == problem.binding
    assert "(16:40)" in " ".join(problem.warnings)


def test_every_output_says_which_fire_binds(cli):
    people = [{"x": 0, "y": 0}, {"x": 9000, "y": 0, "boarding": 40}]
    Path("town.yaml").write_text(json.dumps(town(two_fires(), people=people, shelters=[MIDDLE])))
    text = cli("solve", "town.yaml", "--trace", "--out", "r.json", "--export", "r.csv").out
    result = json.loads(Path("r.json").read_text())
    assert [group["fire"] for group in result["people"]] == ["west", "East"]
    assert "'East'" in result["people"][1]["reason"]
    assert result["trucks"][0]["road_fires"] == ["west", "west"]
    assert Path("r.csv").read_text().splitlines()[2].endswith(",west,west")
    assert any(" group 0 " in line and line.split()[-3:-1] == ["0", "0"] for line in text.splitlines())
    assert "Fire 0 is 'west'" in text
    Path("r.txt").write_text(text)
    assert cli("verify", "town.yaml", "r.txt").code == 0
