"""HiGHS and SCIP solve the exported MPS and LP files, and `verify` reads what they write."""

import json
import re
import subprocess
import sys
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path

import evacuation_truth
import pytest
import task_truth

import emberplan

needs_highs = pytest.mark.skipif(not find_spec("highspy"), reason="HiGHS is missing: pip install highspy")
needs_scip = pytest.mark.skipif(not find_spec("pyscipopt"), reason="SCIP is missing: pip install pyscipopt")

# Each runs in a process of its own, as OR-Tools brings other builds of both libraries.
HIGHS = """
import sys, highspy
for model in sys.argv[1:]:
    highs = highspy.Highs()
    highs.setOptionValue("mip_rel_gap", 0.0)
    highs.setOptionValue("solve_relaxation", "relaxed" in model)
    assert highs.readModel(model) == highspy.HighsStatus.kOk
    highs.run()
    for name, style in dict(raw=0, pretty=1, glpsol=2, sparse=4).items():
        highs.writeSolution(f"{model}.{name}", style)
"""
SCIP = """
import sys, pyscipopt
for model in sys.argv[1:]:
    scip = pyscipopt.Model()
    scip.readProblem(model)
    scip.optimize()
    scip.writeBestSol(f"{model}.scip")
"""
STYLES = ("raw", "pretty", "sparse")
CORRIDOR = {"kind": "rescue", "map": ["T.P.P"]}


def run(solver, *models):
    subprocess.run([sys.executable, "-c", solver, *map(str, models)], check=True, stdout=subprocess.DEVNULL)


def reference_cases():
    """A spread of the scenarios with known answers, and each one's (lost, distress, length)."""
    declared = [(keys, best) for keys, best in task_truth.declared_cases().values() if best]
    towns = [(town, best) for town, best in evacuation_truth.load_cases().values() if best]
    rescues = [(keys, (best.lost, best.cost, best.length)) for keys, best in declared]
    lines = (Path(__file__).parents[1] / "data/rescue_constraints.jsonl").read_text().splitlines()
    constrained = [
        (case["scenario"], (case["lost"], Fraction(case["distress"]), case["length"]))
        for case in map(json.loads, lines)
        if case["name"].endswith("-1") and case["length"] and not case["scenario"].get("leave_behind")
    ]
    fleets = [(town, best) for town, best in evacuation_truth.load_cases("fleets").values() if best]
    return rescues[:: len(rescues) // 10] + constrained + towns[:: len(towns) // 4] + fleets[-2:]


def objective_at(words, lost, distress, length):
    """What a file's own account of its objective makes of a score."""
    formula = re.sub(r"\d+", r"Fraction(\g<0>)", words.partition("minimise ")[2])
    return eval(formula, {"Fraction": Fraction, "lost": lost, "distress": distress, "length": length})


@needs_highs
@pytest.mark.slow
def test_highs_gets_the_known_optimum_back(tmp_path):
    cases = reference_cases()
    assert {"exits", "fire", "people", "leave_behind", "following", "roads"} <= {
        k for s, _ in cases for k in s
    }
    models = [tmp_path / f"{at}.{'lp' if at % 2 else 'mps'}" for at in range(len(cases))]
    exports = [
        emberplan.export_model(keys, model, horizon=keys.get("horizon", best[2] + 2))
        for (keys, best), model in zip(cases, models, strict=True)
    ]
    run(HIGHS, *models)
    for (keys, best), model, exported in zip(cases, models, exports, strict=True):
        rows = emberplan.verify(keys, [f"{model}.{style}" for style in STYLES])
        assert [(row.verdict, row.lost, row.cost, row.length) for row in rows] == [("optimal", *best)] * 3
        found = re.search(r"^Objective (\S+)", Path(f"{model}.raw").read_text(), re.MULTILINE)[1]
        assert exported.exact
        assert round(float(found)) == objective_at(exported.objective, *best)


@needs_scip
@pytest.mark.parametrize(("scenario", "model"), [("tie", "a.mps"), ("ridge", "a.LP")])
def test_scip_gets_the_optimum_back(cli, scenario, model):
    assert cli("export-model", scenario, "--out", model).code == 0
    run(SCIP, model)
    written = Path(f"{model}.scip").read_text()
    Path("shell.sol").write_text(f"solution status: optimal solution found\n{written}", newline="\r\n")
    rows = cli("verify", scenario, f"{model}.scip", "shell.sol", "--json").objects
    assert [(row["verdict"], row["optimal_length"]) for row in rows] == [("optimal", True)] * 2


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("solved")
    emberplan.export_model(CORRIDOR, folder / "fits.mps", horizon=12)
    emberplan.export_model(CORRIDOR, folder / "short.lp", horizon=3)
    emberplan.export_model("tie", folder / "relaxed.mps", horizon=9)
    relaxed = folder / "relaxed.mps"  # nobody is fetched whole on any one turn
    relaxed.write_text(re.sub(r"(UP bounds \w+_pickup_t\d+) 1", r"\1 0.5", relaxed.read_text()))
    run(HIGHS, *folder.iterdir())
    return folder


@needs_highs
@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    ("scenario", "model", "horizon", "cause"),
    [
        (CORRIDOR | {"map": ["T.PP."]}, "fits.mps", None, "another scenario"),
        (CORRIDOR | {"following": False}, "fits.mps", None, "under other rules"),
        ("ridge", "fits.mps", None, "another scenario"),
        (CORRIDOR, "fits.mps", 11, "another horizon, 12 and not 11"),
        (CORRIDOR, "short.lp", None, "infeasible"),
        ("tie", "relaxed.mps", None, "fractional"),
    ],
)
def test_a_solution_that_is_no_plan_for_this_is_never_scored(solved, scenario, model, horizon, cause, style):
    [row] = emberplan.verify(scenario, solved / f"{model}.{style}", horizon=horizon)
    assert (row.verdict, row.cost) == ("unreadable", None)
    assert cause in row.reason


@needs_highs
@pytest.mark.parametrize(
    ("file", "pattern", "replacement", "cause"),
    [
        ("fits.mps", "$^", "", "the model itself"),
        ("fits.mps.glpsol", "$^", "", "write_solution_style"),
        ("fits.mps.raw", "(?s)move_.*", "", "cut short"),
        ("fits.mps.pretty", "(?s)move_.*", "", "cut short"),
        ("fits.mps.raw", "scenario_", "x", "did not come from export-model"),
        ("fits.mps.raw", "(move_r0_c1_R_t2) 1", r"\1 0", "no move on turn 2"),
        ("fits.mps.raw", "(move_r0_c0_W_t11) -?0", r"\1 1", "moves that no truck makes"),
        ("fits.mps.raw", "(move_r0_c1_R_t2) 1", r"\1 nan", "its value"),
        ("fits.mps.raw", "(?s).+", "solution status: infeasible\nno solution available\n", "SCIP found its"),
    ],
)
def test_a_damaged_solution_names_its_fault(solved, tmp_path, file, pattern, replacement, cause):
    (tmp_path / "a.sol").write_text(re.sub(pattern, replacement, (solved / file).read_text()))
    [row] = emberplan.verify(CORRIDOR, tmp_path / "a.sol")
    assert (row.verdict, cause in row.reason) == ("unreadable", True), row.reason


@pytest.mark.slow
def test_weights_are_rounded_only_on_request(tmp_path):
    keys = CORRIDOR | {"map": ["TP" + ".P" * 20 + "F"]}
    for name in ("a.lp", "a.mps", "a.pb", "a.mzn", "a.pddl"):
        with pytest.raises(emberplan.ScenarioError, match="--inexact"):
            emberplan.export_model(keys, tmp_path / name, horizon=84)
    assert not list(tmp_path.iterdir())
    exported = emberplan.export_model(keys, tmp_path / "a.lp", horizon=84, inexact=True)
    assert not exported.exact
    assert "It is not exact" in (tmp_path / "a.lp").read_text()


@pytest.mark.parametrize("horizon", [(), ("--horizon", 1000)])
def test_a_model_that_is_too_large_is_refused(cli, horizon):
    rows = ["T" + "." * 99] + ["." * 100] * 98 + ["." * 99 + "P"]
    Path("wide.json").write_text(json.dumps(CORRIDOR | {"map": rows}))
    finished = cli("export-model", "wide.json", "--out", "a.mps", *horizon)
    assert (finished.code, "the model would not fit" in finished.err) == (2, True)
    assert not Path("a.mps").exists()


def test_only_an_earlier_model_is_replaced(cli):
    Path("mine.lp").write_text("Minimize\n x\nEnd\n")
    assert "no earlier model" in cli("export-model", "tie", "--out", "mine.lp").err
    for horizon in (6, 7):
        assert cli("export-model", "tie", "--out", "a.lp", "--horizon", horizon).code == 0
    assert "at most 7 turns" in Path("a.lp").read_text()
