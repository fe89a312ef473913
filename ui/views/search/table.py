"""A recorded search as rows, and as the terminal's summary."""

from collections.abc import Iterator
from typing import Any

from ....core.searches import SearchRecord
from ..kinds import scenes_of
from ..solution import headline
from ..text import counted

COLUMNS = (
    *("step", "id", "parent", "g", "h", "f", "open", "state"),
    *("heuristic", "on_plan", "f_lost", "f_turns", "note"),
)


def rows_of(record: SearchRecord) -> Iterator[dict[str, Any]]:
    words = scenes_of(record.scenario).words
    for run in record.runs:
        log = run.log
        on_plan = set(log.path_to(log.goal.head[0])) if log.goal else None
        for step, choice in enumerate(log.expansions, start=1):
            number = choice.head[0]
            state, parent, (g, h, f, f_lost, f_turns), _ = log.nodes[number]
            is_on_plan = None if on_plan is None else int(number in on_plan)
            note = run.note if step == len(log.expansions) else None
            row = (step, number, parent, g, h, f, choice.open, words(state), run.heuristic, is_on_plan)
            yield dict(zip(COLUMNS, (*row, f_lost, f_turns, note), strict=True))


def search_facts(record: SearchRecord) -> Iterator[tuple[str, str]]:
    """What follows the summary of the first run's result."""
    for number, run in enumerate(record.runs):
        if number:
            effort = counted(run.result.expanded or 0, "node")
            yield "Versus", f"{run.heuristic}: {headline(run.result)}; {effort} expanded"
        kept = f"{counted(len(run.log.expansions), 'expansion')} with {run.heuristic}"
        yield "Recorded", f"{kept} ({run.note})" if run.note else kept
    if record.note:
        yield "Note", record.note
