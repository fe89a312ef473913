"""Settles a timetable: can trucks make all these stops without colliding, and if not, which are to blame?"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ....adapters.kernel import Ints
from ....domains.rescue.distance_table import FAR
from ....domains.rescue.task import Paths
from ...routing.columns import Stop
from ...routing.cuts import Cut
from ...routing.rescue.travel import TravelTimes
from .matching import CLOSED, NO_ENTRY, Access, Matching, Network

Culprits = frozenset[int]  # nodes that cannot all be used


class Traffic:
    def __init__(self, travel: TravelTimes, network: Network) -> None:
        self._travel, self._network, self._task = travel, network, travel.task
        self._last_closing = int(self._task.closes[self._task.closes < FAR].max(initial=0))

    def shortest_plan(self, stops: Sequence[Stop], horizon: int | None) -> Paths | Cut:
        """The shortest plan with a truck at each stop, or a cut on the stops that rule one out."""
        travel = self._travel
        length, will_get_out = travel.least_length(stops), False
        if length > (FAR - 1 if horizon is None else horizon):
            return Cut.forbidding(stops)
        while True:
            found = self._route(stops, length, travel.leave_by(length), explain=length == horizon)
            if not isinstance(found, Cut) or length == horizon:
                return found
            if not will_get_out:
                # Trucks that outlast the last closing on safe places can leave one after another.
                found = self._route(stops, length, travel.leave_by(horizon), explain=True)
                if isinstance(found, Cut):
                    return found
                will_get_out = length >= self._last_closing
            length += 1

    def _route(
        self, stops: Sequence[Stop], last_turn: int, open_until: Ints, *, explain: bool
    ) -> Paths | Cut:
        """Paths through the stops, which go on to the last turn unless they exit."""
        nodes = {self._node(*stop): stop for stop in stops}
        access = self._network.access(last_turn, open_until)
        found = self._match(access, list(nodes))
        if isinstance(found, frozenset):
            return Cut.forbidding(nodes[node] for node in found)
        if self._task.may_follow or self._first_following(found) is None:
            return found
        for parity in self._network.parities:
            if (decided := self._in_step(stops, last_turn, open_until, parity)) is not None:
                return decided
        if (paths := self._without_following(access, list(nodes))) is not None:
            return paths
        for node in sorted(nodes, reverse=True) if explain else ():
            if self._without_following(access, [other for other in nodes if other != node]) is None:
                del nodes[node]
        return Cut.forbidding(nodes.values())

    def _match(self, access: Access, required: Sequence[int]) -> Paths | Culprits:
        """Following is allowed here."""
        network, nodes = self._network, np.array(sorted(required), np.int64)
        ends = np.arange(access.size - network.sites, access.size)
        matching = Matching(access, np.concatenate((network.starts, nodes, ends)), network.budget)

        # Every stop needs a truck that can come, and then every truck a way on. Linking never unlinks.
        for moves, roots in ((network.backward, nodes), (network.forward, np.append(nodes, network.starts))):
            if not all(matching.link(moves, root) for root in roots.tolist()):
                # By Hall's theorem the failed search is stuck whatever happens to the other stops.
                sending, receiving = matching.reached()
                return frozenset(nodes[sending[nodes] & ~receiving[nodes]].tolist())
        paths: list[list[int]] = [[] for _ in network.starts]
        for path, node in zip(paths, network.starts.tolist(), strict=True):
            while node >= 0 and node % network.sites < network.places:
                path.append(node % network.sites)
                node = matching.next.item(node)
            while node >= 0 and len(path) > 1 and path[-1] == path[-2]:  # it need not wait before it exits
                path.pop()
        return paths

    def _in_step(
        self, stops: Sequence[Stop], last_turn: int, open_until: Ints, parity: Ints
    ) -> Paths | Cut | None:
        """Let trucks enter a place only on turns of its parity, so that none can follow another.

        Any plan without following becomes such a plan if each visit on another turn is put off by one. So
        with that much grace this is a relaxation, and its answer stands if it did not use the grace.
        """
        places = self._travel.origins
        nodes = {self._node(p, turn + (turn + parity.item(places[p])) % 2): (p, turn) for p, turn in stops}
        access = self._network.access_in_step(last_turn + 1, open_until, parity)
        starts = self._network.starts
        put_off = starts[parity[starts] == 1] + self._network.sites
        access.ravel()[put_off] = NO_ENTRY
        found = self._match(access, [*nodes, *put_off.tolist()])
        if isinstance(found, frozenset):
            return Cut.forbidding(nodes[node] for node in found & nodes.keys())
        visits = self._task.pickup_turns(found)
        is_punctual = all((visits[person] or FAR) <= turn for person, turn in stops)
        is_safe = all((np.arange(len(path)) <= open_until[list(path)]).all() for path in found)
        return found if is_punctual and is_safe else None

    def _without_following(self, access: Access, required: list[int]) -> Paths | None:
        """Branch on the first place that a truck follows into: it was empty, or else nobody enters it."""
        sites, starts = self._network.sites, self._task.starts
        branches: list[tuple[list[int], list[int]]] = [([], [])]  # nodes known to be occupied, and empty
        while branches:
            occupied, empty = branches.pop()
            narrowed = access.copy()
            flat, held = narrowed.ravel(), np.array([*starts, *required, *occupied], np.int64)
            flat[held + sites] = np.maximum(flat[held + sites], NO_ENTRY)
            flat[empty] = CLOSED
            found = self._match(narrowed, required + occupied)
            if not isinstance(found, frozenset):
                if (node := self._first_following(found)) is None:
                    return found
                branches += [(occupied, [*empty, node]), ([*occupied, node], empty)]
        return None

    def _first_following(self, paths: Paths) -> int | None:
        """The earliest node whose place another truck enters on the next turn."""
        sites = self._network.sites
        occupied = {turn * sites + place for path in paths for turn, place in enumerate(path)}
        steps = (step for path in paths for step in enumerate(pairwise(path)))
        return min(
            occupied & {turn * sites + end for turn, (origin, end) in steps if origin != end}, default=None
        )

    def _node(self, person: int, turn: int) -> int:
        return turn * self._network.sites + self._travel.origins.item(person)
