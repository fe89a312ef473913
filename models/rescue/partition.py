"""Set partitioning: each truck drives one of a list of whole routes, and they never collide."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ortools.sat.python.cp_model import CpModel, CpSolver, IntVar, LinearExpr

from ...domains.rescue.task import RescueTask
from ..weighted_sum import WeightedSum


class Route(NamedTuple):
    truck: int  # its stop
    people: tuple[int, ...]
    cost: int
    length: int  # the turn of its exit


class Partition:
    """A solution costs `base_cost` + `extra_cost`, whatever the prices.

    Good ones move nearly all of it into the base, so that a limit on cost propagates.
    """

    def __init__(
        self, model: CpModel, task: RescueTask, routes: Sequence[Route], prices: Sequence[int]
    ) -> None:
        self._model, self._task = model, task
        self.chosen = {route: model.new_bool_var(f"route{number}") for number, route in enumerate(routes)}
        self._at: dict[int, list[Route]] = defaultdict(list)  # by stop
        for route in routes:
            for stop in (route.truck, *route.people):
                self._at[stop].append(route)
        people = range(len(task.people))
        self._trucks = range(len(people), len(people) + len(task.starts))
        left_behind = [model.new_bool_var(f"left_behind_p{p}") for p in people if task.may_leave_behind]
        self._each_stop_is_on_one_route_or_left_behind(left_behind)
        self.lost = WeightedSum(tuple(zip((p.weight for p in task.people), left_behind, strict=False)))

        prices = [0] * len(people) if task.may_leave_behind else prices
        reduced = {route: route.cost - sum(prices[person] for person in route.people) for route in routes}
        least = {truck: min(map(reduced.__getitem__, self._at[truck]), default=0) for truck in self._trucks}
        self.base_cost = sum(prices) + sum(least.values())
        self.extra_cost = WeightedSum(
            tuple((reduced[route] - least[route.truck], chosen) for route, chosen in self.chosen.items())
        )

    def _each_stop_is_on_one_route_or_left_behind(self, left_behind: list[IntVar]) -> None:
        for stop in range(self._trucks.stop):
            routes = (self.chosen[route] for route in self._at[stop])
            self._model.add_exactly_one([*routes, *left_behind[stop : stop + 1]])

    def lasts_until_every_exit(self, length: IntVar) -> None:
        for routes in (self._at[truck] for truck in self._trucks):
            chosen = [self.chosen[route] for route in routes]
            self._model.add(length >= LinearExpr.weighted_sum(chosen, [route.length for route in routes]))

    def read(self, solver: CpSolver) -> list[Route]:
        return [route for route, chosen in self.chosen.items() if solver.boolean_value(chosen)]
