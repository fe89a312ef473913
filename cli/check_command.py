"""emberplan check"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Annotated

from typer import Argument, Exit

from ..adapters.sources import name_of, scenario_paths
from ..jobs.checking import bad_input, check_scenario
from ..jobs.loading import load
from ..jobs.settings import DEFAULT_TIME_LIMIT, Settings
from ..problems.errors import ScenarioError
from ..problems.results import CheckResult, Verdict
from ..views.verdicts import VerdictTable, totals_line
from . import exit_codes, options
from .exit_codes import ExitCode
from .output import print_lines, print_message
from .watching import watching


def check(
    paths: Annotated[
        list[str],
        Argument(metavar="PATH", help="Scenario files, folders, bundled names, or - for standard input."),
    ],
    heuristic: options.Heuristic = None,
    horizon: options.Horizon = None,
    time_limit: options.TimeLimit = DEFAULT_TIME_LIMIT,
    seed: options.Seed = 0,
    charge_pickup_turn: options.ChargePickupTurn = False,
    as_json: options.Json = False,
) -> None:
    """Solve with both solvers, and compare their answers.

    A referee replays both plans. The solvers agree when they prove the same cost and the same length.

    \b
    Examples:
      emberplan check assignment
      emberplan check crossing queue --time-limit 10 --json
    """
    settings = Settings(heuristic=heuristic, horizon=horizon, time_limit=time_limit, seed=seed)
    files, refused = _gather(paths)
    table = VerdictTable({path: name_of(path) for path in (*files, *(checked.path for checked in refused))})
    verdicts: Counter[Verdict] = Counter()
    codes: set[ExitCode] = set()

    if not as_json:
        print_lines([table.heading()])
    try:
        for checked in _check_all(files, refused, settings, charge_pickup_turn):
            print_lines([json.dumps(checked.to_dict())] if as_json else table.lines(checked))
            verdicts[checked.verdict] += 1
            codes.add(exit_codes.of_check(checked))
            if checked.verdict is Verdict.ERROR and (as_json or not sys.stdout.isatty()):
                print_message(str(checked.reason))
    except KeyboardInterrupt:
        codes.add(ExitCode.INTERRUPTED)
        print_message(f"interrupted after {verdicts.total():,} of {len(files) + len(refused):,}")
    if not as_json:
        print_lines(["", totals_line(verdicts)])
    raise Exit(exit_codes.gravest(codes))


def _gather(paths: list[str]) -> tuple[list[str], list[CheckResult]]:
    """The files to check, and a row for each folder that gives none."""
    files, refused = [], []
    for path in paths:
        try:
            files.extend(scenario_paths(path))
        except ScenarioError as error:
            refused.append(bad_input(path, error))
    return files, refused


def _check_all(
    files: list[str], refused: list[CheckResult], settings: Settings, charge_pickup_turn: bool
) -> Iterator[CheckResult]:
    yield from refused
    for number, path in enumerate(files, start=1):
        try:
            scenario = load(path, charge_pickup_turn=charge_pickup_turn)
            with watching(f"{number}/{len(files)} {scenario.name}") as watcher:
                checked = check_scenario(scenario, settings, watcher)
        except ScenarioError as error:
            yield bad_input(path, error)
            continue
        yield checked
        if watcher.interrupt.is_set():
            raise KeyboardInterrupt
