"""emberplan needs"""

import json
from dataclasses import replace
from typing import Annotated

from typer import Exit, Option

from ...adapters.outputs.csv_files import table_of, write_csv
from ...checking.settings import DEFAULT_TIME_LIMIT, Settings
from ...checking.timed_loading import LoadingTooLongError, load_in_time
from ...core.needs import Needs
from ...core.results import PROVED_IMPOSSIBLE
from ...experiments.needs.asking import needs_of, require_evacuation, unread
from ..views import needs as view
from ..views.plots.figures import check_plot_suffix
from ..views.plots.needs import plot_needs
from . import options
from .exit_codes import ExitCode
from .experimenting import Csv, Plot
from .output import print_lines
from .output_files import OutputFiles
from .watching import watching


@options.with_settings("seed")
def needs(
    file: options.File,
    *,
    horizon: Annotated[
        int | None,
        Option(metavar="N", help="The turn by which every plan must end. Overrides the scenario's."),
    ] = None,
    time_limit: Annotated[
        float, Option(metavar="SECONDS", help="For the whole command; 0 means none.")
    ] = DEFAULT_TIME_LIMIT,
    settings: Settings,
    as_json: options.Json = False,
    csv: Csv = None,
    plot: Plot = None,
) -> None:
    """Find an evacuation's fewest trucks and latest start.

    Each loses no more than the whole fleet does on time, and is proved or has its bounds. Two tables give
    the people lost with fewer trucks, and with a later start.

    \b
    Examples:
      emberplan needs ridge
      emberplan needs town-fleet --plot needs.png --csv needs.csv
    """
    settings = replace(settings, horizon=horizon, time_limit=time_limit)
    if plot:
        check_plot_suffix(plot)
    try:
        scenario, settings = load_in_time(file, settings)
    except LoadingTooLongError as error:
        raise Exit(_report(unread(error), as_json)) from None
    require_evacuation(scenario)
    files = OutputFiles((csv, table_of(view.CSV_HEADER)), (plot, None), scenarios=[scenario])
    with watching(scenario.name) as watcher:
        found = needs_of(scenario, settings, watcher)
    files.write(
        (csv, lambda path: write_csv(path, view.CSV_HEADER, view.csv_rows(found))),
        (plot, lambda path: plot_needs(path, found)),
        interrupted=watcher.interrupt.is_set(),
    )
    raise Exit(files.exit_code(_report(found, as_json)))


def _report(found: Needs, as_json: bool) -> ExitCode:
    print_lines([json.dumps(found.to_dict())] if as_json else view.needs_lines(found))
    if found.fewest_trucks is not None:
        return ExitCode.OK
    return ExitCode.NO_PLAN if found.status in PROVED_IMPOSSIBLE else ExitCode.UNDECIDED
