"""What `grade` prints for the teacher, and writes for each student."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import get_args

from ...core.gradebook import Grade, Gradebook
from ...core.grades import Finding
from ...core.results import Result, scenario_behind
from .grades import best_line, finding, tally
from .mistakes import mistake_lines
from .text import capitalised, counted, printable, table
from .view import view_of


def gradebook_lines(book: Gradebook) -> Iterator[str]:
    verdicts = [verdict for verdict in get_args(Finding) if any(row.verdict == verdict for row in book)]
    by_map = dict(zip(book.best, zip(*book.by_student.values(), strict=True), strict=True))
    for title, groups in (("student", book.by_student), ("map", by_map)):
        rows = [[printable(name), *_counts(grades, verdicts)] for name, grades in groups.items()]
        yield from table([[title, *verdicts], *rows], right=range(1, len(verdicts) + 1))
        yield ""
    yield from map(best_line, book.best.values())
    if unproved := sum(row.mistake_unproved is not None for row in book):
        yield f"The first mistake of {counted(unproved, 'plan')} was not proved; try a longer --time-limit."
    yield f"{counted(len(book.by_student), 'student')}, {counted(len(book.best), 'map')}: {tally(book)}"


def _counts(grades: Sequence[Grade], verdicts: list[Finding]) -> list[str]:
    counts = Counter(grade.verdict for grade in grades)
    return [str(counts[verdict] or "-") for verdict in verdicts]


def feedback_lines(book: Gradebook, student: str) -> Iterator[str]:
    grades = book.by_student[student]
    yield f"Feedback for {printable(student)}"
    yield f"{counted(len(grades), 'map')}: {tally(grades)}"
    if any(grade.first_mistake for grade in grades):
        yield "A first mistake is the first move after which the best result was out of reach."
        yield "Cells are (row, column), counted from 0."
    for grade in grades:
        yield ""
        yield f"{printable(grade.map)}: {grade.verdict}"
        yield from (f"  {printable(line)}" for line in _on_one_map(grade, book.best[grade.map]))


def _on_one_map(grade: Grade, best: Result) -> Iterator[str]:
    view = view_of(best.kind)
    if grade.cost is not None:
        lost = f"lost {grade.lost}, " if grade.lost or best.lost else ""
        length = "" if grade.length is None else f" in {counted(grade.length, view.length_unit)}"
        yield f"Your plan: {lost}{view.cost_name} {view.cost_text(best, grade.cost)}{length}"
        if not grade.optimal_length:
            yield best_line(best)
    if remark := finding(grade, best, names_turn=False):
        yield f"{capitalised(remark)}."
    if grade.first_mistake and (scenario := scenario_behind(best)):
        yield from mistake_lines(scenario.problem, best, grade.first_mistake)
