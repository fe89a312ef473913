"""A rescue task, as branch-and-price sees it: routes that must also keep out of each other's way."""

from collections.abc import Collection, Sequence

from ....core.budget import Budget
from ....core.claims import Options, Score
from ....domains.rescue.distance_table import DistanceTable
from ....domains.rescue.task import Paths
from ...routing.annealing import Annealer
from ...routing.columns import Column, MasterSolution, Stop
from ...routing.cuts import Cut
from ...routing.pricing import NgRoutePricing
from ...routing.rescue.driver import drive
from ...routing.rescue.model import RescueModel
from ..problem import Problem
from .bottlenecks import Bottlenecks
from .matching import Network
from .traffic import Traffic


class Rescue(RescueModel, Problem[Paths]):
    def __init__(self, distances: DistanceTable, options: Options, budget: Budget) -> None:
        super().__init__(distances, budget)
        network = Network(distances, budget)
        self._traffic, self._bottlenecks = Traffic(self, network), Bottlenecks(self, network)
        self._budget, self.annealer = budget, Annealer(self, options, budget)
        self.pricing = NgRoutePricing(self, options.cores, budget)

    def score(self, plan: Paths) -> Score:
        return self.task.score(plan)

    def quick_plan(self, routes: Sequence[Column]) -> Paths | None:
        return drive(self, routes, self._budget)

    def settle(self, stops: Sequence[Stop], horizon: int | None) -> Paths | Cut:
        return self._traffic.shortest_plan(stops, horizon)

    def witness(self, stops: Sequence[Stop], horizon: int | None, budget: Budget) -> list[dict[str, object]]:
        return Traffic(self, Network(self.distances, budget)).witness(stops, horizon) or []

    def separate(
        self, solution: MasterSolution, horizon: int | None, suspects: Collection[Stop]
    ) -> list[Cut]:
        return self._bottlenecks.violated_by(solution, horizon, suspects)
