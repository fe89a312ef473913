"""What `--export` writes of a plan, by the file's suffix."""

from collections.abc import Callable
from pathlib import Path

from ...adapters.outputs.result_files import check_outputs
from ...core.errors import ScenarioError
from ...core.results import Result, scenario_behind
from ...core.scenario import Scenario
from .kinds import VIEWS
from .pace import SkippedError


def exporter(file: Path, scenario: Scenario) -> Callable[[Result], None]:
    """Refuses now what it could not write after a long solve."""
    view = VIEWS[scenario.kind]
    if view.exporter is None:
        raise ScenarioError(f"{scenario.path}: a {scenario.kind} scenario has no --export; --out writes JSON")
    write = view.exporter(file, scenario.problem)

    def export(result: Result) -> None:
        if result.plan is None:
            raise SkippedError("there is no plan")
        write(result)

    return export


def write_export(file: Path, result: Result) -> None:
    if (scenario := scenario_behind(result)) is None:
        raise ScenarioError(f"{result.name}: this result has no scenario to be exported with; solve it again")
    write = exporter(file, scenario)
    check_outputs([(file, None)], [scenario])
    try:
        write(result)
    except SkippedError as why:
        raise ScenarioError(f"{file} was not written, as {why}") from None
