"""Solves with the proof written down, and has the checker say how much of the answer that proof shows."""

import json
import os
import threading
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any, Unpack

from ..adapters.outputs.output_kinds import CERTIFICATE
from ..adapters.outputs.result_files import check_outputs, write_text
from ..core.budget import Budget
from ..core.certificates import CERTIFICATE_FORMAT, Certificate
from ..core.errors import ScenarioError, SolverError
from ..core.results import PROVED_BEST, PROVED_IMPOSSIBLE, Result, Verdict, best_of, is_proved, score_of
from ..core.scenario import Scenario
from ..kinds import KINDS, Method, Planning
from .certificates import checking_budget
from .constraints import refuse_constraints
from .keywords import SolveOptions, with_options_listed
from .loading import ScenarioLike
from .methods import Chain, chain_to_solve
from .refereeing import Attempt, attempt, require_sound
from .settings import Settings, Watcher
from .spelling_out import compile_scenario
from .timed_loading import load_in_time
from .verdicts import give_verdict

_SOLVERS_SHARE = 2 / 3  # of the time that is left; the checker has the rest
_SECONDS_OF_GRACE = 1.0  # for the checker, after the time limit or Ctrl-C
_CLAIMED = ("status", "lost", "cost_exact", "length", "lost_bound", "lower_bound_exact")


@with_options_listed
def certify(
    scenario: ScenarioLike,
    out: str | os.PathLike[str] | None = None,
    *,
    solver: str | None = None,
    **options: Unpack[SolveOptions],
) -> Certificate:
    """Solve a rescue or an evacuation, and make a certificate, which is written to `out` if that is given.

    The errors are those of `solve`, but the time limit holds for solving and checking together.
    """
    loaded, settings = load_in_time(scenario, Settings(**options))
    if out is not None:
        check_outputs([(Path(out), CERTIFICATE)], [loaded])
    made = certify_scenario(loaded, solver, settings, Watcher())
    if out is not None:
        write_certificate(Path(out), made)
    return made


def write_certificate(file: Path, made: Certificate) -> None:
    write_text(file, json.dumps(made.document) + "\n")


def certify_scenario(
    scenario: Scenario, solver: str | None, settings: Settings, watcher: Watcher
) -> Certificate:
    planning, prover = _require_prover(scenario)
    chain = chain_to_solve(planning, solver, settings)
    budget = Budget(settings.time_limit, interrupt=watcher.interrupt)
    settings = replace(settings, certify=True)
    run = _solve(scenario, planning, (prover,) if prover in chain else chain, settings, watcher, budget)
    return certificate_of(scenario, run, settings, watcher, budget)


def certificate_of(
    scenario: Scenario, run: Attempt, settings: Settings, watcher: Watcher, budget: Budget
) -> Certificate:
    """If the run has no proof, the method that writes them solves afresh. Raises SolverError at a fault."""
    planning, prover = _require_prover(scenario)
    proving = run
    if run.certificate is None:
        own = Settings(horizon=settings.horizon, seed=settings.seed, cores=settings.cores, certify=True)
        proving = _solve(scenario, planning, (prover,), own, watcher, budget)
        verdict, reason = give_verdict(run, proving)
        if verdict is Verdict.DISAGREE:
            raise SolverError(reason)

    document = _document(scenario, run.result, proving)
    why = _keep_what_is_proved(document, _checkers_budget(budget, watcher))
    if not _is_weaker(document["claim"], run.result):
        return Certificate(result=run.result, document=document)
    stopped = proving is not run and not is_proved(proving.result)
    if stopped:
        why = f"{prover.name}, which writes the proof, stopped: {proving.result.reason}"
    return Certificate(result=run.result, document=document, why_weaker=why or "the proof shows no more")


def _require_prover(scenario: Scenario) -> tuple[Planning, Method]:
    planning = KINDS[scenario.kind].planning
    if planning and planning.prover:
        refuse_constraints(scenario, "a certificate")
        return planning, planning.prover
    able = " and ".join(name for name, kind in KINDS.items() if kind.planning and kind.planning.prover)
    raise ScenarioError(f"{scenario.path}: a {scenario.kind} scenario has no certificate; {able} do")


def _solve(
    scenario: Scenario, planning: Planning, chain: Chain, settings: Settings, watcher: Watcher, budget: Budget
) -> Attempt:
    seconds = max(float(f"{budget.remaining * _SOLVERS_SHARE:.3g}"), 0.001)
    run = attempt(scenario, planning, chain, replace(settings, time_limit=seconds), watcher)
    require_sound(run)
    if not is_proved(run.result) and str(run.result.reason).startswith("the time limit"):
        reason = f"{run.result.reason}; the rest of the time was kept for the certificate"
        return replace(run, result=replace(run.result, reason=reason))
    return run


def _document(scenario: Scenario, result: Result, proving: Attempt) -> dict[str, Any]:
    """It states the better of the two answers. Of equal plans it takes the one that the user is shown."""
    best = best_of([proving.result, result])
    answer = (replace(best, plan=result.plan) if score_of(best) == score_of(result) else best).to_dict()
    claim = {key: answer[key] for key in _CLAIMED}
    return {
        "format": CERTIFICATE_FORMAT,
        "claim": claim if result.horizon == scenario.horizon else claim | {"horizon": result.horizon},
        "plan": answer["plan"],
        "scenario": compile_scenario(scenario),
        "proof": proving.certificate or {},
    }


def _checkers_budget(budget: Budget, watcher: Watcher) -> Budget:
    """What is left, and a moment even after Ctrl-C, so that a stopped run keeps its bounds."""
    unpressed = replace(watcher, interrupt=threading.Event()) if budget.is_interrupted else watcher
    return checking_budget(round(max(budget.remaining, _SECONDS_OF_GRACE), 1), unpressed)


def _keep_what_is_proved(document: dict[str, Any], budget: Budget) -> str | None:
    """Weakens the claim to what the checker confirms, and says why if that is less."""
    from .. import certificate as checker
    from ..adapters.checker_effort import BudgetedEffort
    from ..certificate.reading import MAX_MEGABYTES

    unfit = _why_unfit(document, MAX_MEGABYTES)
    if unfit:
        document["proof"] = {}
    document |= json.loads(json.dumps(document))  # so that what is checked is what a reader gets
    try:
        document["claim"], why = checker.strongest_claim(document, BudgetedEffort(budget))
    except checker.Unproved as error:
        raise SolverError(f"the checker refuses what the referee passed: {error}") from None
    except checker.Unreadable as crash:
        raise SolverError(f"the checker cannot read the certificate: {crash}") from crash
    return unfit or (f"the checker stopped: {why}" if why and why == budget.stop_reason else why)


def _why_unfit(document: dict[str, Any], most_megabytes: int) -> str | None:
    """Why no file with this proof could be read back."""
    try:
        is_too_large = len(json.dumps(document)) >= most_megabytes * 2**20
    except RecursionError:
        return "the proof is nested too deep for JSON"
    return f"the proof passes the limit of {most_megabytes} MB" if is_too_large else None


def _is_weaker(claim: dict[str, Any], result: Result) -> bool:
    if claim["status"] in PROVED_BEST | PROVED_IMPOSSIBLE:
        return False
    if is_proved(result):
        return True
    bound = Fraction(claim["lower_bound_exact"] or 0)
    return (claim["lost_bound"] or 0) < (result.lost_bound or 0) or bound < (result.lower_bound or 0)
