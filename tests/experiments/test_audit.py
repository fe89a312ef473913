"""Users' own heuristics: audited, exported, searched with and cross-checked."""

import csv
import json
import math
import pickle
from fractions import Fraction
from pathlib import Path

import pytest
from rescue_truth import optimum

import emberplan
from emberplan.astar import audit as auditing
from emberplan.checking.settings import Settings
from emberplan.domains.rescue.rules import RescueProblem

SOURCE = """
def nearest(state):
    print("thinking")
    return sum(
        float(rate) * (min(state.distance(truck, person) for truck in state.trucks) - 1)
        for person, rate in zip(state.people, state.rates)
    )

def bold(state):
    return 3 * nearest(state)

def broken(state):
    return 1 / 0

def wordy(state):
    return "7"
"""


@pytest.fixture
def mine(cli):
    Path("mine.py").write_text(SOURCE)
    Path("small.txt").write_text("P.FT\n.T.P\n")


def truth(rows, horizon=None, charge=False):
    best = optimum(RescueProblem(tuple(rows), charge), horizon)
    return best and best.cost


@pytest.mark.parametrize(
    ("flags", "most_states"),
    [
        ((), 10**6),
        (("--horizon", 7), 10**6),
        (("--charge-pickup-turn",), 10**6),
        ((), 5),
        (("--horizon", 7), 5),
    ],
)
def test_exported_costs_are_the_brute_forces(cli, mine, monkeypatch, flags, most_states):
    monkeypatch.setattr(auditing, "MAX_STATES", most_states)
    finished = cli("audit", "small.txt", "--export", "states.csv", *flags)
    assert (finished.code, "a sample" in finished.err) == (0, most_states == 5)
    rows = list(csv.DictReader(Path("states.csv").read_text().splitlines()))
    assert len(rows) > 10
    for row in rows:
        horizon = int(row["horizon"]) if row["horizon"] else None
        expected = truth(row["state"].split("/"), horizon, "--charge-pickup-turn" in flags)
        assert row["true_cost_exact"] == ("" if expected is None else str(expected))


def test_an_admissible_float_heuristic_passes_and_saves_nodes(cli, mine):
    finished = cli("audit", "small.txt", "--heuristic", "mine.py:nearest", "--json")
    [found] = finished.objects
    assert (finished.code, found["sampled"], found["overestimates"], found["inconsistencies"]) == (
        0,
        False,
        0,
        0,
    )
    assert found["expanded"] < found["expanded_with_zero"]
    assert found["expanded_with_zero"] == emberplan.solve("small.txt", heuristic="zero").expanded


def test_the_smallest_overestimate_is_shown(cli, mine):
    finished = cli("audit", "small.txt", "--heuristic", "mine.py:bold")
    assert finished.code == 1
    assert "it says 4.5, but 3/2 (1.5) remains" in finished.out
    found = emberplan.audit("small.txt", heuristic="mine.py:bold").overestimate
    assert truth(found.state) == found.true_cost == Fraction(3, 2)
    assert sorted("".join(found.state).replace(".", "")) == ["F", "P", "T"]


def test_an_admissible_heuristic_can_be_inconsistent(mine):
    def only_from_the_top_row(state):
        return max((min(state.distance(t, p) for t in state.trucks) - 1 for p in state.people), default=0) * (
            all(row == 0 for row, _ in state.trucks)
        )

    found = emberplan.audit("small.txt", heuristic=only_from_the_top_row)
    steep = found.inconsistency
    assert found.overestimate is None
    assert steep.estimate > steep.step_cost + steep.successor_estimate


def test_the_tolerance_forgives_rounding_and_no_more(mine):
    assert not emberplan.audit("small.txt", heuristic=lambda state: 1e-12).overestimates
    assert emberplan.audit("small.txt", heuristic=lambda state: 1e-6).overestimates
    assert not emberplan.audit("small.txt", heuristic=lambda state: 1e-6, tolerance=1e-5).overestimates
    hopeless = emberplan.audit("small.txt", heuristic=lambda state: math.inf)
    assert json.loads(json.dumps(hopeless.to_dict(), allow_nan=False))["overestimate"]["estimate"] is None


def test_a_sample_says_so_and_still_finds_the_fault(cli, mine, monkeypatch):
    monkeypatch.setattr(auditing, "MAX_STATES", 5)
    assert "proves nothing" in cli("audit", "small.txt", "--heuristic", "mine.py:nearest").out
    assert cli("audit", "small.txt", "--heuristic", "mine.py:bold").code == 1


def test_a_search_on_trust_is_never_optimal(cli, mine):
    [result] = cli("solve", "assignment", "--heuristic", "mine.py:nearest", "--json").objects
    assert (result["status"], result["cost_exact"], result["length"]) == ("feasible", "166/15", 17)
    assert result["lower_bound"] is None


def test_the_cross_check_exposes_a_bad_heuristic(mine):
    assert emberplan.check("crossing", heuristic="mine.py:nearest").verdict == "agree"
    checked = emberplan.check("crossing", heuristic="mine.py:bold")
    assert checked.verdict == "disagree"
    assert "not admissible" in checked.reason


@pytest.mark.parametrize("methods", [(), ("--method", "all")])
def test_check_credits_no_proof_to_a_search_on_trust(cli, mine, methods):
    finished = cli("check", "tie", "--heuristic", "mine.py:nearest", *methods, "--csv", "key.csv")
    provers = finished.out.partition("prove")[2].partition(";")[0]
    assert (finished.code, "both solvers" in finished.out) == (0, False)
    assert ("whole-model" in provers, "a-star" in provers) == (True, False)
    assert ",agree,optimal," in Path("key.csv").read_text()


def test_a_heuristic_that_gives_up_does_not_prove_that_there_is_no_plan():
    assert emberplan.solve("tie", heuristic=lambda state: math.inf).status == "feasible"


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("mine.py", "FILE.py:FUNCTION"),
        ("other.py:h", "other.py: cannot be read"),
        ("mine.py:absent", "no function named 'absent'"),
        ("mine.py:broken", "raised ZeroDivisionError on line 13"),
        ("mine.py:wordy", "must return a number"),
        ("small.txt:h", "raised NameError on line 1"),
    ],
)
@pytest.mark.parametrize("command", ["audit", "solve"])
def test_faults_in_the_users_code_are_bad_input(cli, mine, command, flag, cause):
    Path("small.txt").write_text("P.FT\n")
    finished = cli(command, "tie", "--heuristic", flag)
    assert finished.code == 2
    assert cause in finished.err


def test_no_scenario_can_name_code(cli, mine):
    finished = cli("solve", "-", stdin="kind: rescue\nmap: T\nheuristic: mine.py:bold\n")
    assert (finished.code, "unknown key 'heuristic'" in finished.err) == (2, True)


def test_a_heuristic_travels_with_its_source(mine):
    sent = pickle.dumps(Settings(heuristic="mine.py:bold"))
    Path("mine.py").unlink()
    assert emberplan.solve("tie", heuristic=pickle.loads(sent).heuristic).plan
