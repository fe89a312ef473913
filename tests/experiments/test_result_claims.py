"""A result that contradicts its own plan, and plans that lack a truck."""

import json
from pathlib import Path

import pytest

import emberplan

BEST = emberplan.solve("assignment").to_dict()
LATE = {"plan": ["WULLDDLLLLL", "RRRRRRRRLLLLLLLLL"], "cost": 12.4, "cost_exact": "62/5", "people": None}


def graded(cli, text):
    Path("answer.txt").write_text(text)
    [grade] = cli("verify", "assignment", "answer.txt", "--json").objects
    return grade["verdict"], grade["reason"]


@pytest.mark.parametrize(
    ("changes", "finding"),
    [
        ({"kind": "convoy"}, "for the kind 'convoy'"),
        ({"status": "infeasible"}, "but it has a plan"),
        ({"status": "unknown"}, "but it has a plan"),
        ({"plan": None}, "status is optimal, but it has no plan"),
        ({"cost": 3.5}, "the cost 3.5"),
        ({"cost_exact": "7/2"}, "7/2, not 166/15"),
        ({"lower_bound": 12.0}, "lower bound 12.0"),
        ({"lower_bound_exact": "12"}, "lower bound 12"),
        ({"lost": 1}, "loses 1, not 0"),
        ({"lost_bound": 1}, "1 must be lost"),
        ({"horizon": 16}, "the horizon 16"),
        (LATE, "there is a plan of cost 166/15"),
        (LATE | {"status": "feasible", "lower_bound_exact": "12"}, "a plan costs 166/15"),
    ],
)
def test_a_contradiction_is_a_misstatement(cli, changes, finding):
    verdict, reason = graded(cli, json.dumps(BEST | changes))
    assert (verdict, finding in reason) == ("misstated", True)


def test_honest_results_pass(cli):
    assert graded(cli, json.dumps(BEST)) == ("optimal", None)
    assert graded(cli, json.dumps(BEST | LATE | {"status": "feasible"})) == ("legal", None)
    for options in (("--json",), ()):
        assert graded(cli, cli("solve", "assignment", "--horizon", 14, *options).out) == ("legal", None)


@pytest.mark.parametrize(
    "text",
    [
        "ULLDDLLLLL",
        "Truck 1: ULLDDLLLLL",
        '["ULLDDLLLLL"]',
        '{"plan": ["L"]}',
        '{"plan": []}',
        "(3,0) (3,1) (3,0) exit",
        "Truck 2: (3,0) (3,1) (3,0) exit",
    ],
)
def test_a_plan_with_a_truck_missing_is_illegal(cli, text):
    assert graded(cli, text)[0] == "illegal"


def test_a_long_plan_prints_as_a_summary_and_is_written_whole(cli, monkeypatch):
    monkeypatch.setattr("emberplan.ui.views.rescue._MOST_MOVES_LISTED", 20)
    printed = cli("solve", "assignment", "--out", "whole.json").out
    assert "--out FILE or --json gives all 27 moves" in printed
    verdict, reason = graded(cli, printed)
    assert (verdict, "only a summary" in reason) == ("unreadable", True)
    assert cli("verify", "assignment", "whole.json", "--require-optimal").code == 0
