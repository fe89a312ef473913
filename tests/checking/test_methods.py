"""Choosing methods, and one taking over from another."""

from dataclasses import replace
from pathlib import Path

import pytest
from facts import states

import emberplan
from emberplan.core.claims import Claim, Outcome
from emberplan.kinds import KINDS

ROOT = Path(__file__).parents[2]
FOUR = ["a-star", "whole-model", "branch-and-price", "staged"]


@pytest.mark.parametrize(
    ("options", "solver", "method"),
    [
        ((), "astar", "a-star"),
        (("--solver", "cpsat"), "cpsat", "whole-model"),
        (("--heuristic", "prices"), "astar", "branch-and-price"),
        (("--method", "staged"), "cpsat", "staged"),
        (("--method", "branch-and-price", "--solver", "astar"), "astar", "branch-and-price"),
    ],
)
def test_solve_names_its_method(cli, options, solver, method):
    [result] = cli("solve", "assignment", "--json", *options).objects
    assert (result["solver"], result["method"], result["cost_exact"]) == (solver, method, "166/15")
    assert (result["nodes"] is None, result["columns"] is None) == (method != "branch-and-price",) * 2
    assert ["Method:", method] in map(str.split, cli("solve", "assignment", *options).out.splitlines())


@pytest.mark.parametrize(
    ("named", "compared"),
    [
        ((), FOUR[:2]),
        (("all",), FOUR),
        (("staged", "branch-and-price"), FOUR[2:]),
        (("staged",), ["a-star", "staged"]),
        (("branch-and-price", "a-star"), ["branch-and-price", "whole-model", "a-star"]),
    ],
)
def test_check_says_what_it_compared(cli, named, compared):
    options = [word for name in named for word in ("--method", name)]
    [checked] = cli("check", "crossing", "--json", *options).objects
    assert (checked["verdict"], [result["method"] for result in checked["results"]]) == ("agree", compared)
    assert f"{', '.join(compared[:-1])} and {compared[-1]}" in cli("check", "crossing", *options).out


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("solve tie --method magic", "the methods are: a-star, branch-and-price, whole-model, staged"),
        ("solve tie --method all", "solve takes one method"),
        ("solve tie --method a-star --method staged", "solve takes one method"),
        ("solve tie --method staged --solver astar", "belongs to the solver cpsat"),
        ("solve tie --method a-star --heuristic prices", "for the method branch-and-price"),
        ("check tie --method branch-and-price --heuristic nearest", "for the method a-star"),
        ("check hill --method greedy", "proves nothing"),
    ],
)
def test_a_choice_that_cannot_be_met_is_refused(cli, command, complaint):
    finished = cli(*command.split())
    assert (finished.code, complaint in finished.err) == (2, True)


def test_a_large_map_goes_to_the_second_pair():
    checked = emberplan.check(ROOT / "benchmarks" / "ladder" / "r08a-40x40-t6-p25.yaml")
    assert (checked.verdict, [result.method for result in checked.results]) == ("agree", FOUR[2:])


def change_methods(monkeypatch, solves):
    kind = KINDS["rescue"]
    methods = tuple(replace(one, solve=solves.get(one.name, one.solve)) for one in kind.planning.methods)
    monkeypatch.setitem(KINDS, "rescue", replace(kind, planning=replace(kind.planning, methods=methods)))


def test_the_second_method_takes_over_with_the_time_that_is_left(monkeypatch):
    granted = []

    def stops(task, options, budget):
        granted.append(budget.remaining)
        return Claim(Outcome.UNKNOWN, reason="too hard")

    change_methods(monkeypatch, {"a-star": stops})
    result = emberplan.solve("assignment", time_limit=40)
    assert (result.method, result.status, result.reason) == ("branch-and-price", "optimal", None)
    assert emberplan.solve("assignment", method="a-star", time_limit=40).status == "unknown"
    assert granted[0] <= 20 < granted[1]


def test_a_lie_by_any_of_the_four_is_a_disagreement(monkeypatch):
    change_methods(monkeypatch, {"staged": lambda *_: Claim(Outcome.INFEASIBLE)})
    assert emberplan.check("tie").verdict == "agree"
    assert states(emberplan.check("tie", method="all").reason, "staged claims … no plan")


def test_a_campaign_checks_again_under_other_methods(cli):
    def is_reused(*options):
        return cli("check", "tie", "--out", "log.jsonl", "--json", *options).objects[0]["reused"]

    quick = ("--method", "branch-and-price", "--method", "staged")
    assert [is_reused(*quick), is_reused(), is_reused(*quick), is_reused()] == [False, False, True, True]
