"""Writes a scenario's whole model to a file, for CP-SAT or for another solver."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...adapters.outputs.output_kinds import MODEL, MODEL_TEXT, OutputKind
from ...adapters.outputs.result_files import check_outputs, write_model, write_text
from ...checking.compiling import compiled_of
from ...checking.constraints import refuse_constraints
from ...checking.loading import ScenarioLike, as_scenario
from ...checking.refereeing import require_fitting_horizon
from ...checking.settings import DEFAULT_TIME_LIMIT, Settings, Watcher
from ...checking.solving import solve_scenario
from ...core.budget import TooLargeError
from ...core.errors import ScenarioError
from ...core.experiments import ExportedModel
from ...core.results import Status
from ...core.scenario import Scenario
from ...kinds import CPSAT, KINDS, Planning
from .subjects import subject_of

_CPSAT_SUFFIXES = (".pb", ".pbtxt", ".txt")
_Built = tuple[dict[str, Any], Callable[[], None]]  # some fields of an ExportedModel, and what writes it


def export_model(
    scenario: ScenarioLike,
    file: str | os.PathLike[str],
    *,
    horizon: int | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    inexact: bool = False,
) -> ExportedModel:
    """Write the model of all plans within a horizon, in the format that the suffix names.

    CP-SAT's are .pb, .pbtxt and .txt. Some kinds also have .mps, .lp, .mzn or .pddl.
    If neither `horizon` nor the scenario gives one, CP-SAT first proves, within the time limit, which is
    the least that holds an optimum. Raises ScenarioError on bad input, and if that proof or the model fails.
    A model whose weights must be rounded is refused, unless `inexact` allows it.
    """
    settings = Settings(horizon=horizon, time_limit=time_limit)
    return export_scenario(as_scenario(scenario), Path(file), settings, inexact=inexact)


def export_scenario(
    scenario: Scenario, file: Path, settings: Settings, *, inexact: bool = False
) -> ExportedModel:
    check_outputs(model_outputs(scenario, file), [scenario])
    exported, write = prepare_export(scenario, file, settings, inexact=inexact)
    write()
    return exported


def model_outputs(scenario: Scenario, file: Path) -> list[tuple[Path, OutputKind]]:
    """The files that the name asks for. Refuses a suffix for which the kind has no writer."""
    others, suffix = _planning_of(scenario).model_writers, file.suffix.lower()
    if suffix in _CPSAT_SUFFIXES:
        return [(file, MODEL)]
    if suffix not in others:
        endings = f"; for other solvers, in {' or '.join(others)}" if others else ""
        raise ScenarioError(
            f"{file}: for a {scenario.kind} scenario, end the name in .pb for a binary model, "
            f"or in .pbtxt or .txt for text, all for CP-SAT{endings}"
        )
    return [(each, MODEL_TEXT) for each in ([file, _domain_file(file)] if suffix == ".pddl" else [file])]


def prepare_export(
    scenario: Scenario, file: Path, settings: Settings, *, inexact: bool
) -> tuple[ExportedModel, Callable[[], None]]:
    """Builds the model for a name that `model_outputs` takes. The function returned writes its files."""
    planning = _planning_of(scenario)
    if planning.constraints and file.suffix.lower() not in (able := planning.constraints.exports):
        refuse_constraints(scenario, f"a {file.suffix} model", f"; {', '.join(able)} can" if able else "")
    horizon = settings.options_for(scenario).horizon
    require_fitting_horizon(scenario, planning, settings)
    needs_horizon = planning.plans_have_length and file.suffix.lower() not in planning.models_without_horizon
    must_choose = horizon is None and needs_horizon
    build = _cpsat_model if file.suffix.lower() in _CPSAT_SUFFIXES else _model_for_others
    try:
        if must_choose:
            if file.suffix.lower() in (".mps", ".lp"):
                planning.require_linear_room(compiled_of(planning, scenario.problem))
            horizon = _optimal_length(scenario, settings)
        figures, write = build(scenario, planning, horizon, file)
    except TooLargeError as error:
        at = "" if horizon is None else f"at the horizon {horizon}, "
        raise ScenarioError(f"{scenario.path}: {at}{error}") from None
    exported = ExportedModel(
        name=scenario.name,
        kind=scenario.kind,
        file=str(file),
        horizon=horizon,
        holds_optimum=must_choose,
        **figures,
    )
    if not (exported.exact or inexact):
        shortfall = str(exported.objective).partition("inexactly: ")[2]
        raise ScenarioError(
            f"{scenario.path}: the exact objective does not fit a {file.suffix} model, whose optimum might "
            f"then not be the best plan; --inexact writes it all the same ({shortfall})"
        )
    return exported, write


def _planning_of(scenario: Scenario) -> Planning:
    planning = KINDS[scenario.kind].planning
    if planning is None or planning.plain_model is None:
        raise ScenarioError(f"{scenario.path}: a {scenario.kind} scenario has no CP-SAT model to export")
    return planning


def _cpsat_model(scenario: Scenario, planning: Planning, horizon: int | None, file: Path) -> _Built:
    assert planning.plain_model is not None
    model = planning.plain_model(compiled_of(planning, scenario.problem), horizon)
    figures = {
        "objective": model.name,
        "exact": "inexactly" not in model.name,
        "variables": len(model.proto.variables),
        "constraints": len(model.proto.constraints),
    }
    return figures, lambda: write_model(file, model)


def _model_for_others(scenario: Scenario, planning: Planning, horizon: int | None, file: Path) -> _Built:
    model = planning.model_writers[file.suffix.lower()](subject_of(scenario, horizon))
    figures = {key: getattr(model, key) for key in ("objective", "exact", "variables", "constraints")}
    if model.domain is not None:
        figures["domain_file"] = str(_domain_file(file))

    def write() -> None:
        if model.domain is not None:
            write_text(_domain_file(file), model.domain)
        write_text(file, model.text)

    return figures, write


def _domain_file(file: Path) -> Path:
    return file.with_name(f"{file.stem}-domain.pddl")


def _optimal_length(scenario: Scenario, settings: Settings) -> int | None:
    result = solve_scenario(scenario, CPSAT, settings, Watcher())
    if result.status is Status.OPTIMAL:
        return result.length
    finding = "there is no plan" if result.status is Status.INFEASIBLE else "CP-SAT proved no optimum"
    raise ScenarioError(
        f"{scenario.path}: {finding} ({result.reason}), so no horizon is known to hold one; "
        "give a horizon to export the model all the same"
    )
