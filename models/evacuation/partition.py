"""Set partitioning: each truck drives one of a list of whole routes."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ortools.sat.python.cp_model import CpModel, CpSolver, IntVar, LinearExpr

from ...domains.evacuation.task import EvacuationTask, Vehicle
from ..weighted_sum import WeightedSum


class Route(NamedTuple):
    truck: Vehicle
    groups: tuple[int, ...]
    distress: int
    length: int


class Partition:
    def __init__(self, task: EvacuationTask, routes: Iterable[Route]) -> None:
        self.model = model = CpModel()
        self._drives: list[tuple[Route, IntVar]] = []  # a route that fetches nobody may serve several trucks
        for route in routes:
            for _ in range(1 if route.groups else len(task.fleet[route.truck])):
                self._drives.append((route, model.new_bool_var(f"route{len(self._drives)}")))
        left_behind = [model.new_bool_var(f"left_behind_g{group}") for group in range(len(task.people))]
        length = model.new_int_var(0, max((route.length for route, _ in self._drives), default=0), "length")

        by_truck, by_group, ends_by_first = defaultdict(list), defaultdict(list), defaultdict(list)
        for route, drives in self._drives:
            by_truck[route.truck].append(drives)
            for group in route.groups:
                by_group[group].append(drives)
            if route.groups:
                ends_by_first[route.groups[0]].append(route.length * drives)
            else:
                model.add(length >= route.length * drives)
        for ends in ends_by_first.values():  # at most one of these is driven, so they can share a row
            model.add(length >= LinearExpr.sum(ends))
        for truck, alike in task.fleet.items():
            model.add(LinearExpr.sum(by_truck[truck]) == len(alike))
        for group, left in enumerate(left_behind):
            model.add_exactly_one([left, *by_group[group]])

        self.lost = WeightedSum(tuple(zip((one.weight for one in task.people), left_behind, strict=True)))
        self.distress = WeightedSum(tuple((route.distress, drives) for route, drives in self._drives))
        self.length = WeightedSum(((1, length),))

    def read(self, solver: CpSolver) -> list[Route]:
        return [route for route, drives in self._drives if solver.boolean_value(drives)]
