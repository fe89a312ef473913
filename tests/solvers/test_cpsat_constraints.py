"""`whole-model` under constraints, against reference answers and a search over all joint moves."""

import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
from constraint_truth import optimum, random_keys
from sweeps import quick_slice

import emberplan
from emberplan.core.budget import Budget
from emberplan.core.claims import Options, Outcome, Score
from emberplan.domains.rescue.compiler import compile_rescue
from emberplan.solvers.cpsat.rescue import whole_model
from emberplan.solvers.cpsat.rescue.distances import DistanceTable

REFERENCE = Path(__file__).parents[1] / "data" / "rescue_constraints.jsonl"
CASES = [json.loads(line) for line in REFERENCE.read_text().splitlines()]


def rescue(rows, *constraints, **keys):
    return {"kind": "rescue", "map": rows.split(), "constraints": list(constraints), **keys}


def solved(keys, *own, **options):
    problem = emberplan.load(keys).problem
    task = compile_rescue(replace(problem, constraints=(*problem.constraints, *own))).task
    claim = whole_model.solve(task, options := Options(**options), Budget(30))
    assert own or claim.plan is None or task.keeps_constraints(claim.plan)
    return claim, options.horizons


class Posted:
    def __init__(self, rule):
        self.post = lambda model: model.cp_model.add(rule(model))


@pytest.mark.parametrize("case", quick_slice(CASES, 3), ids=lambda case: case["name"])
def test_reference_answers_need_no_horizon(case):
    claim, _ = solved({key: value for key, value in case["scenario"].items() if key != "horizon"})
    if case["length"] is None:
        assert claim.outcome is Outcome.INFEASIBLE
    else:
        assert claim.outcome is Outcome.OPTIMAL
        assert claim.score == Score(Fraction(case["distress"]), case["length"], case["lost"])


@pytest.mark.parametrize("seed", range(1, 5))
def test_it_agrees_with_every_joint_move_from_the_least_horizon(seed):
    keys = random_keys(seed)
    claim, _ = solved(keys, first_horizon=1, horizon=9)
    assert claim.outcome in (Outcome.OPTIMAL, Outcome.INFEASIBLE)
    assert claim.score == optimum(keys, 9)


@pytest.mark.parametrize(
    "keys",
    [
        rescue("T.P", {"at_most": 0, "in": [0, 1]}),
        rescue("P.T", {"at_most": 0, "in": [0, 0]}),
        rescue(".TP", {"at_most": 0, "in": [0, 0]}),
        rescue("TPP", {"first": [0, 2], "then": [0, 1]}),
        rescue("TP P.", {"first": [0, 1], "then": [1, 0]}, {"first": [1, 0], "then": [0, 1]}),
        rescue("TPP", {"seats": 1}),
    ],
)
def test_what_late_pickups_cannot_keep_is_proved_impossible(keys):
    assert solved(keys)[0].outcome is Outcome.INFEASIBLE


def test_it_waits_for_a_cell_to_open():
    claim, _ = solved(rescue("T.P", {"closed": [0, 1], "from": 1, "to": 60}))
    assert (claim.outcome, claim.score) == (Outcome.OPTIMAL, Score(Fraction(61), 65))


@pytest.mark.parametrize("leave_behind", [False, True])
def test_it_asks_for_a_horizon_where_it_has_no_proof(leave_behind):
    keys = rescue("T.P", {"closed": [0, 1], "from": 1, "to": 5000}, leave_behind=leave_behind)
    claim, _ = solved(keys)
    assert claim.outcome is (Outcome.FEASIBLE if leave_behind else Outcome.UNKNOWN)
    assert claim.score == (Score(Fraction(0), 1, 1) if leave_behind else None)
    assert claim.lost_bound == 0
    assert "give a horizon" in claim.reason
    assert solved(keys, horizon=9)[0].outcome is (Outcome.OPTIMAL if leave_behind else Outcome.INFEASIBLE)


@pytest.mark.parametrize(
    ("rule", "score"),
    [
        (lambda model: model.pickup_turn[0] == 6, Score(Fraction(5), 9)),
        (lambda model: model.pickup[(0, 2), 6] == 1, Score(Fraction(5), 9)),
        (lambda model: model.occupied[(0, 1), 7] == 1, Score(Fraction(1), 9)),
        (lambda model: model.move[(0, 2), "W", 7] == 1, Score(Fraction(1), 10)),
        (lambda model: model.move[(0, 0), "L", 8] == 1, Score(Fraction(1), 8)),
        (lambda model: model.length == 11, Score(Fraction(1), 11)),
    ],
)
def test_handles_are_true_past_the_horizon(rule, score):
    claim, _ = solved(rescue("T.P"), Posted(rule), first_horizon=1)
    assert (claim.outcome, claim.score) == (Outcome.OPTIMAL, score)


def test_the_first_horizon_and_the_growth_choose_every_model():
    claim, models = solved(rescue("T..P"), first_horizon=2, horizon_growth=2)
    assert [(model.model, model.horizon, model.bound) for model in models] == [
        ("whole", 2, 2),
        ("whole", 4, 2),
        ("whole", 8, 2),
    ]
    assert claim.score == Score(Fraction(2), 7)


def test_build_model_has_the_moves_and_the_scenarios_constraints():
    model = emberplan.build_model(rescue("T.P", {"closed": [0, 1], "from": 1, "to": 1}), horizon=8)
    moves = dict(model.move)
    result = model.solve()
    made = sorted(
        (turn, letter, cell[1]) for (cell, letter, turn), move in moves.items() if model.value(move)
    )
    assert made == [(1, "W", 0), (2, "R", 0), (3, "R", 1), (4, "L", 2), (5, "L", 1), (6, "L", 0)]
    assert not result.changes


def test_check_exposes_a_false_proof_from_a_wrong_leg(monkeypatch):
    true_legs = DistanceTable._lone_travel

    def one_too_long(table):
        legs = true_legs(table)
        legs[:, 2, 0] += 2
        return legs

    monkeypatch.setattr(DistanceTable, "_lone_travel", one_too_long)
    misled = emberplan.solve("assignment", method="whole-model")
    assert (misled.status, misled.cost) == ("optimal", Fraction(58, 5))
    assert emberplan.check("assignment").verdict == "disagree"
