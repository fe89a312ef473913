"""A rescue task, as branch-and-price sees it: routes that must also keep out of each other's way."""

from collections.abc import Collection, Sequence

from ....core.budget import Budget
from ....core.claims import Options
from ....domains.rescue.distance_table import DistanceTable
from ....domains.rescue.task import Paths
from ...routing.annealing import Annealer
from ...routing.columns import Column, MasterSolution, Stop
from ...routing.cuts import Cut
from ...routing.pricing import NgRoutePricing
from ...routing.problem import Pricing
from ...routing.rescue.model import RescueModel
from .bottlenecks import Bottlenecks
from .matching import Network
from .traffic import Traffic


class Rescue(RescueModel):
    def __init__(self, distances: DistanceTable, options: Options, budget: Budget) -> None:
        super().__init__(distances, budget)
        network = Network(distances, budget)
        self._traffic, self._bottlenecks = Traffic(self.travel, network), Bottlenecks(self.travel, network)
        self._annealer = Annealer(self, options, budget)
        self.pricing: Pricing = NgRoutePricing(self, options.cores, budget)

    def good_routes(self, hints: Sequence[Column]) -> list[Column]:
        return self._annealer.good_routes(hints)

    def settle(self, stops: Sequence[Stop], horizon: int | None) -> Paths | Cut:
        return self._traffic.shortest_plan(stops, horizon)

    def witness(self, stops: Sequence[Stop], horizon: int | None, budget: Budget) -> list[dict[str, object]]:
        return Traffic(self.travel, Network(self.travel.distances, budget)).witness(stops, horizon) or []

    def separate(
        self, solution: MasterSolution, horizon: int | None, suspects: Collection[Stop]
    ) -> list[Cut]:
        return self._bottlenecks.violated_by(solution, horizon, suspects)
