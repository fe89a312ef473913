"""What a result leaves out or assumes, as the sentences that every output shows."""

import re
from collections.abc import Collection, Iterator

from .driving import road_map_of
from .rules import MILLISECONDS, EvacuationProblem
from .time_words import time_after, when
from .titles import title


def warnings_of(
    problem: EvacuationProblem, length: int | None, moved: Collection[int] = ()
) -> tuple[str, ...]:
    """`length` is the plan's, if there is one. What bears on the plan comes before the reader's notes.

    Trucks that had `moved` before the scenario closed their roads are not stranded.
    """
    return (
        *_unknown_fire(problem, length),
        *_unusable(problem),
        *_stranded(problem, moved),
        *problem.warnings,
    )


def _stranded(problem: EvacuationProblem, moved: Collection[int]) -> Iterator[str]:
    for number in sorted(road_map_of(problem).stranded_trucks.difference(moved)):
        truck = title("truck", number, problem.trucks[number].name)
        ready = problem.trucks[number].ready
        late = f" once it is ready, {when(problem, ready)}" if ready else ""
        cause = f"no open road leads from its start to a usable shelter{late}"
        yield f"{truck} is stranded and takes no part: {cause}"


def _unusable(problem: EvacuationProblem) -> Iterator[str]:
    """The reader has already spoken of those that it found the fire to threaten."""
    told = {found[1] for note in problem.warnings if (found := re.match(r"shelter (\d+) .*\bfire\b", note))}
    for number, shelter in enumerate(problem.shelters):
        if not shelter.usable and str(number) not in told:
            yield f"{title('shelter', number, shelter.name)} is not used, as it has usable: false"


def _unknown_fire(problem: EvacuationProblem, length: int | None) -> Iterator[str]:
    known = problem.fire_known_until
    if known is not None and length and (ends := length * problem.turn_seconds * MILLISECONDS) > known:
        since = f"{_minutes(known)} minutes after turn 0" if known > 0 else "turn 0"
        lasts = f"takes {_minutes(ends)} minutes"
        if problem.clock is not None:
            since = time_after(problem, max(known, 0) // MILLISECONDS, with_seconds=False)
            lasts = f"ends {when(problem, length)}"
        yield f"nothing is known of the fire from {since} on, but the plan {lasts}"


def _minutes(milliseconds: int) -> str:
    return f"{milliseconds // (6 * MILLISECONDS) / 10:,.1f}".removesuffix(".0")
