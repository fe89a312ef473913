"""HiGHS on the MPS file that `export-model` writes, up to a guessed horizon.

Its optimum holds within that horizon only. The export runs in another process, as it loads OR-Tools.
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import highspy
from measure import Answer

from emberplan import Scenario
from emberplan.domains.rescue import linear_solution, referee
from emberplan.experiments.open_models.subjects import subject_of

from .ground import Ground

_PROVED = "distress and length within a guessed horizon, in floating point"


def solve(scenario: Scenario, seconds: float) -> Answer:
    deadline = time.monotonic() + seconds
    horizons = Ground(scenario.problem).guessed_horizons()
    with TemporaryDirectory() as folder:
        answers = (_solve_within(scenario, horizon, Path(folder), deadline) for horizon in horizons)
        return next(filter(None, answers))


def _solve_within(scenario: Scenario, horizon: int, folder: Path, deadline: float) -> Answer | None:
    """None if no plan fits the horizon."""
    model, solution, note = folder / "model.mps", folder / "model.sol", f"guessed horizon {horizon}"
    command = ["emberplan", "export-model", scenario.path, "--horizon", str(horizon), "--out", str(model)]
    command.append("--inexact")  # the referee scores the plan exactly
    export = subprocess.run([sys.executable, "-P", "-m", *command], capture_output=True, text=True)
    if export.returncode:
        return Answer("unknown", note=export.stderr.strip())

    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("mip_rel_gap", 0.0)
    highs.readModel(str(model))
    highs.setOptionValue("time_limit", max(0.0, deadline - time.monotonic()))
    highs.run()
    status, nodes = highs.getModelStatus(), max(0, highs.getInfo().mip_node_count)
    if status == highspy.HighsModelStatus.kInfeasible:
        return None
    if not highs.getSolution().value_valid:
        return Answer("unknown", nodes=nodes, note=note)

    highs.writeSolution(str(solution), 0)
    plan = linear_solution.read(solution.read_text(), lambda: subject_of(scenario, horizon)).plan
    score = referee.score(scenario.problem, plan, horizon)
    is_proved = status == highspy.HighsModelStatus.kOptimal and "It is not exact" not in model.read_text()
    words = ("optimal_within_horizon", _PROVED) if is_proved else ("feasible", "")
    return Answer(*words, score.cost, score.length, nodes=nodes, note=note, lost=score.lost)
