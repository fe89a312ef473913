"""emberplan replan"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ...adapters.outputs.output_kinds import RESULT
from ...adapters.outputs.result_files import write_text
from ...adapters.outputs.result_json import result_as_json
from ...checking.settings import Settings
from ...checking.timed_loading import LoadingTooLongError, load_in_time
from ...experiments.replanning import Replanning
from ..views.pictures import check_picture
from ..views.replans import change_facts, change_lines
from ..views.solution import solution_lines, trace_lines
from . import exit_codes, options
from .output import print_lines, print_message
from .output_files import Exports, OutputFiles, as_outputs, draw
from .watching import watching


@options.with_settings("time_limit", "seed")
def replan(
    file: Annotated[
        str,
        Argument(metavar="FILE", help="The evacuation as it is now, with any new groups listed last."),
    ],
    plan: Annotated[
        str, Argument(metavar="PLAN", help="The plan that is being driven, best as the JSON of its result.")
    ],
    *,
    at: Annotated[
        str, Option(metavar="TURN", help="The turn, or with a clock the time of day, that it is now.")
    ],
    broken: Annotated[
        list[str] | None,
        Option(metavar="TRUCK", help="The number or name of a truck that has broken down. May be repeated."),
    ] = None,
    solver: Annotated[str | None, Option(metavar="NAME", help="astar (the default) or cpsat.")] = None,
    method: Annotated[
        str | None, Option(metavar="NAME", help="a-star, branch-and-price, whole-model or staged.")
    ] = None,
    horizon: Annotated[
        int | None, Option(metavar="N", help="The most turns, from turn 0. Overrides the scenario's.")
    ] = None,
    settings: Settings,
    trace: Annotated[
        bool, Option("--trace", help="Show every road driven. With --json it goes to standard error.")
    ] = False,
    as_json: options.Json = False,
    out: Annotated[Path | None, Option(metavar="FILE", help="Also write the result here, as JSON.")] = None,
    plot: Annotated[Path | None, Option(metavar="FILE", help="Also draw it, as .png, .svg or .html.")] = None,
    export: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE",
            help="Also write the drivers' .csv, their sheets as .html, or .geojson, .gpkg or .gpx. "
            "May be repeated.",
        ),
    ] = None,
) -> None:
    """Plan an evacuation anew in mid-course, and list the changes for each driver.

    What was done by TURN stands, and so does each leg under way that is still possible. A broken truck's
    passengers wait at the last junction that it passed. Among plans that are equally good, it prefers one
    that changes little.

    \b
    Examples:
      emberplan solve town-fleet --out plan.json
      emberplan replan town-fleet plan.json --at 16:00 --broken "School van" --out plan2.json
    """
    settings = replace(settings, method=method, horizon=horizon)
    try:
        scenario, settings = load_in_time(file, settings, outputs=as_outputs(export, plot))
    except LoadingTooLongError as error:
        print_message(str(error))
        raise Exit(exit_codes.ExitCode.UNDECIDED) from None
    replanning = Replanning(scenario, plan, at, broken or (), settings)
    scenario = replanning.scenario
    exports = Exports(export, scenario)
    if plot:
        check_picture(plot, scenario)
    files = OutputFiles(
        (out, RESULT),
        *exports.outputs,
        (plot, None),
        scenarios=[scenario],
        inputs=[plan],
        time_limit=settings.time_limit,
    )
    with watching(scenario.name) as watcher:
        result = replanning.run(solver, watcher)
    files.write(
        (out, lambda path: write_text(path, result_as_json(result) + "\n")),
        *exports.writers(result),
        (plot, lambda path: draw(path, scenario, result)),
        interrupted=watcher.interrupt.is_set(),
    )
    if trace:
        print_lines(trace_lines(scenario, result), sys.stderr if as_json else sys.stdout)
    text = solution_lines(scenario, result, change_facts(result), change_lines(scenario.problem, result))
    print_lines([result_as_json(result)] if as_json else text)
    raise Exit(files.exit_code(exit_codes.of_result(result)))
