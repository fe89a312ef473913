"""Undoes changes to an earlier plan wherever that makes the new one no worse. It is a local search."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, product

from ....core.budget import Budget
from ..rules import Plan
from .routes import Driver, Route, Tour

Move = dict[int, Route]  # by truck


class Steadying:
    def __init__(self, driver: Driver, earlier: Plan, budget: Budget) -> None:
        self._driver, self._earlier, self._budget = driver, driver.routes_of(earlier), budget
        self._truck_of = {
            stop: truck
            for truck, route in enumerate(self._earlier)
            for stop in route
            if driver.is_group(stop)
        }

    def steadied(self, plan: Plan) -> Plan:
        """Of a legal plan. The first move that helps is made, until none does or the time is up."""
        tours = [
            tour for pair in enumerate(self._driver.routes_of(plan)) if (tour := self._driver.tour(*pair))
        ]
        if len(tours) < len(plan):
            return plan
        while better := self._after_a_move(tours):
            tours = better
        return self._driver.plan_of(tours)

    def _after_a_move(self, tours: list[Tour]) -> list[Tour] | None:
        routes, score = [tour.route for tour in tours], self._driver.score(tours)
        for move in self._moves(routes):
            if self._budget.stop_reason:
                break
            before = self._kept({truck: routes[truck] for truck in move})
            if self._kept(move) < before[:1]:  # tidying keeps the groups
                continue
            moved = {
                truck: tour for truck, route in move.items() if (tour := self._driver.tour(truck, route))
            }
            if len(moved) == len(move) and self._kept({at: one.route for at, one in moved.items()}) > before:
                trial = [moved.get(truck, tour) for truck, tour in enumerate(tours)]
                if self._driver.score(trial) <= score and self._driver.has_room(trial):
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
        trips = pairwise([0, *(at + 1 for at, stop in enumerate(route) if not self._driver.is_group(stop))])
        groups = ((at, at + 1) for at, stop in enumerate(route) if self._driver.is_group(stop))
        return [
            *dict.fromkeys([*((at, len(route)) for at in cuts), *trips, *groups, *((at, at) for at in cuts)])
        ]

    def _kept(self, move: Move) -> tuple[int, ...]:
        """The groups that keep their truck, and then the trucks that keep their route."""
        groups = sum(self._truck_of.get(stop) == truck for truck, route in move.items() for stop in route)
        return groups, sum(route == self._earlier[truck] for truck, route in move.items())
