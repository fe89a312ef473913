"""Lists every real route of low reduced cost, growing all of them by one pickup at a time."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....certificate.effort import Effort, require_room
from ....certificate.labelling import BARRED, COST, LOAD, REMEMBERED, Memory, Tariff, labels_of
from ....certificate.network import GUARDS, Flags, Ints, Network

_MOST_ENTRIES = 120_000_000  # routes x people, at any one time
_PAIRS_AT_ONCE = 500_000


class Routes(NamedTuple):
    """A row each. They never wait, and unload at whichever shelter makes the next pickup soonest."""

    trucks: Ints  # the class
    turns: NDArray[np.int32]  # [route, person]: of the pickup, or 0
    cost: NDArray[Any]  # exact, in grains; Python's integers if need be
    stop: Ints  # the last
    turn: Ints  # on which that ends
    load: Ints
    reduced: Ints

    def only(self, rows: Any) -> "Routes":
        return Routes._make(column[rows] for column in self)


def routes_within(
    network: Network,
    tariff: Tariff,
    memory: Memory,
    limits: Sequence[int],
    effort: Effort,
    most: int = 2_000_000,
) -> Routes:
    """Those whose reduced cost, with no penalties, is within their class's limit, up to the tariff's end.

    Of those with the same class and people it keeps the least distress, then length, then turns by person.
    """
    plain = Tariff(tariff.stops, waits=tariff.waits)
    turns, people = plain.stops.shape
    grains = [[one.curve.at(turn) if turn else 0 for one in network.people] for turn in range(turns)]
    exact = np.array(grains, np.int64 if sum(grains[-1]) < BARRED else object).reshape(turns, people)
    most, found, limit = min(most, _MOST_ENTRIES // (people + 1)), list[Routes](), np.array(limits, np.int64)

    def longer(routes: Routes) -> Routes:
        """By one more pickup, wherever a label shows that the route may still end within its limit."""
        pickups = np.minimum(network.pickups_after(routes.stop, routes.turn), turns)
        given = routes.turns, routes.load, limit[routes.trucks] - routes.reduced
        is_hopeful = np.zeros(pickups.shape, np.bool_)
        effort.kernel(_mark_hopeful, 2 * pickups.size)(
            given, pickups, room, memory.bit_of, labels, is_hopeful
        )
        parent, unloads, person = np.nonzero(is_hopeful)
        before, turn = routes.only(parent), pickups[is_hopeful]
        before.turns[np.arange(len(parent)), person] = turn
        cost, reduced = before.cost + exact[turn, person], before.reduced + plain.stops[turn, person]
        load = before.load * (1 - unloads) + demands[person]
        return Routes(before.trucks, before.turns, cost, person, turn, load, reduced)

    for capacity in {trucks.capacity for trucks in network.fleet}:
        labels = tuple(labels_of(network, plain, memory, capacity, effort, everywhere=True))
        demands, room = network.packed(capacity)
        own = [(at, one.start, one.ready) for at, one in enumerate(network.fleet) if one.capacity == capacity]
        (trucks, starts, ready), nothing = np.array(own, np.int64).T, np.zeros(len(own), np.int64)
        nobody = np.zeros((len(own), people), np.int32)
        routes = Routes(trucks, nobody, nothing.astype(exact.dtype), starts, ready, nothing, nothing)
        while len(routes.trucks):
            ends, parts = routes.only(routes.reduced <= limit[routes.trucks]), list[Routes]()
            found.append(ends.only(_unbeaten(ends, [], network.out_by(ends.stop, ends.turn)[:, 0])))
            for first in range(0, len(routes.trucks), at_once := _PAIRS_AT_ONCE // (people + 1) + 1):
                effort.check()
                parts.append(longer(routes.only(slice(first, first + at_once))))
                require_room("the list of routes", sum(len(one.trucks) for one in (*found, *parts)), most)
            routes = _joined(parts)
            routes = routes.only(_unbeaten(routes, [routes.stop], None))
    return _joined(found)


def _joined(parts: Sequence[Routes]) -> Routes:
    return Routes._make(map(np.concatenate, zip(*parts, strict=True)))


def _mark_hopeful(given: Any, pickups: Ints, room: int, bit_of: Ints, tables: Any, is_hopeful: Flags) -> None:
    (fetched, loads, allowance), (rows, spans) = given, tables
    routes, ways, people = pickups.shape
    for route, unloads, person in np.ndindex(routes, ways, people):
        turn = pickups[route, unloads, person]
        first, end = spans[turn, person, 0], spans[turn, person, 1]
        if fetched[route, person] or first == end or rows[first, COST] > allowance[route]:
            continue
        aboard, had = loads[route] * (1 - unloads), 0
        for other in range(people):
            had |= bit_of[person, other] * (fetched[route, other] > 0)
        for rest in range(first, end):
            has_room = (room | GUARDS) - (aboard + rows[rest, LOAD]) & GUARDS == GUARDS
            if has_room and rows[rest, COST] <= allowance[route] and not rows[rest, REMEMBERED] & had:
                is_hopeful[route, unloads, person] = True
                break


def _unbeaten(routes: Routes, alike: list[Ints], lengths: Ints | None) -> Ints:
    """Among routes with the same class and people, and `alike`: the best, if they end with these lengths.

    Otherwise all but some that a better one beats, as it is no later and no fuller.
    """
    kin = [routes.trucks, _as_words(np.packbits(routes.turns > 0, axis=1)), *alike]
    cost = np.unique(routes.cost, return_inverse=True)[1] if routes.cost.dtype == object else routes.cost
    ranks = [_as_words(routes.turns.astype(">u4")), *([] if lengths is None else [lengths]), cost]
    order = np.lexsort([routes.load, *ranks, *kin])
    is_first = np.ones(len(order), np.bool_)
    is_first[1:] = np.any([key[order[1:]] != key[order[:-1]] for key in kin], axis=0)
    kept, family = [order[is_first]], np.cumsum(is_first) - 1
    while lengths is None and len(order):
        best = order[is_first][np.cumsum(is_first) - 1]
        is_left = (routes.turn[order] < routes.turn[best]) | ~fits(routes.load[best], routes.load[order])
        order, family = order[is_left], family[is_left]
        is_first = np.diff(family, prepend=-1) != 0
        kept.append(order[is_first])
    return np.concatenate(kept)


def fits(load: Ints, capacity: Ints) -> Flags:
    """Whether no part of the load is the greater."""
    return np.asarray((capacity | GUARDS) - load & GUARDS == GUARDS)


def _as_words(table: NDArray[Any]) -> NDArray[np.bytes_]:
    """Each row as one value, which sorts as the row does."""
    padded = np.column_stack([table.view(np.uint8), np.zeros(len(table), np.uint8)])
    return np.ascontiguousarray(padded).view(f"S{padded.shape[1]}").ravel()
