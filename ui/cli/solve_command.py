"""emberplan solve"""

import json
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from os.path import realpath
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from ...adapters.plan_files import is_same_file
from ...adapters.result_files import check_writable, write_text
from ...checking.loading import load
from ...checking.settings import Settings
from ...checking.solving import require_planning, solve_scenario
from ...core.errors import ScenarioError
from ...core.results import Result
from ...core.scenario import Scenario
from ..views.pictures import check_picture, write_picture
from ..views.solution import solution_lines, trace_lines
from ..views.view import views_of
from . import exit_codes, options
from .exit_codes import ExitCode
from .output import print_lines, print_message
from .watching import watching


@options.with_settings(*options.ALL_SETTINGS)
def solve(
    file: options.File = "start.txt",
    solver: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="astar (the default), min-conflicts (the default for parking) or cpsat. "
            "For routes also greedy and annealing.",
        ),
    ] = None,
    *,
    settings: Settings,
    charge_pickup_turn: options.ChargePickupTurn = False,
    trace: Annotated[
        bool,
        Option("--trace", help="Show every state or step of the plan, or every repair of min-conflicts."),
    ] = False,
    as_json: options.Json = False,
    out: Annotated[Path | None, Option(metavar="FILE", help="Also write the result here, as JSON.")] = None,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Also draw it, as .png, .svg, .gif or .html.")
    ] = None,
    export: Annotated[
        Path | None, Option(metavar="FILE", help="Route: also write it in WGS 84, as .geojson or .gpx.")
    ] = None,
) -> None:
    """Find the best plan for one scenario, and prove it.

    At the time limit or on Ctrl-C it prints the best plan so far, with a lower bound.

    \b
    Examples:
      emberplan solve assignment --trace
      emberplan solve assignment --solver cpsat --horizon 14 --json
      emberplan solve parking-8 --seed 3 --trace
      emberplan solve mountains --plot route.png
    """
    scenario = load(file, charge_pickup_turn=charge_pickup_turn)
    require_planning(scenario)
    check_outputs(scenario, [path for path in (out, export, plot) if path])
    extra_files = [_exporter(scenario, export)] if export else []
    if plot:
        check_picture(plot, scenario)
        extra_files.append(partial(write_picture, plot, scenario))
    with watching(scenario.name) as watcher:
        result = solve_scenario(scenario, solver, replace(settings, trace=trace), watcher)

    result_json = json.dumps(result.to_dict()) if out or as_json else ""
    try:
        if out:
            write_text(out, result_json + "\n")
        for write in extra_files:
            write(result)
    finally:  # neither a full disk nor a closed pipe costs the other copy
        if trace:
            print_lines(trace_lines(scenario, result), sys.stderr if as_json else sys.stdout)
        print_lines([result_json] if as_json else solution_lines(scenario, result))
    raise Exit(ExitCode.INTERRUPTED if watcher.interrupt.is_set() else exit_codes.of_result(result))


def check_outputs(scenario: Scenario, files: list[Path]) -> None:
    for at, file in enumerate(files):
        check_writable(file, scenario_path=scenario.path)
        if any(is_same_file(file, named) for named in scenario.named_files):
            raise ScenarioError(f"{file}: the scenario reads this file; write the result to another")
        if realpath(file) in map(realpath, files[:at]):
            raise ScenarioError(f"{file}: --out, --export and --plot need different names")


def _exporter(scenario: Scenario, file: Path) -> Callable[[Result], None]:
    view = views_of(scenario.kind)
    if view.exporter is None:
        raise ScenarioError(f"{scenario.path}: a {scenario.kind} scenario has no --export; --out writes JSON")
    write = view.exporter(file, scenario.problem)

    def export(result: Result) -> None:
        if result.plan is None:
            print_message(f"{file} was not written, as there is no plan")
        else:
            write(result)

    return export
