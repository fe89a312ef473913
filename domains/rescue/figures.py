"""What a legal plan means for each person, as the referee replays it."""

from dataclasses import replace

from ...core.results import Result, number_and_fraction
from .referee import replay
from .rulebook import rulebook_of
from .rules import RescueProblem


def with_people(problem: RescueProblem, result: Result) -> Result:
    rules = rulebook_of(problem)
    pickups = replay(problem, result.plan).pickups
    people = []
    for person, ((row, column), priority, deadline) in enumerate(problem.needs):
        truck, turn = pickups.get(person, (None, None))
        people.append(
            {"row": row, "col": column, "priority": priority, "deadline": deadline}
            | {"last_turn": rules.last_turn(person), "pickup_turn": turn, "truck": truck}
            | number_and_fraction("distress", None if turn is None else rules.distress(person, turn))
        )
    return replace(result, people=tuple(people))
