"""Lists every real route of low reduced cost, growing all of them by one pickup at a time."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....certificate.effort import Effort, require_room
from ....certificate.labelling import (
    BARRED,
    COST,
    LOAD,
    POOL,
    REMEMBERED,
    Labels,
    Memory,
    Tariff,
    labels_of,
)
from ....certificate.network import FAR, GUARDS, Flags, Ints, Network

_MOST_ENTRIES = 120_000_000  # routes x people, at any one time
_PAIRS_AT_ONCE = 500_000


class Routes(NamedTuple):
    """A row each. They never wait. Where no shelter can fill, `ways` and `unloaded` have no columns."""

    trucks: Ints  # the class
    turns: NDArray[np.int32]  # [route, person]: of the pickup, or 0
    ways: NDArray[np.int16]  # [route, person]: 1 + the pool where it unloads just after the pickup, or 0
    unloaded: NDArray[np.int32]  # [route, pool]: the heads that count against its room
    cost: NDArray[Any]  # exact, in grains; Python's integers if need be
    stop: Ints  # the last pickup, or the start
    turn: Ints  # on which that ends; once the route has ended, its length
    load: Ints
    aboard: Ints  # heads
    reduced: Ints  # those aboard have not yet paid for their room

    def only(self, rows: Any) -> "Routes":
        return Routes._make(column[rows] for column in self)


def scarce_rooms(network: Network) -> list[int]:
    """By pool, or empty if no shelter can fill. Nobody counts against one that cannot, and it has 0."""
    rooms = [network.rooms[pool[0]] for pool in network.pools]
    return [room % FAR for room in rooms] if min(rooms, default=FAR) < FAR else []


def routes_within(
    network: Network, tariff: Tariff, memory: Memory, limits: Sequence[int], effort: Effort, most: int
) -> Routes:
    """Those whose reduced cost is within their class's limit, up to the tariff's end. It has no penalties.

    A route is left out if one with the same class and people takes no more room at any shelter, and is
    better: by distress, then length.
    """
    lister, found = _Lister(network, tariff, memory, limits, effort), list[Routes]()
    people, ways = len(network.people) + 1, max(1, len(network.pools))
    most, at_once = min(most, _MOST_ENTRIES // people), _PAIRS_AT_ONCE // (people * ways) + 1

    def in_parts(step: Callable[..., Routes], routes: Routes, *given: object) -> Routes:
        parts = list[Routes]()
        for first in range(0, len(routes.trucks) + 1, at_once):
            effort.check()
            parts.append(step(routes.only(slice(first, first + at_once)), *given))
            require_room("the list of routes", sum(len(one.trucks) for one in (*found, *parts)), most)
        return _joined(parts)

    for capacity in {trucks.capacity for trucks in network.fleet}:
        labels = labels_of(network, tariff, memory, capacity, effort, everywhere=True)
        routes = lister.at_their_starts(capacity)
        found.append(routes._replace(turn=np.full_like(routes.turn, network.least_length)))
        while len(routes.trucks):
            routes = _unbeaten(in_parts(lister.longer, routes, capacity, labels), effort, have_ended=False)
            found.append(_unbeaten(in_parts(lister.ended, routes), effort, have_ended=True))
    routes = _joined(found)
    return routes.only((routes.reduced <= np.take(limits, routes.trucks)) & (routes.turn <= tariff.horizon))


class _Lister:
    def __init__(
        self, network: Network, tariff: Tariff, memory: Memory, limits: Sequence[int], effort: Effort
    ) -> None:
        self._network, self._tariff, self._memory, self._effort = network, tariff, memory, effort
        self._limits, self._heads = np.array(limits), np.array([one.heads for one in network.people])
        turns, people = tariff.stops.shape
        grains = [[one.curve.at(turn) if turn else 0 for one in network.people] for turn in range(turns)]
        self._exact = np.array(grains, np.int64 if sum(grains[-1]) < BARRED else object).reshape(
            turns, people
        )
        self._rooms = np.array(scarce_rooms(network), np.int64)
        self._per_head = np.array(
            [0, *(tariff.per_head or [0] * max(1, len(network.pools)))], np.int64
        )  # by way

    def at_their_starts(self, capacity: tuple[int, ...]) -> Routes:
        fleet, people, pools = self._network.fleet, len(self._heads), len(self._rooms)
        own = [(at, one.start, one.ready) for at, one in enumerate(fleet) if one.capacity == capacity]
        (trucks, starts, ready), zero = np.array(own, np.int64).T, np.zeros(len(own), np.int64)
        turns, unloaded = np.zeros((len(own), people), np.int32), np.zeros((len(own), pools), np.int32)
        ways, cost = np.zeros((len(own), people * bool(pools)), np.int16), zero.astype(self._exact.dtype)
        return Routes(trucks, turns, ways, unloaded, cost, starts, ready, zero, zero, zero)

    def longer(self, routes: Routes, capacity: tuple[int, ...], labels: Labels) -> Routes:
        """By one more pickup, wherever a label shows that the route may still end within its limit."""
        stops, (demands, room) = self._tariff.stops, self._network.packed(capacity)
        pickups = np.minimum(self._network.pickups_after(routes.stop, routes.turn), len(stops))
        given = routes.turns, routes.load, routes.aboard, self._limits[routes.trucks] - routes.reduced
        rules, is_hopeful = (room, self._memory.bit_of, self._per_head), np.zeros(pickups.shape, np.bool_)
        self._effort.kernel(_mark_hopeful, 2 * pickups.size)(given, pickups, rules, tuple(labels), is_hopeful)
        parent, way, person = np.nonzero(is_hopeful)
        before, turn = self._unloading(routes.only(parent), way), pickups[is_hopeful]
        before.turns[np.arange(len(parent)), person] = turn
        cost, reduced = before.cost + self._exact[turn, person], before.reduced + stops[turn, person]
        load, aboard = before.load + demands[person], before.aboard + self._heads[person]
        longer = before._replace(cost=cost, stop=person, turn=turn, load=load, aboard=aboard, reduced=reduced)
        return longer.only((longer.unloaded <= self._rooms).all(axis=1)) if len(self._rooms) else longer

    def ended(self, routes: Routes) -> Routes:
        """In each pool of shelters that they can reach in time, and afford."""
        routes = routes.only(routes.reduced <= self._limits[routes.trucks])
        lengths = self._network.out_by(routes.stop, routes.turn)
        parent, pool = np.nonzero(is_in_time := lengths <= self._tariff.horizon)
        routes = routes.only(parent)._replace(turn=lengths[is_in_time])
        if not len(self._rooms):
            return routes
        routes = self._unloading(routes, pool + 1)
        is_cheap = routes.reduced <= self._limits[routes.trucks]
        return routes.only(is_cheap & (routes.unloaded <= self._rooms).all(axis=1))

    def _unloading(self, routes: Routes, ways: Ints) -> Routes:
        """It writes into their tables. Way 0 is to drive on."""
        if len(self._rooms):
            rows = np.flatnonzero(ways)
            routes.ways[rows, routes.stop[rows]] = ways[rows]
            rows = np.flatnonzero(ways > (FAR in self._network.rooms))
            routes.unloaded[rows, ways[rows] - 1] += routes.aboard[rows]
        reduced, stays = routes.reduced + routes.aboard * self._per_head[ways], ways == 0
        return routes._replace(load=routes.load * stays, aboard=routes.aboard * stays, reduced=reduced)


def _joined(parts: Sequence[Routes]) -> Routes:
    return Routes._make(map(np.concatenate, zip(*parts, strict=True)))


def _mark_hopeful(given: Any, pickups: Ints, rules: Any, labels: Any, is_hopeful: Flags) -> None:
    (fetched, loads, aboard, allowances), (room, bit_of, per_head), (rows, spans) = given, rules, labels
    routes, ways, people = pickups.shape
    for route, way, person in np.ndindex(routes, ways, people):
        turn, allowance = pickups[route, way, person], allowances[route] - aboard[route] * per_head[way]
        first, end = spans[turn, person, 0], spans[turn, person, 1]
        if fetched[route, person] or first == end or rows[first, COST] > allowance:
            continue
        load, heads, had = loads[route] * (way == 0), aboard[route] * (way == 0), 0
        for other in range(people):
            had |= bit_of[person, other] * (fetched[route, other] > 0)
        for rest in range(first, end):
            has_room = (room | GUARDS) - (load + rows[rest, LOAD]) & GUARDS == GUARDS
            is_cheap = rows[rest, COST] + heads * per_head[1 + rows[rest, POOL]] <= allowance
            if has_room and is_cheap and not rows[rest, REMEMBERED] & had:
                is_hopeful[route, way, person] = True
                break


def _unbeaten(routes: Routes, effort: Effort, *, have_ended: bool) -> Routes:
    """Without those that a better one of the same class and people beats, as it takes no more room.

    If they are to go on, it must also be at the same stop, no later and no fuller.
    """
    kin = [routes.trucks, _as_words(np.packbits(routes.turns > 0, axis=1)), *[routes.stop] * (not have_ended)]
    cost = np.unique(routes.cost, return_inverse=True)[1] if routes.cost.dtype == object else routes.cost
    order = np.lexsort([routes.load, routes.unloaded.sum(axis=1), routes.turn, cost, *kin])
    is_first = np.ones(len(order), np.bool_)
    is_first[1:] = np.any([key[order[1:]] != key[order[:-1]] for key in kin], axis=0)
    kept, family = [order[is_first]], np.cumsum(is_first) - 1
    taken = [*routes.unloaded.T, *[routes.aboard] * bool(routes.unloaded.size)]
    while len(order):
        effort.check()
        best, is_left = order[is_first][np.cumsum(is_first) - 1], np.zeros(len(order), np.bool_)
        for amounts in taken if have_ended else [*taken, routes.turn]:
            is_left |= amounts[order] < amounts[best]
        if not have_ended:
            is_left |= (routes.load[order] | GUARDS) - routes.load[best] & GUARDS != GUARDS
        order, family = order[is_left], family[is_left]
        is_first = np.diff(family, prepend=-1) != 0
        kept.append(order[is_first])
    return routes.only(np.concatenate(kept))


def _as_words(table: NDArray[Any]) -> NDArray[np.bytes_]:
    """Each row as one value, which sorts as the row does."""
    padded = np.column_stack([table.view(np.uint8), np.zeros(len(table), np.uint8)])
    return np.ascontiguousarray(padded).view(f"S{padded.shape[1]}").ravel()
