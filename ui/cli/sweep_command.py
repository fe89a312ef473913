"""emberplan sweep"""

import json
import reprlib
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from ...adapters.outputs.csv_files import table_of, write_csv
from ...adapters.outputs.output_kinds import beginning_with
from ...checking.loading import load
from ...checking.settings import Settings, Watcher
from ...core.errors import ScenarioError
from ...experiments.batches.dispatching import require_one_kind_of_worker
from ...experiments.sweeps.points import WhatIf, WhatIfPoint
from ...experiments.sweeps.sweeping import prepare_study
from ..views.campaigns import progress_bar
from ..views.plots.figures import check_plot_suffix
from ..views.plots.what_if import plot_what_if
from ..views.what_if.tables import FIRST_COLUMNS
from ..views.what_if.words import what_if_lines
from . import exit_codes, options
from .exit_codes import ExitCode
from .experimenting import Csv, Plot
from .output import print_lines, print_message
from .output_files import OutputFiles
from .watching import StatusLine, stop_on_ctrl_c

_ANY_LOG = beginning_with("log", b"")  # opening the log refuses any file that is not a sweep's


@options.with_settings(*options.ALL_SETTINGS)
def sweep(
    file: options.File,
    vary: Annotated[
        list[str],
        Option(
            metavar="KEY=VALUES",
            help="A dotted key of the scenario, seed, or trucks (how many are used), with a list such as "
            "1,2,4 or a range such as 1..5 or 0..30:10. Repeat it for every combination.",
        ),
    ],
    solver: Annotated[
        str | None, Option(metavar="NAME", help="As for solve. By default the kind's native solver.")
    ] = None,
    *,
    settings: Settings,
    charge_pickup_turn: options.ChargePickupTurn = False,
    as_json: options.Json = False,
    csv: Csv = None,
    plot: Plot = None,
    jobs: Annotated[
        int | None, Option(metavar="N", help="Run in N worker processes, which share the cores.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="FILE", help="Add each result to this JSON Lines file, and skip those that it holds."),
    ] = None,
) -> None:
    """Ask what if: vary a scenario's keys, or the seed.

    Each combination is solved or simulated. Over seeds, the table and the plot give the mean and spread.

    \b
    Examples:
      emberplan sweep spreading-fire --vary fire.spreads_every=1..6 --plot fire.png
      emberplan sweep ridge --vary trucks=1,2 --vary trucks.seats=4,8 --csv trucks.csv
      emberplan sweep contained --vary team.workers=2,5 --vary seed=1..3 --jobs 2
    """
    require_one_kind_of_worker(jobs, scheduler)
    if plot:
        check_plot_suffix(plot)
    pairs = list(map(_key_and_values, vary))
    study = prepare_study(load(file, charge_pickup_turn=charge_pickup_turn), pairs, solver, settings)
    files = OutputFiles(
        (csv, table_of(FIRST_COLUMNS)),
        (plot, None),
        (out, _ANY_LOG),
        scenarios=[study.variations.base],
        settings=[settings],
        inputs=study.variations.named_files,
    )
    total, started = study.variations.count, time.monotonic()
    status = StatusLine(progress_bar(0, total, None))
    watcher = Watcher(on_progress=status.update)
    stoppable = partial(stop_on_ctrl_c, watcher.interrupt)
    running = study.run(jobs, scheduler, out, watcher, tell=status.tell, stoppable=stoppable)
    points: list[WhatIfPoint] = []
    codes: set[ExitCode] = set()
    fresh = 0
    try:
        with status.shown(), closing(running):
            for point in running:
                points.append(point)
                fresh += not point.reused
                left = (time.monotonic() - started) / fresh * (total - len(points)) if fresh else None
                status.title = progress_bar(len(points), total, left)
    except KeyboardInterrupt:
        codes.add(ExitCode.INTERRUPTED)
        hint = "; the same command goes on from there" if out else ""
        print_message(f"interrupted after {len(points):,} of {total:,}{hint}")
    except ScenarioError as error:  # what is done is still shown and written
        codes.add(ExitCode.BAD_INPUT)
        print_message(str(error))
    if points:
        found = study.gathered(points)
        files.write(
            (csv, partial(_write_table, found=found)),
            (plot, partial(plot_what_if, found=found)),
            interrupted=ExitCode.INTERRUPTED in codes,
        )
        print_lines(map(json.dumps, found.to_dicts()) if as_json else what_if_lines(found))
        if out and not as_json:
            print_lines(["", f"{out}: {fresh:,} run now, {len(points) - fresh:,} already done"])
    raise Exit(files.exit_code(exit_codes.gravest(codes | set(map(_exit_code, points)))))


def _key_and_values(text: str) -> tuple[str, str]:
    key, equals, values = text.partition("=")
    if not equals:
        raise ScenarioError(f"--vary takes KEY=VALUES, as in seed=1..5, not {reprlib.repr(text)}")
    return key, values


def _write_table(file: Path, found: WhatIf) -> None:
    rows = found.rows()
    write_csv(file, list(rows[0]), (list(row.values()) for row in rows))


def _exit_code(point: WhatIfPoint) -> ExitCode:
    return ExitCode.FAULT if point.error else ExitCode.OK if point.is_answered else ExitCode.UNDECIDED
