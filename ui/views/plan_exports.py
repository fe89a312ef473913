"""What `--export` writes of a plan, by the file's suffix."""

from collections.abc import Callable
from pathlib import Path

from ...core.errors import ScenarioError
from ...core.results import Result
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
