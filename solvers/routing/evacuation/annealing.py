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

_HOT, _WARM, _COLD = 6.0, 1.0, 0.3  # temperatures, in turns of delay for a typical group
_ROUNDS_PER_PAIR = 4  # of groups, in the first run
_HINTED_ROUNDS_PER_GROUP = 10
_FIRST_ROUNDS, _MOST_ROUNDS = 20_000, 100_000
_CHARGE, _SAVING_CHARGE = (
    4.0,
    0.3,
)  # for leaving a group behind, as so many waits until the busiest truck ends
_ROUNDS_TO_DOUBLE = 2000  # the charge of a group that stays behind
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
        self._best = np.zeros((len(task.trucks), travel.groups + 2), np.int64)
        self._best_turns = np.zeros_like(self._best)
        self._best_score: Floats = np.full(2, np.inf)  # lost and cost
        self._rounds = min(_ROUNDS_PER_PAIR * travel.groups**2 + 1, _FIRST_ROUNDS)

    def improve(self) -> list[Column]:
        """Anneal afresh, longer each time. The first call builds some tours, come what may."""
        self._cool(np.zeros_like(self._best), self._rounds, _HOT)
        if lost := self._best_score[0]:
            self._cool(self._best.copy(), 2 * self._rounds, _WARM, is_saving=True)
        if self._best_score[0] < lost:
            self._cool(self._best.copy(), self._rounds // 2, _WARM)
        self._rounds = min(2 * self._rounds, _MOST_ROUNDS, 50 * self._travel.groups**2 + 1)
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

    def _cool(self, tours: Ints, rounds: int, heat: float, *, is_saving: bool = False) -> None:
        """`is_saving` minimises the time that trucks are busy, which makes room for those left behind."""
        travel, budget, typical = (
            self._travel,
            self._budget,
            float(self._weights.mean()) if self._weights.size else 0,
        )
        firsts = travel.first_pickups.min(axis=0)[self._reachable]
        busiest = max(int(self._best_turns.max()), 4 * int(firsts.max(initial=0)))
        charge = busiest * (_SAVING_CHARGE if is_saving else _CHARGE)
        charges, thrift = np.multiply(charge, self._weights, dtype=np.float64), round(typical) * is_saving
        steps_per_round = 40 * (travel.groups + len(tours))
        slice_rounds = max(1, min(rounds // 20, _STEPS_PER_SLICE // steps_per_round))
        started, seconds = budget.elapsed, _SHARE_OF_TIME * budget.remaining + 1e-9
        done, cooled = 0, 0.0
        while len(self._reachable) and cooled < 1 and (self._best_score[0] or not is_saving):
            temperature = typical * heat * (_COLD / heat) ** cooled
            ruin_and_recreate.sized(rounds * steps_per_round, budget)(
                travel.legs.row_of, travel.legs.rows, self._trucks, travel.sizes, self._weights, self._latest,
                self._reachable, self._nearest_first, charges, charge / _ROUNDS_TO_DOUBLE, thrift,
                temperature, slice_rounds, self._random, tours, self._best, self._best_turns,
                self._best_score,
            )  # fmt: skip
            done += slice_rounds
            cooled = max(done / rounds, (budget.elapsed - started) / seconds)
            budget.report(Progress("improving a plan"))

    def _routes(self) -> list[Column]:
        routes = []
        for number, trucks in enumerate(self._travel.task.fleet.values()):
            for codes, turns in zip(
                self._best[trucks].tolist(), self._best_turns[trucks].tolist(), strict=True
            ):
                stops = tuple((codes[place] // 2, turns[place]) for place in range(1, codes[0] + 1))
                routes += [Column(number, stops)] * bool(stops)
        return routes
