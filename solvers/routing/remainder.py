"""The master problem for what a dive has left, by column generation on a route graph."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from ...adapters.kernel import Floats, Ints
from ...core.budget import Budget
from ...domains.legs import FAR
from .model import RoutingModel
from .rooms import UNLIMITED
from .route_graph import Graph, Routes, cheapest_routes, promising_graph
from .simplex import LinearProgram
from .tours import Instance

_ARCS_PER_PERSON = 1200
_REACH, _TOLERANCE = 0.5, 0.05  # of a person's mean cost: how far a price may move, and a gain to ignore
_MOST_SLACK = 0.05  # of a person
_COLUMNS_PER_ROW = 5  # that are handed on
_MOST_ROUNDS, _MOST_GRAPHS = 200, 14
_SECONDS_PER_ROUND, _SECONDS_PER_PAIR = 9e-6, 5e-6  # by row, and by two people in a graph


class Remainder(NamedTuple):
    """Rows are numbered as in a route graph."""

    given: Routes
    sides: Ints  # by row: whether a person waits, a shelter's room, a class's idle trucks
    charges: Floats  # by person, for leaving them behind
    prices: Floats
    columns: Routes  # once it is solved, those with a share come first
    graph: Graph | None = None
    graphed: int = 0  # the people who waited when it was built
    value: float = np.inf  # an estimate, with the cost of the routes that are given
    shares: Floats = np.empty(0)
    has_converged: bool = True

    def after(self, routes: Routes) -> "Remainder":
        used = np.bincount(routes.rows.ravel() + 1, routes.entries.ravel(), len(self.sides) + 1)[1:]
        return self._replace(given=self.given.joined(routes), sides=self.sides - used.astype(np.int64))


class RemainderSolver:
    def __init__(self, model: RoutingModel, instance: Instance, horizon: int | None, budget: Budget) -> None:
        self._instance, self._budget, self._people = instance, budget, len(model.people)
        self._end, goals = min(FAR if horizon is None else horizon, FAR - 1), model.legs.goals
        classes = enumerate(zip(model.classes, model.capacities, strict=True))
        self._starts = np.array([(goals + row, one.start, one.ready, load) for row, (one, load) in classes])
        self._found, self._gains = (
            Routes.blank(goals + len(model.classes)),
            np.empty(goals + len(model.classes)),
        )
        self._effort = 0.0

    def effort_since(self) -> float:
        """Since it was last asked: seconds, as judged by the work done."""
        effort, self._effort = self._effort, 0.0
        return effort

    def from_afar(self, part: Remainder, last_turn: int, settled: float) -> Generator[float, None, Remainder]:
        """Solves it from poor prices, until a new graph changes no more than this share of its value."""
        for graphs in range(_MOST_GRAPHS):
            before, rounds = part.value, 8 + 4 * graphs
            part = self.solved(self.with_new_graph(part, last_turn), np.inf, rounds)
            yield self.effort_since()
            if part.has_converged and abs(part.value - before) <= settled * part.value:
                break
        return self.solved(part, np.inf)

    def with_new_graph(self, part: Remainder, last_turn: int) -> Remainder:
        people, starts = np.flatnonzero(part.sides[: self._people]), self._starts
        if not len(people) or not len(starts := starts[part.sides[starts[:, 0]] > 0]):
            return part
        self._effort += _SECONDS_PER_PAIR * len(people) ** 2
        arcs, turns = _ARCS_PER_PERSON * len(people), (last_turn, self._end)
        graph = promising_graph(self._instance, starts, people, turns, part.prices, arcs, self._budget)
        return part._replace(graph=graph, graphed=len(people))

    def solved(self, part: Remainder, too_much: float, rounds: int = _MOST_ROUNDS) -> Remainder:
        """Its value is infinite if it looks like being too much. Prices are held in a box that moves."""
        sides, instance, shelters = part.sides, self._instance, self._instance.legs.shelters
        people, trucks = np.flatnonzero(sides[: self._people]), int(sides[self._people + shelters :].sum())
        given, charges, count = float(part.given.costs.sum()), part.charges[people], len(people)
        if not (count and trucks and part.graph):
            return part._replace(value=given + float(charges.sum()), shares=np.empty(0))
        rows = np.flatnonzero((sides > 0) & (sides < UNLIMITED))
        places, barred = np.full(len(sides) + 1, -1), np.where(sides > 0, 0, -np.inf)
        places[rows] = np.arange(len(rows))
        program, slacks = LinearProgram(sides[rows].astype(np.float64), self._budget), 2 * len(rows)
        program.costs[len(rows) + count :] = 100 * charges.sum()
        fit = (part.columns.entries <= np.append(sides, 0)[part.columns.rows]).all(axis=1)
        new, columns = part.columns.only(np.flatnonzero(fit)), []
        scale = float(np.median(part.prices[people].clip(1, charges / 3))) / 3
        centre, reach, estimate = part.prices[people], _REACH * scale, -np.inf
        price = cheapest_routes.sized(len(part.graph.targets), self._budget)
        has_converged = False
        for _ in range(rounds):
            is_entry = (at := places[new.rows]) >= 0
            program.add(new.costs, is_entry.sum(axis=1), at[is_entry], new.entries[is_entry])
            columns.append(new)
            program.costs[:count] = np.minimum(centre + reach, charges)
            program.costs[len(rows) : len(rows) + count] = np.minimum(reach - centre, 0)
            self._effort += _SECONDS_PER_ROUND * len(rows) * max(1, len(rows) / 100)
            if not program.solve():
                return part._replace(value=np.inf, shares=np.empty(0))
            prices, value = np.zeros(len(sides)), given + program.value
            prices[rows] = program.duals
            found = price(part.graph, instance.heads, shelters, prices + barred, self._found, self._gains)
            gain, new = self._gains[:found].max(initial=0), self._found.only(np.arange(found))
            if (bound := value - gain * trucks / 2) > too_much:
                return part._replace(value=np.inf, shares=np.empty(0))
            if bound > estimate or gain < _TOLERANCE * scale:
                centre, estimate = prices[people], bound
            if gain < _TOLERANCE * scale:
                missed, repeated = program.solution()[:slacks].reshape(2, -1)[:, :count]
                if missed @ (program.costs[:count] < charges) + repeated.sum() < _MOST_SLACK:
                    has_converged = True
                    break
                reach *= 3
        shares = program.solution()[slacks:]
        order = np.argsort(program.reduced_costs[slacks:] - shares, kind="stable")[
            : _COLUMNS_PER_ROW * len(rows)
        ]
        shares = shares[order][shares[order] > 1e-4]
        return part._replace(
            prices=prices,
            columns=Routes.joined(*columns).only(order),
            value=value if len(shares) else given + float(charges.sum()),
            shares=shares,
            has_converged=has_converged,
        )
