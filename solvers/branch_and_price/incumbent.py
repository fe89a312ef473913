"""The best plan so far, and the ways in which the search comes by better ones."""

from collections.abc import Sequence

from ...astar.rescue.roads import Roads
from ...core.budget import Budget
from ...core.claims import Score
from .driver import Drive, drive
from .routes import Limit, Mix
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
        self.has_met_jams = False

    @property
    def expanded(self) -> int:
        return self._turns_driven + self._traffic.expanded

    def try_driving(self, mix: Mix) -> None:
        """If the mix is of whole routes that could beat the best plan, drive them."""
        tours, timetable = mix.tours(), mix.timetable()
        if tours is not None and timetable is not None and self._could_improve(timetable):
            driven = drive(self._roads, tours, self._budget)
            self._turns_driven += driven.length
            self._offer(driven)
            self.has_met_jams |= self._could_improve(timetable)

    def settle(self, timetable: Sequence[int], mix: Mix | None) -> list[Limit]:
        """Get the best out of one timetable. Returns limits that rule it out from now on."""
        if mix:
            self.try_driving(mix)
        if self._could_improve(timetable):
            found = self._traffic.shortest_drive(timetable, self.horizon)
            if isinstance(found, Limit):
                return [found, *(self._traffic.bottlenecks(mix, self.horizon, found.stops) if mix else ())]
            self._offer(found)
        return [Limit.forbidding(frozenset(enumerate(timetable)))]

    def bottlenecks(self, mix: Mix) -> list[Limit]:
        return self._traffic.bottlenecks(mix, self.horizon)

    def _could_improve(self, timetable: Sequence[int]) -> bool:
        roads = self._roads
        return self._is_better(Score(roads.distress(timetable), roads.least_length(timetable)))

    def _is_better(self, score: Score) -> bool:
        fits = self.horizon is None or score.length <= self.horizon
        return fits and (self.score is None or score < self.score)

    def _offer(self, found: Drive) -> None:
        score = Score(self._roads.distress(found.pickup_turns(self._roads)), found.length)
        if self._is_better(score):
            self.drive, self.score = found, score
