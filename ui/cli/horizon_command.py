"""emberplan horizon"""

import json
from typing import Annotated

from typer import Exit, Option

from ...adapters.outputs.csv_files import write_csv
from ...adapters.scenarios.sources import name_of
from ...checking.settings import Settings
from ...core.errors import ScenarioError
from ...core.experiments import Sweep
from ...core.results import CheckResult, Verdict
from ...experiments.horizons.each_horizon import require_range, sweep_scenario
from ..views import horizons as view
from ..views.plots.horizons import plot_sweeps
from . import exit_codes, options
from .exit_codes import ExitCode
from .experimenting import Csv, Experiment, Plot
from .output import print_lines, print_message


@options.with_settings("constraints", "method", "time_limit", "seed")
def horizon(
    paths: options.Paths,
    first: Annotated[
        int | None,
        Option("--from", metavar="A", help="The first horizon. By default, the greatest with no plan."),
    ] = None,
    last: Annotated[
        int | None,
        Option("--to", metavar="B", help="The last horizon. By default, the least that holds an optimum."),
    ] = None,
    *,
    settings: Settings,
    charge_pickup_turn: options.ChargePickupTurn = False,
    as_json: options.Json = False,
    csv: Csv = None,
    plot: Plot = None,
) -> None:
    """Find the best cost at each horizon, by both solvers.

    Every point is cross-checked. It marks the first horizon with a plan, the first with the optimum,
    and the first whose model proves it.

    \b
    Examples:
      emberplan horizon assignment
      emberplan horizon trade-off --from 20 --to 23 --csv sweep.csv --plot sweep.png
    """
    require_range(first, last)
    experiment = Experiment(paths, csv, plot, header=view.CSV_HEADER, charge_pickup_turn=charge_pickup_turn)
    outcomes = experiment.run(
        lambda scenario, watcher: sweep_scenario(scenario, first, last, settings, watcher)
    )
    sweeps: list[Sweep] = []
    codes: set[ExitCode] = set()
    try:
        for path, sweep in outcomes:
            if isinstance(sweep, ScenarioError):
                print_message(str(sweep))
                codes.add(ExitCode.BAD_INPUT)
                if as_json:
                    refused = Sweep(name=name_of(path), path=path, verdict=Verdict.ERROR, reason=str(sweep))
                    print_lines([json.dumps(refused.to_dict())])
                continue
            gap = [""] if sweeps else []
            sweeps.append(sweep)
            codes.add(_exit_code(sweep))
            print_lines([json.dumps(sweep.to_dict())] if as_json else [*gap, *view.sweep_lines(sweep)])
    except KeyboardInterrupt:
        codes.add(ExitCode.INTERRUPTED)
        print_message("interrupted")
    finally:  # a closed pipe does not cost the files
        if sweeps:
            experiment.outputs.write(
                (csv, lambda file: write_csv(file, view.CSV_HEADER, view.csv_rows(sweeps))),
                (plot, lambda file: plot_sweeps(file, sweeps)),
            )
    raise Exit(experiment.outputs.exit_code(exit_codes.gravest(codes)))


def _exit_code(sweep: Sweep) -> ExitCode:
    results = sweep.unlimited.results if sweep.unlimited else ()
    return exit_codes.of_check(
        CheckResult(name=sweep.name, path=sweep.path, verdict=sweep.verdict, results=results)
    )
