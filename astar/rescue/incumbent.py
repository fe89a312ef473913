"""The best plan so far, and the ways in which the search comes by better ones."""

from collections.abc import Sequence
from contextlib import suppress

from ...problems.budget import Budget
from ...problems.claims import Score
from .driver import Drive, drive
from .limits import Limit, Route
from .matching import TooLargeError
from .roads import Roads
from .tours import Tours
from .traffic import Traffic


class Incumbent:
    def __init__(self, roads: Roads, horizon: int | None, budget: Budget) -> None:
        self._roads = roads
        self._budget = budget
        self._traffic = Traffic(roads, budget)
        self._turns_driven = 0
        self.horizon = horizon  # longer plans are of no interest
        self.drive: Drive | None = None
        self.score: Score | None = None

    @property
    def expanded(self) -> int:
        return self._turns_driven + self._traffic.expanded

    def try_tours(self, tours: Tours) -> None:
        """Drive these pickup orders, if they could beat the best plan."""
        if self._could_improve([turn for _, turn in sorted(sum((r.stops for r in timed(self._roads, tours)), ()))]):
            self._drive(tours)

    def settle(self, turns: Sequence[int], routes: Sequence[Route]) -> list[Limit]:
        """Get the best out of one timetable. Returns limits that rule it out from now on.

        `routes` has one for each truck that together keep the timetable, or is empty.
        """
        if routes and self._could_improve(turns):
            self._drive([[person for person, _ in route.stops] for route in sorted(routes)])
        if self._could_improve(turns):
            found = self._traffic.shortest_drive(turns, self.horizon)
            if isinstance(found, Limit):
                with suppress(TooLargeError):
                    return (routes and self._traffic.bottlenecks(routes, self.horizon)) or [found]
                return [found]
            self._offer(found)
        return [Limit.forbidding(frozenset(enumerate(turns)))]

    def _could_improve(self, turns: Sequence[int]) -> bool:
        at_best = Score(self._roads.distress(turns), self._roads.least_length(turns) or 0)
        return self._is_better(at_best)

    def _is_better(self, score: Score) -> bool:
        fits = self.horizon is None or score.length <= self.horizon
        return fits and (self.score is None or score < self.score)

    def _drive(self, tours: Tours) -> None:
        driven = drive(self._roads, tours, self._budget)
        self._turns_driven += driven.length
        self._offer(driven)

    def _offer(self, found: Drive) -> None:
        score = Score(self._roads.distress(found.pickup_turns(self._roads)), found.length)
        if self._is_better(score):
            self.drive, self.score = found, score


def timed(roads: Roads, tours: Tours) -> list[Route]:
    """The routes of trucks that never wait."""
    routes = []
    for truck, tour in enumerate(tours):
        stops, place, turn = [], roads.people + truck, 0
        for person in tour:
            turn += roads.travel.item(place, person)
            stops.append((place := person, turn))
        routes.append(Route(truck, tuple(stops)))
    return routes
