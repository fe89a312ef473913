"""emberplan compare"""

import json
from dataclasses import replace
from typing import Annotated

from typer import Exit, Option

from ...adapters.outputs.csv_files import write_csv
from ...checking.settings import Settings, Watcher
from ...core.errors import ScenarioError
from ...core.experiments import ComparedResult
from ...core.scenario import Scenario
from ...experiments.comparing import compare_scenario
from ...kinds import KINDS
from ..views import comparisons as view
from ..views.plots.comparisons import plot_comparisons
from . import options
from .exit_codes import ExitCode
from .experimenting import Csv, Experiment, Plot
from .output import print_lines, print_message


@options.with_settings(*options.RUN_SETTINGS)
def compare(
    paths: options.Paths,
    heuristic: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="FILE.py:FUNCTION or cmd:COMMAND adds your own. Naming built-in ones leaves the rest out. "
            "May be repeated.",
        ),
    ] = None,
    *,
    settings: Settings,
    charge_pickup_turn: options.ChargePickupTurn = False,
    as_json: options.Json = False,
    csv: Csv = None,
    plot: Plot = None,
) -> None:
    """Run every solver and heuristic, side by side.

    Each run gets a row with its cost, length, seconds and effort, even if it hits the time limit or crashes.
    Over several scenarios the plot draws effort against size.

    \b
    Examples:
      emberplan compare assignment
      emberplan compare crossing tie --heuristic tours --heuristic nearest --csv runs.csv --plot runs.svg
    """
    chosen = [replace(settings, heuristic=name) for name in dict.fromkeys(heuristic or ())]
    experiment = Experiment(
        paths, csv, plot, header=view.CSV_HEADER, settings=chosen, charge_pickup_turn=charge_pickup_turn
    )

    def runs_of(scenario: Scenario, watcher: Watcher) -> list[ComparedResult]:
        if KINDS[scenario.kind].planning is None:
            print_message(f"{scenario.path}: skipped: a {scenario.kind} scenario has no solvers to compare")
            return []
        return compare_scenario(scenario, settings, chosen, watcher)

    outcomes = experiment.run(runs_of)
    comparisons: list[view.Comparison] = []
    code = ExitCode.OK
    try:
        for path, runs in outcomes:
            if isinstance(runs, ScenarioError):
                print_message(str(runs))
                code = ExitCode.BAD_INPUT
            elif runs:
                lines = ["", *view.comparison_lines(runs)] if comparisons else view.comparison_lines(runs)
                comparisons.append((path, runs))
                print_lines((json.dumps(run.to_dict()) for run in runs) if as_json else lines)
    except KeyboardInterrupt:
        code = ExitCode.INTERRUPTED
        print_message("interrupted")
    finally:  # a closed pipe does not cost the files
        if comparisons:
            experiment.outputs.write(
                (csv, lambda file: write_csv(file, view.CSV_HEADER, view.csv_rows(comparisons))),
                (plot, lambda file: plot_comparisons(file, [runs for _, runs in comparisons])),
            )
    raise Exit(experiment.outputs.exit_code(code))
