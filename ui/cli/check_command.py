"""emberplan check"""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from ...adapters.scenarios.sources import scenario_paths
from ...adapters.scenarios.trip_files import Trip, holds_trips, read_trips, trip_named
from ...checking.checking import bad_input
from ...checking.settings import Settings, Watcher
from ...core.errors import ScenarioError
from ...core.results import CheckResult
from . import options
from .output import print_message
from .watching import StatusLine, stop_on_ctrl_c

if TYPE_CHECKING:
    from ...experiments.batches.campaigns import Campaign, Row


@options.with_settings(*options.ALL_SETTINGS)
def check(
    paths: options.Paths,
    *,
    settings: Settings,
    charge_pickup_turn: options.ChargePickupTurn = False,
    as_json: options.Json = False,
    jobs: Annotated[
        int | None, Option(metavar="N", help="Check in N worker processes, which share the cores.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Check on the workers of this Dask scheduler.")
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="FILE", help="Add each result to this JSON Lines file, and skip those that it holds."),
    ] = None,
    against: Annotated[
        Path | None,
        Option(metavar="FILE", help="Also check your own solver's costs and lengths, in CSV or JSON Lines."),
    ] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Also write an answer key here, as CSV.")] = None,
) -> None:
    """Solve with both solvers, and compare their answers.

    A referee replays both plans. The solvers agree when they reach the same cost and the same length.
    The trips of a Moving AI .scen file are also held to the lengths that it gives.

    \b
    Examples:
      emberplan check assignment
      emberplan check assignment --method all
      emberplan check parking-8 parking-3
      emberplan check crossing queue --time-limit 10 --json
      emberplan check tie queue --jobs 2 --out results.jsonl
      emberplan check tie queue --csv key.csv
    """
    from ...adapters.outputs.csv_files import table_of, write_csv
    from ...adapters.outputs.results_log import open_log
    from ...experiments.batches.campaign_log import Journal
    from ...experiments.batches.campaigns import Campaign, Row
    from ...experiments.batches.dispatching import require_one_kind_of_worker
    from ...experiments.marking.outside_answers import OutsideAnswers
    from ..views import answer_key
    from .check_report import Report
    from .output_files import OutputFiles

    require_one_kind_of_worker(jobs, scheduler)
    work, refused = _gather(paths, leaving_out=[file for file in (out, against, csv) if file])
    files = [each if isinstance(each, str) else each.path for each in work]
    answers = OutsideAnswers(against, files) if against else None
    if csv and out and os.path.realpath(csv) == os.path.realpath(out):
        raise ScenarioError(f"{csv}: two outputs need different names")
    outputs = OutputFiles(
        (csv, table_of(answer_key.COLUMNS)), inputs=[*files, *([against] if against else [])]
    )
    key = []

    status = StatusLine("")
    report = Report(
        [*files, *(row.path for row in refused)], status, as_json=as_json, log=out, answers=answers
    )
    try:
        with ExitStack() as stack:
            journal = None
            if out:
                log = stack.enter_context(open_log(out))
                journal = Journal(log, files, settings, charge_pickup_turn=charge_pickup_turn)
            campaign = Campaign(
                paths=work, settings=settings, charge_pickup_turn=charge_pickup_turn, journal=journal
            )
            rows = _start(campaign, jobs and min(jobs, len(files)), scheduler, status, stack)
            report.begin()
            stack.enter_context(status.shown())
            for row in chain(map(Row, refused), rows):
                report.add(row)
                if csv:
                    key.append(answer_key.key_row(row.checked))
    except KeyboardInterrupt:
        if csv:
            print_message(f"{csv} was not written, as the key is not whole")
        raise Exit(report.end(interrupted=True)) from None
    outputs.write((csv, lambda path: write_csv(path, answer_key.COLUMNS, key)))
    raise Exit(outputs.exit_code(report.end(interrupted=False)))


def _gather(paths: list[str], leaving_out: list[Path]) -> tuple[list[str | Trip], list[CheckResult]]:
    """The files and trips to check, and a row for each path that gives none."""
    files: list[str | Trip] = []
    refused = []
    for path in paths:
        try:
            files.extend(
                _trips(path) or scenario_paths(path, leaving_out=set(map(os.path.realpath, leaving_out)))
            )
        except ScenarioError as error:
            refused.append(bad_input(path, error))
    return files, refused


def _trips(path: str) -> list[Trip]:
    try:
        if holds_trips(path):
            return read_trips(path)
        return [trip] if (trip := trip_named(path)) else []
    except ScenarioError as error:
        raise ScenarioError(f"{path}: {error}") from None


def _start(
    campaign: "Campaign", jobs: int | None, scheduler: str | None, status: StatusLine, stack: ExitStack
) -> "Iterator[Row]":
    """The campaign's rows, from workers that last as long as `stack`."""
    from ...experiments.batches.dispatching import workers_for

    if workers := stack.enter_context(workers_for(jobs, scheduler, status.tell)):
        return campaign.run_on(workers)

    watcher = Watcher(on_progress=status.update)

    def stoppable(cross_check: Callable[[], CheckResult]) -> CheckResult:
        with stop_on_ctrl_c(watcher.interrupt):
            return cross_check()

    return campaign.run_here(watcher, stoppable)
