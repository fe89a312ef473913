"""Stretches of a street, on a map drawn by hand."""

from dataclasses import replace

import numpy as np
import pytest
from evacuation_scenarios import scenario_of

from emberplan.domains.evacuation.geography import Geography, Position
from emberplan.domains.evacuation.road_words import RoadWords

#       e       f       g
#       |       |       |
#   z - a - b - c ----- d - y
PLACES = dict(zip("zabcdy", ((1000 * x, 0) for x in range(6)), strict=True))
PLACES |= {"e": (1000, 900), "f": (3000, 900), "g": (4000, 900)}
ROADS = {"za": "High St", "ab": "High St", "cb": "High St", "cd": "High St", "dc": "High St", "dy": None}
ROADS |= {"ae": "Ash Rd", "cf": "Cedar Rd", "dg": "Dale Rd", "yg": None, "yy": None}


@pytest.fixture(scope="module")
def problem():
    roads = [{"from": ends[0], "to": ends[1], "seconds": 60, "name": name} for ends, name in ROADS.items()]
    stops = {"people": [{"at": "g", "name": "Farm"}], "trucks": [{"at": "z"}], "shelters": ["z"]}
    farm, depot = [Position(PLACES["g"])], [Position(PLACES["z"])]
    lines = [np.array([PLACES[end] for end in ends]) for ends in ROADS]
    geography = Geography(crs=None, places=PLACES, lines=lines, groups=farm, trucks=depot, shelters=depot)
    return replace(scenario_of({"kind": "evacuation", "roads": roads} | stops).problem, geography=geography)


@pytest.mark.parametrize(
    ("closed", "stretches"),
    [
        ("cd dc", ["High St between Cedar Rd and Dale Rd"]),
        ("ab", ["part of High St between Ash Rd and Cedar Rd"]),
        ("ab cb", ["High St between Ash Rd and Cedar Rd"]),
        ("ab cb cd dc", ["High St between Ash Rd and Dale Rd"]),
        ("za cd", ["part of High St next to Ash Rd", "High St between Cedar Rd and Dale Rd"]),
        ("yy", ["a road about 1.3 km south-east of group 0 (Farm)"]),
    ],
)
def test_a_stretch_is_named_by_its_crossings_or_else_by_the_nearest_stop(problem, closed, stretches):
    roads = [[*ROADS].index(ends) for ends in closed.split()]
    assert [words for words, _ in RoadWords(problem).of_all(roads)] == stretches


def test_without_a_map_a_stretch_is_named_by_its_places(problem):
    assert [*RoadWords(replace(problem, geography=None)).of_all([1, 2])] == [
        ("High St between a and c", {1, 2})
    ]
