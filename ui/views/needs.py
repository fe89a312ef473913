"""What an evacuation needs, in words for a coordinator and as rows for a CSV file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, fields
from fractions import Fraction
from typing import Any

from ...core.needs import Needs, NeedsPoint
from ...core.results import PROVED_IMPOSSIBLE
from ...domains.evacuation.rules import EvacuationProblem
from ...domains.evacuation.time_words import time_of_day, when
from ...domains.evacuation.titles import title
from .text import counted, counted_people, decimal, facts, printable, table

CSV_HEADER = ("name", "varies", *(field.name for field in fields(NeedsPoint)))
_MOST_NAMED = 5  # trucks in a row of the table


def problem_of(found: Needs) -> EvacuationProblem:
    assert found.scenario is not None
    problem: EvacuationProblem = found.scenario.problem
    return problem


def has_priorities(problem: EvacuationProblem) -> bool:
    return any(group.priority != 1 for group in problem.groups)


def needs_lines(found: Needs) -> Iterator[str]:
    """The answers come last, where they stay on the screen."""
    if found.fewest_trucks is None:
        label = "No plan" if found.status in PROVED_IMPOSSIBLE else "No answer"
        answers = [(label, str(found.reason))]
    else:
        yield from _tables(found)
        answers = [
            ("Whole fleet", _whole(found)),
            ("Fewest trucks", _fewest(found, found.fewest_trucks)),
            ("Latest start", _latest(found)),
            *(("Note", note) for note in _notes(found)),
            *([("Stopped", found.reason)] if found.reason else []),
        ]
    pairs = [("Scenario", found.name), *answers, *(("Warning", warning) for warning in found.warnings)]
    yield from facts([(label, printable(text)) for label, text in pairs])


def records(found: Needs) -> Iterator[dict[str, Any]]:
    for varies, points in (("trucks", found.by_trucks), ("start", found.by_start)):
        for point in points:
            trucks = None if point.trucks is None else " ".join(map(str, point.trucks))
            yield {"name": found.name, "varies": varies, **asdict(point), "trucks": trucks}


def csv_rows(found: Needs) -> Iterable[Sequence[object]]:
    return ([*record.values()] for record in records(found))


def minutes(problem: EvacuationProblem, turns: int) -> Fraction:
    return Fraction(turns * problem.turn_seconds, 60)


def delay_words(problem: EvacuationProblem, turns: int) -> str:
    if problem.turn_seconds == 60:
        return counted(turns, "minute")
    return f"{counted(turns, 'turn')} ({decimal(minutes(problem, turns))} min)"


def truck_names(problem: EvacuationProblem, trucks: Sequence[int]) -> str:
    if len(trucks) == len(problem.trucks) > 1:
        return "all"
    if len(trucks) > _MOST_NAMED:
        return f"trucks {', '.join(map(str, trucks))}"
    return ", ".join(printable(problem.trucks[at].name or f"truck {at}") for at in trucks) or "none"


def _tables(found: Needs) -> Iterator[str]:
    problem = problem_of(found)
    headings = ["Lost weight", "People", "Proof"] if has_priorities(problem) else ["People lost", "Proof"]
    rows = [
        [str(point.size), *_loss(problem, point), truck_names(problem, point.trucks) if point.trucks else "-"]
        for point in found.by_trucks
    ]
    yield "With at most so many trucks, on time"
    yield from table([["Trucks", *headings, "Best found"], *rows], right=range(len(headings)))
    yield ""
    late = ["Minutes late" if problem.turn_seconds == 60 else "Turns late"]
    late += ["Start"] * (problem.clock is not None)
    rows = [
        [str(point.delay), *filter(None, [point.start_time]), *_loss(problem, point)]
        for point in found.by_start
    ]
    yield "With the whole fleet, late"
    yield from table([[*late, *headings], *rows], right=range(len(late) + len(headings) - 1))
    yield ""
    if has_priorities(problem):
        yield "Weight is people x priority. Plans lose the least weight, which may not be the fewest people."
        yield ""


def _loss(problem: EvacuationProblem, point: NeedsPoint) -> list[str]:
    figures = [point.lost, point.people] if has_priorities(problem) else [point.lost]
    if point.lost_bound is None:
        proof = "proved to have no plan within the horizon"
    elif point.proved:
        proof = "proved"
    else:
        proof = ("no plan found" if point.lost is None else "not proved") + _at_least(point.lost_bound)
    return [*("-" if figure is None else f"{figure:,}" for figure in figures), proof]


def _at_least(bound: int | None) -> str:
    return f": at least {bound:,}" if bound else ""


def _whole(found: Needs) -> str:
    problem, point = problem_of(found), found.by_start[0]
    everybody = counted_people(sum(group.size for group in problem.groups))
    if not found.lost:
        return f"saves everybody ({everybody})"
    words = f"leaves {point.people:,} of {everybody} behind"
    words += f", of weight {found.lost:,}" * has_priorities(problem)
    if point.proved:
        return f"{words}; proved the least"
    return f"{words}; not proved the least{_at_least(found.lost_bound)}. The answers below match that plan"


def _fewest(found: Needs, trucks: Sequence[int]) -> str:
    problem = problem_of(found)
    words = f"{len(trucks)} of {len(problem.trucks)}"
    if not trucks:
        words += ", as no truck saves anybody"
    elif len(trucks) < len(problem.trucks):
        words += ": " + ", ".join(title("truck", at, problem.trucks[at].name) for at in trucks)
    if found.fewest_trucks_proved:
        return f"{words}; proved"
    return f"{words}; not proved{_at_least(found.fewest_trucks_bound)}"


def _latest(found: Needs) -> str:
    problem, latest, bound = problem_of(found), found.latest_start, found.latest_start_bound
    if latest is None:
        return f"any, as no delay loses more; {'proved' if found.latest_start_proved else 'not proved'}"
    first = min(truck.ready for truck in problem.trucks)
    words = f"every truck {delay_words(problem, latest)} late" if latest else "on time"
    if time := time_of_day(problem, first + latest):
        words += f", with the first setting out at {time}"
    if found.latest_start_proved:
        return f"{words}; proved"
    if bound is None:
        return f"{words}; not proved, and a later start may do"
    return f"{words}; not proved, but {delay_words(problem, bound + 1)} late loses more"


def _notes(found: Needs) -> Iterator[str]:
    problem, trucks = problem_of(found), found.fewest_trucks or ()
    if 0 < len(trucks) < len(problem.trucks):
        length = next(point.length for point in found.by_trucks if point.size == len(trucks))
        ends = when(problem, length or 0)
        yield f"the plan found for the fewest trucks ends {ends}; --horizon sets a turn to be done by"
        if found.latest_start:
            yield "the latest start is for the whole fleet, not for the fewest trucks"
