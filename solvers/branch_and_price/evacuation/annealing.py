"""Good tours, by ruin and recreate under annealing, after Christiaens and Vanden Berghe's string removals.

Nothing here is a proof. A good plan only lets the search discard more, and is the answer if time runs out.
"""

from collections.abc import Sequence

import numpy as np

from ....adapters.kernel import Floats, Ints
from ....core.budget import Budget, Progress
from ....core.claims import Options
from ..columns import Column
from .recreating import MODULUS, ruin_and_recreate
from .travel import Travel

_HOT, _WARM, _COLD = 8.0, 1.5, 0.3  # temperatures, in turns of delay for a typical group
_ROUNDS_PER_PAIR = 4  # of groups, in the first run
_HINTED_ROUNDS_PER_GROUP = 10
_MOST_ROUNDS = 400_000
_STEPS_PER_SLICE = 20_000_000
_SHARE_OF_TIME = 0.25  # of what is left, for one run at most


class TripAnnealer:
    """A row of tours holds its number of pickups, then each as 2 x group, plus 1 if it unloads first."""

    def __init__(self, travel: Travel, options: Options, budget: Budget) -> None:
        self._travel, self._budget, task = travel, budget, travel.task
        self._latest = travel.latest(options.horizon)
        self._weights = np.array([person.weight for person in task.people], np.int64)
        self._trucks = np.array(task.trucks, np.int64)
        self._reachable = np.flatnonzero(travel.first_pickups.min(axis=0) <= self._latest)
        between = travel.shortest[: travel.groups, : travel.groups]
        self._nearest_first = np.argsort(np.minimum(between, between.T), axis=1, kind="stable")
        self._random = np.array([options.seed % (MODULUS - 1) + 1], np.int64)
        self._best = np.zeros((len(task.trucks), travel.groups + 1), np.int64)
        self._best_turns = np.zeros_like(self._best)
        self._best_score: Floats = np.full(2, np.inf)  # lost and cost
        self._rounds = min(_ROUNDS_PER_PAIR * travel.groups**2 + 1, _MOST_ROUNDS)

    def improve(self) -> list[Column]:
        """Anneal afresh, longer each time. The first call builds some tours, come what may."""
        self._cool(np.zeros_like(self._best), self._rounds, _HOT)
        self._rounds = min(4 * self._rounds, _MOST_ROUNDS, 50 * self._travel.groups**2 + 1)
        return self._routes()

    def improve_on(self, routes: Sequence[Column]) -> list[Column]:
        """The best tours so far, after a short anneal from the first of these routes that do not clash."""
        travel, tours, served = self._travel, np.zeros_like(self._best), set[int]()
        idle = [iter(trucks) for trucks in travel.task.fleet.values()]
        for route in routes:
            new = {group for group, _ in route.stops} - served
            if 2 * len(new) <= len(route.stops) or (truck := next(idle[route.truck], None)) is None:
                continue
            codes, unloads = [], False
            for before, (group, turn) in zip((None, *route.stops), route.stops, strict=False):
                unloads |= before is not None and travel.unloading_first(before, group)[0] <= turn
                if group not in served:
                    served.add(group)
                    codes.append(2 * group + unloads)
                    unloads = False
            tours[truck, : len(codes) + 1] = len(codes), *codes
        self._cool(tours, _HINTED_ROUNDS_PER_GROUP * travel.groups, _WARM)
        return self._routes()

    def _cool(self, tours: Ints, rounds: int, heat: float) -> None:
        travel, budget = self._travel, self._budget
        steps_per_round = 40 * (travel.groups + len(tours))
        slice_rounds = max(1, min(rounds // 20, _STEPS_PER_SLICE // steps_per_round))
        started, seconds = budget.elapsed, _SHARE_OF_TIME * budget.remaining + 1e-9
        done, cooled = 0, 0.0
        while len(self._reachable) and cooled < 1:
            temperature = float(self._weights.mean()) * heat * (_COLD / heat) ** cooled
            ruin_and_recreate.sized(rounds * steps_per_round, budget)(
                travel.legs.row_of, travel.legs.rows, self._trucks, travel.sizes, self._weights, self._latest,
                self._reachable, self._nearest_first, self._charge(), temperature, slice_rounds, self._random,
                tours, self._best, self._best_turns, self._best_score,
            )  # fmt: skip
            done += slice_rounds
            cooled = max(done / rounds, (budget.elapsed - started) / seconds)
            budget.report(Progress("improving a plan"))

    def _charge(self) -> float:
        """For each unit of weight left behind, in turns: enough that saving it looks better."""
        busiest = max(
            int(self._best_turns.max()), int(self._travel.first_pickups.min(axis=0)[self._reachable].max())
        )
        return float(busiest * (2 + self._weights.sum() / self._weights.min() / len(self._best) / 4))

    def _routes(self) -> list[Column]:
        routes = []
        for number, trucks in enumerate(self._travel.task.fleet.values()):
            for codes, turns in zip(
                self._best[trucks].tolist(), self._best_turns[trucks].tolist(), strict=True
            ):
                stops = tuple((codes[place] // 2, turns[place]) for place in range(1, codes[0] + 1))
                routes += [Column(number, stops)] * bool(stops)
        return routes
