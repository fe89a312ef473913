"""`a-star` under constraints, against reference answers and a brute force."""

import json
from fractions import Fraction
from pathlib import Path

import pytest
from constraint_truth import optimum, random_keys

import emberplan
from emberplan.astar.rescue.ordered_tours import OrderedTours
from emberplan.core.claims import Score
from emberplan.core.results import is_proved, score_of

LINES = (Path(__file__).parents[1] / "data" / "rescue_constraints.jsonl").read_text().splitlines()
LONG_ENOUGH = 16


def proved(keys, **options):
    result = emberplan.solve(keys, method="a-star", **options)
    assert is_proved(result), result.reason
    return score_of(result)


@pytest.mark.parametrize("row", list(map(json.loads, LINES)), ids=lambda row: row["name"])
def test_reference_answers(row):
    best = row["length"] and Score(Fraction(row["distress"]), row["length"], row["lost"])
    assert proved(row["scenario"]) == best


@pytest.mark.parametrize("seed", range(14))
def test_every_heuristic_agrees_with_brute_force(seed):
    keys, horizon = random_keys(seed), 5 + seed % 4
    best = optimum(keys, LONG_ENOUGH)
    assert proved(keys) == best
    assert proved(keys, heuristic=("zero", "nearest")[seed % 2]) == best
    assert proved(keys, horizon=horizon) == optimum(keys, horizon)


def test_a_person_who_is_given_up_still_blocks_a_full_truck():
    keys = {"kind": "rescue", "map": ["TPP"], "leave_behind": True, "constraints": [{"seats": 1}]}
    keys["people"] = [{"row": 0, "col": 2, "priority": 5}]
    assert proved(keys) == Score(Fraction(0), 3, 5)


def test_an_order_that_no_turn_suits_is_not_tried_on_every_turn(monkeypatch):
    cases, build = [], OrderedTours._tours_if
    monkeypatch.setattr(OrderedTours, "_tours_if", lambda *case: cases.append(case) or build(*case))
    keys = {"kind": "rescue", "map": ["T.PP"], "leave_behind": True}
    assert proved(keys | {"constraints": [{"first": [0, 3], "then": [0, 2]}]}) == Score(Fraction(0), 1, 2)
    assert len(cases) < 100


def test_the_earliest_pickup_may_trap_a_truck():
    closed = {"closed": [[0, 1], [0, 2], [0, 3]], "from": 3, "to": 5}
    assert proved({"kind": "rescue", "map": ["T.P."], "constraints": [closed]}) == Score(Fraction(6), 10)
