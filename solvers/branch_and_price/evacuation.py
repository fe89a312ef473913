"""Branch-and-price for an evacuation. Trucks never meet, so any routes can be driven."""

from collections.abc import Sequence

from ...core.budget import Budget, OutOfBudgetError
from ...core.claims import Claim, Options, Outcome, Score
from ...domains.evacuation.task import EvacuationTask, Tours
from ...domains.legs import FAR
from ..routing.annealing import Annealer
from ..routing.columns import Stop
from ..routing.diving import is_worth_diving
from ..routing.evacuation.model import EvacuationModel
from ..routing.pricing import NgRoutePricing
from ..routing.rooms import UNLIMITED
from .problem import Problem
from .proof import without_steps
from .search import BranchAndPrice
from .sharing import shortest_routes


def solve(task: EvacuationTask, options: Options, budget: Budget) -> Claim[Tours]:
    try:
        problem = Evacuation(task, options, budget)
        if problem.least_length([]) > (FAR - 1 if options.horizon is None else options.horizon):
            proof = "A truck cannot reach a shelter, even with nobody to fetch."
            return Claim(
                Outcome.INFEASIBLE, nodes=0, columns=0, proof=proof, certificate=without_steps(options)
            )
    except OutOfBudgetError as stop:
        return Claim(Outcome.UNKNOWN, nodes=0, columns=0, reason=str(stop))
    return BranchAndPrice[Tours](problem, options, budget).run()


class Evacuation(EvacuationModel, Problem[Tours]):
    def __init__(self, task: EvacuationTask, options: Options, budget: Budget) -> None:
        super().__init__(task, budget)
        self._budget, self.annealer = budget, Annealer(self, options, budget, is_brief=is_worth_diving(self))
        self.pricing = NgRoutePricing(self, options.cores, budget)

    def score(self, plan: Tours) -> Score:
        return self.task.score(plan)

    def settle(self, stops: Sequence[Stop], horizon: int | None) -> Tours | None:
        routes = shortest_routes(self, self.rooms.free, stops, horizon, self._budget)
        return None if routes is None else self.plan_along(routes)

    def lacks_room(self, stops: Sequence[Stop], horizon: int | None) -> bool:
        unlimited = [UNLIMITED] * len(self.shelters)
        return self.settle(stops, horizon) is None and bool(
            shortest_routes(self, unlimited, stops, horizon, self._budget)
        )

    def witness(self, stops: Sequence[Stop], horizon: int | None, budget: Budget) -> list[dict[str, object]]:
        return [{"timetable": "undrivable"}]
