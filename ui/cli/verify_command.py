"""emberplan verify"""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Exit, Option

from ...adapters.outputs.csv_files import table_of, write_csv
from ...checking.settings import Settings
from ...checking.timed_loading import LoadingTooLongError, load_in_time
from ...core.grades import COLUMNS
from ...experiments.marking.verifying import Answer, Grader, gather_plans
from ..views.grades import grade_lines
from . import exit_codes, options
from .output import print_lines, print_message
from .output_files import OutputFiles
from .watching import watching


@options.with_settings("constraints", "horizon", "time_limit")
def verify(
    context: Context,
    file: options.File,
    plans: Annotated[list[str], Argument(metavar="PLAN", help="Plan files, folders of them, or -.")],
    origin: options.Origin = None,
    require_optimal: options.RequireOptimal = False,
    *,
    settings: Settings,
    charge_pickup_turn: options.ChargePickupTurn = False,
    as_json: options.Json = False,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Also write the rows here, as CSV.")] = None,
) -> None:
    """Grade people's plans for one scenario.

    Each plan gets the first rule that it breaks, or its score and its gap to the optimum.
    For rescue and sorting it also gets its first mistake, with a better move.
    For an evacuation it gets every breach or, if it is legal, the delay and faster fire that it can stand.
    With over 25 groups the optimum is sought for only 5 s, unless --time-limit or --require-optimal is given.

    \b
    Examples:
      emberplan verify assignment answer.txt
      emberplan verify start.txt handed-in/ --csv grades.csv
    """
    try:
        scenario, settings = load_in_time(file, settings, charge_pickup_turn=charge_pickup_turn)
    except LoadingTooLongError as error:
        print_message(str(error))
        raise Exit(exit_codes.ExitCode.UNDECIDED) from None
    paths = gather_plans(scenario, plans)
    files = OutputFiles((csv, table_of(COLUMNS)), scenarios=[scenario], settings=[settings], inputs=paths)
    source = context.get_parameter_source("time_limit")
    is_brief = source is not None and source.name == "DEFAULT" and not require_optimal
    with watching(scenario.name) as watcher:
        grader = Grader(scenario, settings, watcher, origin, is_brief=is_brief)
        grades = grader.grade_all([Answer(path) for path in paths])

    objects = [grade.to_dict() for grade in grades]
    files.write(
        (csv, lambda path: write_csv(path, COLUMNS, (list(row.values()) for row in grades.rows()))),
        interrupted=watcher.interrupt.is_set(),
    )
    lines = grade_lines(scenario.problem, grader.best, grades, was_brief=grader.was_brief)
    print_lines(map(json.dumps, objects) if as_json else lines)
    codes = {exit_codes.of_grade(grade, require_optimal) for grade in grades}
    raise Exit(files.exit_code(exit_codes.gravest(codes)))
