"""Replanning on towns that are small enough to work out by hand."""

import copy
import json
import subprocess
import sys

import pytest

import emberplan
from emberplan import ScenarioError
from emberplan.checking.settings import Settings, Watcher
from emberplan.experiments.replanning import Replanning


def road(start, end, minutes, **keys):
    return {"from": start, "to": end, "seconds": 60 * minutes} | keys


# hall - 2 - cross - 3 - farm, with a slow way round; and hall - 4 - mill
TOWN = {
    "kind": "evacuation",
    "clock": "15:50",
    "roads": [
        road("hall", "cross", 2, name="High Street"),
        road("cross", "farm", 3, name="Farm Lane"),
        road("hall", "mill", 4),
        road("cross", "farm", 7, name="Back Lane"),
    ],
    "people": [{"at": "farm", "count": 3}, {"at": "mill", "count": 2}],
    "trucks": [{"at": "hall", "seats": 3, "name": "Bus"}, {"at": "hall", "seats": 3, "name": "Van"}],
    "shelters": [{"at": "hall"}],
}
PLAN = {
    "plan": [
        [{"group": 0, "turn": 6}, {"shelter": 0, "turn": 12}],
        [{"group": 1, "turn": 5}, {"shelter": 0, "turn": 10}],
    ]
}


def edited(**edits):
    """Each key is such as roads_1, and its value has the keys to set there."""
    town = copy.deepcopy(TOWN)
    for key, keys in edits.items():
        part, number = key.split("_")
        town[part][int(number)] |= keys
    return town


def replanned(town, plan=PLAN, **options):
    result = emberplan.replan(town, plan, **options)
    [grade] = emberplan.verify(town, result)
    assert (grade.verdict, grade.lost, grade.cost) == ("legal", result.lost, result.cost), grade.reason
    return result


def days(result):
    return [[{key: stop[key] for key in stop if key != "roads"} for stop in day] for day in result.plan]


def test_with_nothing_changed_nothing_changes():
    for at in range(13):
        result = replanned(TOWN, at=at)
        assert (days(result), result.changed, result.status) == (PLAN["plan"], (), "optimal")


def test_passengers_wait_at_the_last_junction_and_their_second_pickup_counts():
    result = replanned(TOWN, at="16:00", broken="bus")
    assert days(result) == [
        [{"group": 0, "turn": 6}, {"breakdown": "cross", "turn": 10}],
        [*PLAN["plan"][1], {"group": 0, "from": 0, "turn": 13}, {"shelter": 0, "turn": 16}],
    ]
    assert (result.cost, result.changed, result.broken) == (2 * 5 + 3 * 13, (0,), (0,))
    assert [(one.truck, one.gains, one.loses) for one in result.drivers] == [(0, [], [0]), (1, [0], [])]
    again = replanned(TOWN, result, at=11)
    assert (again.plan, again.broken, again.changed) == (result.plan, (0,), ())


def test_passengers_wait_no_longer_than_those_who_live_there():
    town = TOWN | {"people": [*TOWN["people"], {"at": "cross", "deadline": 12}]}
    result = replanned(town, at=10, broken=0)
    assert result.lost == 3 + 1
    assert "where truck 0 broke down" in result.people[0]["reason"]


def test_an_idle_truck_sets_out_no_sooner_than_now():
    town = TOWN | {"people": [*TOWN["people"], {"at": "mill"}]}
    assert days(replanned(town, at=11))[1][2:4] == [{"halt": "hall", "turn": 11}, {"group": 2, "turn": 16}]


def test_a_road_that_was_driven_may_close_and_a_truck_takes_another_way():
    earlier = replanned(TOWN, at=0)
    result = replanned(edited(roads_1={"closes": 0}), earlier, at=6)
    assert days(result)[0] == [{"group": 0, "turn": 6, "done": 6}, {"shelter": 0, "turn": 16}]


@pytest.mark.parametrize(
    ("at", "halt", "pickup"),
    [(1, 2, 10), (2, 2, 10), (3, 4, 12)],  # on the road before it, at the junction, and a minute into it
)
def test_a_truck_goes_on_from_the_first_junction_that_it_can(at, halt, pickup):
    town = edited(roads_1={"closes": 240}) | {"trucks": TOWN["trucks"][:1], "people": TOWN["people"][:1]}
    result = replanned(town, {"plan": PLAN["plan"][:1]}, at=at)
    assert days(result)[0][:2] == [{"halt": "cross", "turn": halt}, {"group": 0, "turn": pickup}]
    assert result.drivers[0].turned_at == "cross"


def test_no_truck_is_held_to_a_leg_into_a_trap():
    town = edited(roads_1={"closes": 360}, roads_3={"closes": 360})
    result = replanned(town, at=1)
    assert (result.lost, result.cut_off, result.drivers[0].turned_at) == (3, (), "cross")


def test_a_truck_that_is_cut_off_loses_its_load_and_the_others_go_on():
    result = replanned(edited(roads_1={"closes": 360}, roads_3={"closes": 360}), at=6)
    assert (result.lost, result.cost, result.cut_off, result.length) == (3, 10, (0,), 10)
    assert "cut off" in result.people[0]["reason"]


def test_boarding_under_way_stands_unless_the_truck_breaks_down():
    town = edited(people_1={"boarding": 4})
    plan = {"plan": [PLAN["plan"][0], [{"group": 1, "turn": 8}, {"shelter": 0, "turn": 13}]]}
    assert days(replanned(town, plan, at=6)) == plan["plan"]
    result = replanned(town, plan, at=6, broken=1)
    assert days(result)[1] == [{"breakdown": "mill", "turn": 6}]
    assert {"group": 1, "turn": 20} in result.plan[0]


def test_a_leg_under_way_may_turn_out_slower():
    result = replanned(edited(people_1={"boarding": 4}), replanned(TOWN, at=0), at=4)
    assert days(result)[1] == [{"group": 1, "turn": 8}, {"shelter": 0, "turn": 13}]
    assert [(one.truck, one.other_times) for one in result.drivers] == [(1, True)]


def test_a_halt_on_a_map_is_found_again_when_places_are_renamed(tmp_path):
    pytest.importorskip("shapely")
    line = {"type": "LineString", "coordinates": [[146.0, -37.0], [146.1, -37.0]]}
    feature = {"type": "Feature", "properties": {"highway": "residential"}, "geometry": line}
    (tmp_path / "roads.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [feature]}))
    hall, *homes = ({"at": {"lon": lon, "lat": -37.0}} for lon in (146.01, 146.05, 146.02, 146.03))
    town = {"kind": "evacuation", "roads": str(tmp_path / "roads.geojson"), "shelters": [hall]}
    town["trucks"] = [hall | {"seats": 1}] * 2
    earlier = emberplan.solve(town | {"people": homes[:1]})
    first = replanned(town | {"people": homes[:2]}, earlier, at=2)
    second = replanned(town | {"people": homes}, first, at=3)
    [before], [after] = ([day[0] for day in one.plan if "halt" in day[0]] for one in (first, second))
    assert before["halt"] != after["halt"] == second.shelters[0]["at"]


def test_all_trucks_broken_with_one_not_yet_ready():
    town = TOWN | {"trucks": [*TOWN["trucks"], {"at": "mill", "ready": 30}]}
    result = replanned(town, at=11, broken=[0, 1, 2])
    assert (result.status, result.lost, result.length) == ("optimal", 0, 12)  # the bus is unloading
    assert days(result)[2] == [{"breakdown": "mill", "turn": 11}]
    assert replanned(town, at=7, broken=[0, 1, 2]).lost == 5


def test_shelters_keep_the_room_that_is_used():
    town = edited(shelters_0={"capacity": 6}) | {"people": [*TOWN["people"], {"at": "cross", "count": 2}]}
    assert replanned(town, at=12).lost == 2
    result = emberplan.replan(edited(shelters_0={"capacity": 4}), PLAN, at=10)
    assert result.status == "infeasible"
    assert "truck 0 (Bus), with 3 aboard" in result.reason


def test_trucks_that_are_alike_keep_their_own_groups():
    town = {
        "kind": "evacuation",
        "roads": [road("hall", place, 3) for place in "abcd"],
        "people": [{"at": place} for place in "abc"],
        "trucks": [{"at": "hall", "seats": 1}] * 4,
        "shelters": ["hall"],
    }
    plan = {"plan": [[{"group": group}, {"shelter": 0}] for group in (2, 0, 1)] + [[]]}
    result = replanned(town | {"people": [*town["people"], {"at": "d"}]}, plan, at=0)
    assert [day[0]["group"] for day in result.plan] == [2, 0, 1, 3]


def test_a_division_outlasts_a_closing_that_would_change_it():
    town = edited(people_0={"count": 10}, trucks_0={"seats": 6}, trucks_1={"at": "mill", "seats": 2})
    earlier = emberplan.solve(town)
    town["roads"][2]["closes"] = 0
    counts = [group["count"] for group in earlier.people]
    assert [group["count"] for group in emberplan.solve(town).people] != counts
    assert [group["count"] for group in replanned(town, earlier, at=7).people] == counts


def test_a_solver_that_is_stopped_leaves_the_earlier_plan():
    watcher = Watcher()
    watcher.interrupt.set()
    result = Replanning(emberplan.load(TOWN), PLAN, 5, (), Settings()).run(None, watcher)
    assert (result.status, days(result)) == ("feasible", PLAN["plan"])
    assert (result.lost_bound, result.lower_bound) == (0, result.cost)  # all have boarded, or are about to


def test_a_solver_that_finds_nothing_leaves_the_earlier_plan_mended(monkeypatch):
    nothing = emberplan.Result(name="", kind="evacuation", solver="astar", status=emberplan.Status.UNKNOWN)
    monkeypatch.setattr("emberplan.experiments.replanning.solve_scenario", lambda *_: nothing)
    result = emberplan.replan(TOWN, PLAN, at=10, broken=0)
    assert (result.status, result.lost, result.cost, result.changed) == ("feasible", 0, 49, (0,))


@pytest.mark.parametrize(
    ("town", "options", "words"),
    [
        (TOWN, {"at": 13}, "past the plan's end, on turn 12"),
        (TOWN, {"at": -1}, "whole number"),
        (TOWN, {"at": "15:30"}, "before the clock's 15:50"),
        (TOWN, {"at": "soon"}, "whole number"),
        (TOWN | {"clock": None}, {"at": "16:00"}, "needs a 'clock'"),
        (TOWN, {"at": 3, "broken": "Lorry"}, r"no truck 'Lorry'; there are truck 0 \(Bus\)"),
        (TOWN, {"at": 3, "broken": 2}, "no truck 2"),
        (edited(trucks_0={"name": "1"}), {"at": 3, "broken": "1"}, "may be any of"),
        (edited(people_1={"at": "cross"}), {"at": 3}, "another scenario: its group 1"),
        (TOWN | {"trucks": TOWN["trucks"][:1]}, {"at": 3}, "another scenario"),
        (edited(roads_0={"seconds": 300}), {"at": 7}, "does not fit this scenario"),
        ("assignment", {"at": 3}, "for an evacuation"),
    ],
)
def test_bad_input_is_named(town, options, words):
    with pytest.raises(ScenarioError, match=words):
        emberplan.replan(town, emberplan.replan(TOWN, PLAN, at=0), **options)


def test_time_does_not_run_backwards():
    with pytest.raises(ScenarioError, match="planned anew on turn 7"):
        emberplan.replan(TOWN, emberplan.replan(TOWN, PLAN, at=7), at=6)


BROKEN = [{"group": 0}, {"breakdown": "cross", "turn": 10}]
HOME = {"shelter": 0}


@pytest.mark.parametrize(
    ("plan", "words"),
    [
        ([BROKEN, [{"group": 0, "from": 0}, HOME]], "before truck 0 breaks down"),
        ([BROKEN, [{"halt": "hall", "turn": 10}, {"group": 1, "from": 0}, HOME]], "did not have it aboard"),
        ([BROKEN, [{"group": 0}, HOME]], "twice"),
        ([BROKEN, [{"halt": "hall", "turn": 10}, *[{"group": 0, "from": 0}, HOME] * 2]], "twice"),
        ([[{"group": 0}, HOME], [{"group": 0, "from": 0}, HOME]], "does not break down"),
        ([[*BROKEN, HOME], []], "after its breakdown"),
        ([[{"group": 0}, {"halt": "hall"}], []], "does not end at a shelter"),
        ([[{"halt": "farm", "turn": 2}, HOME], []], "ends on turn 5"),
        ([[{"halt": "moon"}, HOME], []], "no end of a road"),
        ([[{"halt": "hall", "turn": 20}, {"group": 1, "done": 24}, HOME], []], "after its deadline"),
    ],
)
def test_the_referee_judges_halts_and_breakdowns(plan, words):
    [grade] = emberplan.verify(edited(people_1={"deadline": 22}), {"plan": plan})
    assert grade.verdict == "illegal"
    assert words in grade.reason


def test_the_command_writes_what_verify_and_replan_read(tmp_path):
    town = edited(roads_1={"closes": 0})
    (tmp_path / "now.json").write_text(json.dumps(town))
    (tmp_path / "plan.json").write_text(json.dumps(emberplan.replan(TOWN, PLAN, at=0).to_dict()))
    options = "--at 16:00 --broken Bus --out new.json --export new.csv --export sheets.html --plot page.html"
    command = [sys.executable, "-m", "emberplan", "replan", "now.json", "plan.json", *options.split()]
    text = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert "now fetches group 0" in text
    assert "given what stands" in text
    (tmp_path / "new.txt").write_text(text)
    written = json.loads((tmp_path / "new.json").read_text())
    assert written["changed"] == [0]
    for name in ("new.json", "new.csv", "new.txt"):
        [grade] = emberplan.verify(town, tmp_path / name)
        assert (grade.verdict, grade.cost) == ("legal", 49), (name, grade.reason)
        assert emberplan.replan(town, tmp_path / name, at=11).to_dict()["plan"] == written["plan"]
