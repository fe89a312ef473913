"""What branch-and-price asks of a kind beyond its routing model: plans, and timetables settled."""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from typing import Generic, TypeVar

from ...core.budget import Budget
from ...core.claims import Score
from ..routing.annealing import Annealer
from ..routing.columns import Column, MasterSolution, Stop
from ..routing.cuts import Cut
from ..routing.model import RoutingModel
from ..routing.pricing import NgRoutePricing

Plan = TypeVar("Plan")


class Problem(RoutingModel, Generic[Plan]):
    annealer: Annealer
    pricing: NgRoutePricing

    @abstractmethod
    def score(self, plan: Plan) -> Score: ...

    @abstractmethod
    def quick_plan(self, routes: Sequence[Column]) -> Plan | None:
        """A legal plan that keeps to the routes as well as is easy. Trucks with none stay idle."""

    @abstractmethod
    def settle(self, stops: Sequence[Stop], horizon: int | None) -> Plan | Cut | None:
        """A plan with these pickups, or sooner ones, as short as any with these; or why there is none.

        None blames the whole timetable: with more pickups there might be a plan.
        """

    @abstractmethod
    def witness(self, stops: Sequence[Stop], horizon: int | None, budget: Budget) -> list[dict[str, object]]:
        """The steps of a proof that `settle` finds no plan."""

    def lacks_room(self, stops: Sequence[Stop], horizon: int | None) -> bool:
        """Whether `settle` finds no plan, but would if no shelter could fill."""
        return False

    def separate(
        self, solution: MasterSolution, horizon: int | None, suspects: Collection[Stop]
    ) -> list[Cut]:
        """Cuts that the solution violates. The suspects, if any, cannot all be made."""
        return []
