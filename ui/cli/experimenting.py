"""What `horizon` and `compare` share: a job for each scenario, then a CSV file and a plot of them all."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, TypeVar

from typer import Option

from ...adapters.outputs.csv_files import table_of
from ...adapters.scenarios.sources import scenario_paths
from ...checking.loading import load
from ...checking.settings import Settings, Watcher
from ...core.errors import ScenarioError
from ...core.scenario import Scenario
from ..views.plots.figures import check_plot_suffix
from .output_files import OutputFiles
from .watching import watching

OutcomeT = TypeVar("OutcomeT")

Csv = Annotated[Path | None, Option(metavar="FILE", help="Also write the table here, as CSV.")]
Plot = Annotated[Path | None, Option(metavar="FILE", help="Also draw it here, as .png or .svg.")]


class Experiment:
    """Making one checks the output paths, before any work."""

    def __init__(
        self,
        paths: Sequence[str],
        csv: Path | None,
        plot: Path | None,
        *,
        header: Sequence[str],
        settings: Sequence[Settings] = (),
        charge_pickup_turn: bool,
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
        self.outputs = OutputFiles(
            (csv, table_of(header)),
            (plot, None),
            scenarios=self._readable_scenarios(),
            settings=settings,
            inputs=self._files,
        )

    def _readable_scenarios(self) -> Iterator[Scenario]:
        """Only files, since a pipe can be read but once. `run` reports the bad ones."""
        for path in filter(os.path.isfile, self._files):
            with suppress(ScenarioError):
                yield load(path)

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
