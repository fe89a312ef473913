"""The method `staged` for an evacuation. Trucks never meet, so the best routes are the best plan."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ....certificate.network import FAR as NO_LIMIT
from ....certificate.network import Network, Trucks, rooms_for
from ....core.budget import Budget
from ....core.claims import Claim, Options
from ....domains.evacuation.task import FAR, EvacuationTask, Tours
from ...routing.columns import Column
from ...routing.evacuation.model import EvacuationModel
from ..engine import require_room
from ..staged.goal import legs_of, people_of
from ..staged.stages import Stages
from .claims import claim_of
from .greedy import greedy_tours
from .lone_tour import rising_bounds
from .reach import Reach

_MAX_DRIVES = 40_000_000  # of 16 bytes
_LONG_TOUR = 30  # groups
_SLOW_PRICES = 50_000  # groups x turns
_SHARE_FOR_PLANS = 0.5


def solve(task: EvacuationTask, options: Options, budget: Budget) -> Claim[Tours]:
    """Minimise lost, distress and then length, among the plans within `options.horizon`."""
    return claim_of(lambda *run: _Evacuation(*run).claim(), task, options, budget)


class _Evacuation(Stages[Tours]):
    def __init__(self, reach: Reach, options: Options, budget: Budget) -> None:
        super().__init__(reach, options, budget)
        self._reach, self._task = reach, reach.task

    @cached_property
    def _network(self) -> Network:
        reach, task = self._reach, self._task
        lasts = [last * (group in reach.first_pickup) for group, last in enumerate(reach.last_pickup)]
        needs = zip(people_of(task.people, lasts), task.demands, task.heads, strict=True)
        people = [person._replace(demand=demand, heads=heads) for person, demand, heads in needs]
        rooms = rooms_for(people, [NO_LIMIT if room is None else room for room in task.rooms])
        fleet = [Trucks(one.start, len(alike), one.capacity, one.ready) for one, alike in task.fleet.items()]
        begins, entries = [], 0
        for stop in range(reach.legs.origins):
            self._budget.check()
            begins.append([0, *reach.legs.changes(stop)])
            entries += len(begins[-1]) * reach.legs.goals
            require_room("its table of drives", entries, "entries", _MAX_DRIVES)
        legs = []
        for stop, turns in enumerate(begins):
            self._budget.check()
            legs.append(
                legs_of(np.array(turns), np.array([reach.legs.leaving(stop, one) for one in turns]), FAR)
            )
        return Network(people, fleet, legs, rooms, self._bounds.lower.length)

    @cached_property
    def _model(self) -> EvacuationModel:
        return EvacuationModel(self._task, self._budget)

    def _drive(self, routes: Sequence[Column]) -> None:
        if all(turn <= self._reach.last_pickup[group] for route in routes for group, turn in route.stops):
            self._bounds.offer(self._model.quick_plan(routes))

    def _prove(self) -> None:
        self._bounds.offer(greedy_tours(self._reach))
        if not self._bounds.is_proved:
            self._find_a_good_plan()
            self._begin_a_long_tour()
            self._bound_lost()
            self._settle_routes()

    def _begin_a_long_tour(self) -> None:
        """Prices by turn may take all the time there is, so a quick bound and more plans come first."""
        reach, bounds, budget = self._reach, self._bounds, self._budget
        if len(self._task.trucks) > 1 or not (bounds.upper and bounds.upper.lost == reach.out_of_reach):
            return
        groups = len(reach.first_pickup)
        if groups >= _LONG_TOUR:
            bounds.enter("bounding a long tour")
            for cost in rising_bounds(reach, bounds.upper.cost, budget):
                bounds.raise_to(reach.out_of_reach, cost)
            if groups * bounds.upper.length > _SLOW_PRICES:
                self._improve_for(_SHARE_FOR_PLANS * budget.remaining)

    def _proved_claim(self) -> Claim[Tours]:
        if self._bounds.upper is None:
            proof = "Prices on the groups, and the routes that they leave, show that somebody is always lost."
        elif self._priced is None:
            proof = "No lone truck could fetch a group, or reach a shelter, any sooner."
        else:
            proof = "Prices on the groups rule out all but a list of routes, which holds no better plan."
        return self._bounds.proved_claim(proof, self._reach.last_turn, self._engine.largest_model)
