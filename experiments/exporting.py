"""Writes a scenario's whole CP-SAT model to a file."""

import os
from pathlib import Path

from ..adapters.output_kinds import MODEL
from ..adapters.result_files import check_outputs, write_model
from ..checking.compiling import compiled_of
from ..checking.loading import ScenarioLike, as_scenario
from ..checking.refereeing import require_fitting_horizon
from ..checking.settings import DEFAULT_TIME_LIMIT, Settings, Watcher
from ..checking.solving import solve_scenario
from ..core.budget import TooLargeError
from ..core.errors import ScenarioError
from ..core.experiments import ExportedModel
from ..core.results import Status
from ..core.scenario import Scenario
from ..kinds import CPSAT, KINDS

_SUFFIXES = (".pb", ".pbtxt", ".txt")


def export_model(
    scenario: ScenarioLike,
    file: str | os.PathLike[str],
    *,
    horizon: int | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
) -> ExportedModel:
    """Write the CP-SAT model of all plans within a horizon: binary for .pb, text for .pbtxt and .txt.

    If neither `horizon` nor the scenario gives one, CP-SAT first proves, within the time limit, which is
    the least that holds an optimum. Raises ScenarioError on bad input, and if that proof or the model fails.
    """
    settings = Settings(horizon=horizon, time_limit=time_limit)
    return export_scenario(as_scenario(scenario), Path(file), settings)


def export_scenario(scenario: Scenario, file: Path, settings: Settings) -> ExportedModel:
    planning = KINDS[scenario.kind].planning
    if planning is None or planning.plain_model is None:
        raise ScenarioError(f"{scenario.path}: a {scenario.kind} scenario has no CP-SAT model to export")
    _check_model_file(file, scenario)
    horizon = settings.options_for(scenario).horizon
    require_fitting_horizon(scenario, planning, settings)
    must_choose = horizon is None and planning.plans_have_length
    if must_choose:
        horizon = _optimal_length(scenario, settings)
    try:
        model = planning.plain_model(compiled_of(planning, scenario.problem), horizon)
    except TooLargeError as error:
        at = "" if horizon is None else f"at the horizon {horizon}, "
        raise ScenarioError(f"{scenario.path}: {at}{error}") from None
    write_model(file, model)
    return ExportedModel(
        name=scenario.name,
        kind=scenario.kind,
        file=str(file),
        horizon=horizon,
        holds_optimum=must_choose,
        objective=model.name,
        variables=len(model.proto.variables),
        constraints=len(model.proto.constraints),
    )


def _check_model_file(file: Path, scenario: Scenario) -> None:
    if file.suffix.lower() not in _SUFFIXES:
        raise ScenarioError(f"{file}: end the name in .pb for a binary model, or in .pbtxt or .txt for text")
    check_outputs([(file, MODEL)], [scenario])


def _optimal_length(scenario: Scenario, settings: Settings) -> int | None:
    result = solve_scenario(scenario, CPSAT, settings, Watcher())
    if result.status is Status.OPTIMAL:
        return result.length
    finding = "there is no plan" if result.status is Status.INFEASIBLE else "CP-SAT proved no optimum"
    raise ScenarioError(
        f"{scenario.path}: {finding} ({result.reason}), so no horizon is known to hold one; "
        "give a horizon to export the model all the same"
    )
