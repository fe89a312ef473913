"""OR-Tools' routing library: time windows, optional visits, and copies of the shelters as reloads.

The library takes one driving time for each pair of stops. So every plan that it finds is driven again on
the true times, less any stop that it then misses, and the best is kept. It proves nothing.
"""

import time

import numpy as np
from measure import Answer
from ortools.constraint_solver import pywrapcp, routing_enums_pb2

import emberplan

from .town import Tours, Town

# Guided local search steers by the arcs' costs. So driving costs a little beside distress, and the penalties
# on arcs are far above the default, under which the search stays at its first local optimum for longer.
_DISTRESS_SCALE = 10
_PENALTY_FACTOR = 30


class _Routes:
    """The nodes are the groups, the reloads, each truck's start, and one end for "the nearest shelter"."""

    def __init__(self, town: Town, first: Tours) -> None:
        self._town, task = town, town.task
        trucks, most_seats = len(task.trucks), max(truck.capacity[0] for truck in task.trucks)
        reloads = sum(stop >= town.groups for tour in first for stop, _ in tour[:-1])
        copies = 2 + max(reloads, int(town.sizes.sum()) // most_seats)
        self._stops = [*range(town.groups), *list(task.shelters) * copies]
        visits = len(self._stops)
        self._stops += [truck.start for truck in task.trucks]
        end = len(self._stops)
        self._manager = pywrapcp.RoutingIndexManager(end + 1, trucks, [*range(visits, end)], [end] * trucks)
        self.model = model = pywrapcp.RoutingModel(self._manager)

        driving = model.RegisterTransitMatrix(self._driving_times(visits).tolist())
        model.SetArcCostEvaluatorOfAllVehicles(driving)
        model.AddDimension(driving, 0, town.horizon, True, "turn")
        boarding = [*task.heads, *[-most_seats] * (visits - town.groups), *[0] * (trucks + 1)]
        seats = [truck.capacity[0] for truck in task.trucks]
        model.AddDimensionWithVehicleCapacity(
            model.RegisterUnaryTransitVector(boarding), most_seats, seats, True, "load"
        )
        turn, load = model.GetDimensionOrDie("turn"), model.GetDimensionOrDie("load")
        for node in range(visits):
            index = self._manager.NodeToIndex(node)
            weight = _DISTRESS_SCALE * int(town.weights[node]) if node < town.groups else 0
            model.AddDisjunction([index], weight * town.price_of_loss)
            if node < town.groups:
                turn.CumulVar(index).SetMax(int(town.last_pickups[node]))
                turn.SetCumulVarSoftUpperBound(index, 0, weight)  # weight x pickup turn
                load.SlackVar(index).SetValue(0)

    def _driving_times(self, visits: int) -> np.ndarray:
        town, too_far = self._town, self._town.horizon + 1
        by_stop = {stop: town.slowest_drives(stop) for stop in set(self._stops[:visits])}
        rows = [by_stop[stop] for stop in self._stops[:visits]]
        rows += [town.ends(start, 0) for start in self._stops[visits:]]
        times = np.zeros((len(rows) + 1, len(rows) + 1), np.int64)
        for node, (stop, row) in enumerate(zip(self._stops, rows, strict=True)):
            times[node, :visits] = row[self._stops[:visits]]
            times[node, -1] = 0 if stop in town.task.shelters else row[town.groups :].min()
        times[town.groups : visits, town.groups : visits] = too_far
        return np.minimum(times, too_far)

    def indices_of(self, tours: Tours) -> list[list[int]]:
        """Less the visits that are late by the library's times."""
        town, routes = self._town, []
        unused, turn_of = list(range(len(self._stops) - len(tours))), self.model.GetDimensionOrDie("turn")
        for truck, tour in enumerate(tours):
            route, here, turn, is_loaded = [], self.model.Start(truck), 0, False
            for stop, _ in tour[:-1]:
                node = next(node for node in unused if self._stops[node] == stop)
                index = self._manager.NodeToIndex(node)
                ends = turn + turn_of.GetTransitValue(here, index, truck)
                if ends <= town.last_pickups[stop] if stop < town.groups else is_loaded:
                    unused.remove(node)
                    route.append(index)
                    here, turn, is_loaded = index, ends, stop < town.groups
            routes.append(route)
        return routes

    def current_tours(self) -> Tours:
        tours = []
        for number, truck in enumerate(self._town.task.trucks):
            stops, index = [], self.model.Start(number)
            while not self.model.IsEnd(index := self.model.NextVar(index).Value()):
                stops.append(self._stops[self._manager.IndexToNode(index)])
            tours.append(self._town.driven(truck, stops))
        return tours


def solve(scenario: emberplan.Scenario, seconds: float, most_plans: int | None = None) -> Answer:
    deadline = time.monotonic() + seconds
    town = Town(scenario)
    best, plans = town.greedy(), 0
    routes = _Routes(town, best)

    def keep_the_best() -> None:
        nonlocal best, plans
        best, plans = min(best, routes.current_tours(), key=town.task.score), plans + 1

    routes.model.AddAtSolutionCallback(keep_the_best)
    search = pywrapcp.DefaultRoutingSearchParameters()
    search.local_search_metaheuristic = routing_enums_pb2.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
    search.guided_local_search_lambda_coefficient = _PENALTY_FACTOR
    search.solution_limit = most_plans or search.solution_limit
    search.time_limit.FromMilliseconds(max(1, int(1000 * (deadline - time.monotonic()))))
    routes.model.CloseModelWithParameters(search)
    # If the library refuses the greedy plan, this is None, and it makes its own first one.
    start = routes.model.ReadAssignmentFromRoutes(routes.indices_of(best), True)
    routes.model.SolveFromAssignmentWithParameters(start, search)
    note = f"{plans} plans"
    return town.refereed(best, "feasible", note=note) if town.is_plan(best) else Answer("unknown", note=note)
