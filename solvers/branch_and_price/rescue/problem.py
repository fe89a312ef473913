"""A rescue task, as branch-and-price sees it. Each truck is a class of its own, as no two share a start."""

from collections.abc import Collection, Sequence

from ....adapters.kernel import Ints
from ....core.budget import Budget
from ....core.claims import Options, Score
from ....domains.pickups import Person
from ....domains.rescue.distance_table import DistanceTable
from ....domains.rescue.task import Paths
from ...routing.columns import Column, MasterSolution, Stop
from ...routing.cuts import Cut
from ...routing.problem import Pricing
from ...routing.rescue.annealing import TourAnnealer
from ...routing.rescue.driver import drive
from ...routing.rescue.pricing import NgRoutePricing
from ...routing.rescue.travel import TravelTimes
from .bottlenecks import Bottlenecks
from .matching import Network
from .traffic import Traffic


class Rescue:
    def __init__(self, distances: DistanceTable, options: Options, budget: Budget) -> None:
        self._task = task = distances.task
        self._travel = travel = TravelTimes(distances, budget)
        self._budget = budget
        self._annealer = TourAnnealer(travel, options.horizon, options.seed, budget)
        network = Network(distances, budget)
        self._traffic, self._bottlenecks = Traffic(travel, network), Bottlenecks(travel, network)
        self.people: Sequence[Person] = task.people
        self.scale, self.may_leave_behind = task.scale, task.may_leave_behind
        self.fleet: Sequence[int] = [1] * len(task.starts)
        self.earliest = travel.earliest
        self.pricing: Pricing = NgRoutePricing(travel, budget)

        # Once nothing changes, one truck can tour its part of a two-way map after the others have left.
        # With one-way moves, the trucks get from each pickup to the next by moving one at a time.
        places, trucks = task.places, len(task.starts)
        fetching = 3 * places if task.is_symmetric else len(task.people) * trucks * places
        self.last_useful_turn = task.last_change + fetching + places + 2 * trucks + 1

    def latest(self, horizon: int | None) -> Ints:
        return self._travel.latest(horizon)

    def least_length(self, stops: Sequence[Stop]) -> int:
        return self._travel.least_length(stops)

    def score(self, plan: Paths) -> Score:
        return self._task.score(plan)

    def good_routes(self, hints: Sequence[Column]) -> list[Column]:
        return self._travel.routes(self._annealer.improve_on(hints) if hints else self._annealer.improve())

    def quick_plan(self, routes: Sequence[Column]) -> Paths | None:
        return drive(self._travel, routes, self._budget)

    def settle(self, stops: Sequence[Stop], horizon: int | None) -> Paths | Cut:
        return self._traffic.shortest_plan(stops, horizon)

    def separate(
        self, solution: MasterSolution, horizon: int | None, suspects: Collection[Stop]
    ) -> list[Cut]:
        return self._bottlenecks.violated_by(solution, horizon, suspects)
