"""Whether `a-star` with `tours` can be expected to finish soon. It is a guess, and no answer rests on it."""

import math

from ...domains.rescue.task import RescueTask

_MOST_TRUCKS = 5  # the ways to queue, which the heuristic does not see, multiply with each truck
_MOST_TABLE_ENTRIES = 20_000_000
_MOST_SPLITS = 100_000_000
_WIDE_INTEGERS = 20  # how much slower and larger Python's are than the machine's


def fits(task: RescueTask, horizon: int | None) -> bool:
    people, trucks = len(task.people), len(task.starts)
    longest_tour = (people + 1) * 2 * math.isqrt(task.places)
    last_pickup = min(longest_tour, max((person.last_turn for person in task.people), default=0))
    layers = 1 + min(last_pickup, task.last_change if horizon is None or horizon > longest_tour else horizon)

    last_exit = longest_tour + (task.last_change if horizon is None else horizon)
    weight = 1 + sum(person.weight for person in task.people)
    greatest = 2 * last_exit * weight * sum(person.cost(last_exit) for person in task.people)
    slowness = _WIDE_INTEGERS if greatest.bit_length() > 61 else 1
    return (
        trucks <= _MOST_TRUCKS
        and slowness * layers * people * 2**people <= _MOST_TABLE_ENTRIES
        and slowness * (trucks - 2) * 3**people <= _MOST_SPLITS
    )
