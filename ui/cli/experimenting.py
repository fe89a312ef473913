"""What `horizon` and `compare` share: a job for each scenario, then a CSV file and a plot of them all."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, TypeVar

from typer import Option

from ...adapters.result_files import check_writable
from ...adapters.sources import scenario_paths
from ...checking.loading import load
from ...checking.settings import Watcher
from ...core.errors import ScenarioError
from ...core.scenario import Scenario
from ..views.plots.figures import check_plot_suffix
from .watching import watching

OutcomeT = TypeVar("OutcomeT")

Csv = Annotated[Path | None, Option(metavar="FILE", help="Also write the table here, as CSV.")]
Plot = Annotated[Path | None, Option(metavar="FILE", help="Also draw it here, as .png or .svg.")]


class Experiment:
    """Making one checks the output paths, before any work."""

    def __init__(
        self, paths: Sequence[str], csv: Path | None, plot: Path | None, *, charge_pickup_turn: bool
    ) -> None:
        self._charge_pickup_turn = charge_pickup_turn
        self._files: list[str] = []
        self._refused: list[tuple[str, ScenarioError]] = []
        for path in paths:
            try:
                self._files += scenario_paths(path)
            except ScenarioError as error:
                self._refused.append((path, error))
        if plot:
            check_plot_suffix(plot)
        if csv and plot and csv.resolve() == plot.resolve():
            raise ScenarioError(f"{plot}: the CSV file and the plot need different names")
        for output in filter(None, (csv, plot)):
            for path in (*paths, *self._files):
                check_writable(output, scenario_path=path)

    def run(
        self, job: Callable[[Scenario, Watcher], OutcomeT]
    ) -> Iterator[tuple[str, OutcomeT | ScenarioError]]:
        """Each path with its outcome. Ctrl-C gives the one in hand, and then raises KeyboardInterrupt."""
        yield from self._refused
        for number, path in enumerate(self._files, start=1):
            try:
                scenario = load(path, charge_pickup_turn=self._charge_pickup_turn)
                with watching(f"{number}/{len(self._files)} {scenario.name}") as watcher:
                    outcome = job(scenario, watcher)
            except ScenarioError as error:
                yield path, error
                continue
            yield path, outcome
            if watcher.interrupt.is_set():
                raise KeyboardInterrupt
