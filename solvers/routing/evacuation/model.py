"""An evacuation as a routing model. Its stops keep their numbers, and any routes can be driven together."""

from collections.abc import Sequence

import numpy as np

from ....adapters.kernel import Ints
from ....core.budget import Budget
from ....domains.evacuation.task import EvacuationTask, Tours, Visit
from ....domains.pickups import NEVER
from ..columns import STRAIGHT, Column, Stop
from ..ends import with_ends
from ..model import RoutingModel, TruckClass


class EvacuationModel(RoutingModel):
    trucks_meet = False

    def __init__(self, task: EvacuationTask, budget: Budget) -> None:
        self.task, legs = task, task.legs(budget)
        classes = [
            TruckClass(truck.start, len(alike), truck.capacity, truck.ready)
            for truck, alike in task.fleet.items()
        ]
        super().__init__(task.people, task.demands, classes, legs, task.heads, task.rooms)
        self.may_leave_behind, self.last_useful_turn = task.may_leave_behind, legs.last_useful_turn
        self._must_move = [(one.start, one.ready) for one in classes if one.start not in task.shelters]
        self._latest: dict[int | None, Ints] = {}

    def latest(self, horizon: int | None) -> Ints:
        if horizon not in self._latest:
            end = min(NEVER if horizon is None else horizon, self.last_useful_turn)
            last = self.legs.last_departures(range(len(self.people)), self.shelters, end).max(
                axis=1, initial=0
            )
            deadlines = np.array([person.last_turn for person in self.people], np.int64)
            self._latest[horizon] = np.minimum(last, deadlines)
        return self._latest[horizon]

    def least_length(self, stops: Sequence[Stop]) -> int:
        """A plan with these stops is exactly so long, if the nearest shelters have room."""
        return max((self.nearest_end(*stop)[1] for stop in (*stops, *self._must_move)), default=0)

    def quick_plan(self, routes: Sequence[Column]) -> Tours | None:
        """Trucks with no route stay idle."""
        ended = with_ends(self.rooms, routes, is_hurried=True) if self.rooms.rows else routes
        return None if ended is None else self.plan_along(ended)

    def plan_along(self, routes: Sequence[Column]) -> Tours | None:
        """It takes no notice of the shelters' room."""
        groups = [group for route in routes for group, _ in route.stops]
        tours: dict[int, tuple[Visit, ...]] = {}
        for number, trucks in enumerate(self.task.fleet.values()):
            own = [route for route in routes if route.truck == number and route.stops]
            for truck, route in zip(trucks, own + [Column(number, ())] * len(trucks), strict=False):
                if len(own) > len(trucks) or (tour := self._tour(route)) is None:
                    return None
                tours[truck] = tour
        return tuple(map(tours.__getitem__, sorted(tours))) if len(set(groups)) == len(groups) else None

    def _tour(self, route: Column) -> tuple[Visit, ...] | None:
        """These pickups with no waiting, and so perhaps sooner. None if the truck cannot make them."""
        truck, load = self.classes[route.truck], 0
        visits = [(truck.start, truck.ready)]
        for (group, turn), shelter in zip(route.stops, self.unloads(route), strict=False):
            for stop in (group,) if shelter == STRAIGHT else (shelter, group):
                visits.append((stop, self.legs.arrival(*visits[-1], stop)))
            load = self.demands[group] + load * (shelter == STRAIGHT)
            if visits[-1][1] > turn or not self.packing.fits(load, self.capacities[route.truck]):
                return None
        if route.end != STRAIGHT:
            visits.append((route.end, self.legs.arrival(*visits[-1], route.end)))
        elif visits[-1][0] not in self.shelters:
            visits.append(self.nearest_end(*visits[-1]))
        return tuple(visits[1:])
