"""What a legal plan means for each person, as the referee replays it."""

from collections.abc import Collection
from dataclasses import replace

from ...core.constraints import in_words
from ...core.results import Result, number_and_fraction
from .obstacles import Obstacles
from .referee import replay
from .rulebook import rulebook_of
from .rules import RescueProblem


def with_people(problem: RescueProblem, result: Result) -> Result:
    rules = rulebook_of(problem)
    pickups = replay(problem, result.plan).pickups
    reasons = _why_left_behind(problem, result, pickups) if len(pickups) < len(problem.people) else {}
    people = []
    for person, ((row, column), priority, deadline) in enumerate(problem.needs):
        truck, turn = pickups.get(person, (None, None))
        people.append(
            {"person": person + 1, "row": row, "col": column, "priority": priority, "deadline": deadline}
            | {"last_turn": rules.last_turn(person), "pickup_turn": turn, "truck": truck}
            | number_and_fraction("distress", None if turn is None else rules.distress(person, turn))
            | ({"reason": reasons[person]} if turn is None else {})
        )
    return replace(result, people=tuple(people))


def _why_left_behind(problem: RescueProblem, result: Result, saved: Collection[int]) -> dict[int, str]:
    obstacles = Obstacles(problem, result.horizon)
    within = "" if result.horizon is None else f" within the horizon of {result.horizon}"
    alone = "a truck on its own" + " and under no constraint" * bool(problem.constraints)
    keeping = f" that keeps {in_words(problem.constraints)}" if problem.constraints else ""
    otherwise = f"{alone} could save them, " + (
        f"but no plan{within}{keeping} does so without losing as much or more"
        if result.lost_bound == result.lost
        else "and this plan is not proved to lose the least"
    )
    return {
        person: obstacles.against_person(person)
        or next(filter(None, (obstacles.against_both(person, other) for other in saved)), otherwise)
        for person in range(len(problem.people))
        if person not in saved
    }
