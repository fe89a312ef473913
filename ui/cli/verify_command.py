"""emberplan verify"""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ...adapters.csv_files import table_of, write_csv
from ...checking.loading import load
from ...checking.settings import Settings
from ...core.grades import COLUMNS, VerifyResult
from ...experiments.verifying import Grader, gather_plans
from ..views.grades import grade_lines
from . import exit_codes, options
from .exit_codes import ExitCode
from .output import print_lines
from .output_files import OutputFiles
from .watching import watching

_CODES = {
    "misstated": ExitCode.FAULT,
    "illegal": ExitCode.FAULT,
    "unreadable": ExitCode.BAD_INPUT,
    "undecided": ExitCode.UNDECIDED,
}


@options.with_settings("horizon", "time_limit")
def verify(
    file: options.File,
    plans: Annotated[list[str], Argument(metavar="PLAN", help="Plan files, folders of them, or -.")],
    origin: Annotated[
        int | None, Option(metavar="0|1", help="Where coordinates count from. By default the starts decide.")
    ] = None,
    require_optimal: Annotated[
        bool, Option("--require-optimal", help="Exit with 1 unless every plan has the least cost.")
    ] = False,
    *,
    settings: Settings,
    charge_pickup_turn: options.ChargePickupTurn = False,
    as_json: options.Json = False,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Also write the rows here, as CSV.")] = None,
) -> None:
    """Grade people's plans for one scenario.

    Each plan gets the first rule that it breaks, or its score and its gap to the optimum.

    \b
    Examples:
      emberplan verify assignment answer.txt
      emberplan verify start.txt handed-in/ --csv grades.csv
    """
    scenario = load(file, charge_pickup_turn=charge_pickup_turn)
    paths = gather_plans(scenario, plans)
    files = OutputFiles((csv, table_of(COLUMNS)), scenarios=[scenario], inputs=paths)
    with watching(scenario.name) as watcher:
        grader = Grader(scenario, settings, watcher, origin)
        grades = [grader.grade(path) for path in paths]

    objects = [grade.to_dict() for grade in grades]
    files.write(
        (csv, lambda path: write_csv(path, COLUMNS, (list(row.values()) for row in objects))),
        interrupted=watcher.interrupt.is_set(),
    )
    print_lines(map(json.dumps, objects) if as_json else grade_lines(grader.best, grades))
    codes = {_code_of(grade, require_optimal) for grade in grades}
    raise Exit(files.exit_code(exit_codes.gravest(codes)))


def _code_of(grade: VerifyResult, require_optimal: bool) -> ExitCode:
    if require_optimal and grade.verdict == "legal":
        return ExitCode.UNDECIDED if grade.optimal_cost is None else ExitCode.FAULT
    return _CODES.get(grade.verdict, ExitCode.OK)
