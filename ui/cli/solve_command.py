"""emberplan solve"""

import json
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from ...adapters.outputs.output_kinds import CERTIFICATE, RESULT
from ...adapters.outputs.result_files import write_text
from ...adapters.outputs.result_json import result_as_json
from ...checking.certifying import certify_scenario, write_certificate
from ...checking.constraints import constrained
from ...checking.settings import Settings
from ...checking.solving import require_planning, solve_scenario
from ...checking.timed_loading import LoadingTooLongError, load_in_time
from ...core.certificates import Certificate
from ...core.errors import ScenarioError
from ...core.results import Result
from ...core.searches import SearchRecord
from ...experiments.search_recording import record_scenario
from ..views.certificates import certificate_facts
from ..views.pictures import check_picture, needs_trace
from ..views.search.files import kind_of_search_file, write_search
from ..views.search.table import search_facts
from ..views.solution import solution_lines, trace_lines
from . import exit_codes, options
from .output import print_lines, print_message
from .output_files import Exports, OutputFiles, as_outputs, draw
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
        Option(
            "--trace",
            help="Show every state or step of the plan, or every repair of min-conflicts. With --json it "
            "goes to standard error.",
        ),
    ] = False,
    as_json: options.Json = False,
    out: Annotated[Path | None, Option(metavar="FILE", help="Also write the result here, as JSON.")] = None,
    certificate: Annotated[
        Path | None,
        Option(metavar="FILE", help="Rescue, evacuation: also write a proof, for check-certificate."),
    ] = None,
    plot: Annotated[
        Path | None,
        Option(metavar="FILE", help="Also draw it, as .png, .svg or .html, or for most kinds .gif."),
    ] = None,
    export: options.Exports = None,
    search: Annotated[
        Path | None,
        Option(metavar="FILE", help="Solve by A*, and record its search as a .csv table or an .html page."),
    ] = None,
    versus: Annotated[
        str | None,
        Option(metavar="NAME", help="With --search: a second heuristic, to show beside the first."),
    ] = None,
) -> None:
    """Find the best plan for one scenario, and prove it.

    At the time limit or on Ctrl-C it prints the best plan so far, with a lower bound.

    \b
    Examples:
      emberplan solve assignment --trace
      emberplan solve assignment --solver cpsat --horizon 14 --json
      emberplan solve assignment --certificate proof.json
      emberplan solve parking-8 --seed 3 --trace
      emberplan solve sort-easy --search search.html --heuristic manhattan --versus misplaced
      emberplan solve mountains --plot route.png
      emberplan solve town --plot town.png --export sheets.html --export plan.gpkg
    """
    outputs = as_outputs(export, plot)
    try:
        scenario, settings = load_in_time(
            file, settings, outputs=outputs, charge_pickup_turn=charge_pickup_turn
        )
    except LoadingTooLongError as error:
        if not as_json:
            print_message(str(error))
        print_lines([result_as_json(error.as_result(solver))] * as_json)
        raise Exit(exit_codes.ExitCode.UNDECIDED) from None
    scenario = constrained(scenario, settings)
    require_planning(scenario)
    exports = Exports(export, scenario)
    if plot:
        check_picture(plot, scenario)
    if versus is not None and not search:
        raise ScenarioError("--versus needs --search FILE; compare puts heuristics in a table")
    if certificate and search:
        raise ScenarioError("--search records A*, which writes no certificate; ask for one at a time")
    chosen = [replace(settings, trace=trace or needs_trace(plot, scenario))]
    if versus is not None:
        chosen.append(replace(settings, heuristic=versus))
    files = OutputFiles(
        (out, RESULT),
        (certificate, CERTIFICATE),
        *exports.outputs,
        (plot, None),
        (search, kind_of_search_file(search) if search else None),
        scenarios=[scenario],
        settings=chosen,
        time_limit=settings.time_limit and settings.time_limit * len(chosen),
    )
    with watching(scenario.name) as watcher:
        record = record_scenario(scenario, solver, chosen, watcher) if search else None
        made = certify_scenario(scenario, solver, chosen[0], watcher) if certificate else None
        if made:
            result = made.result
        else:
            result = record.results[0] if record else solve_scenario(scenario, solver, chosen[0], watcher)

    result_json = cache(lambda: _json_of(result, record, made))
    files.write(
        (out, lambda path: write_text(path, result_json() + "\n")),
        (certificate, lambda path: write_certificate(path, made) if made else None),
        *exports.writers(result),
        (plot, lambda path: draw(path, scenario, result)),
        (search, lambda path: write_search(path, record) if record else None),
        interrupted=watcher.interrupt.is_set(),
    )
    if trace:
        print_lines(trace_lines(scenario, result), sys.stderr if as_json else sys.stdout)
    more = search_facts(record) if record else certificate_facts(made) if made else ()
    print_lines([result_json()] if as_json else solution_lines(scenario, result, more))
    raise Exit(files.exit_code(exit_codes.of_result(result)))


def _json_of(result: Result, record: SearchRecord | None, made: Certificate | None) -> str:
    if record:
        return json.dumps(result.to_dict() | {"search": record.to_dict()})
    return json.dumps(made.to_dict()) if made else result_as_json(result)
