"""Anneals who fetches whom, and in which order, as if the lessons were all that the constraints say."""

from random import Random

import numpy as np

from .....adapters.kernel import Flags, Floats, Ints, Kernel, SmallInts, helper
from .....domains.rescue.distance_table import FAR
from .....domains.rescue.task import NO_PLACE
from .lessons import Lessons
from .repair import Tours
from .router import Router

_MOST_DEPARTURES = 12  # the turns of setting out for which the legs are measured
_MOST_PLACES_SEARCHED = 3_000_000  # by one measuring, unless a single departure takes more
_MOST_TURNS_COSTED = 4096  # later ones are extrapolated
_MOST_MOVES = 200_000
_TURNS_OF_NOISE = (0, 0, 1, 2, 4)  # added to legs at random, for what the lessons do not explain
_TOUR_END = -1

# Legs by departure, origin and person, and the turns between departures. Then, by person: the cost by turn,
# that of leaving them, the first and last turn, and whom they may await. Last, the longest tour.
_Model = tuple[SmallInts, int, Floats, Floats, Ints, Ints, Flags, Flags, int]


class TourAnnealer:
    """The origins of legs are the people and then the starts."""

    def __init__(self, router: Router, usual_length: int) -> None:
        self._router, self._usual_length, task = router, usual_length, router.task
        self._people = [person.place for person in task.people]
        self._due = np.array(
            [min(one.last_turn, router.safe_until[one.place], FAR - 1) for one in task.people]
        )
        turns = np.arange(min(4 * usual_length + 2, _MOST_TURNS_COSTED))
        self._costs = np.empty((len(task.people), len(turns)))
        for costs, person in zip(self._costs, task.people, strict=True):
            bends = [turn for turn in (0, *person.cost.turns) if turn < turns[-1]] + [int(turns[-1])]
            costs[:] = np.interp(turns, bends, [person.cost(turn) / task.scale for turn in bends])
        self._losses = np.array([one.weight for one in task.people]) * 10 * float(self._costs[:, -1].sum())
        self._closures: Ints | None = None

    def measure_legs(self, lessons: Lessons) -> None:
        task, budget = self._router.task, self._router.budget
        closures = np.zeros((task.places, 2), np.int64)
        for place, closure in lessons.closure_at.items():
            closures[place] = closure.first, closure.last
        if self._closures is not None and (closures == self._closures).all():
            return
        origins, safe_until = [*self._people, *task.starts], np.array(self._router.safe_until)
        work = len(origins) * task.places
        most = _MOST_DEPARTURES if closures.any() or task.last_change else 1
        departures = max(1, min(most, _MOST_PLACES_SEARCHED // work))
        self._closures, self._interval = closures, self._usual_length // departures + 1
        self._legs = np.empty((departures, len(origins), len(self._people)), np.int32)
        for departure, origin in np.ndindex(departures, len(origins)):
            budget.check()
            self._legs[departure, origin] = _turns_from.sized(8 * work * departures, budget)(
                task.successors, safe_until, closures, origins[origin], departure * self._interval
            )[self._people]

    def near(self, tours: Tours, lessons: Lessons, random: Random) -> Tours:
        people, number = self._people, {place: number for number, place in enumerate(self._people)}
        left = sorted(set(people).difference(*tours))
        order = np.array(
            [number.get(stop, _TOUR_END) for tour in (*tours, left) for stop in (*tour, NO_PLACE)]
        )
        awaits = np.zeros((len(people), len(people)), np.bool_)
        for person, place in enumerate(people):
            awaits[person, [number[other] for other in lessons.awaited_by(place)]] = True
        dice = np.random.default_rng(random.getrandbits(32))
        noise = dice.integers(random.choice(_TURNS_OF_NOISE) + 1, size=self._legs.shape[1:], dtype=np.int32)
        first_turns = np.array([lessons.not_before(place) for place in people])
        model = (
            self._legs + noise, self._interval, self._costs, self._losses, first_turns, self._due,
            awaits.sum(axis=1) > 0, awaits, lessons.longest_tour,
        )  # fmt: skip
        moves = min(random.choice((1, 4, 16)) * len(people) * len(order) * 4, _MOST_MOVES)
        heat = 6 * random.random() * float(np.median(self._costs[:, -1] - self._costs[:, -2]))
        turns = np.zeros(len(people), np.int64)
        anneal = _anneal.sized(4 * moves * len(order), self._router.budget)
        order = anneal(model, order, turns, heat, dice.random((moves, 5)))
        parts = np.split(order, np.flatnonzero(order == _TOUR_END))[: len(tours)]
        return [[people[one] for one in part if one != _TOUR_END and turns[one] < FAR] for part in parts]


@Kernel
def _turns_from(successors: SmallInts, safe_until: Ints, closures: Ints, origin: int, start: int) -> Ints:
    """Breadth first. A place stays in the front while a closure keeps it from a neighbour."""
    turns = np.full(len(successors), FAR, np.int64)
    front, following = np.empty_like(turns), np.empty_like(turns)
    turns[origin], front[0], size, turn = 0, origin, 1, start
    while size:
        count, size, turn = size, 0, turn + 1
        for place in front[:count]:
            waits = False
            for end in successors[place]:
                if end != NO_PLACE and turns[end] == FAR and turn <= safe_until[end]:
                    if closures[end, 0] <= turn <= closures[end, 1]:
                        waits = True
                    else:
                        turns[end], following[size] = turn - start, end
                        size += 1
            if waits:
                following[size] = place
                size += 1
        front, following = following, front
    return turns


@Kernel
def _anneal(model: _Model, order: Ints, turns: Ints, heat: float, dice: Floats) -> Ints:
    """`order` has each truck's people and then those left behind, each list closed by _TOUR_END."""
    best, trial = order.copy(), order.copy()
    least = cost = _cost(model, order, turns)
    for move in range(len(dice)):
        one, other = int(dice[move, 0] * len(order)), int(dice[move, 1] * len(order))
        first, second = min(one, other), max(one, other)
        first_end = min(_run_end(order, first, dice[move, 2]), second)
        second_end = _run_end(order, second, dice[move, 3])
        at, is_reversed = first, move % 3 == 0
        for index in range(len(order)):
            trial[index] = order[index]
        for begin, end in ((second, second_end), (first_end, second), (first, first_end)):
            for index in range(begin, end):  # the two runs change places
                trial[at] = order[begin + end - 1 - index if is_reversed and begin == second else index]
                at += 1
        trial_cost = _cost(model, trial, turns)
        if trial_cost <= cost - heat * (1 - move / len(dice)) * np.log(1 - dice[move, 4]):
            order, trial, cost = trial, order, trial_cost
            if cost < least:
                best, least = order.copy(), cost
    _cost(model, best, turns)
    return best


@helper
def _run_end(order: Ints, begin: int, die: float) -> int:
    """Of a few people, or of the rest of their tour."""
    most, end = (0, 0, 1, 1, 1, 2, 3, len(order))[int(8 * die)], begin
    while end < begin + most and order[end] != _TOUR_END:
        end += 1
    return end


@helper
def _cost(model: _Model, order: Ints, turns: Ints) -> float:
    """Fills in the pickup turns. A truck skips whom it cannot take, whose turn is FAR."""
    legs, interval, costs, losses, first_turns, due, is_awaiting, awaits, longest_tour = model
    people, last_departure, last_costed = len(turns), len(legs) - 1, costs.shape[1] - 1
    turns[:] = 0
    total = 0.0
    for sweep in range(3 if is_awaiting.any() else 1):  # each waits for the turns of the one before
        total, truck, origin, turn, load = 0.0, people, people, 0, 0
        for person in order:
            if person == _TOUR_END:
                truck, origin, turn, load = truck + 1, truck + 1, 0, 0
                continue
            arrival = FAR
            if truck < legs.shape[1] and load < longest_tour:
                departure = min(turn // interval, last_departure) if last_departure else 0
                leg = int(legs[departure, origin, person])
                later_leg = int(legs[min(departure + 1, last_departure), origin, person])
                arrival = max(departure * interval + leg, turn + min(leg, later_leg), first_turns[person])
            if is_awaiting[person]:
                awaited = FAR
                for other in range(people):
                    if awaits[person, other]:
                        awaited = min(awaited, turns[other])
                is_deadlock = sweep == 2 and awaited >= turns[person]
                arrival = FAR if is_deadlock else max(arrival, awaited + 1)
            if arrival > due[person]:
                turns[person], total = FAR, total + losses[person]
            else:
                turns[person], origin, turn, load = arrival, person, arrival, load + 1
                total += costs[person, min(turn, last_costed)] * max(1.0, turn / last_costed)
    return total
