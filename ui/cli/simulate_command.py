"""emberplan simulate"""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ...adapters.outputs.output_kinds import RESULT
from ...adapters.outputs.result_files import write_text
from ...checking.loading import load
from ...checking.settings import DEFAULT_TIME_LIMIT, Settings
from ...experiments.simulating import prepare, simulate_scenario
from ..views import wildfire
from . import options
from .exit_codes import ExitCode
from .output import print_lines
from .output_files import OutputFiles
from .watching import watching


def simulate(
    file: Annotated[
        str, Argument(metavar="FILE", help="A wildfire scenario, a bundled name, or - for standard input.")
    ],
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same run.")] = 0,
    tactic: Annotated[
        str | None, Option(metavar="NAME", help="flanks or head-on. Overrides the scenario's.")
    ] = None,
    router: Annotated[
        str | None,
        Option(
            metavar="NAME", help="astar, greedy or annealing, for every worker. Overrides the scenario's."
        ),
    ] = None,
    time_limit: Annotated[
        float, Option(metavar="SECONDS", help="For the run; a GIF is thinned to fit. 0 means none.")
    ] = DEFAULT_TIME_LIMIT,
    log: Annotated[bool, Option("--log", help="Also print the log of the team's messages.")] = False,
    as_json: options.Json = False,
    out: Annotated[Path | None, Option(metavar="FILE", help="Also write the result here, as JSON.")] = None,
    plot: Annotated[
        Path | None,
        Option(metavar="FILE", help="Also draw a map, as .png or .svg, or play the run, as .gif or .html."),
    ] = None,
    export: Annotated[
        Path | None,
        Option(metavar="FILE", help="Also write the fire's arrival minutes, as a GeoTIFF (.tif)."),
    ] = None,
) -> None:
    """Run a firefighting team against a spreading fire.

    This is a teaching and research model, not a tool for decisions on a live fire.

    A finished run exits 0 whatever the fire did. At the time limit or on Ctrl-C it prints the run so far.

    \b
    Examples:
      emberplan simulate contained --plot fire.png
      emberplan simulate escape --tactic head-on --log
      emberplan simulate two-fires --plot fire.gif
    """
    settings = Settings(seed=seed, time_limit=time_limit)
    scenario = prepare(load(file), tactic=tactic, router=router)
    write_export = wildfire.exporter(export, scenario.problem) if export else None
    write_plot = wildfire.plotter(plot, scenario.problem) if plot else None
    files = OutputFiles(
        (out, RESULT), (export, None), (plot, None), scenarios=[scenario], time_limit=time_limit
    )
    with watching(scenario.name) as watcher:
        result, record = simulate_scenario(scenario, settings, watcher)

    result_json = json.dumps(result.to_dict()) if out or as_json else ""
    files.write(
        (out, lambda path: write_text(path, result_json + "\n")),
        (export, lambda path: write_export and write_export(result, record)),
        (plot, lambda path: write_plot and write_plot(result, record)),
        interrupted=watcher.interrupt.is_set(),
    )
    if log:
        print_lines(wildfire.log_lines(result), sys.stderr if as_json else sys.stdout)
    print_lines([result_json] if as_json else wildfire.result_lines(scenario.problem, result))
    raise Exit(files.exit_code(ExitCode.UNDECIDED if record.stopped_early else ExitCode.OK))
