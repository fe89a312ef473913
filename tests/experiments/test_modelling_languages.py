"""MiniZinc and PDDL: the real solvers on exported models, and `verify` on what they write."""

import os
import sys
from pathlib import Path

import pytest
from rescue_truth import load_cases

import emberplan

sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))
from outside_solvers import missing, run_fast_downward, run_minizinc

SOLVERS = {"mzn": ("minizinc", run_minizinc), "pddl": ("fast-downward", run_fast_downward)}
both = pytest.mark.parametrize("language", SOLVERS)

RULES = {
    "no following": {"map": "TT.P\n###P", "following": False},
    "one lane": {"map": "#T#\n..P\n#T#"},
    "burning road": {"map": "T..P\n.#..\n....", "fire": {"burns": ". 3 . .\n. . . .\n. . . ."}},
    "deadline": {"map": "PT..P", "people": [{"row": 0, "col": 4, "deadline": 3}]},
    "lost": {
        "map": "P.T.P\n##.##\n##F##",
        "fire": {"spreads_every": 1},
        "leave_behind": True,
        "exits": ["top"],
    },
    "priority": {"map": "PT..P", "people": [{"row": 0, "col": 4, "priority": 9}], "exits": ["right"]},
}
TIE_AT = "at = [| 0: 1: 2: 3: 4: 5: 6:\n | {} |];\n----------\n"
BEST_OF_TIE, WORSE_FOR_TIE = "2, 3, 4, 3, 2, 1, 0", "2, 1, 0, 0, 0, 0, 0"


def rescue(keys):
    return {"kind": "rescue", **keys}


@pytest.fixture
def solve_outside(tmp_path):
    """Exports and solves. Returns the outcome, and the file that holds it."""

    def solve(scenario, language, horizon, *options, added=""):
        name, run = SOLVERS[language]
        if reason := missing(name):
            (pytest.fail if os.environ.get("EMBERPLAN_REQUIRE_SOLVERS") else pytest.skip)(reason)
        model, answer = tmp_path / f"model.{language}", tmp_path / "answer.txt"
        emberplan.export_model(scenario, model, horizon=horizon, inexact=True)
        model.write_text(model.read_text() + added)
        outcome = run(model, 60, *options)
        answer.write_text(outcome.output)
        return outcome, answer

    return solve


@both
@pytest.mark.parametrize("rule", RULES)
def test_a_declared_rule_comes_along(solve_outside, language, rule):
    scenario = rescue(RULES[rule])
    outcome, answer = solve_outside(scenario, language, 12)
    [row] = emberplan.verify(scenario, answer)
    assert (outcome.is_proved, row.verdict, row.optimal_length) == (True, "optimal", True)


@both
def test_reference_cases_get_their_known_optimum(solve_outside, language):
    cases = [case for case in load_cases() if case.best and len(case.problem.trucks) == 2]
    cases = [case for case in cases if case.best.length < 10 and case.best.cost.denominator > 1][:3]
    assert len(cases) == 3
    for case in cases:
        scenario = rescue({"map": "\n".join(case.problem.rows)})
        [row] = emberplan.verify(scenario, solve_outside(scenario, language, case.best.length + 2)[1])
        assert (row.cost, row.length) == (case.best.cost, case.best.length)


@pytest.mark.parametrize(("name", "horizon", "moves"), [("sort-narrow", None, 21), ("sort-ring", 5, 5)])
def test_sorting_gets_its_known_optimum(solve_outside, name, horizon, moves):
    _, answer = solve_outside(name, "pddl", horizon)
    [row], [other] = emberplan.verify(name, answer), emberplan.verify("sort-easy", answer)
    assert (row.verdict, row.length) == ("optimal", moves)
    assert (other.verdict, other.cost) == ("unreadable", None)
    assert "another scenario" in other.reason


@pytest.mark.parametrize(("name", "horizon"), [("tie", 5), ("sort-ring", 4)])
def test_a_planner_finds_nothing_within_too_short_a_horizon(solve_outside, name, horizon):
    outcome, _ = solve_outside(name, "pddl", horizon)
    assert (outcome.has_plan, outcome.is_proved) == (False, True)


def test_unsatisfiable_speaks_of_its_horizon_alone(solve_outside):
    _, answer = solve_outside("tie", "mzn", 5)
    assert emberplan.verify("tie", answer, horizon=5)[0].verdict == "optimal"
    for horizon in (None, 6):
        [row] = emberplan.verify("tie", answer, horizon=horizon)
        assert row.verdict == "unreadable"
        assert "--horizon 5" in row.reason


@pytest.mark.parametrize("options", ["-a -s --output-time", "--output-mode json", "-a --json-stream"])
def test_the_last_solution_is_read_in_each_output_mode(solve_outside, options):
    outcome, answer = solve_outside("deadlines", "mzn", 20, *options.split())
    [row] = emberplan.verify("deadlines", answer)
    assert (row.verdict, row.optimal_length) == ("optimal", True)
    assert "pickup_turn" in outcome.output


def test_a_pickup_is_the_first_visit_under_a_users_constraint(solve_outside):
    added = "constraint pickup_turn[2] < pickup_turn[1];"
    outcome, _ = solve_outside(rescue({"map": "T.P.P"}), "mzn", 12, added=added)
    assert (outcome.has_plan, outcome.is_proved) == (False, True)


@both
def test_weights_past_the_solvers_integers_are_rounded_and_say_so(solve_outside, tmp_path, language):
    people = [{"row": 0, "col": 0, "priority": 997}, {"row": 0, "col": 4, "priority": 1000}]
    keys = {"map": "P.T.P" + "." * 12 + "F", "people": people, "leave_behind": True}
    _, answer = solve_outside(rescue(keys), language, 12)
    assert emberplan.verify(rescue(keys), answer)[0].verdict == "optimal"
    exported = emberplan.export_model(rescue(keys), tmp_path / f"a.{language}", horizon=12, inexact=True)
    assert (exported.exact, "rounded down" in exported.objective) == (False, True)
    assert "Not exact" in Path(exported.file).read_text()


@both
def test_a_model_too_large_is_refused(tmp_path, language):
    with pytest.raises(emberplan.ScenarioError, match="too large to export"):
        emberplan.export_model("forest", tmp_path / f"a.{language}", horizon=100_000)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "horizon", "verdict", "reason"),
    [
        ("% STAMP\n" + TIE_AT.format(WORSE_FOR_TIE) + TIE_AT.format(BEST_OF_TIE), None, "optimal", ""),
        ("% STAMP\n" + TIE_AT.format(BEST_OF_TIE) + "at = [| 2, 1", 6, "optimal", ""),
        ("% STAMP\n" + TIE_AT.format(BEST_OF_TIE), 7, "unreadable", "another horizon"),
        ("% emberplan-00000000-horizon-6\n=====UNSATISFIABLE=====", 6, "unreadable", "another scenario"),
        ("=====UNSATISFIABLE=====", 6, "unreadable", "does not name"),
        ("% STAMP\n=====UNKNOWN=====", 6, "unreadable", "no solution"),
        ("% STAMP\n" + TIE_AT.format(WORSE_FOR_TIE), 6, "illegal", ""),
        ("% STAMP\n" + TIE_AT.format("2, 4, 3, 2, 1, 0, 0"), 6, "illegal", ""),
        ("% STAMP\n" + TIE_AT.format("1, 2, 3, 2, 1, 0, 0"), 6, "unreadable", "start"),
        ("% STAMP\n" + TIE_AT.format("2, 9, 3, 2, 1, 0, 0"), 6, "unreadable", "above the last"),
        ("% STAMP\n" + TIE_AT.format("2, 1, 0"), 6, "unreadable", "3 numbers"),
        ("(start STAMP)\n(drive truck1 r0c1 r0c0 turn0 turn1 nobody)", 6, "unreadable", "ends before"),
        ("(start STAMP)\n(drive truck1 r0c2 r0c3 turn0 turn1 nobody)", 6, "unreadable", "line 2"),
        ("(start STAMP)\n(drive truck1", 6, "unreadable", "line 2"),
        ("(start STAMP)", 7, "unreadable", "another horizon"),
        ("(stack a b)\n; cost = 1 (unit cost)", 6, "unreadable", "'start'"),
    ],
)
def test_answers_that_are_cut_short_edited_or_foreign(tmp_path, text, horizon, verdict, reason):
    model, answer = tmp_path / "a.mzn", tmp_path / "answer.txt"
    emberplan.export_model("tie", model, horizon=6)
    stamp = model.read_text().partition('\nmodel = "')[2].partition('"')[0]
    answer.write_text(text.replace("STAMP", stamp), encoding="utf-8-sig", newline="\r\n")
    [row] = emberplan.verify("tie", answer, horizon=horizon)
    assert row.verdict == verdict
    assert reason in (row.reason or "")
