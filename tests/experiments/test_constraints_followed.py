"""What follows a rescue's rules follows its constraints."""

import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import jsonschema
import pytest

import emberplan
from emberplan.astar import audit
from emberplan.checking.settings import Settings, Watcher
from emberplan.core.results import score_of
from emberplan.experiments.auditing import true_costs
from emberplan.ui.views.rescue import trace_lines

LINES = (Path(__file__).parent.parent / "data" / "rescue_constraints.jsonl").read_text().splitlines()
CASES = [json.loads(line) for line in LINES]


def rescue(rows, *constraints, **keys):
    return {"kind": "rescue", "map": rows, "constraints": list(constraints), **keys}


def test_a_plan_that_breaks_one_is_told_which_and_when():
    scenario = rescue(["T..P"], {"closed": [0, 2], "from": 2, "to": 3})
    plans = ["RRRLLLL", "RWWRRLLLL", "WWWRRRLLLL"]
    hasty, best, slow = emberplan.verify(scenario, [{"plan": [plan]} for plan in plans])
    assert (hasty.verdict, best.verdict, slow.verdict) == ("illegal", "optimal", "legal")
    assert "turn 2" in hasty.reason
    assert "closed" in hasty.reason
    assert (hasty.first_mistake.turn, hasty.first_mistake.effect) == (2, "illegal")
    # Without the closure, the first wait would be the mistake.
    assert (slow.first_mistake.turn, slow.first_mistake.saves) == (3, 1)


def test_a_first_mistake_knows_how_full_each_truck_is():
    """Truck 1 exits empty, and one truck cannot fetch both."""
    [grade] = emberplan.verify(rescue(["T.P", "T.P"], {"seats": 1}), [{"plan": ["L", "RRULLL"]}])
    assert (grade.first_mistake.turn, grade.first_mistake.effect) == (1, "dead-end")


@pytest.mark.parametrize("leave_behind", [False, True])
def test_an_audit_s_sample_has_the_true_costs_of_the_whole_graph(monkeypatch, leave_behind):
    order, closure = {"first": [0, 2], "then": [1, 1]}, {"closed": [0, 1], "from": 1, "to": 2}
    scenario = emberplan.load(rescue(["T.P", "TP."], order, closure, {"seats": 1}, leave_behind=leave_behind))
    rows, is_sampled = true_costs(scenario, Settings(), Watcher())
    whole = list(rows)
    assert not is_sampled
    assert whole[0][2] == emberplan.solve(scenario).cost == 7  # pickups on turns 4 and 5

    monkeypatch.setattr(audit, "MAX_STATES", 1)
    monkeypatch.setattr(audit, "_MOST_WALKS", 20)
    rows, is_sampled = true_costs(scenario, Settings(), Watcher())
    sample = list(rows)
    assert is_sampled
    assert len({row.true_cost for row in sample}) > 4
    assert all(row in whole for row in sample)


@pytest.mark.parametrize("case", CASES[::7], ids=lambda case: case["name"])
def test_the_compiled_form_has_the_same_answer(case):
    cost = emberplan.solve(emberplan.compile_scenario(case["scenario"]), method="a-star").cost
    assert cost == (case["distress"] and Fraction(case["distress"]))


def test_the_json_schema_knows_the_four():
    validator = jsonschema.Draft202012Validator(emberplan.json_schema())
    assert all(validator.is_valid(case["scenario"]) for case in CASES)
    assert validator.is_valid(rescue(["TP"], {"closed": [0, 1], "from": 1, "to": 1}))
    wrong = [
        {"seats": 0},
        {"first": [0, 1]},
        {"first": 1, "then": 2},
        {"at_most": 1, "in": [[1]]},
        {"seat": 1},
    ]
    assert not any(validator.is_valid(rescue(["TP"], entry)) for entry in wrong)


@pytest.mark.parametrize("names", ["first", "closed", "at-most", "seats", "first,closed"])
def test_each_generated_constraint_binds_and_leaves_a_plan(names, tmp_path):
    [made] = emberplan.generate("rescue", size=4, constraints=names, rules="mixed", seed=1, out=tmp_path)
    scenario = emberplan.load(made.path)
    constraints = scenario.problem.constraints
    assert len(constraints) == len(names.split(","))
    problems = (replace(scenario.problem, constraints=constraints[:n]) for n in range(len(constraints) + 1))
    scores = [score_of(emberplan.solve(replace(scenario, problem=problem))) for problem in problems]
    assert scores == sorted(set(scores))


def test_generating_refuses_what_cannot_bind():
    for options in ({"solvable": False}, {"trucks": 1, "size": 3, "people": 1}):
        with pytest.raises(emberplan.ScenarioError, match="constraint"):
            emberplan.generate("rescue", constraints="first", **options)


def test_the_trace_marks_a_cell_while_it_is_closed():
    scenario = emberplan.load(rescue(["T..P"], {"closed": [0, 2], "from": 2, "to": 3}))
    maps = [line for line in trace_lines(scenario.problem, emberplan.solve(scenario)) if line.startswith("|")]
    assert [turn for turn, line in enumerate(maps) if "x" in line] == [2, 3]


def test_a_sweep_varies_a_key_in_the_constraint_that_has_it():
    scenario = rescue(["T.PP"], {"closed": [0, 1], "from": 1, "to": 1})
    rows = emberplan.sweep(scenario, vary={"constraints.to": [1, 3], "constraints.seats": [1, 2]}).rows()
    assert [row["cost"] for row in rows] == [None, 5, None, 9]


def test_a_first_mistake_is_sought_when_cp_sat_proved_the_best(monkeypatch):
    def by_cp_sat(scenario, *_):
        return emberplan.solve(scenario, method="whole-model")

    monkeypatch.setattr("emberplan.experiments.marking.verifying.solve_for_proof", by_cp_sat)
    scenario = rescue(["T..P"], {"closed": [0, 2], "from": 2, "to": 3})
    [grade] = emberplan.verify(scenario, [{"plan": ["RWWRWRLLLL"]}])
    assert (grade.verdict, grade.first_mistake.turn) == ("legal", 5)


def test_an_audit_refuses_a_large_map_by_the_constraint_s_name():
    with pytest.raises(emberplan.ScenarioError, match=r"too large.*seats: 20"):
        emberplan.audit(rescue(["T" + "P" * 30, "T" + "." * 30], {"seats": 20}), heuristic=lambda state: 0)
