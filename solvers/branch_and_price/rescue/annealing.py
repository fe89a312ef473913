"""Good pickup orders, quickly: remove some neighbouring people, put them back greedily, and anneal.

Nothing here is a proof. A good plan only lets the search discard more, and is the answer if time runs out.
"""

import numpy as np

from ....adapters.kernel import Floats, Ints, Kernel
from ....astar.rescue.distance_table import FAR
from ....core.budget import Budget, Progress
from ....domains.pickups import NEVER
from .travel import TravelTimes

_END = -1
_MOST_REMOVED = 20
_MOST_ROUNDS = 200_000
_STEPS_PER_SLICE = 20_000_000
_MOST_TABLED_TURNS = 4096
_MODULUS, _MULTIPLIER = 2_147_483_647, 48_271  # a Lehmer generator runs alike interpreted and compiled


class TourAnnealer:
    """Tours are linked lists: `following[origin]` is the next person. Some people may be in none."""

    def __init__(self, travel: TravelTimes, horizon: int | None, seed: int, budget: Budget) -> None:
        self._travel, self._budget = travel, budget
        task, people = travel.task, travel.task.people
        self._horizon = FAR - 1 if horizon is None else min(horizon, FAR - 1)
        self._latest = np.minimum(travel.latest(horizon), FAR - 1)
        self._nearest_first = np.argsort(travel.shortest[: travel.people], axis=1, kind="stable")
        self._random = np.array([seed % (_MODULUS - 1) + 1], np.int64)
        self._best = np.full(len(travel.origins), _END, np.int64)
        self._values = np.full(4, np.inf)  # lost and cost: of the current tours, and of the best

        # A detour's cost has a closed form if it delays everybody behind it alike, at a constant rate.
        has_last_turns = any(person.last_turn < NEVER for person in people)
        self._is_plain = task.is_linear and not travel.has_closings and not has_last_turns
        turns = np.arange(min(task.last_change + 2, _MOST_TABLED_TURNS))
        unit = min((person.cost.slopes[0] for person in people), default=1)
        self._costs = np.empty((len(people), len(turns)))
        for row, curve in zip(self._costs, (person.cost for person in people), strict=True):
            ends = [*curve.turns, max(curve.turns[-1], len(turns)) + 1]
            row[:] = np.interp(turns, [0, *ends], [curve(turn) / unit for turn in (0, *ends)])
        self._rates = np.array([person.cost.slopes[-1] / unit for person in people], np.float64)
        self._weights = np.array([person.weight for person in people], np.float64)

    def improve(self) -> list[list[int]]:
        """Anneal from the best tours so far. The first call builds some, even with no time left."""
        travel, budget = self._travel, self._budget
        current = self._best.copy()
        self._values[:2] = self._values[2:]
        rounds = min(travel.people**3 // 4 + 1, _MOST_ROUNDS)
        steps_per_round = 3 * min(travel.people, _MOST_REMOVED) * len(current) + 1
        if not self._is_plain:
            steps_per_round *= 1 + travel.people // max(2 * travel.trucks, 1)
        slice_rounds = max(1, min(rounds // 20, _STEPS_PER_SLICE // steps_per_round))
        started, seconds = budget.elapsed, budget.remaining / 3 + 1e-9
        done, cooled = 0, 0.0
        while travel.people and cooled < 1:
            temperature = 1.7 * self._typical_leg() * 0.02**cooled
            _anneal.sized(rounds * steps_per_round, budget)(
                travel.durations, travel.set_out_by, self._latest, self._horizon, self._costs, self._rates,
                self._weights, self._is_plain, self._nearest_first, current, self._best, self._values,
                self._random, slice_rounds, temperature,
            )  # fmt: skip
            done += slice_rounds
            budget.report(Progress("improving pickup orders"))
            # The clock only hurries a run that is short of time, so that others are repeatable.
            is_hurried = budget.elapsed - started > seconds / 2
            cooled = max(done / rounds, is_hurried * (budget.elapsed - started) / seconds)
            if budget.stop_reason:
                break
        return [self._tour_of(truck) for truck in range(travel.trucks)]

    def _typical_leg(self) -> float:
        origins = np.flatnonzero(self._best != _END)
        legs = self._travel.shortest[origins, self._best[origins]]
        return float(legs @ self._rates[self._best[origins]]) / max(len(legs), 1)

    def _tour_of(self, truck: int) -> list[int]:
        tour, place = [], self._travel.people + truck
        while (place := int(self._best[place])) != _END:
            tour.append(place)
        return tour


@Kernel
def _anneal(
    durations: Ints,
    set_out_by: Ints,
    latest: Ints,
    horizon: int,
    costs: Floats,
    rates: Floats,
    weights: Floats,
    is_plain: bool,
    nearest_first: Ints,
    current: Ints,
    best: Ints,
    values: Floats,
    random: Ints,
    rounds: int,
    temperature: float,
) -> None:
    origins, people, last = len(current), len(rates), costs.shape[1] - 1
    travel = durations[0]
    following = np.full(origins, _END, np.int64)
    removed = np.empty(people, np.int64)
    is_removed = np.zeros(people, np.int64)
    turn_at = np.zeros(origins, np.int64)
    load = np.empty(origins, np.float64)  # by truck: the sum of its people's rates
    finish = np.empty(origins, np.int64)  # by truck: the turn of its exit, on a plain map
    state = random[0]

    def arrival(origin: int, turn: int, goal: int) -> int:
        piece = 0
        while set_out_by[piece, origin, goal] < turn:
            piece += 1
        return int(turn + durations[piece, origin, goal])

    def cost_at(person: int, turn: int) -> float:
        return float(costs[person, min(turn, last)] + rates[person] * max(0, turn - last))

    for _ in range(rounds):
        # Choose one person's nearest neighbours, in a random order; everybody, if there are no tours yet.
        state = state * _MULTIPLIER % _MODULUS
        centre = state % people
        state = state * _MULTIPLIER % _MODULUS
        count = people if values[0] == np.inf else 1 + state % min(people, _MOST_REMOVED)
        for index in range(count):
            state = state * _MULTIPLIER % _MODULUS
            slot = state % (index + 1)
            removed[index] = removed[slot]
            removed[slot] = nearest_first[centre, index]
            is_removed[removed[slot]] = 1

        # Copy the tours without them.
        following[:] = _END
        lost, cost = weights.sum(), 0.0
        for start in range(people, origins):
            origin, person, load[start] = start, current[start], 0.0
            while person != _END:
                turn = FAR if is_removed[person] else arrival(origin, turn_at[origin], person)
                if turn <= latest[person]:
                    lost, cost = lost - weights[person], cost + cost_at(person, turn)
                    load[start] += rates[person]
                    following[origin], turn_at[person], origin = person, turn, person
                person = current[person]
            following[origin], finish[start] = _END, turn_at[origin] + travel[origin, people]

        # Put each back where it adds least, if anywhere.
        for index in range(count):
            person = removed[index]
            is_removed[person] = 0
            least, chosen_start, chosen_origin = np.inf, 0, 0
            for start in range(people, origins):
                origin, behind = start, load[start]
                while origin != _END:
                    after, turn = following[origin], arrival(origin, turn_at[origin], person)
                    added = cost_at(person, turn)
                    if turn > latest[person] or added >= least:
                        break  # later places in this tour are no sooner
                    if is_plain and after != _END:
                        detour = turn + travel[person, after] - turn_at[after]
                        added += behind * detour if finish[start] + detour <= horizon else np.inf
                        behind -= rates[after]
                    elif not is_plain:
                        before, delayed = person, after
                        while delayed != _END and added < least:
                            turn = arrival(before, turn, delayed)
                            extra = cost_at(delayed, turn) - cost_at(delayed, turn_at[delayed])
                            added += extra if turn <= latest[delayed] else np.inf
                            before, delayed = delayed, following[delayed]
                    if added < least:
                        least, chosen_start, chosen_origin = added, start, origin
                    origin = after
            if least < np.inf:
                following[person], following[chosen_origin] = following[chosen_origin], person
                load[chosen_start] += rates[person]
                lost, cost, origin = lost - weights[person], cost + least, chosen_origin
                while following[origin] != _END:
                    turn_at[following[origin]] = arrival(origin, turn_at[origin], following[origin])
                    origin = following[origin]
                finish[chosen_start] = turn_at[origin] + travel[origin, people]

        state = state * _MULTIPLIER % _MODULUS
        if (lost, cost) < (values[0], values[1] - temperature * np.log(state / _MODULUS)):
            values[0], values[1] = lost, cost
            current[:] = following
            if (lost, cost) < (values[2], values[3]):
                values[2], values[3] = lost, cost
                best[:] = following
    random[0] = state
