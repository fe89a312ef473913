"""One truck's quickest way through its stops, when some places are barred on some turns."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

import numpy as np

from .....core.budget import Budget
from .....domains.pickups import NEVER
from .....domains.rescue.distance_table import FAR, DistanceTable
from .....domains.rescue.task import NO_PLACE

Span = tuple[int, int]  # of turns, with both ends
Bars = Mapping[int, Sequence[Span]]  # by place; NO_PLACE is the outside

_ALWAYS = ((0, NEVER),)
_SECOND_THOUGHTS = 200  # visits that may be spent on earlier legs when a later one has no way


class _Visit(NamedTuple):
    place: int
    arrival: int
    stay_until: int
    leg: int
    before: "_Visit | None"


class Router:
    """Safe-interval path planning: A* over places and the gaps between their bars, a leg at a time."""

    def __init__(self, distances: DistanceTable, horizon: int | None, budget: Budget) -> None:
        task = distances.task
        self.task, self.distances, self.horizon, self.budget = task, distances, horizon, budget
        self.beside = [[end for end in ends if end != NO_PLACE] for ends in task.successors.tolist()]
        self.last_pickup = {person.place: person.last_turn for person in task.people}
        self._exits = set(np.flatnonzero(task.exits).tolist())
        by_turn = NEVER if horizon is None else horizon - 1
        # The index NO_PLACE finds the last item of these tables, which is the outside's.
        self.safe_until = [*distances.last_turns_towards(sorted(self._exits), by_turn).tolist(), NEVER]
        self.turns_to = lru_cache(maxsize=2 * len(task.people) + 64)(self._turns_to)

    def _turns_to(self, goal: int) -> Sequence[int]:
        turns = self.distances.to_exit if goal == NO_PLACE else self.distances.to_places([goal])
        return np.append(turns, np.int32(0 if goal == NO_PLACE else FAR)).data

    def path(
        self, opening: Sequence[int], stops: Sequence[int], bars: Bars, last_turn: int, salt: int
    ) -> list[int] | int:
        """The opening, continued to the exit; or the index of the leg that has no way. `salt` breaks ties."""
        goals, gaps = (*stops, NO_PLACE), {}

        def gaps_at(place: int) -> Sequence[Span]:
            if place not in gaps:
                gaps[place] = _gaps(bars[place])
            return gaps[place]

        place, turn = opening[-1], len(opening) - 1
        free = gaps_at(place) if place in bars else _ALWAYS
        stay_until = next((last for first, last in free if first <= turn <= last), turn)
        order, soonest = count(), dict[tuple[int, int, int], int]()
        frontier = [(0, 0, 0, 0, next(order), _Visit(place, turn, stay_until, 0, None))]
        farthest, second_thoughts = 0, _SECOND_THOUGHTS
        while frontier and second_thoughts:
            *_, number, visit = heappop(frontier)
            place, turn, stay_until, leg, _ = visit
            if place == NO_PLACE:
                return [*opening[:-1], *_places_until(visit)]
            if not number % 256:
                self.budget.check()
            farthest, second_thoughts = max(farthest, leg), second_thoughts - (leg < farthest)
            goal = goals[leg]
            turns_to, due = self.turns_to(goal), min(self.last_pickup.get(goal, NEVER), last_turn)
            ends = [NO_PLACE] if goal == NO_PLACE and place in self._exits else []
            opens = _first_free(gaps_at(goal), turn + turns_to[place]) if goal in bars else 0
            leave_by = min(stay_until, self.safe_until[place]) + 1
            for end in ends + self.beside[place]:
                left = turns_to[end]
                for first, last in gaps_at(end) if end in bars else _ALWAYS:
                    arrival = max(turn + 1, first)
                    estimate, key = max(arrival + left, opens), (leg, end, first)
                    is_in_time = arrival <= min(last, leave_by, self.safe_until[end]) and estimate <= due
                    if is_in_time and arrival < soonest.get(key, NEVER):
                        soonest[key] = arrival
                        onward = _Visit(end, arrival, last, leg + (end == goal), visit)
                        heappush(
                            frontier, (-onward.leg, estimate, left, end * salt % 1009, next(order), onward)
                        )
        return farthest


def _gaps(spans: Iterable[Span]) -> list[Span]:
    gaps, free_from = [], 0
    for first, last in sorted(spans):
        if first > free_from:
            gaps.append((free_from, first - 1))
        free_from = max(free_from, last + 1)
    return [*gaps, (free_from, NEVER)]


def _first_free(gaps: Sequence[Span], turn: int) -> int:
    return next((first for first, last in gaps if last >= turn), NEVER)


def _places_until(visit: _Visit) -> list[int]:
    places: list[int] = []
    while visit.before:
        places += [visit.before.place] * (visit.arrival - visit.before.arrival)
        visit = visit.before
    return places[::-1]
