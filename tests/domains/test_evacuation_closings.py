"""Roads that a scenario closes by name or by area."""

import json
from pathlib import Path

import pytest
import shapely
from evacuation_scenarios import scenario_of

import emberplan
from emberplan.core.errors import ScenarioError
from emberplan.domains.evacuation.maps.fire_check import derivation_faults

PLAIN = {
    "kind": "evacuation",
    "clock": "15:50",
    "turn_seconds": 120,
    "roads": [
        {"from": "a", "to": "b", "seconds": 60, "name": "Mill Lane"},
        {"from": "b", "to": "c", "seconds": 60, "name": "Mill Lane / B12", "closes": 500},
        {"from": "a", "to": "c", "seconds": 600, "name": "Ridge Road"},
    ],
    "people": ["b"],
    "trucks": ["a"],
    "shelters": ["c"],
}
# Three streets in a row along the equator, each about 1,113 m long.
STREETS = {"West Street": 10.0, "Middle Street": 10.01, "East Street": 10.02}
AROUND_THE_MIDDLE = [10.014, -0.001, 10.016, 0.001]


def layer(name, *features):
    features = [
        {"type": "Feature", "properties": fields, "geometry": shapely.geometry.mapping(shape)}
        for shape, fields in features
    ]
    Path(name).write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return name


@pytest.fixture
def mapped(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = ((shapely.LineString([(x, 0), (x + 0.01, 0)]), {"name": name}) for name, x in STREETS.items())
    west, east = {"lon": 10, "lat": 0}, {"lon": 10.03, "lat": 0}
    town = {"kind": "evacuation", "roads": layer("roads.geojson", *lines)}
    town |= {"people": [west], "trucks": [east], "shelters": [east]}
    layer("zone.geojson", (shapely.box(*AROUND_THE_MIDDLE), {}))
    layer("fire.geojson", (shapely.box(9.99, -0.01, 10.015, 0.01), {"minutes": 20}))
    return lambda **keys: emberplan.load(town | keys).problem


def seconds(problem):
    return [road.closes and road.closes / 1000 for road in problem.roads]


@pytest.mark.parametrize(
    ("closings", "closes"),
    [
        ("ridge  ROAD", [None, 500, 0]),
        ({"street": "MillLane", "from": 3}, [360, 360, None]),
        ([{"street": "mill lane", "from": "16:01"}], [660, 500, None]),
        (
            [{"street": ["b12", "Ridge Road"], "from": 2}, {"street": "Ridge Road", "from": 9}],
            [None, 240, 240],
        ),
    ],
)
def test_a_street_closes_at_the_earliest_time_that_it_is_given(closings, closes):
    assert seconds(scenario_of(PLAIN | {"closings": closings}).problem) == closes


def test_the_plain_form_carries_the_closings_and_their_answer():
    town = PLAIN | {"closings": "B12"}
    plain = emberplan.compile_scenario(town)
    assert "closings" not in plain
    assert [emberplan.solve(one).length for one in (PLAIN, town, plain)] == [4, 9, 9]


@pytest.mark.parametrize(
    "area",
    [
        {"box": AROUND_THE_MIDDLE},
        {"box": [1_114_700, -100, 1_115_000, 100], "crs": "EPSG:3857"},
        {"circle": {"lon": 10.015, "lat": 0.002, "radius": 225}},
        {"polygon": [[10.014, -0.001], [10.016, -0.001], [10.015, 0.001]]},
        {"file": "zone.geojson"},
        {"box": [9, -1, 11, 1], "street": "middle street"},
    ],
)
def test_an_area_closes_the_roads_that_it_touches(mapped, area):
    assert seconds(mapped(closings=[area | {"from": 5}])) == [None, 300, None]


def test_the_referee_checks_closings_beside_a_fire(mapped):
    closings = [
        {"street": "West Street", "from": 30},
        {"street": ["Middle Street", "East Street"], "from": 9},
    ]
    problem = mapped(fire={"file": "fire.geojson", "time": "minutes"}, closings=closings)
    assert seconds(problem) == [1200, 540, 540]
    geography = problem.geography
    assert not list(derivation_faults(problem, geography, geography.evidence))
    unclosed = mapped(fire={"file": "fire.geojson", "time": "minutes"})
    assert len(list(derivation_faults(unclosed, geography, geography.evidence))) == 2


@pytest.mark.parametrize(
    ("closing", "words"),
    [
        ("Midle St", "did you mean 'Middle Street'"),
        ("east", "did you mean 'East Street'"),
        ("Quay", "the nearest names are"),
        ({"circle": {"lon": 10.015, "lat": 0.002, "radius": 200}}, "touches no road; the nearest is 21 m"),
        ({"box": [-0.001, 10.014, 0.001, 10.016]}, "look swapped"),
        ({"box": AROUND_THE_MIDDLE, "street": "East Street"}, "touches no part of 'East Street'"),
        ({"box": [1, 2, 3]}, "four numbers"),
        ({"from": 3}, "say what closes"),
        ({"street": "East Street", "from": "16:10"}, "needs a 'clock'"),
        ({"file": "roads.geojson"}, "roads.geojson"),
    ],
)
def test_a_closing_that_closes_nothing_is_refused(mapped, closing, words):
    with pytest.raises(ScenarioError, match=rf"closings\[0\].*{words}"):
        mapped(closings=[closing])


def test_an_area_needs_coordinates():
    with pytest.raises(ScenarioError, match="needs roads from a map file"):
        scenario_of(PLAIN | {"closings": {"box": AROUND_THE_MIDDLE}})
