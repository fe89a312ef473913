"""An evacuation task, as branch-and-price sees it. Trucks never meet, so any routes can be driven."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from ....adapters.cores import usable_cores
from ....adapters.kernel import Ints
from ....core.budget import Budget
from ....core.claims import Options, Score
from ....domains.evacuation.task import Tours, Visit
from ....domains.pickups import Person
from ...routing.columns import Column, MasterSolution, Stop, timetable_of
from ...routing.cuts import Cut
from ...routing.evacuation.annealing import TripAnnealer
from ...routing.evacuation.pricing import TripPricing
from ...routing.evacuation.travel import Travel
from ...routing.problem import Pricing

_Fleet = tuple[tuple[Visit, int, int], ...]  # by truck: its last stop, its load and its seats


class Evacuation:
    def __init__(self, travel: Travel, options: Options, budget: Budget) -> None:
        self._travel, self._task, self._budget = travel, travel.task, budget
        self._annealer = TripAnnealer(travel, options, budget)
        self.people: Sequence[Person] = travel.task.people
        self.scale, self.may_leave_behind = 1, travel.task.may_leave_behind
        self.fleet: Sequence[int] = [len(trucks) for trucks in travel.task.fleet.values()]
        self.earliest: Ints = travel.first_pickups.min(axis=0)
        self.last_useful_turn = travel.legs.last_useful_turn
        self.pricing: Pricing = TripPricing(travel, options.cores or usable_cores(), budget)

    def latest(self, horizon: int | None) -> Ints:
        return self._travel.latest(horizon)

    def least_length(self, stops: Sequence[Stop]) -> int:
        """Every plan with these stops is exactly so long, if it ends at the nearest shelters."""
        return self._travel.least_length(stops)

    def score(self, plan: Tours) -> Score:
        return self._task.score(plan)

    def good_routes(self, hints: Sequence[Column]) -> list[Column]:
        return self._annealer.improve_on(hints) if hints else self._annealer.improve()

    def quick_plan(self, routes: Sequence[Column]) -> Tours | None:
        groups = [group for route in routes for group, _ in route.stops]
        idle = [iter(trucks) for trucks in self._task.fleet.values()]
        stops = {next(idle[route.truck], None): route.stops for route in routes if route.stops}
        return None if None in stops or len(set(groups)) < len(groups) else self._tours(stops)

    def settle(self, stops: Sequence[Stop], horizon: int | None) -> Tours | Cut:
        """Only trucks that never wait are tried: a timetable that needs a wait is beaten by a sooner one."""
        in_order = sorted(stops, key=lambda stop: stop[1])
        fits = horizon is None or self.least_length(stops) <= horizon
        if fits and (trucks := self._trucks_for(in_order)) is not None:
            shared: dict[int | None, list[Stop]] = {truck: [] for truck in trucks}
            for truck, stop in zip(trucks, in_order, strict=True):
                shared[truck].append(stop)
            plan = self._tours(shared)
            assert plan is not None
            return plan
        return Cut.forbidding(enumerate(timetable_of([Column(0, tuple(stops))], len(self.people))))

    def separate(
        self, solution: MasterSolution, horizon: int | None, suspects: Collection[Stop]
    ) -> list[Cut]:
        return []

    def _tours(self, stops: Mapping[int | None, Sequence[Stop]]) -> Tours | None:
        tours = [self._travel.tour(truck, stops.get(k, ())) for k, truck in enumerate(self._task.trucks)]
        return None if None in tours else tuple(tour or () for tour in tours)

    def _trucks_for(self, stops: Sequence[Stop]) -> list[int] | None:
        """Depth first, in the order of time."""
        start = tuple(((truck.start, 0), 0, truck.seats) for truck in self._task.trucks)
        stack: list[tuple[_Fleet, list[int]]] = [(start, [])]
        seen: set[_Fleet] = set()
        while stack:
            self._budget.check()
            fleet, chosen = stack.pop()
            if len(chosen) == len(stops):
                return chosen
            for truck, following in self._making(stops[len(chosen)], fleet):
                if (alike := tuple(sorted(following))) not in seen:
                    seen.add(alike)
                    stack.append((following, [*chosen, truck]))
        return None

    def _making(self, stop: Stop, fleet: _Fleet) -> Iterator[tuple[int, _Fleet]]:
        travel, (group, turn) = self._travel, stop
        for truck, (at, load, seats) in enumerate(fleet):
            if load and travel.unloading_first(at, group)[0] == turn:
                load = 0
            elif travel.straight(at, group) != turn:
                continue
            if (load := load + self._task.sizes[group]) <= seats:
                yield truck, (*fleet[:truck], (stop, load, seats), *fleet[truck + 1 :])
