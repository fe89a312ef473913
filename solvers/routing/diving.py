"""Diving: give one truck a route that the master problem likes, solve again for the rest, and repeat.

Each dive frees a few trucks of the current plan, and keeps the others' routes. Nothing here is a proof.
"""

from collections.abc import Generator, Iterator, Sequence
from itertools import compress, cycle, repeat

import numpy as np

from ...adapters.kernel import Flags, Ints
from ...core.budget import Budget
from ...core.claims import Options
from .bounds import DualPrices
from .column_generation import Relaxation, first_penalties
from .columns import STRAIGHT, Column
from .cuts import Cut
from .model import RoutingModel
from .objective import Objective
from .remainder import Remainder, RemainderSolver
from .route_graph import MOST_STOPS, Routes
from .tours import Instance, cost_at

_FEWEST_TRUCKS, _FEWEST_PEOPLE, _LONGEST_TOUR = 6, 36, 16  # where dives beat annealing
_MOST_PEOPLE_AT_ONCE = 300  # with up to four sizes of truck, as each has a graph
_CHARGE = 10  # leaving somebody behind costs so many times what fetching them last would
_FEWEST_FREED, _SPREAD = 25, 25  # people: at first, and how many more by chance
_BOLDLY_FREED = 20  # more, once dives have long failed
_GROWTH = 3  # more, after a dive that had nothing to gain; after any other, one fewer
_DEEPLY_FREED, _DEEP_WIDTH = (80, 120), 4  # now and then
_DEEP_GAP = 5  # ordinary dives between two deep ones
_MOST_FOR_DEPTH = 150  # people; among more, many small dives pay better than deep or growing ones
_MOST_RETRIED = 12  # of those who are left behind, in one dive
_WIDTH, _CANDIDATES = 2, 3  # the remainders kept at each depth, and the routes tried in each
_SETTLED, _NEARLY_SETTLED = 0.0005, 0.02  # as `from_afar` takes them: for everybody, and for one dive
_STALE, _FEW = 0.8, 12  # a graph is built anew for this share of its people, if it had more than a few
_PATIENCE = 2.5  # dives that fail, for each truck
_BY_EXCESS = 0.6  # the share of dives that free the routes of most reduced cost
_SMALL_RISE = 0.04  # of a person's mean cost: after a route that adds so little, no other is tried
_NOISE = 0.3
_WORSE = 0.1  # of a route's mean cost: by how much a dive's plan may be worse than the last
_SURCHARGE = 0.2  # for each dive that somebody stays behind, as to leave another may be a way on


def is_worth_diving(model: RoutingModel) -> bool:
    people, trucks = len(model.people), sum(model.fleet)
    return (
        not model.trucks_meet
        and trucks >= _FEWEST_TRUCKS
        and _FEWEST_PEOPLE <= people <= _LONGEST_TOUR * trucks
    )


class Diver:
    def __init__(self, model: RoutingModel, instance: Instance, options: Options, budget: Budget) -> None:
        self._model, self._instance, self._people = model, instance, len(model.people)
        self._solver = RemainderSolver(model, instance, options.horizon, budget)
        self._random = np.random.default_rng(abs(options.seed))
        self._sides = np.array([0] * self._people + [*model.rooms.free, *model.fleet], np.int64)
        self._sides[instance.reachable] = 1
        self._prices = np.zeros(len(self._sides))  # the root's, or else each person's latest
        self._charges, self._surcharges = np.zeros((2, self._people))
        self._routes: list[Column] = []
        self._least, self._failures = (
            np.inf,
            0,
        )  # since it last set out: the best value, and the dives after it
        self._last_turn, self._patience = 0, _PATIENCE * sum(model.fleet)
        self._may_deepen = self._people <= _MOST_FOR_DEPTH
        self._are_deep = cycle([self._may_deepen] + [False] * _DEEP_GAP)
        self._freed = _FEWEST_FREED + min(self._people // 5, _SPREAD // 2)
        self.root: Remainder | None = None

    def begin(self, routes: Sequence[Column]) -> Iterator[float]:
        """Solves the whole master problem unless it is too large, and dives from there. Yields its effort."""
        instance, stops = self._instance, [stop for route in routes for stop in route.stops]
        last = max([*self._model.earliest[instance.reachable].tolist(), *dict(stops).values()], default=1)
        self._last_turn = min(3 * last // 2, int(instance.latest.max()))
        dearest = max(cost_at(instance.costs, p, last) / instance.weights[p] for p in range(self._people))
        self._routes, self._charges = list(routes), _CHARGE * dearest * instance.weights
        known = self._tabled(routes)
        self._prices[: self._people] = 2 * known.costs.sum() / max(len(stops), 1)
        for person, turn in stops:
            self._prices[person] += cost_at(instance.costs, person, turn)
        if self._people * max(1, len(set(self._model.capacities)) / 4) <= _MOST_PEOPLE_AT_ONCE:
            whole = Remainder(Routes.blank(), self._sides, self._charges, self._prices, known)
            self.root = yield from self._solver.from_afar(whole, self._last_turn, _SETTLED)
            self._prices = self.root.prices
            yield from self.start_afresh(1)

    def start_afresh(self, width: int) -> Iterator[float]:
        """With a dive for the whole fleet."""
        if self.root and (found := (yield from self._search(self.root, np.inf, np.nan, width))):
            self.go_on_from(self._columns(found.given))

    @property
    def is_astray(self) -> bool:
        return self._failures > self._patience

    def _value(self) -> float:
        """Of the current plan."""
        stops = dict(stop for route in self._routes for stop in route.stops)
        cost = sum(cost_at(self._instance.costs, *stop) for stop in stops.items())
        return cost + float(self._charges.sum() - self._charges[list(stops)].sum())

    @property
    def routes(self) -> list[Column]:
        """The current plan, which need not be the best so far."""
        return self._routes

    def go_on_from(self, routes: Sequence[Column]) -> None:
        self._routes = list(routes)
        self._least, self._failures = self._value(), 0
        self._surcharges[:] = 0

    def dive(self) -> Iterator[float]:
        """Yields its effort. The more dives have failed, the worse a plan it may go on with."""
        if not len(self._instance.reachable):
            return
        boldness, self._failures = min(1, self._failures / self._patience * 2), self._failures + 1
        people = self._people
        is_left = self._sides[:people] > 0
        is_left[[person for route in self._routes for person, _ in route.stops]] = False
        if is_deep := bool(self.root) and next(self._are_deep):
            most = self._random.uniform(*_DEEPLY_FREED)
        else:
            most = self._freed + self._random.uniform(0, _SPREAD + boldness * _BOLDLY_FREED)
        is_freed, retried = self._neighbourhood(is_left, most)
        freed, kept = (
            self._tabled(list(compress(self._routes, is_freed))),
            list(compress(self._routes, ~is_freed)),
        )
        sides = self._sides.copy()
        sides[:people] = 0
        sides[retried] = sides[[p for route in compress(self._routes, is_freed) for p, _ in route.stops]] = 1
        sides[people:] = [*self._model.rooms.after(kept).free, *self._model.fleet]
        np.subtract.at(sides, [self._model.legs.goals + route.truck for route in kept], 1)
        self._surcharges += _SURCHARGE * boldness * is_left
        charges = self._charges * (1 + self._surcharges)
        value = freed.costs.sum() + charges[retried].sum()
        to_beat = value + _WORSE * boldness * freed.costs.sum() / max(len(freed.costs), 1)
        if self.root:
            part = Remainder(Routes.blank(), sides, charges, self._prices, self.root.columns.joined(freed))
            part = self._solver.solved(part._replace(graph=self.root.graph), np.inf)
            part = self._solver.solved(self._solver.with_new_graph(part, self._last_turn), to_beat)
        else:
            part = Remainder(Routes.blank(), sides, charges, self._prices, freed)
            part = yield from self._solver.from_afar(part, self._last_turn, _NEARLY_SETTLED)
            self._prices = np.where(sides > 0, part.prices, self._prices)
        yield self._solver.effort_since()
        growth = -1 if part.value < value * (1 - _SETTLED) else _GROWTH
        self._freed = min(max(self._freed + growth * self._may_deepen, _FEWEST_FREED), _DEEPLY_FREED[0])
        if found := (yield from self._search(part, to_beat, value, _DEEP_WIDTH if is_deep else _WIDTH)):
            self._routes = kept + self._columns(found.given)
            if self._value() < self._least:
                self.go_on_from(self._routes)

    def start_for(self, objective: Objective, cuts: Sequence[Cut]) -> Relaxation:
        """The root's prices and columns, from which a tree's root has little left to do."""
        assert self.root
        rooms, prices = self._model.rooms, self.root.prices * (self._instance.unit / objective.grains)
        tolls = {row: -prices.item(row.shelter) for row in rooms.rows if row.shelter is not None}
        people, penalties = prices[: self._people], {row: toll for row, toll in tolls.items() if toll > 0}
        duals = DualPrices(people, first_penalties(people, cuts) | penalties)
        return Relaxation(duals, self._columns(self.root.columns))

    def _neighbourhood(self, is_left: Flags, most: float) -> tuple[Flags, Ints]:
        """Routes that come near one person at about their turn, or dear ones; and some left nearby."""
        random, instance, left = self._random, self._instance, np.flatnonzero(is_left)
        centre = random.choice(left if len(left) and random.random() < 0.5 else instance.reachable)
        turns = np.minimum(instance.latest, self._last_turn)
        for person, turn in (stop for route in self._routes for stop in route.stops):
            turns[person] = turn
        apart = np.minimum(instance.between[centre], instance.between[:, centre])
        apart[centre] = 0
        apart = (apart + abs(turns - turns[centre]) / 4) * random.uniform(1, 2, len(apart))
        short = np.flatnonzero(list(map(_is_short, self._routes)))
        if self.root and random.random() < _BY_EXCESS:
            routes = self._tabled(self._routes)
            excess = (routes.costs - (self._prices[routes.rows] * routes.entries).sum(axis=1)).clip(0)
            keys = -(excess + excess.sum() / (3 * len(short) + 1)) * random.random(len(short))
        else:
            keys = np.array([min(apart[person] for person, _ in self._routes[one].stops) for one in short])
        order, is_freed = short[np.argsort(keys)], np.zeros(len(self._routes), np.bool_)
        sizes = np.array([len(self._routes[one].stops) for one in order])
        is_freed[order] = np.cumsum(sizes) - sizes / 2 < most
        return is_freed, left[np.argsort(apart[left])[:_MOST_RETRIED]]

    def _search(
        self, top: Remainder, to_beat: float, known: float, width: int
    ) -> Generator[float, None, Remainder | None]:
        """A beam search for a plan that is worth less than `to_beat`, and other than `known`."""
        level, best, seen = [top], None, set[frozenset[bytes]]()
        while level:
            following: list[Remainder] = []
            for parent in level:
                for routes in (
                    self._choices(parent, _CANDIDATES + width // 4) if parent.value < to_beat else ()
                ):
                    child = parent.after(routes)
                    key = frozenset(map(bytes, np.sort(child.given.rows)))
                    if key in seen or child.sides.min() < 0:
                        continue
                    seen.add(key)
                    enough = following[-1].value if len(following) == width else to_beat
                    child = self._solver.solved(child, min(enough, to_beat))
                    yield self._solver.effort_since()
                    if child.value < to_beat and len(child.shares):
                        following = sorted([*following, child], key=lambda one: one.value)[:width]
                    elif child.value < to_beat and not abs(child.value - known) < 1e-6:
                        best, to_beat = child, child.value - 1e-3
                    if child.value < parent.value * (1 + _SMALL_RISE / self._people):
                        break
            level = [self._refreshed(one) for one in following]
        return best

    def _refreshed(self, part: Remainder) -> Remainder:
        """A graph lacks the legs that become best once most of its people are gone."""
        if part.graphed > _FEW and part.sides[: self._people].sum() < _STALE * part.graphed:
            return self._solver.solved(self._solver.with_new_graph(part, self._last_turn), np.inf)
        return part

    def _choices(self, parent: Remainder, count: int) -> list[Routes]:
        """All routes at once if they are whole, or else each of the likeliest that is not."""
        shares = parent.shares
        if not len(split := np.flatnonzero(shares < 0.999)):
            return [parent.columns.only(np.arange(len(shares)))]
        order = np.argsort(-shares[split] * self._random.uniform(1, 1 + _NOISE, len(split)))
        return [parent.columns.only(split[[one]]) for one in order[:count]]

    def _tabled(self, columns: Sequence[Column]) -> Routes:
        """Those that are short enough."""
        columns = list(filter(_is_short, columns))
        routes, instance, goals = Routes.blank(len(columns)), self._instance, self._model.legs.goals
        for number, column in enumerate(columns):
            visits, heads = [(goals + column.truck, 1, 0)], 0
            for (person, turn), shelter in zip(
                column.stops, column.unloads or repeat(STRAIGHT), strict=False
            ):
                if shelter != STRAIGHT:
                    visits, heads = [*visits, (shelter, heads, 0)], 0
                visits, heads = [*visits, (person, 1, turn)], heads + instance.heads[person]
                routes.costs[number] += cost_at(instance.costs, person, turn)
            visits = [*visits, (max(column.end, self._people), heads, 0)][::-1]
            for table, values in zip(routes[1:], zip(*visits, strict=True), strict=True):
                table[number, : len(visits)] = values
        return routes

    def _columns(self, routes: Routes) -> list[Column]:
        columns, goals = [], self._model.legs.goals
        for rows, turns in zip(routes.rows.tolist(), routes.turns.tolist(), strict=True):
            start = rows.index(max(rows))
            places = [place for place in range(start - 1, 0, -1) if rows[place] < self._people]
            unloads = [rows[at + 1] if self._people <= rows[at + 1] < goals else STRAIGHT for at in places]
            stops, end = (
                [(rows[at], turns[at]) for at in places],
                rows[0] if self._model.rooms.rows else STRAIGHT,
            )
            columns.append(Column.of(rows[start] - goals, stops, unloads, end))
        return columns


def _is_short(route: Column) -> bool:
    return len(route.stops) + len(route.unloads) - route.unloads.count(STRAIGHT) + 2 <= MOST_STOPS
