"""The cross-checker, with solvers that are wrong on purpose."""

from dataclasses import replace
from fractions import Fraction

import pytest
from facts import pattern_of, states

import emberplan
from emberplan.core.claims import Claim, Outcome, Score

# Plans for the assignment's map.
BEST = ("ULLDDLLLLL", "RRRRRRRRLLLLLLLLL")
COSTLIER = ("WULLDDLLLLL", BEST[1])
LONGER = (BEST[0], "RRRRRRRRWLLLLLLLLL")
INTO_FIRE = ("ULLLLLL", BEST[1])
OPTIMUM = Fraction(166, 15)

TRUTH = Claim(Outcome.OPTIMAL, BEST, Score(OPTIMUM, 17), OPTIMUM)
STOPPED = Claim(Outcome.UNKNOWN, reason="out of time")
SELF_REFUTING = {
    "illegal … turn 6: truck 1 … fire": replace(TRUTH, plan=INTO_FIRE),
    "166/15 … length 17 … referee … 62/5": replace(TRUTH, plan=COSTLIER),
    "referee … 166/15 … length 18": replace(TRUTH, plan=LONGER),
    "lower bound 12 … own plan … 166/15": replace(TRUTH, lower_bound=Fraction(12)),
    "'optimal' … no plan": Claim(Outcome.OPTIMAL),
    "'infeasible' … a plan": Claim(Outcome.INFEASIBLE, BEST),
}
REFUTED_BY_THE_OTHER = {
    "claims the optimum 62/5": Claim(Outcome.OPTIMAL, COSTLIER),
    "claims the least length 18": Claim(Outcome.OPTIMAL, LONGER),
    "claims the lower bound 12": Claim(Outcome.FEASIBLE, COSTLIER, lower_bound=Fraction(12)),
    "claims the lower bound 13": Claim(Outcome.UNKNOWN, lower_bound=Fraction(13)),
    "claims … no plan": Claim(Outcome.INFEASIBLE),
}
LIES = SELF_REFUTING | REFUTED_BY_THE_OTHER


def says(claim):
    return lambda problem, options, budget: claim


def crashes(problem, options, budget):
    raise ZeroDivisionError("oops")


@pytest.mark.parametrize("finding", LIES)
@pytest.mark.parametrize(("liar", "name"), [("native", "a-star"), ("cpsat", "whole-model")])
@pytest.mark.parametrize("other", [TRUTH, Claim(Outcome.FEASIBLE, BEST)], ids=["proved", "unproved"])
def test_a_false_claim_is_a_disagreement(stand_in, finding, liar, name, other):
    stand_in(**{"native": says(other), "cpsat": says(other), liar: says(LIES[finding])})
    checked = emberplan.check("assignment")
    assert checked.verdict == "disagree"
    assert checked.reason.startswith(name)
    assert states(checked.reason, finding)


@pytest.mark.parametrize("finding", SELF_REFUTING)
def test_two_solvers_that_tell_the_same_lie_do_not_agree(stand_in, finding):
    stand_in(native=says(LIES[finding]), cpsat=says(LIES[finding]))
    assert emberplan.check("assignment").verdict == "disagree"


@pytest.mark.parametrize("finding", SELF_REFUTING)
def test_solve_shows_nothing_that_the_referee_rejects(stand_in, cli, finding):
    stand_in(native=says(LIES[finding]))
    with pytest.raises(emberplan.SolverError, match=pattern_of(finding)):
        emberplan.solve("assignment")
    finished = cli("solve", "assignment")
    assert (finished.code, finished.out) == (1, "")
    assert states(finished.err, finding)


def test_a_plan_past_the_horizon_is_illegal(stand_in):
    stand_in(native=says(TRUTH), cpsat=says(TRUTH))
    checked = emberplan.check("assignment", horizon=16)
    assert checked.verdict == "disagree"
    assert (checked.results[0].plan, checked.results[0].rejected_plan) == (None, BEST)


@pytest.mark.parametrize(
    ("native", "cpsat", "verdict", "code"),
    [
        (TRUTH, TRUTH, "agree", 0),
        (TRUTH, replace(TRUTH, plan=("LLULLDDLLL", BEST[1])), "agree", 0),
        (Claim(Outcome.INFEASIBLE), Claim(Outcome.INFEASIBLE), "agree", 0),
        (TRUTH, STOPPED, "inconclusive", 4),
        (Claim(Outcome.INFEASIBLE), STOPPED, "inconclusive", 4),
        (Claim(Outcome.FEASIBLE, BEST, lower_bound=OPTIMUM), TRUTH, "inconclusive", 4),
        (Claim(Outcome.FEASIBLE, LONGER), TRUTH, "inconclusive", 4),
        (Claim(Outcome.FEASIBLE, COSTLIER), Claim(Outcome.FEASIBLE, BEST), "inconclusive", 4),
    ],
)
def test_claims_that_do_not_conflict(stand_in, cli, native, cpsat, verdict, code):
    stand_in(native=says(native), cpsat=says(cpsat))
    finished = cli("check", "assignment", "--json")
    [checked] = finished.objects
    assert (checked["verdict"], finished.code, checked["without_presolve"]) == (verdict, code, None)


def test_a_fault_of_presolve_is_shown_and_stays_a_disagreement(stand_in, cli):
    def wrong_with_presolve(problem, options, budget):
        return Claim(Outcome.OPTIMAL, COSTLIER) if options.presolve else TRUTH

    stand_in(native=says(TRUTH), cpsat=wrong_with_presolve)
    checked = emberplan.check("assignment")
    assert checked.verdict == "disagree"
    assert (checked.results[1].cost, checked.without_presolve.cost) == (Fraction(62, 5), OPTIMUM)
    assert states(checked.reason, "without presolve … 'agree'")

    finished = cli("check", "assignment")
    assert finished.code == 1
    assert "A*: optimal, distress 166/15 (11.0667) in 17 turns" in finished.out
    assert "CP-SAT: optimal, distress 62/5 (12.4) in 17 turns" in finished.out
    assert "CP-SAT without presolve: optimal, distress 166/15" in finished.out
    assert f'"{BEST[0]}"' in finished.out
    assert f'"{COSTLIER[0]}"' in finished.out


def test_each_solver_gets_the_users_options_and_its_own_clock(stand_in):
    calls = []

    def record(problem, options, budget):
        calls.append((options, budget))
        return TRUTH

    stand_in(native=record, cpsat=record)
    emberplan.check("assignment", heuristic="zero", horizon=20, seed=7, time_limit=500)
    (native, native_budget), (cpsat, cpsat_budget) = calls
    assert (native.heuristic, native.horizon, native.seed) == ("zero", 20, 7)
    assert cpsat == replace(native, heuristic=None)
    assert native_budget is not cpsat_budget
    assert 60 < cpsat_budget.remaining <= 500


def test_a_crash_costs_one_scenario_and_outranks_bad_input(stand_in, cli):
    stand_in(native=crashes, cpsat=says(TRUTH))
    finished = cli("check", "assignment", "missing.yaml", "--json")
    assert [checked["verdict"] for checked in finished.objects] == ["error", "error"]
    assert finished.objects[0]["reason"] == "a-star crashed: ZeroDivisionError: oops"
    assert finished.code == 1


def test_bad_input_outranks_no_conclusion(stand_in, cli):
    stand_in(native=says(STOPPED), cpsat=says(STOPPED))
    assert cli("check", "assignment", "missing.yaml").code == 2
