"""Lists every route that a cheap schedule could use, less those that another beats with the same people."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....adapters.kernel import Floats, Ints
from ....core.budget import Budget
from ....models.rescue.partition import Route
from ..engine import require_room
from .distances import FAR
from .dual_prices import PriceBound

_MAX_LABELS = 3_000_000
_MAX_LABELS_OF_ONE_SIZE = 1_000_000
_MAX_ROUTES = 400_000
_CHOICES_AT_ONCE = 500_000


class _Labels(NamedTuple):
    """The beginnings of routes, all with the same number of pickups."""

    truck: Ints
    fetched: Ints  # [label, word]: a bit for each person
    state: Ints
    turn: Ints
    excess: Floats  # the reduced cost so far, less the truck's least
    cost: NDArray[Any]  # exact, so of Python integers if need be
    parent: Ints  # among the labels with one pickup fewer

    def only(self, rows: Ints) -> "_Labels":
        return _Labels._make(column[rows] for column in self)


def routes_within(prices: PriceBound, cost: int, horizon: int | None, budget: Budget) -> list[Route]:
    """Any schedule within this cost and horizon is matched or beaten, on both, by one of these routes."""
    bound, slack = prices.widened(cost, horizon)
    if slack < 0:
        return []
    table, stop = bound.table, bound.ng_sets.stop
    grains = [[person.cost(turn) for person in table.task.people] for turn in range(len(bound.reduced))]
    exact = np.array(grains, np.int64 if sum(map(abs, grains[-1])) < 2**62 else object)
    trucks = np.arange(len(table.trucks))
    zeros, nobody = np.zeros_like(trucks), np.zeros((len(trucks), len(table.people) // 63 + 1), np.int64)
    labels = _Labels(trucks, nobody, trucks, zeros, -bound.least, zeros.astype(exact.dtype), zeros)
    history: list[tuple[Ints, Ints]] = []  # each label's stop and parent, by size
    routes: list[Route] = []
    while len(labels.truck):
        history.append((stop[labels.state], labels.parent))
        require_room("its routes", sum(len(parents) for _, parents in history), "labels", _MAX_LABELS)
        rows = np.flatnonzero(labels.excess <= slack)
        ends = labels.only(rows)
        out = ends.turn + table.travel[np.minimum(ends.turn, len(table.travel) - 1), stop[ends.state], -1]
        kept = _undominated([ends.truck, *ends.fetched.T], ends.cost, out)
        require_room("its routes", len(routes) + len(kept), limit=_MAX_ROUTES)
        found = zip(_stops_of(rows[kept], history), ends.cost[kept].tolist(), out[kept].tolist(), strict=True)
        routes += (Route(stops[0], tuple(stops[1:]), cost, length) for stops, cost, length in found)
        pieces = _extended(labels, bound, slack, exact, budget)
        labels = _Labels(*map(np.concatenate, zip(*pieces, strict=True)))
        keys = [labels.truck * len(table.people) + stop[labels.state], *labels.fetched.T]
        labels = labels.only(_undominated(keys, labels.cost, labels.turn))
    return routes


def _extended(
    labels: _Labels, bound: PriceBound, slack: int, exact: NDArray[Any], budget: Budget
) -> Iterator[_Labels]:
    """By one more pickup, wherever the route can then still end within the slack."""
    at_once, count = _CHOICES_AT_ONCE // len(bound.table.people) + 1, 0
    for start in range(0, len(labels.truck), at_once):
        budget.check()
        some = slice(start, start + at_once)
        arrivals, states, onward = bound.choices(labels.turn[some], labels.state[some])
        rows, people = np.nonzero(onward <= slack - labels.excess[some, None])
        is_new = labels.fetched[start + rows, people // 63] >> people % 63 & 1 == 0
        rows, people = rows[is_new], people[is_new]
        count += len(rows)
        require_room("its routes", count, "labels", _MAX_LABELS_OF_ONE_SIZE)
        before, turns = labels.only(start + rows), arrivals[rows, people]
        before.fetched[np.arange(len(rows)), people // 63] |= 1 << people % 63
        yield before._replace(
            state=states[rows, people],
            turn=turns,
            excess=before.excess + bound.reduced[turns, people],
            cost=before.cost + exact[turns, people],
            parent=start + rows,
        )


def _undominated(keys: list[Ints], cost: NDArray[Any], turn: Ints) -> Ints:
    """The rows that no other with the same keys matches on both cost and turn. Of equals, one is kept."""
    ranks = np.unique(cost, return_inverse=True)[1] if cost.dtype == object else cost
    order = np.lexsort([turn, ranks, *keys])
    is_first = np.any([np.diff(key[order], prepend=-1) != 0 for key in keys], axis=0)
    # Each group lies below all before it, so that one running minimum serves them all.
    lowered = turn[order] - 4 * FAR * np.cumsum(is_first)
    return order[np.diff(np.minimum.accumulate(lowered), prepend=4 * FAR) < 0]


def _stops_of(rows: Ints, history: list[tuple[Ints, Ints]]) -> list[list[int]]:
    backwards = []
    for stops, parents in reversed(history):
        backwards.append(stops[rows])
        rows = parents[rows]
    stops_by_row: list[list[int]] = np.array(backwards[::-1]).T.tolist()
    return stops_by_row
