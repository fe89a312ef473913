"""Real fleets as they are read and refereed: wheelchairs, boarding, late trucks and shelters that fill."""

import json
from pathlib import Path

import pytest
from evacuation_scenarios import scenario_of
from evacuation_truth import best_score, load_cases, random_fleet_town

import emberplan
from emberplan import ScenarioError
from emberplan.core.errors import IllegalPlanError
from emberplan.domains.evacuation.referee import score
from emberplan.domains.evacuation.writing import spelled_out

TOWN = {
    "kind": "evacuation",
    "clock": "15:50",
    "roads": [{"from": "a", "to": "b", "seconds": 120}],
    "people": [{"at": "b", "count": 3, "wheelchairs": 1, "boarding": 8}, {"at": "b", "count": 2}],
    "trucks": [{"at": "a", "seats": 3, "wheelchairs": 1, "ready": 20}, {"at": "a", "seats": 4}],
    "shelters": [{"at": "a", "capacity": 3}, {"at": "b"}],
}
FIRST, SECOND, SMALL, LARGE = {"group": 0}, {"group": 1}, {"shelter": 0}, {"shelter": 1}


def read(**keys):
    """Text stands for a table."""
    for key in {"people", "trucks", "shelters"} & keys.keys():
        if isinstance(keys[key], str):
            Path(f"{key}.csv").write_text(keys[key])
            keys[key] = f"{key}.csv"
    return scenario_of(TOWN | keys).problem


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_brute_force_has_the_known_answers():
    small = [(town, best) for town, best in load_cases("fleets").values() if len(town["people"]) < 6]
    assert [best_score(town) for town, _ in small] == [best for _, best in small]


def test_a_plan_scores_as_by_hand():
    found = score(read(), [[FIRST, SMALL], [SECOND, LARGE]], None)
    assert (found.cost, found.length) == (3 * (20 + 2 + 8) + 2 * (2 + 1), 33)


def test_a_late_truck_that_stays_adds_nothing_and_an_empty_one_needs_no_room():
    assert score(read(), [[], [SECOND, LARGE]], None).length == 4
    assert score(read(shelters=[{"at": "b", "capacity": 0}]), [[SMALL], [SMALL]], None).length == 23


@pytest.mark.parametrize(
    ("plan", "words"),
    [
        ([[], [FIRST, LARGE]], "truck 1 .* 1 wheelchair user.* no wheelchair place"),
        ([[FIRST, SECOND, LARGE], []], "4 people in 3 seats"),
        ([[FIRST, SMALL], [SECOND, SMALL]], "shelter 0 .*capacity of 3 by 2"),
        ([[FIRST, SMALL, SECOND, SMALL], []], "shelter 0 .*capacity of 3 by 2"),
        ([[FIRST | {"turn": 10}, SMALL], []], "not ready before turn 20"),
    ],
)
def test_the_referee_names_what_is_broken(plan, words):
    with pytest.raises(IllegalPlanError, match=words):
        score(read(), plan, None)


def test_the_plain_form_reads_back():
    for town in [TOWN, TOWN | {"trucks": [{"at": "a", "wheelchairs": 1, "ready": 1620}], "derived": {}}]:
        assert (
            scenario_of({"kind": "evacuation"} | spelled_out(scenario_of(town).problem)).problem.clock
            == 57_000
        )
    for problem in (scenario_of(random_fleet_town(seed)).problem for seed in range(20)):
        again = scenario_of({"kind": "evacuation"} | spelled_out(problem)).problem
        assert (again.groups, again.trucks, again.shelters) == (
            problem.groups,
            problem.trucks,
            problem.shelters,
        )


def test_tables_give_the_same_under_the_usual_headings():
    tables = read(
        people="At,Residents,Wheelchair users,Boarding time\nb,3,1,8\nb,2,,\n",
        trucks="At;Capacity;No. of wheelchair places;Available from\na;3;1;4:10 PM\na;4;;\n",
        shelters="At,Beds\na,3\nb,No limit\nTotal,3\n",
    )
    assert (tables.groups, tables.trucks, tables.shelters) == (read().groups, read().trucks, read().shelters)
    assert sum("a blank" in note for note in tables.warnings) == 4


def test_a_time_that_may_be_minutes_is_not_taken_for_short_turns():
    assert read(people="At,Count,Boarding\nb,3,8\n", turn_seconds=10).groups[0].boarding == 8
    with pytest.raises(emberplan.ScenarioError, match="minutes or turns"):
        read(people="At,Count,Boarding time\nb,3,8\n", turn_seconds=10)


def test_a_layer_gives_the_same_and_its_parts_keep_their_fire():
    shapely = pytest.importorskip("shapely")

    def layer(name, *features):
        listed = [
            {
                "type": "Feature",
                "geometry": shapely.geometry.mapping(shapely.from_wkt(shape)),
                "properties": own,
            }
            for shape, own in features
        ]
        Path(name).write_text(json.dumps({"type": "FeatureCollection", "features": listed}))
        return name

    west, east = "POINT (10 50)", "POINT (10.01 50)"
    burnt = "POLYGON ((10.009 49.999, 10.02 49.999, 10.02 50.001, 10.009 50.001, 10.009 49.999))"
    town = TOWN | {
        "roads": layer("roads.geojson", ("LINESTRING (10 50, 10.01 50)", {"highway": "residential"})),
        "people": layer(
            "people.geojson",
            (east, {"PERSONS": 4, "WHEELCHAIRS": 1, "BOARDING": 8, "DEADLINE": None}),
            (west, {"PERSONS": 1, "WHEELCHAIRS": 0, "BOARDING": None, "DEADLINE": "16:40"}),
        ),
        "trucks": layer("trucks.geojson", (west, {"seats": 2, "wheelchair_spaces": 1, "ready_at": "15:55"})),
        "shelters": layer("shelters.geojson", (west, {"Capacity": 30})),
        "fire": [
            {
                "file": layer(f"{minute}.geojson", (burnt, {"minute": minute})),
                "time": "minute",
                "unit": "minutes",
            }
            for minute in (90, 60)
        ],
    }
    Path("town.yaml").write_text(json.dumps(town))
    problem = emberplan.load("town.yaml").problem
    assert [(one.size, one.wheelchairs, one.boarding, one.deadline) for one in problem.groups] == [
        (3, 1, 6, 60),
        (1, 0, 2, 60),
        (1, 0, None, 50),
    ]
    assert (problem.trucks[0].ready, problem.shelters[0].capacity) == (5, 30)
    assert problem.binding.groups == (problem.binding.names[1], problem.binding.names[1], None)
    checked = emberplan.check("town.yaml", method=["a-star", "whole-model"])
    assert (checked.verdict, checked.results[0].lost) == ("agree", 0)


@pytest.mark.parametrize(
    ("clock", "time", "ready", "deadline"),
    [("15:50", "16:20:30", 31, 30), ("23:50", "00:10", 20, 20), ("15:50", "3 pm", 0, 0)],
)
def test_times_of_day_round_against_the_truck(clock, time, ready, deadline):
    problem = read(clock=clock, people=[{"at": "b", "deadline": time}], trucks=[{"at": "a", "ready": time}])
    assert (problem.trucks[0].ready, problem.groups[0].deadline) == (ready, deadline)


def test_one_person_may_say_yes_or_no_to_a_wheelchair():
    assert [one.wheelchairs for one in read(people="at,Wheelchair?\nb,Yes\nb,no\n").groups] == [1, 0]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"people": [{"at": "b", "wheelchairs": 2}]}, r"more wheelchairs \(2\) than people \(1\)"),
        ({"people": [{"at": "b", "count": 2, "parts": 3}]}, "more parts"),
        ({"trucks": [{"at": "a"}]}, "no truck has a wheelchair place"),
        ({"trucks": [{"at": "a", "seats": 0, "wheelchairs": 4}]}, "people who need seats"),
        ({"trucks": [{"at": "a", "seats": 0}]}, "'seats' must be at least 1"),
        ({"trucks": [{"at": "a", "ready": "16:20"}], "clock": None}, r"trucks\[0\].*needs a 'clock'"),
        ({"trucks": [{"at": "a", "ready": 1620}]}, "turn or .*time of day"),
        ({"trucks": [{"at": "a", "ready": 10**7}]}, "limit of 100,000"),
        ({"shelters": [{"at": "a", "capacity": -1}]}, r"capacity' must be at least 0"),
        ({"shelters": "at,capacity\na,\nb,4\n"}, "line 2: 'capacity' is blank"),
        ({"shelters": "at,Holds\na,30\n"}, "never fill.*'Holds'"),
        ({"people": "at,count,wheelchairs\nb,2,0\nb,2,\n"}, "line 3: 'wheelchairs' is blank"),
        ({"people": "at,count,wheelchairs\nb,2,yes\n"}, "not for how many"),
        ({"people": "at,count,Weelchairs\nb,2,1\n"}, "call it 'wheelchairs'"),
        ({"people": "at,count,Needs a wheelchair\nb,1,yes\n"}, "call it 'wheelchairs'"),
        ({"people": "at,count,WC\nb,2,1\n"}, "no column gives 'wheelchairs'.*'WC'"),
        ({"people": "at,count,Boarding (min)\nb,2,1\n"}, "call it 'boarding'"),
        ({"trucks": "at,seats,ready\na,4,0\na,4,\n"}, "line 3: 'ready' is blank"),
        ({"trucks": "at,seats,Availble from\na,4,20\n"}, "call it 'ready'"),
        ({"trucks": "at,seats,ETA\na,4,16:20\n"}, "no column gives 'ready'.*'ETA'"),
    ],
)
def test_bad_input_is_refused_with_its_cause(keys, words):
    with pytest.raises(ScenarioError, match=words):
        read(**keys)
