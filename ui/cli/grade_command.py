"""emberplan grade"""

import json
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ...adapters.outputs.csv_files import table_of, write_csv
from ...adapters.submissions.feedback_files import check_feedback_folder, write_feedback
from ...checking.settings import Settings
from ...core.gradebook import COLUMNS
from ...experiments.marking.grading import Homework
from ..views.gradebook import feedback_lines, gradebook_lines
from . import exit_codes, options
from .exit_codes import ExitCode
from .output import print_lines, print_message
from .output_files import OutputFiles
from .watching import watching

_MOST_IGNORED_NAMED = 10


@options.with_settings("horizon", "time_limit")
def grade(
    maps: Annotated[str, Argument(metavar="MAPS", help="A folder of scenarios, or one scenario.")],
    submissions: Annotated[
        str, Argument(metavar="SUBMISSIONS", help="A folder with a folder for each student.")
    ],
    *,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write the gradebook here.")] = None,
    feedback: Annotated[Path | None, Option(metavar="DIR", help="Write a STUDENT.txt here for each.")] = None,
    origin: options.Origin = None,
    require_optimal: options.RequireOptimal = False,
    settings: Settings,
    charge_pickup_turn: options.ChargePickupTurn = False,
    as_json: options.Json = False,
) -> None:
    """Grade a class: SUBMISSIONS/STUDENT/MAP.txt against MAPS/MAP.*

    Each map is solved once, and its first mistakes share its time limit. A missing or unreadable file
    marks its own row, and stops nothing.

    \b
    Example:
      emberplan grade maps class --csv grades.csv --feedback feedback
    """
    homework = Homework(maps, submissions, charge_pickup_turn=charge_pickup_turn, feedback=feedback)
    files = OutputFiles((csv, table_of(COLUMNS)), scenarios=homework.maps.values())
    if feedback:
        check_feedback_folder(feedback)
    try:
        with watching("grading") as watcher:
            book = homework.graded(settings, watcher, origin)
    except KeyboardInterrupt:
        print_message("interrupted; nothing was written")
        raise Exit(ExitCode.INTERRUPTED) from None

    files.write(
        (csv, lambda path: write_csv(path, COLUMNS, (list(row.values()) for row in book.rows()))),
        *(
            (feedback and feedback / f"{name}.txt", partial(write_feedback, lines=feedback_lines(book, name)))
            for name in book.by_student
        ),
    )
    print_lines((json.dumps(row.to_dict()) for row in book) if as_json else gradebook_lines(book))
    for file in book.ignored[:_MOST_IGNORED_NAMED]:
        print_message(f"{file} was not graded, as it is in no student's folder")
    if len(book.ignored) > _MOST_IGNORED_NAMED:
        print_message(f"nor were {len(book.ignored) - _MOST_IGNORED_NAMED:,} more such files")
    codes = {exit_codes.of_grade(row, require_optimal) for row in book}
    raise Exit(files.exit_code(exit_codes.gravest(codes)))
