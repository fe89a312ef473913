"""Every solver reads the same task, so a fault in the evacuation compiler must be caught by the referee."""

from dataclasses import replace

import pytest
from evacuation_scenarios import scenario_of
from evacuation_truth import load_cases, random_fleet_town, random_town

import emberplan
from emberplan.core.budget import Budget
from emberplan.domains.evacuation.compiler import compile_evacuation
from emberplan.domains.evacuation.task_check import task_fault
from emberplan.domains.legs import ALWAYS, FAR, LATER, TAKES, UNTIL
from emberplan.kinds import KINDS

# The best plan saves the mill and the school, and never drives to the farm.
TOWN = {
    "kind": "evacuation",
    "roads": [
        {"from": "depot", "to": "mill", "seconds": 100, "closes": 400},
        {"from": "mill", "to": "school", "seconds": 200},
        {"from": "depot", "to": "school", "seconds": 150, "one_way": True},
        {"from": "depot", "to": "farm", "seconds": 300, "closes": 900},
    ],
    "people": [
        {"at": "mill", "count": 3, "priority": 2, "deadline": 9},
        {"at": "school", "count": 2},
        {"at": "farm", "deadline": 6},
    ],
    "trucks": [{"at": "depot", "seats": 4}],
    "shelters": ["school"],
}


def misread(part, number, **changes):
    """The compiler reads one road, group or truck wrongly."""

    def compile_wrongly(problem):
        parts = list(getattr(problem, part))
        parts[number] = parts[number]._replace(**changes)
        return compile_evacuation(replace(problem, **{part: tuple(parts)}))

    return compile_wrongly


def misread_key(**changes):
    return lambda problem: compile_evacuation(replace(problem, **changes))


def with_legs(change):
    def compile_wrongly(problem):
        compiled = compile_evacuation(problem)
        legs = change(compiled.task.legs(Budget()))
        return replace(compiled, task=replace(compiled.task, legs=lambda *_: legs))

    return compile_wrongly


def edited(legs, pieces, column, value):
    changed = legs.pieces.copy()
    changed[pieces, column] = value
    return legs._replace(pieces=changed)


def last_leg_missing(legs):
    piece = 3 * legs.goals
    while legs.pieces[piece, UNTIL] < FAR and legs.pieces[legs.pieces[piece, LATER], TAKES] < FAR:
        piece = legs.pieces[piece, LATER]
    return edited(legs, piece, TAKES, FAR)


def start_held_at_turn_0(legs):
    return edited(legs, slice((legs.origins - 1) * legs.goals, legs.origins * legs.goals), UNTIL, ALWAYS)


FAULTS = {
    "a road too quick": misread("roads", 0, milliseconds=1),
    "a road too slow": misread("roads", 1, milliseconds=300_000),
    "a road that no best plan takes too slow": misread("roads", 3, milliseconds=301_000),
    "a road that never closes": misread("roads", 0, closes=None),
    "a road that closes early": misread("roads", 3, closes=0),
    "a one-way road taken both ways": misread("roads", 2, one_way=False),
    "a two-way road taken one way": misread("roads", 3, one_way=True),
    "a deadline too early": misread("groups", 2, deadline=5),
    "a deadline from nowhere": misread("groups", 1, deadline=500),
    "a deadline forgotten": misread("groups", 0, deadline=None),
    "a priority forgotten": misread("groups", 0, priority=1),
    "a group too large": misread("groups", 0, size=6, priority=1),
    "a group elsewhere": misread("groups", 2, at="mill"),
    "a seat too few": misread("trucks", 0, seats=3),
    "a seat too many": misread("trucks", 0, seats=5),
    "a truck elsewhere": misread("trucks", 0, at="school"),
    "boarding too long": misread_key(boarding=2),
    "unloading too long": misread_key(unloading=2),
    "turns too long": misread_key(turn_seconds=100),
    "nobody may be left": misread_key(leave_behind=False),
    "a late leg missing": with_legs(last_leg_missing),
    "a table that stops at turn 0": with_legs(lambda legs: edited(legs, slice(None), UNTIL, ALWAYS)),
    "a last useful turn too early": with_legs(lambda legs: legs._replace(last_useful_turn=4)),
}


FLEET = TOWN | {
    "people": [
        {"at": "mill", "count": 2, "wheelchairs": 2, "boarding": 3},
        {"at": "school", "count": 2, "wheelchairs": 1},
        {"at": "farm"},
    ],
    "trucks": [
        {"at": "depot", "seats": 0, "wheelchairs": 2, "ready": 6},
        {"at": "depot", "seats": 2, "wheelchairs": 1},
        {"at": "farm", "ready": 11},  # a turn too late to get out
    ],
    "shelters": [{"at": "school", "capacity": 3}, "mill"],
}
FLEET_FAULTS = {
    "a wheelchair too few": (misread("groups", 0, wheelchairs=1), "places that group 0 needs"),
    "a wheelchair too many": (misread("groups", 2, wheelchairs=1), "places that group 2 needs"),
    "a place too few": (misread("trucks", 0, wheelchairs=1), "wheelchair places of truck 0"),
    "a place too many": (misread("trucks", 1, wheelchairs=2), "wheelchair places of truck 1"),
    "no seats taken for no limit": (misread("trucks", 0, seats=None), "seats of truck 0"),
    "own boarding forgotten": (misread("groups", 0, boarding=None), "to 'mill'"),
    "own boarding from nowhere": (misread("groups", 2, boarding=2), "to 'farm'"),
    "ready too early": (misread("trucks", 0, ready=5), "truck 0 is ready"),
    "ready too late": (misread("trucks", 1, ready=1), "truck 1 is ready"),
    "a late truck not stranded": (misread("trucks", 2, ready=10), "stranded"),
    "a truck stranded by a late start": (misread("trucks", 1, at="farm", ready=11), "stranded"),
    "room too small": (misread("shelters", 0, capacity=2), "capacity of shelter 0"),
    "room too large": (misread("shelters", 0, capacity=4), "capacity of shelter 0"),
    "a capacity forgotten": (misread("shelters", 0, capacity=None), "capacity of shelter 0"),
    "a capacity from nowhere": (misread("shelters", 1, capacity=0), "capacity of shelter 1"),
    "a start's legs only for turn 0": (with_legs(start_held_at_turn_0), "from 'depot'"),
    "a last useful turn that forgets ready": (
        with_legs(lambda legs: legs._replace(last_useful_turn=legs.last_useful_turn - 6)),
        "the last turn",
    ),
}


@pytest.mark.parametrize("fault", FLEET_FAULTS)
def test_the_referee_names_a_fault_in_the_rules_of_a_fleet(fault):
    problem, (compile_wrongly, words) = scenario_of(FLEET).problem, FLEET_FAULTS[fault]
    assert task_fault(problem, compile_evacuation(problem)) is None
    assert words in task_fault(problem, compile_wrongly(problem))


def check_with(compiler, monkeypatch, method):
    kind = KINDS["evacuation"]
    monkeypatch.setitem(KINDS, "evacuation", replace(kind, planning=replace(kind.planning, compile=compiler)))
    return emberplan.check(scenario_of(TOWN), method=method)


@pytest.mark.parametrize("method", ["a-star", "branch-and-price"])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_in_the_compiler_is_a_disagreement(monkeypatch, fault, method):
    assert check_with(FAULTS[fault], monkeypatch, method).verdict == "disagree"


@pytest.mark.parametrize("fault", FAULTS)
def test_the_referee_finds_the_fault_with_no_help_from_a_solver(fault):
    problem = scenario_of(TOWN).problem
    assert task_fault(problem, FAULTS[fault](problem))


def test_the_true_compiler_gives_agreement(monkeypatch):
    assert check_with(compile_evacuation, monkeypatch, "all").verdict == "agree"


def test_the_referee_finds_no_fault_in_a_true_task():
    for town in [
        *(town for town, _ in load_cases().values()),
        *map(random_town, range(30)),
        *map(random_fleet_town, range(40)),
    ]:
        problem = scenario_of(town).problem
        assert task_fault(problem, compile_evacuation(problem)) is None, town
