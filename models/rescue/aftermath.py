"""What the trucks that are still on the map at the horizon can yet do, given all the time that they need.

A region is a strongly connected component of the places then open. A truck can visit all of its region, but
cannot return to one that it has left.
"""

from collections import defaultdict
from collections.abc import Mapping

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from ...domains.rescue.task import RescueTask
from .pickups import Pickups
from .traffic import Traffic


class Aftermath:
    def __init__(
        self,
        model: CpModel,
        task: RescueTask,
        pickups: Pickups,
        traffic: Traffic,
        horizon: int,
        region_of: Mapping[int, int],
    ) -> None:
        self._model, self._task, self._region_of = model, task, region_of
        self._entering: dict[int, list[IntVar]] = defaultdict(list)
        self._leaving: dict[int, list[IntVar]] = defaultdict(list)
        borders = set()
        for place, region in region_of.items():
            if (place, horizon) in traffic.occupied:
                self._entering[region].append(traffic.occupied[place, horizon])
            borders |= {(region, region_of.get(end, region)) for end in task.successors[place].tolist()}
        for origin, end in sorted(borders):
            if origin != end:
                trucks = model.new_int_var(0, len(task.starts), f"trucks_from_region{origin}_to{end}")
                self._leaving[origin].append(trucks)
                self._entering[end].append(trucks)

        self._trucks_drive_on_to_a_region_with_an_exit()
        self._a_late_pickup_needs_a_truck_in_its_region(pickups)

    def _trucks_drive_on_to_a_region_with_an_exit(self) -> None:
        with_exit = {region for place, region in self._region_of.items() if self._task.exits[place]}
        for region in sorted(set(self._region_of.values())):
            stay = LinearExpr.sum(self._entering[region]) - LinearExpr.sum(self._leaving[region])
            if region not in with_exit:
                self._model.add(stay == 0)
            elif self._leaving[region]:
                self._model.add(stay >= 0)

    def _a_late_pickup_needs_a_truck_in_its_region(self, pickups: Pickups) -> None:
        for person, late in zip(self._task.people, pickups.late, strict=True):
            for pickup in late:
                trucks = LinearExpr.sum(self._entering[self._region_of[person.place]])
                self._model.add(trucks >= 1).only_enforce_if(pickup)
