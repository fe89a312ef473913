"""`needs` against brute force over every fleet and delay, and on towns that are worked out by hand."""

import csv
import json
import threading
from functools import cache
from itertools import combinations, count

import pytest
from evacuation_truth import best_score, random_fleet_town, random_town

import emberplan
from emberplan.astar import evacuation as a_star
from emberplan.checking.settings import Settings, Watcher
from emberplan.checking.solving import solve_scenario
from emberplan.core.claims import Enough
from emberplan.domains.evacuation import leg_table
from emberplan.experiments.needs.asking import needs_of

PAST_EVERYTHING = 22  # turns: no deadline, closing or horizon of a random town is later


def changed(town, trucks, delay=0):
    late = [town["trucks"][at] | {"ready": town["trucks"][at].get("ready", 0) + delay} for at in trucks]
    return town | {"trucks": late, "leave_behind": True}


def lost_by_brute_force(town):
    """A group that no truck takes whole is divided as `compile` shows."""
    if town["trucks"]:
        # It takes no part, and keeps a fleet that cannot take everybody from being refused.
        idle = [{"at": "nowhere", "seats": 9, "wheelchairs": 9}]
        island = {"from": "nowhere", "to": "nowhere", "seconds": 1}
        padded = town | {"trucks": town["trucks"] + idle, "roads": [*town["roads"], island]}
        town = town | {"people": emberplan.compile_scenario(padded)["people"]}
    score = best_score(town)
    return score and score[0]


def assert_as_brute_force(town):
    every, found = tuple(range(len(town["trucks"]))), emberplan.needs(town)
    lost = cache(lambda trucks, delay=0: lost_by_brute_force(changed(town, trucks, delay)))
    least = lost(every)
    if least is None or (least and not town.get("leave_behind", True)):
        assert found.status.startswith("infeasible")
        assert (found.fewest_trucks, found.proved) == (None, False)
        return

    def best(size):
        return min(lost(fleet) for fewer in range(size + 1) for fleet in combinations(every, fewer))

    failures = (at for at in range(PAST_EVERYTHING) if lost(every, at) is None or lost(every, at) > least)
    assert (found.proved, found.lost, found.reason) == (True, least, None)
    assert len(found.fewest_trucks) == next(size for size in count() if best(size) <= least)
    assert lost(tuple(found.fewest_trucks)) <= least
    assert found.latest_start == next((delay - 1 for delay in failures), None)
    assert [(one.size, one.lost) for one in found.by_trucks] == [
        (size, best(size)) for size in range(len(every) + 1)
    ]
    assert [one.lost for one in found.by_start] == [lost(every, one.delay) for one in found.by_start]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("make", [random_town, random_fleet_town])
def test_random_towns(make, seed):
    assert_as_brute_force(make(seed, 3))


@pytest.mark.parametrize("seed", range(12, 20))
def test_random_towns_by_branch_and_price(seed, monkeypatch):
    monkeypatch.setattr(a_star, "_MOST_ORDERS", 0)
    assert_as_brute_force(random_fleet_town(seed, 3))


def star(people, trucks, **keys):
    """Each group is five minutes from the hall, where the trucks start."""
    roads = [{"from": "hall", "to": at, "seconds": 300} for at in "abc"]
    trucks = [{"at": "hall"} | truck for truck in trucks]
    return {
        "kind": "evacuation",
        "roads": roads,
        "people": people,
        "trucks": trucks,
        "shelters": ["hall"],
    } | keys


TWO_HOMES = star(
    [{"at": "a", "count": 2, "deadline": 10, "priority": 5}, {"at": "b", "wheelchairs": 1, "deadline": 13}],
    [{"seats": 1}, {"seats": 4, "name": "=Bus"}, {"seats": 4, "ready": 9}, {"seats": 0, "wheelchairs": 1}],
    clock="15:50",
)


def test_which_trucks_and_how_late():
    found = emberplan.needs(TWO_HOMES)
    assert (found.fewest_trucks, found.latest_start, found.proved) == ([1, 3], 4, True)
    assert [(one.lost, one.people) for one in found.by_trucks[:3]] == [(11, 3), (1, 1), (0, 0)]
    assert {one.delay: (one.lost, one.start_time) for one in found.by_start}[5] == (10, "15:55")


def test_a_group_is_divided_for_a_smaller_fleet():
    people = [{"at": "a", "count": 8}, {"at": "b", "wheelchairs": 1}]
    found = emberplan.needs(star(people, [{"seats": 8}, {"seats": 3, "wheelchairs": 1}]))
    assert (found.fewest_trucks, found.latest_start, found.proved) == ([1], None, True)
    assert "divided afresh" in found.warnings[0]
    assert not emberplan.needs(TWO_HOMES).warnings


def test_a_delay_that_fails_is_not_passed_over_for_a_longer_one_that_strands_the_truck():
    town = star([{"at": "a"}], [{}, {"at": "far"}], horizon=30)
    town["roads"].append({"from": "far", "to": "hall", "seconds": 27 * 60, "closes": 31 * 60})
    assert [best_score(changed(town, (0, 1), delay)) is None for delay in (2, 3, 4, 5)] == [0, 1, 1, 0]
    assert emberplan.needs(town).latest_start == 2


def test_nobody_can_be_saved():
    found = emberplan.needs(star([{"at": "a", "deadline": 2}], [{}]))
    assert (found.fewest_trucks, found.latest_start, found.proved) == ([], None, True)


def test_a_large_fleet_is_not_tried_in_every_way():
    people = [{"at": at, "deadline": 8} for at in "abc"]
    found = emberplan.needs(star(people, [{"seats": 1 + at, "ready": at % 2} for at in range(40)]))
    assert (len(found.fewest_trucks), found.latest_start, found.proved) == (3, 2, True)


def test_the_roads_from_a_group_are_measured_once(monkeypatch):
    searches, search = [], leg_table.pieces_from
    monkeypatch.setattr(leg_table, "pieces_from", lambda *given: searches.append(given[2]) or search(*given))
    emberplan.needs(star([{"at": "a", "deadline": 20}, {"at": "b", "deadline": 20}], [{}, {}]))
    assert len(searches) == len(set(searches)) == 3


@pytest.mark.parametrize("runs", [0, 1, 2, 4, 7])
def test_whenever_it_is_stopped_its_bounds_hold(runs):
    interrupt, started = threading.Event(), count()

    def on_progress(method, progress):
        if progress.stage == "starting" and next(started) == runs:
            interrupt.set()

    watcher = Watcher(interrupt=interrupt, on_progress=on_progress)
    found = needs_of(emberplan.load(TWO_HOMES), Settings(), watcher)
    assert found.reason == "interrupted"
    if found.fewest_trucks is None:
        assert (runs, found.status, found.proved) == (0, "unknown", False)
        return
    assert found.fewest_trucks_bound <= 2 <= len(found.fewest_trucks)
    assert found.latest_start <= 4 <= (99 if found.latest_start_bound is None else found.latest_start_bound)
    assert not found.proved or (len(found.fewest_trucks), found.latest_start) == (2, 4)
    for point, lost in zip(found.by_trucks, [11, 1, 0, 0, 0], strict=True):
        assert point.lost_bound <= lost <= (11 if point.lost is None else point.lost)
    assert found.plot().axes
    assert "interrupted" in found._repr_html_()


def test_branch_and_price_stops_once_it_knows_enough():
    settings = Settings(method="branch-and-price", enough=Enough(0, 1))
    result = solve_scenario(emberplan.load(TWO_HOMES), None, settings, Watcher())
    assert (result.status, result.lost, result.nodes) == ("feasible", 0, 0)


def test_the_command(cli, tmp_path):
    (tmp_path / "homes.json").write_text(json.dumps(TWO_HOMES))
    done = cli("needs", "homes.json", "--csv", "needs.csv", "--plot", "needs.svg")
    assert done.code == 0
    assert all(words in done.out for words in ("truck 1 (=Bus), truck 3; proved", "15:54", "Lost weight"))
    assert "15:54; proved" in (tmp_path / "needs.svg").read_text()
    [answer] = cli("needs", "homes.json", "--json", "--csv", "needs.csv").objects
    assert (answer["fewest_trucks"], answer["latest_start"], answer["proved"]) == ([1, 3], 4, True)
    rows = csv.DictReader((tmp_path / "needs.csv").read_text().splitlines())
    assert [int(row["lost"]) for row in rows] == [
        point["lost"] for point in answer["by_trucks"] + answer["by_start"]
    ]


def test_no_plan_and_other_kinds(cli, tmp_path):
    town = star([{"at": "a", "deadline": 2}], [{}], leave_behind=False)
    (tmp_path / "late.json").write_text(json.dumps(town))
    done = cli("needs", "late.json", "--plot", "needs.png")
    assert (done.code, "deadline" in done.out, (tmp_path / "needs.png").exists()) == (3, True, False)
    done = cli("needs", "assignment")
    assert (done.code, "evacuation" in done.err, "rescue" in done.err) == (2, True, True)
