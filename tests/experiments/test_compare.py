"""Comparisons, with the real solvers and with a kind's other shapes."""

import csv
import signal
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from facts import states

from emberplan.astar.rescue import solve as astar
from emberplan.checking.compiling import solve_compiled
from emberplan.core.claims import Claim, Outcome
from emberplan.experiments.comparing import compare
from emberplan.kinds import KINDS, Method

DETOUR = ("WRLL",)  # on the map TP: distress 1, where 0 is best


@pytest.fixture
def replan(monkeypatch):
    kind = KINDS["rescue"]
    return lambda **parts: monkeypatch.setitem(
        KINDS, "rescue", replace(kind, planning=replace(kind.planning, **parts))
    )


def test_each_row_is_a_solve_object_with_its_heuristic(cli):
    rows = cli("compare", "assignment", "--json", "--horizon", 14).objects
    assert [(row["solver"], row["method"], row["heuristic"]) for row in rows] == [
        *(("astar", "a-star", name) for name in ("tours", "nearest", "zero")),
        ("astar", "branch-and-price", "prices"),
        ("cpsat", "whole-model", None),
        ("cpsat", "staged", None),
    ]
    assert {(row["cost_exact"], row["length"]) for row in rows} == {("58/5", 14)}
    assert rows[0]["expanded"] < rows[1]["expanded"] < rows[2]["expanded"]
    assert set(rows[0]) == {*cli("solve", "tie", "--json").objects[0], "heuristic", "scenario_size"}


def test_a_users_heuristics_are_added_and_a_broken_one_costs_one_row(cli):
    Path("mine.py").write_text("def flat(state): return 0\ndef broken(state): return 1 / 0")
    flags = [word for name in ("zero", "mine.py:broken", "mine.py:flat") for word in ("--heuristic", name)]
    finished = cli("compare", "tie", "--json", *flags)
    assert [(row["heuristic"], row["status"], row["cost"]) for row in finished.objects] == [
        ("zero", "optimal", 5),
        ("mine.py:broken", "unknown", None),
        ("mine.py:flat", "feasible", 5),
        (None, "optimal", 5),
    ]
    assert (finished.code, "ZeroDivisionError" in finished.objects[1]["reason"]) == (0, True)


def test_a_baseline_shows_its_excess_after_a_crash(cli, replan):
    slow = Claim(Outcome.FEASIBLE, ([0, 0, 0, 1, 2, 1, 0],))
    baselines = {"bad": lambda *_: 1 / 0, "slow": lambda *_: slow}
    planning = KINDS["rescue"].planning
    methods = (*planning.methods, *(Method(name=name, solver=name, solve=f) for name, f in baselines.items()))
    replan(methods=methods)
    finished = cli("compare", "-", "--csv", "a.csv", stdin="T.P")
    assert "slow - feasible 3 +200.00% 7" in " ".join(finished.out.split())
    assert (finished.code, "bad crashed" in finished.out) == (0, True)
    rows = csv.DictReader(Path("a.csv").read_text().splitlines())
    assert [row["excess"] for row in rows] == [*["0.0"] * 6, "", "2.0"]


@pytest.mark.parametrize("outcome", [Outcome.FEASIBLE, Outcome.OPTIMAL])
def test_only_a_sound_proof_is_a_yardstick(tmp_path, stand_in, outcome):
    stand_in(native=lambda *_: Claim(outcome, DETOUR), cpsat=lambda *_: Claim(Outcome.FEASIBLE, ("RLL",)))
    (tmp_path / "a.txt").write_text("TP")
    worse, better = compare(tmp_path / "a.txt", heuristics=["zero"])
    assert (worse.excess, better.excess, better.conflict) == (None, None, None)
    assert (worse.conflict is not None) == (outcome is Outcome.OPTIMAL)


def test_a_run_that_imports_is_made_again(stand_in, monkeypatch):
    calls = []

    def importing(*_):
        monkeypatch.setitem(sys.modules, "imported_by_a_solver", sys)
        calls.append(1)
        return Claim(Outcome.UNKNOWN, expanded=len(calls))

    stand_in(native=importing)
    assert [run.expanded for run in compare("tie")][:3] == [2, 3, 4]


def test_ctrl_c_keeps_what_is_done(cli, stand_in):
    planning = KINDS["rescue"].planning

    def interrupted_at_nearest(problem, options, budget):
        if options.heuristic == "nearest":
            signal.raise_signal(signal.SIGINT)
        return solve_compiled(planning, astar, problem, options, budget)

    stand_in(native=interrupted_at_nearest)
    finished = cli("compare", "assignment", "tie", "--json", "--csv", "a.csv")
    assert (finished.code, [row["status"] for row in finished.objects]) == (130, ["optimal", "unknown"])
    assert len(Path("a.csv").read_text().splitlines()) == 3


def test_bad_input_costs_one_scenario(cli):
    finished = cli("compare", "missing", "tie", "--json")
    assert (finished.code, len(finished.objects)) == (2, 6)
    assert "tours, nearest, zero, prices" in cli("compare", "tie", "--heuristic", "magic").err


def test_a_kind_without_length_is_compared_but_not_swept(cli, replan):
    replan(plans_have_length=False)
    assert [row["length"] for row in cli("compare", "tie", "--json").objects] == [None] * 6
    finished = cli("horizon", "tie", "--plot", "a.svg")
    assert (finished.code, states(finished.out, "skipped … no horizon")) == (0, True)
    assert "has no horizon" in cli("export-model", "tie", "--horizon", 3, "--out", "a.pb").err


def test_a_kind_without_solvers(cli, monkeypatch):
    monkeypatch.setitem(KINDS, "rescue", replace(KINDS["rescue"], planning=None))
    commands = ("horizon tie", "compare tie", "export-model tie --out a.pb")
    assert [cli(*command.split()).code for command in commands] == [0, 0, 2]
