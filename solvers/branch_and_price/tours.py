"""Good pickup orders, quickly: remove some neighbouring people, put them back greedily, and anneal.

Nothing here is a proof. A good plan only lets the search discard more, and is the answer if time runs out.
"""

import numpy as np

from ...adapters.kernel import Floats, Ints, Kernel
from ...astar.rescue.roads import FAR, Roads
from ...core.budget import Budget, Progress
from .routes import Tours

_END = -1
_MOST_REMOVED = 20
_MOST_ROUNDS = 200_000
_STEPS_PER_SLICE = 20_000_000
_COST_PER_TURN_LATE = 1e4
_MODULUS, _MULTIPLIER = 2_147_483_647, 48_271  # a Lehmer generator runs alike interpreted and compiled


class TourImprover:
    """Tours are linked lists: `following[place]` is the next person."""

    def __init__(self, roads: Roads, horizon: int | None, seed: int, budget: Budget) -> None:
        self._roads = roads
        self._budget = budget
        self._horizon = FAR if horizon is None else horizon
        self._nearest_first = np.argsort(roads.travel[: roads.people], axis=1, kind="stable")
        self._random = np.array([seed % (_MODULUS - 1) + 1], np.int64)
        self._best = np.full(roads.people + roads.trucks, _END, np.int64)
        self._costs = np.full(2, np.inf)  # of the current tours and of the best

    def improve(self) -> Tours:
        """Anneal from the best tours so far. The first call builds some, even with no time left."""
        roads, budget = self._roads, self._budget
        current = self._best.copy()
        self._costs[0] = self._costs[1]
        rounds = min(roads.people**3 // 4 + 1, _MOST_ROUNDS)
        steps_per_round = 3 * min(roads.people, _MOST_REMOVED) * len(current) + 1
        slice_rounds = max(1, min(rounds // 20, _STEPS_PER_SLICE // steps_per_round))
        started, seconds = budget.elapsed, budget.remaining / 3 + 1e-9
        done, cooled = 0, 0.0
        while roads.people and cooled < 1:
            temperature = 2 * self._typical_leg() * 0.02**cooled
            _anneal.sized(rounds * steps_per_round, budget)(
                roads.travel, roads.way_out, roads.rates, self._nearest_first, self._horizon,
                current, self._best, self._costs, self._random, slice_rounds, temperature,
            )  # fmt: skip
            done += slice_rounds
            budget.report(Progress("improving pickup orders"))
            # The clock only hurries a run that is short of time, so that others are repeatable.
            is_hurried = budget.elapsed - started > seconds / 2
            cooled = max(done / rounds, is_hurried * (budget.elapsed - started) / seconds)
            if budget.stop_reason:
                break
        return [self._tour_of(truck) for truck in range(roads.trucks)]

    def _typical_leg(self) -> float:
        places = np.flatnonzero(self._best != _END)
        return float(self._roads.travel[places, self._best[places]].sum()) / self._roads.people

    def _tour_of(self, truck: int) -> list[int]:
        tour, place = [], self._roads.people + truck
        while (place := int(self._best[place])) != _END:
            tour.append(place)
        return tour


@Kernel
def _anneal(
    travel: Ints,
    way_out: Ints,
    rates: Floats,
    nearest_first: Ints,
    horizon: int,
    current: Ints,
    best: Ints,
    costs: Floats,
    random: Ints,
    rounds: int,
    temperature: float,
) -> None:
    places, people = travel.shape
    following = np.empty(places, np.int64)
    removed = np.empty(people, np.int64)
    is_removed = np.zeros(people, np.int64)
    load = np.empty(places, np.float64)  # by truck: the sum of its people's rates
    finish = np.empty(places, np.int64)  # by truck: the turn of its exit
    state = random[0]
    for _ in range(rounds):
        # Choose one person's nearest neighbours, in a random order; everybody, if there are no tours yet.
        state = state * _MULTIPLIER % _MODULUS
        centre = state % people
        state = state * _MULTIPLIER % _MODULUS
        count = people if costs[0] == np.inf else 1 + state % min(people, _MOST_REMOVED)
        for index in range(count):
            state = state * _MULTIPLIER % _MODULUS
            slot = state % (index + 1)
            removed[index] = removed[slot]
            removed[slot] = nearest_first[centre, index]
            is_removed[removed[slot]] = 1

        # Copy the tours without them.
        cost = 0.0
        for start in range(people, places):
            place, person, turn, load[start] = start, current[start], 0, 0.0
            while person != _END:
                if not is_removed[person]:
                    turn += travel[place, person]
                    cost += rates[person] * turn
                    load[start] += rates[person]
                    following[place] = person
                    place = person
                person = current[person]
            following[place] = _END
            finish[start] = turn + way_out[place]
            cost += _COST_PER_TURN_LATE * max(0, finish[start] - horizon)

        # Put each back where it adds least.
        for index in range(count):
            person = removed[index]
            is_removed[person] = 0
            least, chosen_start, chosen_place, chosen_finish = np.inf, 0, 0, 0
            for start in range(people, places):
                place, turn, behind = start, 0, load[start]
                while True:
                    after = following[place]
                    added = rates[person] * (turn + travel[place, person])
                    new_finish = turn + travel[place, person] + way_out[person]
                    if after != _END:
                        detour = travel[place, person] + travel[person, after] - travel[place, after]
                        added += behind * detour
                        new_finish = finish[start] + detour
                    if new_finish > horizon:
                        added += _COST_PER_TURN_LATE * (new_finish - max(finish[start], horizon))
                    if added < least and travel[place, person] < FAR:
                        least, chosen_start, chosen_place, chosen_finish = added, start, place, new_finish
                    if after == _END:
                        break
                    turn += travel[place, after]
                    behind -= rates[after]
                    place = after
            following[person] = following[chosen_place]
            following[chosen_place] = person
            load[chosen_start] += rates[person]
            finish[chosen_start] = chosen_finish
            cost += least

        state = state * _MULTIPLIER % _MODULUS
        if cost < costs[0] - temperature * np.log(state / _MODULUS):
            costs[0] = cost
            is_best = cost < costs[1]
            costs[1] = min(cost, costs[1])
            for place in range(places):
                current[place] = following[place]
                if is_best:
                    best[place] = following[place]
    random[0] = state
