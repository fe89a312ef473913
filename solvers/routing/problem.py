"""What branch-and-price asks of a kind: a pricing problem, a primal heuristic, and timetables settled."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Protocol, TypeVar

from ...adapters.kernel import Flags, Ints
from ...core.budget import Budget
from ...core.claims import Score
from ...domains.pickups import Person
from .columns import Column, MasterSolution, Stop
from .cuts import Cut
from .ng_sets import NgSets
from .subset_rows import SubsetRow

Plan = TypeVar("Plan")

FORBIDDEN = 1 << 60  # the reduced cost of a stop that is not allowed
MAX_MARKS = 62  # the bits of one word


@dataclass(frozen=True)
class ReducedCosts:
    """What a route pays, in whole units. The tables are by person and turn, and no route's sum overflows."""

    stops: Ints
    firsts: Ints  # for beginning here
    lasts: Ints  # for ending here
    marks: Ints  # going on from a stop without a bit to a stop with it costs `penalties[bit]`
    penalties: Ints
    idle: Ints  # by class of truck: for making no stop
    horizon: int | None  # by which a route must be over; the stops already allow for it one by one
    subset_rows: Mapping[SubsetRow, int] = field(default_factory=dict)  # to charge less is safe


class PricedRoutes(Protocol):
    @property
    def least(self) -> Ints:
        """By class of truck: no real route costs less, nor does staying idle."""

    @property
    def waits(self) -> bool:
        """Whether routes were allowed to wait, and so made only stops that gain."""

    def columns(self, each: int) -> Iterator[Column]:
        """Up to so many cheap routes for each class, the cheapest first. Valid until the next pricing."""


class Pricing(Protocol):
    """A real route with stops left out must be a route too: turns too late to gain are not in the tables."""

    ng_sets: NgSets  # the search grows them; a route that they do not allow must not be offered again

    def cheapest(self, costs: ReducedCosts, *, roughly: bool = False) -> PricedRoutes:
        """`roughly` it may miss the cheapest routes to save time: its `least` is then used in no proof."""

    def excess(self, costs: ReducedCosts, least: Ints) -> Ints:
        """By person and turn: a route with this stop costs at least so much more than its class's `least`."""


class Problem(Protocol[Plan]):
    people: Sequence[Person]
    scale: int  # the grains in one unit of cost
    may_leave_behind: bool
    fleet: Sequence[int]  # by class: how many trucks
    earliest: Ints  # by person: no pickup is sooner
    last_useful_turn: int  # whoever can be saved together, can be saved with no pickup after this turn
    pricing: Pricing

    def latest(self, horizon: int | None) -> Ints:
        """By person: no plan within the horizon has a later pickup."""

    def least_length(self, stops: Sequence[Stop]) -> int:
        """No plan with these stops is shorter."""

    def score(self, plan: Plan) -> Score: ...

    def good_routes(self, hints: Sequence[Column]) -> list[Column]:
        """The primal heuristic's best so far: routes that share no person.

        Without hints it searches at length. With them it searches briefly from those routes, which come
        from the master problem, likeliest first, and may repeat people and trucks.
        """

    def quick_plan(self, routes: Sequence[Column]) -> Plan | None:
        """A legal plan that keeps to the routes as well as is easy. Trucks with none stay idle."""

    def settle(self, stops: Sequence[Stop], horizon: int | None) -> Plan | Cut | None:
        """A plan with these pickups, or sooner ones, as short as any with these; or why there is none.

        None blames the whole timetable: with more pickups there might be a plan.
        """

    def witness(self, stops: Sequence[Stop], horizon: int | None, budget: Budget) -> list[dict[str, object]]:
        """The steps of a proof that `settle` finds no plan."""

    def separate(
        self, solution: MasterSolution, horizon: int | None, suspects: Collection[Stop]
    ) -> list[Cut]:
        """Cuts that the solution violates. The suspects, if any, cannot all be made."""


def out_of_reach(problem: Problem[Plan], horizon: int | None) -> Flags:
    """By person: whether no truck can fetch them, even with nobody else to fetch."""
    return problem.earliest > problem.latest(horizon)


def surely_lost(problem: Problem[Plan], horizon: int | None) -> int:
    return sum(person.weight for person in compress(problem.people, out_of_reach(problem, horizon)))
