"""Good routes, by ruin and recreate under annealing, after Christiaens and Vanden Berghe's string removals.

Nothing here is a proof. A good plan only lets the search discard more, and is the answer if time runs out.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from copy import copy, deepcopy

import numpy as np

from ...adapters.kernel import Floats
from ...core.budget import Budget, Progress
from ...core.claims import Options
from ...domains.legs import FAR
from ...domains.pickups import CostCurve
from .columns import STRAIGHT, Column
from .model import RoutingModel
from .recreating import MODULUS, Aim, ruin_and_recreate
from .tours import FIELDS, LEFT, SHELTER, STOP, TURN, Instance, Tours
from .trading import Orders, trade_and_kick

_HOT, _WARM, _COLD = 1.0, 0.03, 0.008  # temperatures, in the cost of delaying a whole tour by a typical drive
_REHEATED = 0.2
_ROUNDS_PER_PERSON, _HINTED_ROUNDS_PER_PERSON, _MOST_ROUNDS = 60, 10, 100_000
_LONG_TOUR = 8  # pickups; longer ones need more rounds
_FOR_LOADS = 3  # and so do loads, by this factor
_KICKS_PER_SLICE, _STEPS_PER_KICK = 500, 20_000
_KICKED = 0.3  # the temperature of the iterated local search, at first
_FEWEST_TO_TRADE = 20  # people
_MOST_TO_RESTART = 300  # people; among more, a fresh start does not catch up
_RUGGED = 30  # long tours among many people do better with several short runs
_CHARGE, _SAVING_CHARGE = 4.0, 0.3  # for leaving somebody behind, as so many waits until the last pickup
_ROUNDS_TO_DOUBLE = 2000  # the charge of somebody who stays behind
_STEPS_PER_SLICE, _SECONDS_PER_STEP = 10_000_000, 4e-9
_BRIEF_STEPS = 20_000_000
_SHARE_OF_TIME = 0.25  # of what is left, for one run at most
_MOST_TABLED_TURNS = 4096


class Annealer:
    def __init__(
        self, model: RoutingModel, options: Options, budget: Budget, *, is_brief: bool = False
    ) -> None:
        """`is_brief` where dives will follow, and need only a start."""
        self._model, self._budget, people = model, budget, len(model.people)
        self._classes = [number for number, trucks in enumerate(model.fleet) for _ in range(trucks)]
        self.instance = instance = _instance_of(model, self._classes, options.horizon)
        self._random = np.array([options.seed % (MODULUS - 1) + 1], np.int64)
        self._best, self._record = self._tours_from([]), np.full(2, np.inf)
        self._tour_size = people / max(len(self._classes), 1)
        self._is_brief = is_brief
        self._hardship = max(1, self._tour_size / _LONG_TOUR) ** 2
        has_loads = bool(instance.scarce.any() or model.rooms.rows)
        self._trades = self._hardship > 1 and people >= _FEWEST_TO_TRADE and not has_loads
        if self._trades:
            self._hardship = 1
        effort = max(self._hardship, _FOR_LOADS * has_loads)
        self._most_rounds = min(int(effort * people**3) // 4 + 1, _MOST_ROUNDS)
        self._steps_per_round = 40 * (people + len(self._classes)) + 1
        rounds = int(effort * min(people, _ROUNDS_PER_PERSON) * people)
        if is_brief:
            rounds = min(_HINTED_ROUNDS_PER_PERSON * people, _BRIEF_STEPS // self._steps_per_round)
        self._rounds = min(rounds + 1, self._most_rounds)

    def twin(self) -> "Annealer":
        """One for another thread, with dice of its own."""
        twin = copy(self)
        twin._random, twin._record = self._random * 2 % MODULUS, self._record.copy()
        twin._best = deepcopy(self._best)
        return twin

    @property
    def record(self) -> tuple[float, float]:
        """The best routes' weight lost and cost."""
        return self._record.item(0), self._record.item(1)

    def good_routes(self, hints: Sequence[Column] = ()) -> list[Column]:
        """The best so far, after a search that is longer each time, or a brief one from the hints.

        Hints come likeliest first, and may repeat people and trucks. Some routes are built come what may.
        """
        for _ in self.search_from(hints) if hints else self._search_afresh():
            self._budget.report(Progress("improving a plan"))
        return self.routes()

    def adopt(self, routes: Sequence[Column]) -> None:
        """They become the best if they are better, even when the time is up."""
        deque(self._cool(self._tours_from(routes), 1, _COLD), maxlen=0)

    def search_from(self, hints: Sequence[Column]) -> Iterator[float]:
        """A brief search. Like the others it yields its effort: seconds, as judged by the work done."""
        rounds = int(_HINTED_ROUNDS_PER_PERSON * len(self._model.people) * self._hardship)
        yield from self._run(hints, min(rounds, self._rounds), _WARM)

    def search_on(self) -> Iterator[float]:
        """A fresh start, and the best warmed up again."""
        rounds = min(self._rounds, _ROUNDS_PER_PERSON * len(self._model.people))
        self._rounds = min(self._rounds * 3 // 2 + 1, self._most_rounds)
        if len(self._model.people) <= _MOST_TO_RESTART:
            yield from self._run([], rounds, _HOT)
        if self._record[0]:
            yield from self._cool(self._tours_from(self.routes()), rounds, _WARM, is_saving=True)
        yield from self._run(self.routes(), self._rounds, _REHEATED)

    def _search_afresh(self) -> Iterator[float]:
        people = len(self._model.people)
        restarts = people <= _MOST_TO_RESTART and not self._is_brief
        runs = 1 + restarts * int(self._tour_size * people**0.5 // _RUGGED)
        for _ in range(runs):
            yield from self._run([], self._rounds // runs + 1, _HOT)
        if (lost := self._record[0]) and not self._is_brief:
            yield from self._cool(self._tours_from(self.routes()), 2 * self._rounds, _WARM, is_saving=True)
        if self._record[0] < lost:
            yield from self._cool(self._tours_from(self.routes()), self._rounds // 2, _WARM)
        self._rounds = min(3 * self._rounds, self._most_rounds)

    def _run(self, routes: Sequence[Column], rounds: int, heat: float) -> Iterator[float]:
        tours = self._tours_from(routes)
        if not self._trades:
            yield from self._cool(tours, rounds, heat)
            return
        yield from self._cool(tours, rounds // 4 + 1, heat)
        if tours.counts.any():
            yield from self._trade(tours, rounds // 8 + 1, min(heat, _KICKED))
            yield from self._cool(tours, rounds // 16 + 1, _COLD)

    def _trade(self, tours: Tours, kicks: int, heat: float) -> Iterator[float]:
        """It leaves the tours in their best order, still to be mended."""
        first = Orders(tours.visits[:, :, STOP], tours.counts, tours.visits[:, 0, TURN])
        orders, spare, best = (Orders(*map(np.copy, first)) for _ in range(3))
        search = trade_and_kick.sized(kicks * _STEPS_PER_KICK, self._budget)
        slices, delay = max(4, kicks // _KICKS_PER_SLICE), self._typical_delay()
        for done in range(slices):
            if not self._budget.stop_reason:
                temperature = delay * heat * (1 - done / slices)
                search(self.instance, (orders, spare, best), kicks // slices + 1, temperature, self._random)
                yield kicks / slices * _STEPS_PER_KICK * _SECONDS_PER_STEP
        tours.visits[:, :, STOP], tours.counts[:] = best.stops, best.counts

    def _cool(self, current: Tours, rounds: int, heat: float, *, is_saving: bool = False) -> Iterator[float]:
        """`is_saving` minimises the time that trucks are busy, which makes room for those left behind."""
        instance, budget = self.instance, self._budget
        if not len(instance.reachable) or (budget.stop_reason and self._record[0] < np.inf and rounds > 1):
            return
        tours = current, self._tours_from([]), self._best
        charge, rate = (
            self._wait_cost() * (_SAVING_CHARGE if is_saving else _CHARGE),
            instance.least_rates.mean(),
        )
        aim = Aim(charge * instance.weights, charge / _ROUNDS_TO_DOUBLE, float(rate) * is_saving, 0.0)
        steps_per_round = self._steps_per_round
        slice_rounds = max(min(rounds, 2), min(rounds // 20, _STEPS_PER_SLICE // steps_per_round))
        anneal = ruin_and_recreate.sized(rounds * steps_per_round, budget)
        started, seconds = budget.elapsed, _SHARE_OF_TIME * budget.remaining + 1e-9
        done, cooled = 0, 0.0
        while cooled < 1 and (self._record[0] or not is_saving):
            aim = aim._replace(temperature=self._typical_delay() * heat * (_COLD / heat) ** cooled)
            count = slice_rounds if self._record[0] < np.inf else 1  # a greedy plan comes first
            anneal(instance, aim, count, self._random, tours, self._record)
            yield count * steps_per_round * _SECONDS_PER_STEP
            # The clock only hurries a run that is short of time, so that others are repeatable.
            done, hurry = done + count, (budget.elapsed - started) / seconds
            cooled = 1 if budget.stop_reason else max(done / rounds, hurry * (hurry > 0.5))

    def _wait_cost(self) -> float:
        """For a unit of weight, until the busiest truck is done."""
        instance, firsts = self.instance, self._model.earliest[self.instance.reachable]
        turn = max(int(self._best.visits[:, :, TURN].max()), 4 * int(firsts.max()))
        costs = instance.costs[:, -1] + np.diff(instance.costs[:, -2:])[:, 0] * max(
            0, turn - instance.costs.shape[1]
        )
        return float((costs / instance.weights).max())

    def _typical_delay(self) -> float:
        counts, turns = self._best.counts, self._best.visits[:, :, TURN]
        driven = (turns[np.arange(len(counts)), counts] - turns[:, 0]).sum()
        return float(driven / max(counts.sum(), 1) * self._tour_size * self.instance.least_rates.mean())

    def _tours_from(self, routes: Sequence[Column]) -> Tours:
        """Of each route that has a truck and is mostly new, the part that is new."""
        model, shape = self._model, (len(self._classes), len(self._model.people) + 2)
        visits, counts = np.zeros((*shape, FIELDS), np.int64), np.zeros(shape[0], np.int64)
        visits[:, 0, SHELTER] = STRAIGHT
        idle: list[list[int]] = [[] for _ in model.classes]
        for truck, number in enumerate(self._classes):
            visits[truck, 0, [STOP, TURN]] = model.classes[number].start, model.classes[number].ready
            idle[number].append(truck)
        served = set[int]()
        for route in routes:
            if idle[route.truck] and 2 * len(dict(route.stops).keys() - served) > len(route.stops):
                truck, shelter = idle[route.truck].pop(), STRAIGHT
                visits[truck, 0, SHELTER] = route.end
                for (person, _), unloads in zip(route.stops, model.unloads(route), strict=True):
                    shelter = max(shelter, unloads)
                    if person not in served:
                        served.add(person)
                        counts[truck] += 1
                        visits[truck, counts[truck], [STOP, SHELTER]], shelter = (person, shelter), STRAIGHT
        taken, free = (
            np.zeros((shape[0], len(model.shelters)), np.int64),
            np.array(model.rooms.free, np.int64),
        )
        return Tours(visits, np.zeros((*shape, 2)), counts, np.full(len(model.people), LEFT), taken, free)

    def routes(self) -> list[Column]:
        routes = []
        for number, visits, count in zip(self._classes, self._best.visits, self._best.counts, strict=True):
            people, shelters, turns = visits[1 : count + 1, [STOP, SHELTER, TURN]].T.tolist()
            if people:
                routes.append(
                    Column.of(
                        number, list(zip(people, turns, strict=True)), shelters, visits.item(0, SHELTER)
                    )
                )
        return routes


def _instance_of(model: RoutingModel, classes: list[int], horizon: int | None) -> Instance:
    people, legs, curves = len(model.people), model.legs, [person.cost for person in model.people]
    latest, between = np.minimum(model.latest(horizon), FAR // 2), legs.shortest[:people, :people]
    unit = min((curve.slopes[0] for curve in curves), default=1)
    last_bend = max((curve.turns[-1] for curve in curves), default=1)
    turns = min(last_bend + 2, _MOST_TABLED_TURNS)
    return Instance(
        legs=legs,
        guards=model.packing.guards,
        capacities=np.array(model.capacities, np.int64)[classes],
        scarce=np.array(list(map(model.packing.scarce, model.capacities)), np.int64)[classes],
        demands=np.array(model.demands, np.int64),
        heads=np.array(model.rooms.heads, np.int64) * bool(model.rooms.rows),
        last_turns=model.rooms.within(horizon).last_turns if model.rooms.rows else np.empty((0, 0), np.int64),
        weights=np.array([person.weight for person in model.people], np.float64),
        latest=latest,
        unit=float(unit),
        costs=np.array([_tabled(curve, turns, unit) for curve in curves]),
        least_rates=np.array([min(curve.slopes) / unit for curve in curves]),
        is_plain=last_bend == 1 and len(legs.pieces) == legs.origins * legs.goals,
        reachable=np.flatnonzero(model.earliest <= latest),
        between=between + FAR * np.eye(people, dtype=np.int64),
        nearest_first=np.argsort(
            np.minimum(between, between.T) - FAR * np.eye(people), axis=1, kind="stable"
        ),
    )


def _tabled(curve: CostCurve, turns: int, unit: int) -> Floats:
    bends = [0, *curve.turns, max(curve.turns[-1], turns) + 1]
    return np.interp(np.arange(turns), bends, [curve(turn) / unit for turn in bends])
