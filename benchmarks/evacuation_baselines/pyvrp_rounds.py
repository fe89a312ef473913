"""PyVRP's iterated local search: optional clients with time windows, and the shelters as reload depots.

PyVRP minimises driving, and takes one driving time for each pair of stops. So it is run in rounds, each with
the times and deadlines that the best plan so far suggests. Every plan that it accepts is driven again on the
true times, and the one of least true cost is kept. It proves nothing.
"""

import itertools
import time
import warnings

import numpy as np
import pyvrp
from measure import Answer
from pyvrp.exceptions import PenaltyBoundWarning
from pyvrp.stop import MaxIterations, MaxRuntime, MultipleCriteria

import emberplan

from .town import Tours, Town

_ITERATIONS = 1000  # of a round
# How much later than in the best plan a group of average weight may be fetched, as a share of its length.
_SLACKS = (10, 1, 0.3, 0.1, 0.03)
_PRIZE = 10  # for a unit of weight, in lengths of the best plan: no detour costs as much


class _Rounds(pyvrp.IteratedLocalSearchCallbacks):
    """The depots are the shelters, each truck's start, and one end for "the nearest shelter"."""

    def __init__(self, town: Town) -> None:
        self._town, self.best, self.plans = town, town.greedy(), 0
        self._score = town.task.score(self.best)
        self._slowest = [town.slowest_drives(stop) for stop in range(town.groups + len(town.task.shelters))]

    def run(self, seed: int, seconds: float) -> None:
        data = self._data(_SLACKS[seed % len(_SLACKS)], is_wary=seed % 2 == 0)
        stop = MultipleCriteria([MaxIterations(_ITERATIONS), MaxRuntime(seconds)])
        parameters = pyvrp.SolveParams(pyvrp.IteratedLocalSearchParams(callbacks=self))
        with warnings.catch_warnings(action="ignore", category=PenaltyBoundWarning):
            pyvrp.solve(data, stop, seed, False, params=parameters, initial_solution=self._solution(data))

    def on_iteration(self, current, candidate, best, cost_evaluator) -> None:
        if current is candidate:
            self.plans += 1
            tours = self._tours(candidate)
            if (score := self._town.task.score(tours)) < self._score:
                self.best, self._score = tours, score

    def _data(self, slack: float, is_wary: bool) -> pyvrp.ProblemData:
        town, task, length = self._town, self._town.task, max(self._score.length, 1)
        fetched = {stop: turn for tour in self.best for stop, turn in tour if stop < town.groups}
        patience = slack * length * town.weights.mean() / town.weights
        clients = [
            pyvrp.Client(
                group,
                pickup=[int(town.sizes[group])],
                tw_late=int(min(last, fetched.get(group, last) + patience[group])),
                prize=_PRIZE * length * int(town.weights[group]),
                required=False,
            )
            for group, last in enumerate(town.last_pickups)
        ]
        times, shelters = self._driving_times(fetched, is_wary), len(task.shelters)
        depots = [pyvrp.Depot(location) for location in range(town.groups, len(times))]
        trucks = [
            pyvrp.VehicleType(
                capacity=[truck.capacity[0]],
                start_depot=shelters + number,
                end_depot=len(depots) - 1,
                tw_late=town.horizon,
                start_late=0,
                reload_depots=list(range(shelters)),
            )
            for number, truck in enumerate(task.trucks)
        ]
        return pyvrp.ProblemData(
            [pyvrp.Location(0, 0)] * len(times), clients, depots, trucks, [times], [times]
        )

    def _driving_times(self, fetched: dict[int, int], is_wary: bool) -> np.ndarray:
        """Each the slowest that is still in time or, unless wary, from a group as when it is fetched."""
        town, too_far = self._town, self._town.horizon + 1
        rows = [*self._slowest, *(town.ends(truck.start, 0) for truck in town.task.trucks)]
        for group, turn in {} if is_wary else fetched.items():
            drives = town.ends(group, turn) - turn
            rows[group] = np.where(drives < too_far, drives, rows[group])
        times = np.full((len(rows) + 1,) * 2, too_far, np.int64)
        for node, row in enumerate(rows):
            times[node, : len(row)], times[node, -1] = row, row[town.groups :].min()
        times[town.task.shelters, -1] = 0
        np.fill_diagonal(times, 0)
        return np.minimum(times, too_far)

    def _solution(self, data: pyvrp.ProblemData) -> pyvrp.Solution:
        groups = self._town.groups
        routes = [
            pyvrp.Route(data, [pyvrp.Activity(_name(stop, groups)) for stop, _ in tour[:-1]], number)
            for number, tour in enumerate(self.best)
            if len(tour) > 1
        ]
        return pyvrp.Solution(data, routes)

    def _tours(self, solution: pyvrp.Solution) -> Tours:
        town = self._town
        stops = {
            route.vehicle_type(): [one.idx + town.groups * one.is_depot() for one in list(route)[1:-1]]
            for route in solution.routes()
        }
        return [town.driven(truck, stops.get(number, [])) for number, truck in enumerate(town.task.trucks)]


def _name(stop: int, groups: int) -> str:
    return f"C{stop}" if stop < groups else f"D{stop - groups}"


def solve(scenario: emberplan.Scenario, seconds: float, most_rounds: int | None = None) -> Answer:
    deadline = time.monotonic() + seconds
    town = Town(scenario)
    rounds = _Rounds(town)
    for seed in itertools.islice(itertools.count(), most_rounds if town.groups else 0):
        if (left := deadline - time.monotonic()) <= 0:
            break
        rounds.run(seed, left)
    note = f"{rounds.plans} plans"
    return (
        town.refereed(rounds.best, "feasible", note=note) if town.is_plan(rounds.best) else Answer("unknown")
    )
