"""The search's lower level: can trucks keep a whole timetable without colliding, and if not, why not?"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain

import numpy as np

from ...adapters.kernel import Flags, Ints
from ...astar.rescue.roads import Roads, Stop
from ...core.budget import Budget, TooLargeError
from .driver import Drive
from .matching import Matching, Moves
from .routes import Counted, Limit, Mix


class Traffic:
    def __init__(self, roads: Roads, budget: Budget) -> None:
        self._roads = roads
        self._budget = budget
        self._on_map = len(roads.neighbours)
        self._cells = self._on_map + roads.trucks
        self.expanded = 0

    def shortest_drive(self, turns: Sequence[int], horizon: int | None) -> Drive | Limit:
        """The shortest plan with a truck at each person on their turn, or the stops that rule one out."""
        roads = self._roads
        stops = self._nodes(list(enumerate(turns)))
        opens_on = np.pad(roads.turns_from_trucks, (0, roads.trucks)).astype(np.int64)
        length = roads.least_length(turns)
        while True:
            # Backward in time, every stop and then every bay looks for a truck that can come.
            bays = self._bays(length)
            used = np.concatenate((roads.truck_cells, stops, bays))
            matching = Matching(self._backward, length, used, opens_on, self._budget)
            stops_are_served = all(map(matching.link, np.sort(stops).tolist()))
            all_exit = stops_are_served and all(map(matching.link, bays.tolist()))
            self.expanded += matching.expanded
            if all_exit:
                return Drive([self._path_from(start, matching) for start in roads.truck_cells.tolist()])
            if not stops_are_served or length == horizon:
                # By Hall's theorem the failed search is stuck whatever happens to the other stops.
                sending, receiving = matching.reached()
                culprits = np.flatnonzero(sending[stops] & ~receiving[stops]).tolist()
                return Limit.forbidding(frozenset((person, turns[person]) for person in culprits))
            length += 1

    def bottlenecks(self, mix: Mix, horizon: int | None, suspects: Collection[Stop] = ()) -> list[Limit]:
        """Limits that the mix breaks where trucks leave their starts, or queue to exit by the horizon."""
        found: dict[tuple[frozenset[Stop], int], Limit] = {}
        with suppress(TooLargeError):  # these limits only save time
            for limit in chain(self._entry_limits(mix, suspects), self._exit_limits(mix, horizon, suspects)):
                if mix.breaks(limit):
                    found[limit.stops, limit.most] = limit
        return list(found.values())

    def _entry_limits(self, mix: Mix, suspects: Collection[Stop]) -> Iterator[Limit]:
        roads = self._roads
        firsts = {route.stops[0] for route in mix.shares if route.stops}
        spare_turns = {(person, turn): turn - roads.earliest.item(person) for person, turn in firsts}
        last_turn = int(roads.earliest.max(initial=0)) + roads.trucks + max(spare_turns.values(), default=0)
        last_turn = max([last_turn, *(turn + roads.trucks for _, turn in suspects)])
        for ends in _groups(suspects, spare_turns, roads.trucks * 2):
            behind, most = self._behind_narrowest(self._forward, last_turn, roads.truck_cells, ends)
            yield Limit(Counted.ENTRIES, self._stops_among(behind), most)

    def _exit_limits(self, mix: Mix, horizon: int | None, suspects: Collection[Stop]) -> Iterator[Limit]:
        if horizon is None:
            return
        roads = self._roads
        lasts = {route.stops[-1] if route.stops else (roads.people + route.truck, 0) for route in mix.shares}
        spare_turns = {(place, turn): horizon - turn - roads.way_out.item(place) for place, turn in lasts}
        for ends in _groups(suspects, spare_turns, roads.trucks):
            behind, most = self._behind_narrowest(self._backward, horizon, self._bays(horizon), ends)
            idle_trucks = frozenset(np.flatnonzero(behind[roads.truck_cells]).tolist())
            yield Limit(Counted.DEPARTURES, self._stops_among(behind), most, idle_trucks)

    def _behind_narrowest(
        self, moves: Moves, last_turn: int, sources: Ints, ends: list[Stop]
    ) -> tuple[Flags, int]:
        """The nodes behind the least cut that is nearest to the sources, and how many trucks can cross it."""
        used = np.concatenate((sources, self._nodes(ends)))
        matching = Matching(moves, last_turn, used, np.zeros(self._cells, np.int64), self._budget)
        matching.flood(np.array([node for node in sources.tolist() if not matching.link(node)], np.int64))
        self.expanded += matching.expanded
        sending, receiving = matching.reached()
        return ~sending, int((~sending[sources]).sum() + (receiving & ~sending).sum())

    def _stops_among(self, nodes: Flags) -> frozenset[Stop]:
        people, turns = np.nonzero(nodes.reshape(-1, self._cells)[:, self._roads.person_cells].T)
        return frozenset(zip(people.tolist(), turns.tolist(), strict=True))

    def _nodes(self, stops: Sequence[Stop]) -> Ints:
        cells = self._roads.place_cells
        return np.array([turn * self._cells + cells[place] for place, turn in stops], np.int64)

    def _bays(self, turn: int) -> Ints:
        return turn * self._cells + np.arange(self._on_map, self._cells)

    def _path_from(self, node: int, matching: Matching) -> list[int]:
        path = []
        while (cell := node % self._cells) < self._on_map:
            path.append(cell)
            node = int(matching.receives_from[node])
        return path

    @cached_property
    def _forward(self) -> Moves:
        return Moves.on(self._roads, +1)

    @cached_property
    def _backward(self) -> Moves:
        return Moves.on(self._roads, -1)


def _groups(suspects: Collection[Stop], spare_turns: dict[Stop, int], too_many: int) -> Iterator[list[Stop]]:
    """Stops that may share a bottleneck: the suspects, then ever more of those with least to spare."""
    if suspects:
        yield list(suspects)
    for most_spare in sorted({spare for spare in spare_turns.values() if spare < too_many}):
        group = [stop for stop, spare in spare_turns.items() if spare <= most_spare]
        if len(group) > 1:
            yield group
