"""Pricing for dives: a small acyclic graph of the legs that look best at some prices, and its cheapest paths.

It is built once and priced thousands of times. A node keeps one label, so it misses routes and is no bound.
Prices are by *row*: the people, then the shelters, for a head, and then the classes of trucks.
"""

import math
from typing import NamedTuple

import numpy as np

from ...adapters.kernel import Floats, Ints, Kernel, SmallInts, inlined_helper
from ...core.budget import Budget
from ...domains.legs import arrival
from ...domains.loads import first_count, fits
from .tours import Instance, cost_at

NO_ROW, MOST_STOPS = -1, 32
# A stop has a label for each span of turns and share of the seats, with other resources in use and without.
_SPANS, _SHARES = 128, 8
_SPANS_OF_ALL = 18_000  # so that fewer people have finer spans
_NEIGHBOURS = 24
_GAIN = -1e-3
_ROW, _ORIGIN, _TURN, _LOAD, _HEADS, _PARENT, _FIELDS = range(7)


class Routes(NamedTuple):
    costs: Floats
    rows: SmallInts  # by route: its stops from the last shelter back, its class, and then NO_ROW
    entries: SmallInts  # likewise: 1, but at a shelter the heads
    turns: SmallInts  # likewise

    @staticmethod
    def blank(count: int = 0) -> "Routes":
        shape = count, MOST_STOPS
        return Routes(np.zeros(count), np.full(shape, NO_ROW, np.int32), *np.zeros((2, *shape), np.int32))

    def only(self, chosen: Ints | slice) -> "Routes":
        return Routes(self.costs[chosen], self.rows[chosen], self.entries[chosen], self.turns[chosen])

    def joined(self, *others: "Routes") -> "Routes":
        return Routes(*map(np.concatenate, zip(self, *others, strict=True)))


class Graph(NamedTuple):
    """Every arc leads to a later node."""

    rows: Ints
    turns: Ints
    costs: Floats
    first_arcs: Ints
    targets: SmallInts


class _Part(NamedTuple):
    """What the trucks of one capacity can do."""

    capacity: int
    starts: Ints  # by class: its row, origin and turn
    stops: Ints  # those who wait, and then the shelters
    onward: Ints  # by person who waits: the places in `stops` of the nearest, and of the shelters
    everybody: Ints  # the places of those who wait
    span: int
    slots: int  # for a stop in a span
    end: int  # the last turn to unload


class _Labels(NamedTuple):
    """The starts, and then by span, stop and slot."""

    values: Floats
    fields: Ints
    to_come: Floats
    costs: Floats  # of the stop itself


def promising_graph(
    instance: Instance,
    starts: Ints,
    people: Ints,
    turns: tuple[int, int],
    prices: Floats,
    arcs: int,
    budget: Budget,
) -> Graph:
    """With about so many arcs. A start is a row, an origin, a turn and a capacity.

    The `turns` are the last for a pickup, and the last for an unloading.
    """
    legs, count = instance.legs, len(people)
    stops = np.append(people, np.arange(legs.goals - legs.shelters, legs.goals))
    between = instance.between[np.ix_(people, people)]
    # Less the shortest leg to each, or those who board slowly would be nobody's neighbours.
    nearest = np.argsort(between - between.min(axis=0), axis=1, kind="stable")[:, :_NEIGHBOURS]
    onward = np.hstack((nearest, np.tile(np.arange(count, len(stops)), (count, 1))))
    span = turns[0] // max(_SPANS, _SPANS_OF_ALL // count) + 1
    capacities = np.unique(starts[:, 3]).tolist()
    parts: list[tuple[Ints, Ints, Floats, Ints]] = []
    own = arcs // len(capacities)
    for capacity in capacities:
        budget.check()
        slots = _SHARES * (2 if capacity > first_count(capacity, instance.guards) else 1)
        size = len(starts) + (turns[0] // span + 2) * len(stops) * slots
        labels = _Labels(np.empty(size), np.empty((size, _FIELDS), np.int64), np.empty(size), np.empty(size))
        part = _Part(
            capacity, starts[starts[:, 3] == capacity], stops, onward, np.arange(count), span, slots, turns[1]
        )
        pairs, excess = np.empty((8 * own + 2, 2), np.int64), np.empty(8 * own + 2)
        found = _label.sized(size * _NEIGHBOURS, budget)(instance, part, prices, labels, pairs, excess)
        most = np.partition(excess[:found], own)[own] if found > own else np.inf
        pairs, is_node = pairs[:found][excess[:found] <= most][::-1], np.zeros(size, np.bool_)
        is_node[pairs] = True
        numbers = np.cumsum(is_node) - 1 + sum(len(one[0]) for one in parts)
        fields = labels.fields[is_node]
        parts.append((fields[:, _ROW], fields[:, _TURN], labels.costs[is_node], numbers[pairs]))
    rows, at, costs, pairs = map(np.concatenate, zip(*parts, strict=True))
    first_arcs = np.searchsorted(pairs[:, 0], np.arange(len(rows) + 1))
    return Graph(rows, at, costs, first_arcs, pairs[:, 1].astype(np.int32))


@Kernel
def _label(
    instance: Instance, part: _Part, prices: Floats, labels: _Labels, arcs: Ints, excess: Floats
) -> int:
    """Labels forward, and then lists the best arcs backward, each with the cheapest route through it."""
    values, fields, to_come, costs = labels
    people, first, width = len(part.everybody), len(part.starts), len(part.stops) * part.slots
    last_span = (len(values) - first) // width - 1
    seen, floors = np.full(len(prices), -1), np.full((len(part.stops), part.slots), np.inf)
    values[:] = to_come[:] = np.inf
    found, most = 0, math.inf
    for label in range(first):
        row, origin, turn = part.starts[label, 0], part.starts[label, 1], part.starts[label, 2]
        values[label], costs[label] = -prices[row], 0.0
        _write(fields, label, (row, origin, turn, 0, 0, -1))
    seats = max(first_count(part.capacity, instance.guards), 1)
    counts_seats = seats < first_count(instance.demands.sum(), instance.guards)
    for step in range(2 * len(values)):
        is_back = step >= len(values)
        label = 2 * len(values) - 1 - step if is_back else step
        value = values[label]
        if value == np.inf:
            continue
        span, (place, slot) = (label - first) // width, divmod((label - first) % width, part.slots)
        is_person = label >= first and place < people
        if is_back and label >= first and not is_person:
            to_come[label] = 0.0
        if span >= last_span:
            continue
        if is_person and not is_back:  # a sooner label with no more aboard is better
            if value >= floors[place, slot]:
                values[label] = np.inf
                continue
            for fuller in range(slot, slot - slot % _SHARES + _SHARES):
                floors[place, fuller] = min(floors[place, fuller], value)
        earlier = label
        while earlier >= 0:
            seen[fields[earlier, _ROW]], earlier = step, fields[earlier, _PARENT]
        origin, leaves = fields[label, _ORIGIN], fields[label, _TURN]
        aboard, seated = fields[label, _LOAD], fields[label, _HEADS]
        for goal in part.onward[place] if is_person else part.everybody:
            stop, load, heads, share = part.stops[goal], 0, 0, place % _SHARES
            if goal < people:
                load, heads = aboard + instance.demands[stop], seated + instance.heads[stop]
                if seen[stop] == step or not fits(load, part.capacity, instance.guards):
                    continue
                if counts_seats:
                    share = max(first_count(load, instance.guards) - 1, 0) * _SHARES // seats
                share += _SHARES * (load > first_count(load, instance.guards))
            turn = arrival(instance.legs, origin, leaves, stop)
            later = min(max(turn // part.span, span + 1), last_span)
            if turn > part.end or (goal < people and (turn > instance.latest[stop] or later == last_span)):
                continue
            target = first + later * width + goal * part.slots + share
            cost = cost_at(instance.costs, stop, turn) if goal < people else 0.0
            added = cost - prices[stop] * (1 if goal < people else seated)
            if not is_back:
                if value + added < values[target]:
                    values[target], costs[target] = value + added, cost
                    _write(fields, target, (stop, stop, turn, load, heads, label))
            elif (
                values[target] < np.inf
                and (turn <= fields[target, _TURN] or later == last_span)
                and fits(load, fields[target, _LOAD], instance.guards)
            ):
                to_come[label] = min(to_come[label], added + to_come[target])
                if found == len(excess):
                    found, most = _keep_better_half(arcs, excess)
                through = value + added + to_come[target]
                if through < most:
                    arcs[found, 0], arcs[found, 1], excess[found] = label, target, through
                    found += 1
    return found


@inlined_helper
def _write(fields: Ints, label: int, values: tuple[int, int, int, int, int, int]) -> None:
    for field in range(_FIELDS):
        fields[label, field] = values[field]


@inlined_helper
def _keep_better_half(arcs: Ints, excess: Floats) -> tuple[int, float]:
    """Returns how many are below the mean, and that."""
    kept, most = 0, excess.mean() - 1e-6
    for arc in range(len(excess)):
        if excess[arc] < most:
            arcs[kept, 0], arcs[kept, 1], excess[kept] = arcs[arc, 0], arcs[arc, 1], excess[arc]
            kept += 1
    return kept, most


@Kernel
def cheapest_routes(
    graph: Graph, heads: Ints, shelters: int, prices: Floats, found: Routes, gains: Floats
) -> int:
    """For each row, the cheapest route that has it, if its reduced cost is below 0. Returns how many.

    A price of minus infinity bars a person or a class.
    """
    rows, people, nodes = graph.rows, len(heads), len(graph.rows)
    values, parents, aboard = np.full(nodes, np.inf), np.full(nodes, -1, np.int32), np.zeros(nodes, np.int64)
    made = np.empty((nodes, len(prices) // 64 + 1), np.int64)  # a bit for each person so far
    depths = np.empty(nodes, np.int32)
    least, ends = np.full(len(prices), _GAIN), np.full(len(prices), -1)
    for node in range(nodes):
        row, parent = rows[node], parents[node]
        depths[node] = depths[parent] + 1 if parent >= 0 else 1
        if row >= people + shelters:
            value = -prices[row]
        elif parent < 0 or depths[node] + (row < people) > MOST_STOPS:
            continue
        elif row < people:
            value, aboard[node] = values[node] + graph.costs[node] - prices[row], aboard[parent] + heads[row]
        else:
            value, earlier = values[node] - prices[row] * aboard[parent], parent
            while earlier >= 0 and value < _GAIN:
                if value < least[rows[earlier]]:
                    least[rows[earlier]], ends[rows[earlier]] = value, node
                earlier = parents[earlier]
        values[node] = value
        if not value < np.inf:
            continue
        for word in range(made.shape[1]):
            made[node, word] = made[parent, word] if parent >= 0 else 0
        made[node, row >> 6] |= np.int64(row < people) << (row & 63)
        for arc in range(np.uint64(graph.first_arcs[node]), np.uint64(graph.first_arcs[node + 1])):
            target = np.uint64(graph.targets[arc])
            if value < values[target] and not made[node, rows[target] >> 6] >> (rows[target] & 63) & 1:
                values[target], parents[target] = value, node
    count = 0
    for end in ends:
        if end >= 0 and values[end] < 0:
            node, place, cost = end, 0, 0.0
            while node >= 0:
                is_shelter = people <= rows[node] < people + shelters
                found.rows[count, place], found.turns[count, place] = rows[node], graph.turns[node]
                found.entries[count, place] = aboard[parents[node]] if is_shelter else 1
                cost, node, place = cost + graph.costs[node], parents[node], place + 1
            for spare in range(place, MOST_STOPS):
                found.rows[count, spare], found.entries[count, spare] = NO_ROW, 0
            found.costs[count], gains[count], values[end] = cost, -values[end], 0.0
            count += 1
    return count
