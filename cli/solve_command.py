"""emberplan solve"""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ..adapters.result_files import check_writable, write_text
from ..jobs.loading import load
from ..jobs.settings import DEFAULT_TIME_LIMIT, Settings
from ..jobs.solving import solve_scenario
from ..views.solution import solution_lines, trace_lines
from . import exit_codes, options
from .exit_codes import ExitCode
from .output import print_lines
from .watching import watching


def solve(
    file: Annotated[
        str, Argument(metavar="FILE", help="A scenario file, a bundled name, or - for standard input.")
    ] = "start.txt",
    solver: Annotated[
        str | None,
        Option(metavar="NAME", help="astar (the default), min-conflicts (the default for parking) or cpsat."),
    ] = None,
    heuristic: options.Heuristic = None,
    horizon: options.Horizon = None,
    time_limit: options.TimeLimit = DEFAULT_TIME_LIMIT,
    seed: options.Seed = 0,
    tries: options.Tries = None,
    restarts: options.Restarts = None,
    start: options.Start = None,
    charge_pickup_turn: options.ChargePickupTurn = False,
    trace: Annotated[
        bool, Option("--trace", help="Draw every state of the plan, or every repair of min-conflicts.")
    ] = False,
    as_json: options.Json = False,
    out: Annotated[Path | None, Option(metavar="FILE", help="Also write the result here, as JSON.")] = None,
) -> None:
    """Find the best plan for one scenario, and prove it.

    At the time limit or on Ctrl-C it prints the best plan so far, with a lower bound.

    \b
    Examples:
      emberplan solve assignment --trace
      emberplan solve assignment --solver cpsat --horizon 14 --json
      emberplan solve parking-8 --seed 3 --trace
    """
    settings = Settings(
        heuristic=heuristic,
        horizon=horizon,
        time_limit=time_limit,
        seed=seed,
        tries=tries,
        restarts=restarts,
        start=start,
        trace=trace,
    )
    scenario = load(file, charge_pickup_turn=charge_pickup_turn)
    if out:
        check_writable(out, scenario_path=file)
    with watching(scenario.name) as watcher:
        result = solve_scenario(scenario, solver, settings, watcher)

    result_json = json.dumps(result.to_dict()) if out or as_json else ""
    try:
        if out:
            write_text(out, result_json + "\n")
    finally:  # neither a full disk nor a closed pipe costs the other copy
        if trace:
            print_lines(trace_lines(scenario, result), sys.stderr if as_json else sys.stdout)
        print_lines([result_json] if as_json else solution_lines(scenario, result))
    raise Exit(ExitCode.INTERRUPTED if watcher.interrupt.is_set() else exit_codes.of_result(result))
