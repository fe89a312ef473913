"""Cuts from minimum cuts of the time-expanded graph: where trucks leave their starts, and queue to exit."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, groupby

import numpy as np

from ....adapters.kernel import Flags, Ints
from ....core.budget import TooLargeError
from ...routing.columns import LEFT_BEHIND, MasterSolution, Stop
from ...routing.cuts import Counted, Cut
from ...routing.rescue.model import RescueModel
from .matching import Access, Matching, Moves, Network

_Visit = tuple[int, int]  # (origin, turn): a stop, or a truck on its start


@dataclass(frozen=True, eq=False, kw_only=True)
class Bottleneck(Cut):
    gates: dict[str, object]  # of its minimum cut

    @property
    def witness(self) -> dict[str, object]:
        """The cut, as a proof states it."""
        listed = []
        for person, theirs in groupby(sorted(self.stops), key=lambda stop: stop[0]):
            turns = {turn for _, turn in theirs}
            runs = [turn for turn in sorted(turns) for beside in (turn - 1, turn + 1) if beside not in turns]
            listed.append([person, runs])
        if self.counted is Counted.ENTRIES:
            return {"into": listed, **self.gates}
        return {"out_of": listed, "trucks": sorted(self.idle_trucks), **self.gates}


class Bottlenecks:
    def __init__(self, model: RescueModel, network: Network) -> None:
        self._model, self._network = model, network

    def violated_by(
        self, solution: MasterSolution, horizon: int | None, suspects: Collection[Stop]
    ) -> list[Cut]:
        found: dict[tuple[frozenset[Stop], int], Cut] = {}
        with suppress(TooLargeError):  # these cuts only save time
            for cut in chain(
                self._entries(solution, suspects), self._departures(solution, horizon, suspects)
            ):
                if cut.is_violated_by(solution):
                    found[cut.stops, cut.most] = cut
        return list(found.values())

    def _entries(self, solution: MasterSolution, suspects: Collection[Stop]) -> Iterator[Cut]:
        model, network = self._model, self._network
        firsts = {route.stops[0] for route in solution.routes if route.stops}
        spare_turns = {(person, turn): turn - model.earliest.item(person) for person, turn in firsts}
        farthest = int(model.earliest[model.earliest <= model.latest(None)].max(initial=0))
        last_turn = max([farthest + max(spare_turns.values(), default=0), *(turn for _, turn in suspects)])
        access = network.access(last_turn + model.trucks, model.leave_by(None))
        for ends in _groups(suspects, spare_turns, model.trucks * 2):
            behind, gates = self._behind_narrowest(network.forward, access, network.starts, ends)
            stops = self._stops_among(behind)
            yield Bottleneck(Counted.ENTRIES, stops, len(gates), gates=network.gates(gates))

        # Without following, a plan whose visits are put off to turns of their parity is still disjoint.
        for parity in () if model.task.may_follow else network.parities:
            access = network.access_in_step(last_turn + 2 * model.trucks, model.leave_by(None), parity)
            by_person = parity[model.origins].tolist()
            for ends in _groups(suspects, spare_turns, model.trucks * 2):
                put_off = [(person, turn + (turn + by_person[person]) % 2) for person, turn in ends]
                behind, gates = self._behind_narrowest(network.forward, access, network.starts, put_off)
                in_step = [(p, t) for p, t in self._stops_among(behind) if t % 2 == by_person[p]]
                stops = frozenset((p, turn) for p, t in in_step for turn in (t - 1, t) if turn != LEFT_BEHIND)
                yield Bottleneck(Counted.ENTRIES, stops, len(gates), gates=network.gates(gates, span=2))

    def _departures(
        self, solution: MasterSolution, horizon: int | None, suspects: Collection[Stop]
    ) -> Iterator[Cut]:
        model, network = self._model, self._network
        if horizon is None:
            return
        lasts = {
            route.stops[-1] if route.stops else (model.classes[route.truck].start, 0)
            for route in solution.routes
        }
        leave_by = model.leave_by(horizon)
        spare_turns = {(origin, turn): leave_by.item(model.origins[origin]) - turn for origin, turn in lasts}
        access = network.access(horizon, model.leave_by(None))
        bays = np.arange(access.size - model.trucks, access.size)
        for ends in _groups(suspects, spare_turns, model.trucks):
            behind, gates = self._behind_narrowest(network.backward, access, bays, ends)
            stops = self._stops_among(behind)
            idle = frozenset(np.flatnonzero(behind[network.starts]).tolist())
            yield Bottleneck(Counted.DEPARTURES, stops, len(gates), idle, gates=network.gates(gates))

    def _behind_narrowest(
        self, moves: Moves, access: Access, sources: Ints, ends: list[_Visit]
    ) -> tuple[Flags, list[int]]:
        """The nodes behind the least cut that is nearest to the sources, and the nodes of that cut."""
        nodes = [turn * self._network.sites + self._model.origins[origin] for origin, turn in ends]
        matching = Matching(access, np.append(sources, nodes), self._network.budget)
        stuck = [node for node in sources.tolist() if not matching.link(moves, node)]
        matching.flood(moves, np.array(stuck, np.int64))
        sending, receiving = matching.reached()
        receiving[sources] = True
        return ~sending, np.flatnonzero(receiving & ~sending).tolist()

    def _stops_among(self, nodes: Flags) -> frozenset[Stop]:
        model = self._model
        by_person = nodes.reshape(-1, self._network.sites)[:, model.origins[: len(model.people)]].T
        by_person[:, LEFT_BEHIND] = False
        people, turns = np.nonzero(by_person)
        return frozenset(zip(people.tolist(), turns.tolist(), strict=True))


def _groups(
    suspects: Collection[Stop], spare_turns: dict[_Visit, int], too_many: int
) -> Iterator[list[_Visit]]:
    """Visits that may share a bottleneck: the suspects, then ever more of those with least to spare."""
    if suspects:
        yield list(suspects)
    for most_spare in sorted({spare for spare in spare_turns.values() if spare < too_many}):
        group = [visit for visit, spare in spare_turns.items() if spare <= most_spare]
        if len(group) > 1:
            yield group
