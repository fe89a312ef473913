"""Drives routes by a task's table of legs, for the searches that keep close to an earlier plan."""

from collections.abc import Sequence
from functools import lru_cache
from operator import add, le
from typing import NamedTuple

from ....core.budget import Budget
from ...legs import FAR
from ..compiler import CompiledEvacuation
from ..rules import Plan
from ..task import Visit

Route = tuple[int, ...]  # the task's stops
_ROUTES_KEPT = 1 << 16


class Tour(NamedTuple):
    route: Route
    visits: tuple[Visit, ...]
    saved: int
    distress: int
    intake: tuple[int, ...]  # by shelter


class Driver:
    """The task has all of the problem's trucks. Raises OutOfBudgetError if its roads cannot be measured."""

    def __init__(
        self, compiled: CompiledEvacuation, least_length: int, horizon: int | None, budget: Budget
    ) -> None:
        self._compiled, self.task, self.legs = compiled, compiled.task, compiled.task.legs(budget)
        self._least_length, self._last_turn = least_length, FAR - 1 if horizon is None else horizon
        self.tour = lru_cache(_ROUTES_KEPT)(self._driven)

    def plan_of(self, tours: Sequence[Tour]) -> Plan:
        return self._compiled.plan_of(tuple(tour.visits for tour in tours))

    def score(self, tours: Sequence[Tour]) -> tuple[int, int, int]:
        length = max([self._least_length, *(tour.visits[-1][1] for tour in tours if tour.visits)])
        return -sum(tour.saved for tour in tours), sum(tour.distress for tour in tours), length

    def has_room(self, tours: Sequence[Tour]) -> bool:
        intakes = map(sum, zip(*(tour.intake for tour in tours), strict=True))
        return all(
            room is None or heads <= room for heads, room in zip(intakes, self.task.rooms, strict=True)
        )

    def _driven(self, truck: int, route: Route) -> Tour | None:
        """Tidied: it passes a shelter with nobody to unload, and ends at the nearest if it ends at none."""
        task, vehicle = self.task, self.task.trucks[truck]
        visits, nobody = [(vehicle.start, vehicle.ready)], (0,) * len(vehicle.capacity)
        load, heads, saved, distress, intake = nobody, 0, 0, 0, [0] * len(task.rooms)
        for at, stop in enumerate((*route, None)):
            if stop is None or not self.is_group(stop):
                if visits[-1][0] in task.shelters or (not heads and at < len(route) - 1):
                    continue
                ends = task.shelters if stop is None else [stop]
                turn, end = min((self.legs.arrival(*visits[-1], end), end) for end in ends)
                intake[end - task.shelters.start] += heads
                load, heads = nobody, 0
            else:
                person, turn, end = task.people[stop], self.legs.arrival(*visits[-1], stop), stop
                load, heads = tuple(map(add, load, task.demands[stop])), heads + task.heads[stop]
                saved, distress = saved + person.weight, distress + person.cost(turn)
                if turn > person.last_turn or not all(map(le, load, vehicle.capacity)):
                    return None
            if turn > self._last_turn:
                return None
            visits.append((end, turn))
        return Tour(tuple(stop for stop, _ in visits[1:]), tuple(visits[1:]), saved, distress, tuple(intake))

    def routes_of(self, plan: Plan) -> list[Route]:
        """Without the shelters that are not usable."""
        shelters = dict(zip(self._compiled.shelter_numbers, self.task.shelters, strict=True))
        return [
            tuple(
                stop["group"] if "group" in stop else shelters[stop["shelter"]]
                for stop in day
                if "group" in stop or stop["shelter"] in shelters
            )
            for day in plan
        ]

    def is_group(self, stop: int) -> bool:
        return stop < len(self.task.people)
