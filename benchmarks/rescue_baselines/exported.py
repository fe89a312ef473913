"""Other people's solvers on our exported models, up to the horizon that `plain_cpsat` guesses too."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from measure import Answer
from outside_solvers import Outcome

import emberplan
from emberplan.domains.rescue import referee
from emberplan.experiments.open_models.subjects import subject_of
from emberplan.kinds import KINDS

from .ground import Ground


def solve(path: str, seconds: float, suffix: str, run: Callable[[Path, float], Outcome]) -> Answer:
    deadline, scenario = time.monotonic() + seconds, emberplan.load(path)
    for horizon in Ground(scenario.problem).guessed_horizons():
        note = f"guessed horizon {horizon}"
        with tempfile.TemporaryDirectory() as folder:
            model = Path(folder, f"model{suffix}")
            try:
                exported = emberplan.export_model(scenario, model, horizon=horizon, inexact=True)
            except emberplan.ScenarioError as refusal:
                return Answer("unknown", note=str(refusal))
            outcome = run(model, max(deadline - time.monotonic(), 0.1))
        if outcome.has_plan or not outcome.is_proved or time.monotonic() > deadline:
            break
    if not outcome.has_plan:
        return Answer("unknown", note=note)

    subject = subject_of(scenario, horizon)
    answers = (
        read(outcome.output, lambda: subject) for read in KINDS["rescue"].planning.load_solution_readers()
    )
    score = referee.score(scenario.problem, next(filter(None, answers)).plan)
    found = {"cost": score.cost, "length": score.length, "lost": score.lost}
    if outcome.is_proved and exported.exact:
        proved = "distress and length within a guessed horizon"
        return Answer("optimal_within_horizon", proved, bound=score.cost, note=note, **found)
    return Answer("feasible", note=note if exported.exact else f"{note}; {exported.objective}", **found)
