"""Undoes changes to an earlier plan wherever that makes the new one no worse. It is a local search."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, pairwise, product
from operator import add, le
from typing import NamedTuple

from ....core.budget import Budget
from ...legs import FAR
from ..compiler import CompiledEvacuation
from ..rules import Plan
from ..task import Visit

Route = tuple[int, ...]  # the task's stops
Move = dict[int, Route]  # by truck
_ROUTES_KEPT = 1 << 16


class _Tour(NamedTuple):
    route: Route
    visits: tuple[Visit, ...]
    saved: int
    distress: int
    intake: tuple[int, ...]  # by shelter


class Steadying:
    """The task has all of the problem's trucks. Raises OutOfBudgetError if its roads cannot be measured."""

    def __init__(
        self,
        compiled: CompiledEvacuation,
        earlier: Plan,
        least_length: int,
        horizon: int | None,
        budget: Budget,
    ) -> None:
        self._compiled, self._task, self._legs = compiled, compiled.task, compiled.task.legs(budget)
        self._least_length, self._budget = least_length, budget
        self._last_turn = FAR - 1 if horizon is None else horizon
        self._earlier = self._routes(earlier)
        self._truck_of = {
            stop: truck for truck, route in enumerate(self._earlier) for stop in route if self._is_group(stop)
        }
        self._tour = lru_cache(_ROUTES_KEPT)(self._driven)

    def steadied(self, plan: Plan) -> Plan:
        """Of a legal plan. The first move that helps is made, until none does or the time is up."""
        tours = [tour for pair in enumerate(self._routes(plan)) if (tour := self._tour(*pair))]
        if len(tours) < len(plan):
            return plan
        while better := self._after_a_move(tours):
            tours = better
        return self._compiled.plan_of(tuple(tour.visits for tour in tours))

    def _after_a_move(self, tours: list[_Tour]) -> list[_Tour] | None:
        routes, score = [tour.route for tour in tours], self._score(tours)
        for move in self._moves(routes):
            if self._budget.stop_reason:
                break
            before = self._kept({truck: routes[truck] for truck in move})
            if self._kept(move) < before[:1]:  # tidying keeps the groups
                continue
            moved = {truck: tour for truck, route in move.items() if (tour := self._tour(truck, route))}
            if len(moved) == len(move) and self._kept({at: one.route for at, one in moved.items()}) > before:
                trial = [moved.get(truck, tour) for truck, tour in enumerate(tours)]
                if self._score(trial) <= score and self._has_room(trial):
                    return trial
        return None

    def _moves(self, routes: Sequence[Route]) -> Iterator[Move]:
        changed = [truck for truck, route in enumerate(routes) if route != self._earlier[truck]]
        for truck in changed:
            yield self._restoring(routes, truck)
        for one, other in combinations(changed, 2):
            first, second = routes[one], routes[other]
            if not any(
                self._truck_of.get(stop) == to
                for to, route in ((other, first), (one, second))
                for stop in route
            ):
                continue
            for (a, b), (c, d) in product(self._pieces(first), self._pieces(second)):
                if (b == len(first)) == (d == len(second)) or max(b - a, d - c) <= 1:
                    yield {
                        one: first[:a] + second[c:d] + first[b:],
                        other: second[:c] + first[a:b] + second[d:],
                    }
        fetched = {stop for route in routes for stop in route}
        for group in sorted(self._truck_of.keys() - fetched):
            route = routes[truck := self._truck_of[group]]
            for at, replaces in product(range(len(route) + 1), (0, 1)):
                yield {truck: (*route[:at], group, *route[at + replaces :])}

    def _restoring(self, routes: Sequence[Route], truck: int) -> Move:
        """The truck drives its earlier route, whose groups the others give up."""
        move = {
            other: tuple(stop for stop in route if self._truck_of.get(stop) != truck)
            for other, route in enumerate(routes)
            if any(self._truck_of.get(stop) == truck for stop in route)
        }
        return move | {truck: self._earlier[truck]}

    def _pieces(self, route: Route) -> list[tuple[int, int]]:
        """What trucks may trade, from an index to an index: a tail, a trip, a group, or nothing."""
        cuts = range(len(route) + 1)
        trips = pairwise([0, *(at + 1 for at, stop in enumerate(route) if not self._is_group(stop))])
        groups = ((at, at + 1) for at, stop in enumerate(route) if self._is_group(stop))
        return [
            *dict.fromkeys([*((at, len(route)) for at in cuts), *trips, *groups, *((at, at) for at in cuts)])
        ]

    def _kept(self, move: Move) -> tuple[int, ...]:
        """The groups that keep their truck, and then the trucks that keep their route."""
        groups = sum(self._truck_of.get(stop) == truck for truck, route in move.items() for stop in route)
        return groups, sum(route == self._earlier[truck] for truck, route in move.items())

    def _score(self, tours: Sequence[_Tour]) -> tuple[int, int, int]:
        length = max([self._least_length, *(tour.visits[-1][1] for tour in tours if tour.visits)])
        return -sum(tour.saved for tour in tours), sum(tour.distress for tour in tours), length

    def _has_room(self, tours: Sequence[_Tour]) -> bool:
        intakes = map(sum, zip(*(tour.intake for tour in tours), strict=True))
        return all(
            room is None or heads <= room for heads, room in zip(intakes, self._task.rooms, strict=True)
        )

    def _driven(self, truck: int, route: Route) -> _Tour | None:
        """Tidied: it passes a shelter with nobody to unload, and ends at the nearest if it ends at none."""
        task, vehicle = self._task, self._task.trucks[truck]
        visits, nobody = [(vehicle.start, vehicle.ready)], (0,) * len(vehicle.capacity)
        load, heads, saved, distress, intake = nobody, 0, 0, 0, [0] * len(task.rooms)
        for at, stop in enumerate((*route, None)):
            if stop is None or not self._is_group(stop):
                if visits[-1][0] in task.shelters or (not heads and at < len(route) - 1):
                    continue
                ends = task.shelters if stop is None else [stop]
                turn, end = min((self._legs.arrival(*visits[-1], end), end) for end in ends)
                intake[end - task.shelters.start] += heads
                load, heads = nobody, 0
            else:
                person, turn, end = task.people[stop], self._legs.arrival(*visits[-1], stop), stop
                load, heads = tuple(map(add, load, task.demands[stop])), heads + task.heads[stop]
                saved, distress = saved + person.weight, distress + person.cost(turn)
                if turn > person.last_turn or not all(map(le, load, vehicle.capacity)):
                    return None
            if turn > self._last_turn:
                return None
            visits.append((end, turn))
        return _Tour(tuple(stop for stop, _ in visits[1:]), tuple(visits[1:]), saved, distress, tuple(intake))

    def _routes(self, plan: Plan) -> list[Route]:
        """Without the shelters that are not usable."""
        shelters = dict(zip(self._compiled.shelter_numbers, self._task.shelters, strict=True))
        return [
            tuple(
                stop["group"] if "group" in stop else shelters[stop["shelter"]]
                for stop in day
                if "group" in stop or stop["shelter"] in shelters
            )
            for day in plan
        ]

    def _is_group(self, stop: int) -> bool:
        return stop < len(self._task.people)
