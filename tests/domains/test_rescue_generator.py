"""The generator of rescue maps, and the brute force that other tests rely on."""

import hashlib
from itertools import product

import pytest
import rescue_truth
from sweeps import quick_slice

from emberplan.core.claims import Score
from emberplan.core.errors import ScenarioError
from emberplan.domains.rescue.generator import FAMILIES, generate
from emberplan.domains.rescue.rulebook import rulebook_of
from emberplan.domains.rescue.rules import RescueProblem

CASES = [case for case in rescue_truth.load_cases() if case.front is not None]
MEDIUM = {"height": 9, "width": 12, "trucks": 4, "people": 6}


def flood(problem, starts):
    reached, todo = set(starts), list(starts)
    while todo:
        fresh = [cell for cell in rulebook_of(problem).neighbours(todo.pop()) if cell not in reached]
        reached.update(fresh)
        todo += fresh
    return reached


def has_plan(problem):
    exits = [(row, 0) for row in range(problem.height) if rulebook_of(problem).is_open((row, 0))]
    can_exit = flood(problem, exits).issuperset(problem.trucks)
    return can_exit and flood(problem, problem.trucks).issuperset(problem.people)


def shape(problem):
    assert {len(row) for row in problem.rows} == {problem.width}
    assert set("".join(problem.rows)) <= set("TPF.")
    return problem.height, problem.width, len(problem.trucks), len(problem.people)


def column_of(problem, column):
    return "".join(row[column] for row in problem.rows)


@pytest.mark.parametrize("case", quick_slice(CASES, 4), ids=lambda case: case.name)
def test_the_brute_force_gives_the_reference_answers(case):
    assert rescue_truth.front(case.problem) == case.front
    assert rescue_truth.optimum(case.problem) == case.best


def test_the_brute_force_can_charge_the_pickup_turn_and_keep_a_horizon():
    # Picked up on turn 2 at the rate 1 + 1/1, then two moves back and the exit.
    assert rescue_truth.optimum(RescueProblem(("T.PF",))) == Score(2, 5)
    assert rescue_truth.optimum(RescueProblem(("T.PF",), charge_pickup_turn=True), 5) == Score(4, 5)
    assert rescue_truth.optimum(RescueProblem(("T.PF",)), 4) is None


@pytest.mark.parametrize("family", FAMILIES)
def test_every_small_request_is_met_or_truly_impossible(family):
    sizes = product((1, 2, 3, 4, 7), (1, 2, 3, 4, 7), (0, 1, 2, 5), (0, 1, 3, 7), (True, False))
    for seed, (height, width, trucks, people, solvable) in enumerate(sizes):
        spare = height * width - trucks - people
        if solvable:
            possible = spare >= 0 and (trucks or not people)
        elif not trucks:
            possible = spare >= 0 and people
        else:
            possible = spare >= (1 if 1 in (height, width) else 2) and (people or width > 1)
        request = {"height": height, "width": width, "trucks": trucks, "people": people, "solvable": solvable}
        if possible:
            problem = generate(family, seed=seed, fire=(None, 0, 0.5)[seed % 3], **request)
            assert shape(problem) == (height, width, trucks, people)
            assert has_plan(problem) == solvable, problem
        else:
            with pytest.raises(ScenarioError):
                generate(family, seed=seed, **request)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("solvable", [True, False])
def test_the_brute_force_finds_a_plan_exactly_when_one_was_asked_for(family, solvable):
    for seed in range(10):
        problem = generate(family, seed=seed, height=3, width=5, trucks=2, people=2, solvable=solvable)
        assert (rescue_truth.optimum(problem) is not None) == solvable


@pytest.mark.parametrize("family", ["open", "maze"])
@pytest.mark.slow
def test_the_size_limit(family):
    problem = generate(family, seed=0, height=512, width=512, trucks=64, people=256)
    assert shape(problem) == (512, 512, 64, 256)
    assert has_plan(problem)


@pytest.mark.parametrize(
    ("family", "digest"),
    [
        ("open", "093eb844af04"),
        ("maze", "e4be7a7b06cc"),
        ("gate", "3bb158d05857"),
        ("depot", "b492972d5448"),
        ("ties", "d00113b05826"),
    ],
)
def test_a_seed_gives_the_same_map_for_ever(family, digest):
    maps = [generate(family, seed=seed, solvable=seed % 3 > 0, **MEDIUM).rows for seed in range(-5, 15)]
    assert len(set(maps)) == len(maps)
    assert hashlib.sha256(repr(maps).encode()).hexdigest()[:12] == digest


@pytest.mark.parametrize("family", ["open", "maze", "ties"])
@pytest.mark.parametrize("fire", [0, 0.1, 0.25])
def test_the_share_of_fire_is_as_asked(family, fire):
    problem = generate(family, seed=1, height=20, width=20, trucks=3, people=5, fire=fire)
    assert "".join(problem.rows).count("F") == 400 * fire


@pytest.mark.parametrize("seed", range(5))
def test_a_depot_holds_every_truck_behind_one_gate(seed):
    problem = generate("depot", seed=seed, gate_width=2, people_inside=1, **MEDIUM)
    assert column_of(problem, 3).strip("F") == ".."
    assert all(column < 3 for _, column in problem.trucks)
    assert sum(column < 3 for _, column in problem.people) == 1


def test_a_gate_has_one_or_two_gaps():
    maps = [generate("gate", seed=seed, fire=0, **MEDIUM) for seed in range(20)]
    gaps = {min(9 - column_of(problem, column).count("F") for column in range(12)) for problem in maps}
    assert gaps == {1, 2}


@pytest.mark.parametrize("seed", range(5))
def test_ties_are_symmetric(seed):
    rows = generate("ties", seed=seed, height=7, width=8, trucks=3, people=4).rows
    assert rows == rows[::-1]


@pytest.mark.parametrize(
    ("family", "change", "message"),
    [
        ("forest", {}, "one of open, maze, gate, depot, ties"),
        ("open", {"height": 0}, "rows must be from 1 to 512"),
        ("open", {"width": 10**9}, "columns must be from 1 to 512"),
        ("open", {"trucks": 65}, "trucks must be from 0 to 64"),
        ("open", {"people": -1}, "people must be from 0 to 256"),
        ("open", {"people": 105}, "do not fit"),
        ("open", {"trucks": 0}, "needs a truck"),
        ("open", {"fire": float("nan")}, "fire must be from 0 to 0.5"),
        ("open", {"gate_width": 2}, "gate and depot only"),
        ("gate", {"gate_width": 10}, "gate_width must be from 1 to 9"),
        ("gate", {"people_inside": 1}, "depot only"),
        ("depot", {"people_inside": 7}, "people_inside must be from 0 to 6"),
    ],
)
def test_an_impossible_request_names_its_cause(family, change, message):
    with pytest.raises(ScenarioError, match=message):
        generate(family, seed=0, **(MEDIUM | change))
