"""Whether `a-star` with `tours` can be expected to finish soon. It is a guess, and no answer rests on it."""

import math

from ...core.budget import Budget
from ...domains.rescue.distance_table import FAR, DistanceTable
from ...domains.rescue.task import RescueTask

_MOST_TRUCKS = 5  # the ways to queue, which the heuristic does not see, multiply with each truck
_MOST_TABLE_ENTRIES = 5_000_000
_MOST_SPLITS = 400_000_000  # for one state, times the map's side, as longer drives have more states
_MOST_CHANGING_PLACES = 2_500  # where fire moves the heuristic is not exact, and equal paths flood the search
_MOST_MOVES = 5_000  # a plan takes a state for each truck on each turn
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
        and slowness * (trucks - 2) * 3**people * math.isqrt(task.places) <= _MOST_SPLITS
        and (task.is_linear or task.places <= _MOST_CHANGING_PLACES)
        and (trucks * task.places <= _MOST_MOVES or trucks * _farthest_from_exit(task) <= _MOST_MOVES)
    )


def _farthest_from_exit(task: RescueTask) -> int:
    """Among the trucks, and the people who can be brought out."""
    places = [*task.starts, *(person.place for person in task.people)]
    turns = DistanceTable(task, Budget()).to_exit[places]
    return int(turns[turns < FAR].max(initial=0))
