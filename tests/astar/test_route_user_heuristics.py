"""Users' heuristics on routes."""

import json
import math
import random
import threading
from dataclasses import asdict

import pytest

import emberplan
from emberplan.astar import audit


def trip(heights, **keys):
    ends = {"start": {"row": 0, "col": 0}, "goal": {"row": len(heights) - 1, "col": len(heights[0]) - 1}}
    return {"kind": "route", "terrain": heights, "cell_size": 10, **ends, **keys}


def half_way(state):
    return state.straight_line / 2


@pytest.mark.parametrize("seed", range(10))
def test_an_admissible_heuristic_finds_what_the_compiled_search_proves(seed):
    dice = random.Random(seed)
    scenario = trip([[dice.randrange(12) for _ in range(6)] for _ in range(5)])
    for horizon in (None, 5, 6):
        own, proved = (emberplan.solve(scenario, heuristic=one, horizon=horizon) for one in (half_way, None))
        assert (own.cost, own.length) == (proved.cost, proved.length)
        assert own.status == ("feasible" if proved.plan else proved.status)


def test_the_state_is_plain_data():
    seen = []
    emberplan.solve("hill", heuristic=lambda state: seen.append(state) or 0)
    states = {tuple(state["cell"]): state for state in json.loads(json.dumps(list(map(asdict, seen))))}
    expected = {"goal": [2, 6], "elevation": 6, "goal_elevation": 0, "cell_width": 10, "cost_model": "slope"}
    assert states[1, 2].items() >= expected.items()
    assert states[1, 2]["straight_line"] == pytest.approx(math.sqrt(10**2 + 40**2))


def test_check_and_compare_take_it():
    assert emberplan.check("hill", heuristic=half_way).verdict == "agree"
    assert emberplan.check("hill", heuristic=lambda state: 99 * state.straight_line).verdict == "disagree"
    runs = emberplan.compare("hill", method="a-star", heuristics=[half_way])
    assert {run.heuristic: run.excess for run in runs} == {"terrain": 0, "zero": 0, "half_way": 0}


@pytest.mark.parametrize("sampled", [False, True])
def test_an_audit_finds_that_a_descent_costs_less_than_its_run(monkeypatch, sampled):
    if sampled:
        monkeypatch.setattr(audit, "MAX_STATES", 2)
        monkeypatch.setattr(audit, "SAMPLED_STATES", 3)
    found = emberplan.audit(trip([[10, 5, 0]]), heuristic=lambda state: state.straight_line)
    assert (found.sampled, found.states, found.overestimates) == (sampled, 3, 2)
    assert (found.overestimate.state, found.overestimate.estimate) == (("(0, 1)",), 10)
    assert float(found.overestimate.true_cost) == pytest.approx(math.hypot(10, 5) * 0.75)


def test_rounding_to_millionths_is_not_held_against_an_exact_distance():
    level = trip([[0] * 5] * 5, cell_size=2)  # a diagonal of 2.8284271 m is rounded down
    found = emberplan.audit(level, heuristic=lambda state: state.straight_line)
    assert (found.overestimates, found.inconsistencies) == (0, 0)


def test_one_that_never_returns_is_named():
    released = threading.Event()
    result = emberplan.solve("hill", heuristic=lambda state: released.wait(), time_limit=0.1)
    released.set()
    assert result.status == "unknown"
    assert "had not returned" in result.reason
