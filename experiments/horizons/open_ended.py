"""The open-ended model of `whole-model` at one horizon after another, until its bound meets the optimum."""

from dataclasses import replace
from typing import NamedTuple

from ...checking.refereeing import attempt
from ...checking.settings import Settings, Watcher
from ...core.claims import WHOLE_MODEL, SolvedModel
from ...core.experiments import Sweep
from ...core.results import Result, Verdict, is_proved, score_of
from ...core.scenario import Scenario
from ...kinds import Planning


class OpenHorizons(NamedTuple):
    models: tuple[SolvedModel, ...] = ()
    first_proving: int | None = None
    fault: str | None = None  # how one of them contradicts the optimum


def open_horizons(
    sweep: Sweep,
    scenario: Scenario,
    planning: Planning,
    ends: tuple[int | None, int | None],
    settings: Settings,
    watcher: Watcher,
) -> OpenHorizons:
    """At the sweep's horizons and, past an end that the user left open, as far as the first that proves.

    There are none unless such a model proved the optimum, which shows that they are within CP-SAT's reach.
    """
    if not sweep.points or sweep.unlimited is None or sweep.unlimited.verdict is not Verdict.AGREE:
        return OpenHorizons()
    optimum = next((run for run in sweep.unlimited.results if run.method == "whole-model"), None)
    if optimum is None or optimum.cost is None or not _last_whole(optimum):
        return OpenHorizons()
    chain = tuple(method for method in planning.methods if method.name == optimum.method)
    models: dict[int, SolvedModel] = {}
    proves: dict[int, bool] = {0: False}
    swept = [point.horizon for point in sweep.points if point.horizon]
    waiting = swept[::-1]
    while waiting and not watcher.interrupt.is_set():
        horizon = waiting.pop()
        one = replace(settings, first_horizon=horizon, one_model=True)
        run = attempt(replace(scenario, horizon=None), planning, chain, one, watcher)
        model = _last_whole(run.result)
        if fault := run.result.reason if run.fault or run.crash else _contradiction(run.result, optimum):
            return OpenHorizons(fault=f"the open-ended model of horizon {horizon}: {fault}")
        if model:
            models[horizon] = replace(model, horizon=horizon)  # past the last useful turn it stays the same
        if model is None or (model.outcome != "optimal" and not is_proved(run.result)):
            break  # it met a limit, and so would the larger ones
        proves[horizon] = is_proved(run.result)
        if not waiting:
            least = min(filter(None, proves))
            if ends[0] is None and proves[least] and least > 1:
                waiting = [least - 1]
            elif ends[1] is None and not any(proves.values()) and horizon < (optimum.proof_horizon or 0):
                waiting = [horizon + 1]
    first = min((horizon for horizon, is_proof in proves.items() if is_proof), default=0)
    return OpenHorizons(tuple(models[key] for key in sorted(models)), first if first - 1 in proves else None)


def _last_whole(result: Result) -> SolvedModel | None:
    return next((model for model in reversed(result.horizons) if model.model == WHOLE_MODEL), None)


def _contradiction(result: Result, optimum: Result) -> str | None:
    if is_proved(result) and score_of(result) != score_of(optimum):
        return "it proves another answer than the optimum"
    model = _last_whole(result)
    if model and (model.lost_bound or 0, model.bound or 0) > (optimum.lost or 0, optimum.cost or 0):
        return "its bound lies above the optimum"
    return None
