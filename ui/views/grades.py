"""What `verify` prints: a row for each plan, then the best score and the totals."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, get_args

from ...core.grades import Finding, VerifyResult
from ...core.results import PROVED_BEST, PROVED_IMPOSSIBLE, Result
from .holding import holding_lines
from .mistakes import mistake_lines
from .solution import lost_prefix
from .text import counted, printable, table
from .view import view_of

_MOST_MISTAKES_DRAWN = 3


def grade_lines(
    problem: Any, best: Result, grades: Sequence[VerifyResult], *, was_brief: bool = False
) -> Iterator[str]:
    cost_name = view_of(best.kind).cost_name
    heading = ["plan", "verdict", cost_name, "length", "gap", "finding"]
    rows = [heading, *(list(_row(grade, best)) for grade in grades)]
    if best.lost or any(grade.lost for grade in grades):
        for row, lost in zip(rows, ["lost", *(grade.lost for grade in grades)], strict=True):
            row.insert(2, "-" if lost is None else str(lost))
    yield from table(rows, right={heading.index("length")})
    yield ""
    mistakes = [(grade.path, grade.first_mistake) for grade in grades if grade.first_mistake]
    if len(mistakes) > _MOST_MISTAKES_DRAWN:
        yield "Verify a plan by itself to see its first mistake drawn, with a better move."
    else:
        for path, mistake in mistakes:
            yield f"{path}:"
            yield from (f"  {line}" for line in mistake_lines(problem, best, mistake))
            yield ""
    for grade in grades:
        if grade.holding and (lines := list(holding_lines(grade.holding))):
            yield from (f"{printable(grade.path)}:", *(f"  {line}".rstrip() for line in lines), "")
    yield best_line(best)
    lacks_gaps = any(grade.cost is not None for grade in grades)
    if was_brief and lacks_gaps and best.status not in PROVED_BEST | PROVED_IMPOSSIBLE:
        yield "A scenario of this size is solved only briefly, unless --time-limit is given."
    yield f"{counted(len(grades), 'plan')}: {tally(grades)}"
    for warning in dict.fromkeys(warning for grade in grades for warning in grade.warnings or ()):
        yield f"Warning: {printable(warning)}"


def tally(grades: Sequence[VerifyResult]) -> str:
    verdicts = Counter(grade.verdict for grade in grades)
    counts = (f"{verdicts[verdict]:,} {verdict}" for verdict in get_args(Finding) if verdicts[verdict])
    return ", ".join(counts) or "nothing was graded"


def finding(grade: VerifyResult, best: Result, *, names_turn: bool = True) -> str:
    view = view_of(best.kind)
    parts = [grade.reason or _remark(grade, view.cost_name)]
    if grade.first_mistake and names_turn:
        parts.append(f"the first mistake is {view.length_unit} {grade.first_mistake.turn}")
    elif grade.mistake_unproved:
        parts.append(f"no first mistake is named, as {grade.mistake_unproved}")
    return "; ".join(filter(None, parts))


def _row(grade: VerifyResult, best: Result) -> tuple[str, ...]:
    view = view_of(best.kind)
    cost, gap = ("-" if value is None else view.cost_text(best, value) for value in (grade.cost, grade.gap))
    length = "-" if grade.length is None else str(grade.length)
    return printable(grade.path), grade.verdict, cost, length, gap, finding(grade, best)


def _remark(grade: VerifyResult, cost_name: str) -> str:
    if grade.cost is None:
        return "it says rightly that there is no plan"
    remarks = ["a shorter plan costs the same"] if grade.optimal_cost and not grade.optimal_length else []
    if grade.best_lost is not None and grade.lost != grade.best_lost:
        remarks.append(f"it loses {grade.lost}, and the best plan only {grade.best_lost}")
    stated = {cost_name: grade.stated_cost, "length": grade.stated_length}
    if checked := [name for name, figure in stated.items() if figure]:
        remarks.append(f"it states the {' and '.join(checked)} rightly")
    return "; ".join(remarks)


def best_line(best: Result) -> str:
    view = view_of(best.kind)
    within = "" if best.horizon is None else f" within the horizon of {best.horizon}"
    if best.status in PROVED_IMPOSSIBLE:
        return f"{best.name} has no plan{within}: {best.reason}"
    if best.status not in PROVED_BEST or best.cost is None:
        return f"The best plan for {best.name} was not proved, so no gaps are given: {best.reason}"
    length = "" if best.length is None else f" in {counted(best.length, view.length_unit)}"
    cost = view.cost_text(best, best.cost)
    return f"The best plan for {best.name}{within}: {lost_prefix(best)}{view.cost_name} {cost}{length}"
