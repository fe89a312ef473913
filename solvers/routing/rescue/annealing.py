"""Good pickup orders: rewire the tours, take out some neighbours, put them back greedily, and anneal.

Nothing here is a proof. A good plan only lets the search discard more, and is the answer if time runs out.
"""

from collections.abc import Sequence

import numpy as np

from ....adapters.kernel import Floats, Ints, Kernel
from ....core.budget import Budget, Progress
from ....domains.pickups import NEVER
from ....domains.rescue.distance_table import FAR
from ..columns import Column
from .travel import TravelTimes

_END = -1
_MOST_REMOVED = 16
_ROUNDS_PER_PERSON = 10
_HOT, _WARM, _COLD = 1.0, 0.1, 0.02  # temperatures, in the cost of delaying a whole tour by a typical drive
_RUGGED = 30
_TIE = 1e-6  # the cost of a turn of length
_MOST_ROUNDS = 100_000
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
        self._tour_size = travel.people / max(travel.trucks, 1)
        self._hardship = max(1, self._tour_size / 8) ** 2  # long tours need more rounds
        per_person = min(travel.people, 6 * _ROUNDS_PER_PERSON) * self._hardship
        self._most_rounds = min(travel.people**3 // 4 + 1, _MOST_ROUNDS)
        self._rounds = min(int(per_person * travel.people) + 1, self._most_rounds)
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
        """Anneal from the best tours so far, longer each time. The first call builds some, come what may."""
        runs = 1 + int(self._tour_size * self._travel.people**0.5 // _RUGGED)
        for _ in range(runs):
            self._values[:2] = np.inf
            self._cool(np.full_like(self._best, _END), self._rounds // runs + 1, _HOT)
        self._rounds = min(4 * self._rounds, self._most_rounds)
        return self._tours()

    def improve_on(self, routes: Sequence[Column]) -> list[list[int]]:
        """The best tours so far, after a short anneal from the first of these routes that do not clash."""
        people = self._travel.people
        current, served = np.full_like(self._best, _END), set[int]()
        for route in routes:
            new = [person for person in dict(route.stops) if person not in served]
            if current[people + route.truck] == _END and 2 * len(new) > len(route.stops):
                current[[people + route.truck, *new[:-1]]] = new
                served.update(new)
        self._values[:2] = np.inf
        self._cool(current, min(self._rounds, int(_ROUNDS_PER_PERSON * people * self._hardship)), _WARM)
        return self._tours()

    def _cool(self, current: Ints, rounds: int, heat: float) -> None:
        travel, budget = self._travel, self._budget
        steps_per_round = 3 * min(travel.people, _MOST_REMOVED) * len(current) + 1
        if not self._is_plain:
            steps_per_round *= 1 + travel.people // max(2 * travel.trucks, 1)
        slice_rounds = max(1, min(rounds // 10, _STEPS_PER_SLICE // steps_per_round))
        links, loads = np.empty((7, len(current)), np.int64), np.empty(len(current))
        started, seconds = budget.elapsed, budget.remaining / 3 + 1e-9
        done, cooled = 0, 0.0
        while travel.people and cooled < 1:
            temperature = self._typical_leg() * self._tour_size * heat * (_COLD / heat) ** cooled
            _anneal.sized(rounds * steps_per_round, budget)(
                travel.durations, travel.set_out_by, self._latest, self._horizon, self._costs, self._rates,
                self._weights, self._is_plain, self._nearest_first, current, self._best, self._values,
                self._random, slice_rounds, temperature, links, loads,
            )  # fmt: skip
            done += slice_rounds
            if heat == _HOT:
                budget.report(Progress("improving pickup orders"))
            # The clock only hurries a run that is short of time, so that others are repeatable.
            is_hurried = budget.elapsed - started > seconds / 2
            cooled = max(done / rounds, is_hurried * (budget.elapsed - started) / seconds)
            if budget.stop_reason:
                break

    def _tours(self) -> list[list[int]]:
        return [self._tour_of(truck) for truck in range(self._travel.trucks)]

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
    links: Ints,
    load: Floats,
) -> None:
    origins, people, last = len(current), len(rates), costs.shape[1] - 1
    travel = durations[0]
    following, shaken, before_of, removed, is_placed = links[0], links[1], links[2], links[3], links[4]
    turn_at, finish = links[5], links[6]  # `finish` is by truck: the turn of its exit, on a plain map
    turn_at[:] = 0  # `load` is by truck too: the sum of its people's rates
    state = random[0]

    def arrival(origin: int, turn: int, goal: int) -> int:
        piece = 0
        while set_out_by[piece, origin, goal] < turn:
            piece += 1
        return int(turn + durations[piece, origin, goal])

    def cost_at(person: int, turn: int) -> float:
        return float(costs[person, min(turn, last)] + rates[person] * max(0, turn - last))

    for _ in range(rounds):
        state = state * _MULTIPLIER % _MODULUS
        centre = state % people
        neighbours = nearest_first[centre]
        state = state * _MULTIPLIER % _MODULUS
        count = 1 + state % min(people, _MOST_REMOVED)
        for origin in range(origins):
            shaken[origin], before_of[origin], following[origin], is_placed[origin] = (
                current[origin],
                _END,
                _END,
                1,
            )
        for origin in range(origins):
            if current[origin] != _END:
                before_of[current[origin]] = origin

        # Now and then go straight from the centre to a neighbour. Putting people back one by one never would.
        state = state * _MULTIPLIER % _MODULUS
        near, way = nearest_first[centre, state % min(people, _MOST_REMOVED)], state // 1024 % 6
        if way < 3 and near != centre and before_of[near] != _END and before_of[centre] != _END:
            state = state * _MULTIPLIER % _MODULUS
            if state % 4 == 0:  # or from a start to anybody
                centre = people + state // 4 % (origins - people)
            for _swap in range(2):
                origin = centre
                while origin != _END and origin != near:
                    origin = current[origin]
                if origin == near:
                    break
                centre, near = near, centre
            after, count = current[centre], count // 2
            if after != _END and way == 2:  # mend the other seam
                neighbours = nearest_first[after]
            if origin != near and way:  # two trucks trade the rest of their tours
                shaken[centre], shaken[before_of[near]] = near, after
            elif origin != near:  # or one hands over a stretch
                origin, state = near, state * _MULTIPLIER % _MODULUS
                for _step in range(state % _MOST_REMOVED):
                    origin = origin if current[origin] == _END else current[origin]
                shaken[centre], shaken[origin], shaken[before_of[near]] = near, after, current[origin]
            elif after != near and way == 0:  # the stretch up to the neighbour is reversed
                while origin != after:
                    shaken[origin], origin = before_of[origin], before_of[origin]
                shaken[centre], shaken[after] = near, current[near]
            elif after != near:  # or put off, for a while or until the end
                state = state * _MULTIPLIER % _MODULUS
                for _step in range(people if way == 1 else state % _MOST_REMOVED):
                    origin = origin if current[origin] == _END else current[origin]
                shaken[centre], shaken[origin], shaken[before_of[near]] = near, after, current[origin]

        # Copy the tours without the centre's nearest, and without those who would now be late.
        for index in range(count):
            is_placed[neighbours[index]] = 0
        lost, cost = weights.sum(), 0.0
        for start in range(people, origins):
            origin, person, load[start] = start, shaken[start], 0.0
            while person != _END:
                turn = arrival(origin, turn_at[origin], person) if is_placed[person] else FAR
                if turn <= latest[person]:
                    lost, cost = lost - weights[person], cost + cost_at(person, turn)
                    load[start] += rates[person]
                    following[origin], turn_at[person], origin = person, turn, person
                    is_placed[person] = 2
                person = shaken[person]
            finish[start] = turn_at[origin] + travel[origin, people]

        # Shuffle them. Those who were in no tour join in, if near, or if these tours are new.
        reach, count = people if values[0] == np.inf else min(people, 2 * _MOST_REMOVED), 0
        for index in range(people):
            person = neighbours[index]
            if is_placed[person] != 2 and (index < reach or before_of[person] != _END):
                state = state * _MULTIPLIER % _MODULUS
                slot = state % (count + 1)
                removed[count] = removed[slot]
                removed[slot] = person
                count += 1

        # Put each back where it adds least, if anywhere.
        for index in range(count):
            person = removed[index]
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

        cost += _TIE * finish[people:].max() if origins > people else 0.0
        state = state * _MULTIPLIER % _MODULUS
        if (lost, cost) < (values[0], values[1] - temperature * np.log(state / _MODULUS)):
            values[0], values[1] = lost, cost
            for origin in range(origins):
                current[origin] = following[origin]
            if (lost, cost) < (values[2], values[3]):
                values[2], values[3] = lost, cost
                for origin in range(origins):
                    best[origin] = following[origin]
    random[0] = state
