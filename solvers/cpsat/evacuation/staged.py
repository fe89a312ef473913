"""The method `staged` for an evacuation. Trucks never meet, so the best routes are the best plan."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ....certificate.network import FAR as NO_LIMIT
from ....certificate.network import Network, Trucks, rooms_for
from ....core.budget import Budget
from ....core.claims import Claim, Options
from ....domains.evacuation.task import EvacuationTask, Tours
from ....domains.legs import FAR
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
_LARGE_TOWN = 30  # groups
_SECONDS_PER_GROUP = 0.04  # for its plan, before the prices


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
            if len(self._reach.first_pickup) >= _LARGE_TOWN:
                self._begin_a_large_town()
            self._bound_lost()
            self._settle_routes()

    def _begin_a_large_town(self) -> None:
        """Its prices may take all the time there is, so a better plan and a quick bound come first."""
        reach, bounds, groups = self._reach, self._bounds, len(self._reach.first_pickup)
        self._improve_for(min(_SECONDS_PER_GROUP * groups, self._budget.remaining / 4))
        if len(self._task.trucks) == 1 and bounds.upper and bounds.upper.lost == reach.out_of_reach:
            bounds.enter("bounding a long tour")
            for cost in rising_bounds(reach, bounds.upper.cost, self._budget):
                bounds.raise_to(reach.out_of_reach, cost)

    def _proved_claim(self) -> Claim[Tours]:
        if self._bounds.upper is None:
            proof = "Prices on the groups, and the routes that they leave, show that somebody is always lost."
        elif self._priced is None:
            proof = "No lone truck could fetch a group, or reach a shelter, any sooner."
        else:
            proof = "Prices on the groups rule out all but a list of routes, which holds no better plan."
        return self._bounds.proved_claim(proof, self._reach.last_turn, self._engine.largest_model)
