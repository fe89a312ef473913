"""Settles a timetable: can trucks make all these stops without colliding, and if not, which are to blame?"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ....adapters.kernel import Ints
from ....domains.rescue.distance_table import FAR
from ....domains.rescue.task import Paths
from ...routing.columns import LEFT_BEHIND, Stop
from ...routing.cuts import Cut
from ...routing.rescue.model import RescueModel
from .matching import CLOSED, NO_ENTRY, Access, Matching, Network

Branch = list[dict[str, object]]  # steps of a proof: see docs/certificates.md


class Crowd(NamedTuple):
    """Nodes that cannot all be used, as each needs one of the fewer gates before it, or after it."""

    nodes: list[int]
    gates: list[int]
    side: str
    span: int = 1


class Traffic:
    def __init__(self, model: RescueModel, network: Network) -> None:
        self._model, self._network, self._task = model, network, model.task
        self._last_closing = int(self._task.closes[self._task.closes < FAR].max(initial=0))

    def shortest_plan(self, stops: Sequence[Stop], horizon: int | None) -> Paths | Cut:
        """The shortest plan with a truck at each stop, or a cut on the stops that rule one out."""
        model = self._model
        length, will_get_out = model.least_length(stops), False
        if length > (FAR - 1 if horizon is None else horizon):
            return Cut.forbidding(stops)
        while True:
            found = self._route(stops, length, model.leave_by(length), explain=length == horizon)
            if not isinstance(found, Cut) or length == horizon:
                return found
            if not will_get_out:
                # Trucks that outlast the last closing on safe places can leave one after another.
                found = self._route(stops, length, model.leave_by(horizon), explain=True)
                if isinstance(found, Cut):
                    return found
                will_get_out = length >= self._last_closing
            length += 1

    def witness(self, stops: Sequence[Stop], horizon: int | None) -> Branch | None:
        """The steps which show that these stops cannot all be made within the horizon; None if they can."""
        stops = [stop for stop in stops if stop[1] != LEFT_BEHIND]
        length, open_until = self._model.least_length(stops), self._model.leave_by(horizon)
        if length > (FAR - 1 if horizon is None else horizon):
            return []
        last_turn = max(length, self._last_closing) if horizon is None else horizon
        while True:
            access, branch = self._network.access(length, open_until), Branch()
            answers = list(self._without_branching(stops, access, open_until))
            if crowds := [found for found in answers if isinstance(found, Crowd)]:
                return [self._step(crowds[0])]
            # A plan in step may come sooner than the stops, so it only hints that they can be made.
            is_in_doubt = not self._task.may_follow and (not answers or length == last_turn)
            if is_in_doubt and self._without_following(access, self._nodes(stops), branch) is None:
                return branch
            if length == last_turn:
                return None
            length = min(2 * length + 1, last_turn)

    def _route(
        self, stops: Sequence[Stop], last_turn: int, open_until: Ints, *, explain: bool
    ) -> Paths | Cut:
        """Paths through the stops, which go on to the last turn unless they exit."""
        nodes = dict(zip(self._nodes(stops), stops, strict=True))
        access = self._network.access(last_turn, open_until)
        found = next(self._without_branching(stops, access, open_until), None)
        if isinstance(found, Crowd):
            return Cut.forbidding(nodes[node] for node in found.nodes if node in nodes)
        if found is not None or (found := self._without_following(access, list(nodes))) is not None:
            return found
        for node in sorted(nodes, reverse=True) if explain else ():
            if self._without_following(access, [other for other in nodes if other != node]) is None:
                del nodes[node]
        return Cut.forbidding(nodes.values())

    def _without_branching(
        self, stops: Sequence[Stop], access: Access, open_until: Ints
    ) -> Iterator[Paths | Crowd]:
        """The answers of those relaxations that decide the matter."""
        found = self._match(access, self._nodes(stops))
        if isinstance(found, Crowd) or self._task.may_follow or self._first_following(found) is None:
            return iter([found])
        in_step = (self._in_step(stops, len(access) - 1, open_until, one) for one in self._network.parities)
        return (found for found in in_step if found is not None)

    def _match(self, access: Access, required: Sequence[int]) -> Paths | Crowd:
        """Following is allowed here."""
        network, nodes = self._network, np.array(sorted(required), np.int64)
        ends = np.arange(access.size - network.sites, access.size)
        matching = Matching(access, np.concatenate((network.starts, nodes, ends)), network.budget)

        # Every stop needs a truck that can come, and then every truck a way on. Linking never unlinks.
        for moves, roots in ((network.backward, nodes), (network.forward, np.append(nodes, network.starts))):
            if not all(matching.link(moves, root) for root in roots.tolist()):
                # By Hall's theorem the failed search is stuck whatever happens to the other stops.
                sending, receiving = matching.reached()
                crowd, gates = np.flatnonzero(sending & ~receiving), np.flatnonzero(receiving & ~sending)
                return Crowd(crowd.tolist(), gates.tolist(), "after" if moves.step > 0 else "before")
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
    ) -> Paths | Crowd | None:
        """Let trucks enter a place only on turns of its parity, so that none can follow another.

        Any plan without following becomes such a plan if each visit on another turn is put off by one. So
        with that much grace this is a relaxation, and its answer stands if it did not use the grace.
        """
        sites, starts = self._network.sites, self._network.starts
        access = self._network.access_in_step(last_turn + 1, open_until, parity)
        late_starts = starts[parity[starts] == 1]
        access[1, late_starts] = NO_ENTRY
        taken = [*self._nodes(stops), *late_starts.tolist()]
        real = {node + (node // sites + parity.item(node % sites)) % 2 * sites: node for node in taken}
        found = self._match(access, list(real))
        if isinstance(found, Crowd):
            return found._replace(nodes=[real.get(node, node) for node in found.nodes], span=2)
        visits = self._task.pickup_turns(found)
        is_punctual = all((visits[person] or FAR) <= turn for person, turn in stops)
        is_safe = all((np.arange(len(path)) <= open_until[list(path)]).all() for path in found)
        return found if is_punctual and is_safe else None

    def _without_following(
        self, access: Access, required: list[int], proof: Branch | None = None
    ) -> Paths | None:
        """Branch on the first place that a truck follows into: it was empty, or else nobody enters it."""
        sites, starts = self._network.sites, self._task.starts
        branches: list[tuple[list[int], list[int], Branch]] = [([], [], [] if proof is None else proof)]
        while branches:
            occupied, empty, steps = branches.pop()
            narrowed = access.copy()
            flat, held = narrowed.ravel(), np.array([*starts, *required, *occupied], np.int64)
            flat[held + sites] = np.maximum(flat[held + sites], NO_ENTRY)
            flat[empty] = CLOSED
            found = self._match(narrowed, required + occupied)
            if isinstance(found, Crowd):
                steps.append(self._step(found))
            elif (node := self._first_following(found)) is None:
                return found
            else:
                if_taken, if_empty = Branch(), Branch()
                steps.append({"cell": self._network.named([node])[0], "taken": if_taken, "empty": if_empty})
                branches += [(occupied, [*empty, node], if_empty), ([*occupied, node], empty, if_taken)]
        return None

    def _step(self, crowd: Crowd) -> dict[str, object]:
        gates = self._network.gates(crowd.gates, crowd.span)
        return {"crowd": self._network.named(crowd.nodes), "side": crowd.side, **gates}

    def _first_following(self, paths: Paths) -> int | None:
        """The earliest node whose place another truck enters on the next turn."""
        sites = self._network.sites
        occupied = {turn * sites + place for path in paths for turn, place in enumerate(path)}
        steps = (step for path in paths for step in enumerate(pairwise(path)))
        return min(
            occupied & {turn * sites + end for turn, (origin, end) in steps if origin != end}, default=None
        )

    def _nodes(self, stops: Sequence[Stop]) -> list[int]:
        return [turn * self._network.sites + self._model.origins.item(person) for person, turn in stops]
