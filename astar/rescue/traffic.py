"""The search's lower level: can trucks keep a whole timetable without colliding, and if not, why not?"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...problems.budget import Budget
from ..kernel import Flags, Ints
from .driver import Drive
from .limits import Counted, Limit, Route
from .matching import Matching, Moves
from .roads import Roads, Stop


class Traffic:
    def __init__(self, roads: Roads, budget: Budget) -> None:
        self._roads = roads
        self._budget = budget
        self._on_map = len(roads.neighbours)
        self._cells = self._on_map + roads.trucks
        self.expanded = 0

    def shortest_drive(self, turns: Sequence[int], horizon: int | None) -> Drive | Limit:
        """The shortest plan with a truck at each person on their turn, or the stops that cannot all be made."""
        roads = self._roads
        stops = self._nodes(list(enumerate(turns)))
        opens_on = np.concatenate((roads.turns_from_trucks, np.zeros(roads.trucks, np.int64)))
        length = roads.least_length(turns) or 0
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

    def bottlenecks(self, routes: Sequence[Route], horizon: int | None) -> list[Limit]:
        """Limits that these routes, one for each truck, break on their way out of the depot or off the map."""
        roads = self._roads
        found = []
        firsts = self._nodes([route.stops[0] for route in routes if route.stops])
        last_turn = int(max(roads.earliest.max(initial=0) + roads.trucks, firsts.max(initial=0) // self._cells))
        behind, most = self._behind_narrowest(self._forward, last_turn, roads.truck_cells, firsts)
        found.append(Limit(Counted.FIRST, self._stops_among(behind), most))
        if horizon is not None and horizon <= self._latest_finish(routes) + roads.trucks:
            idle = roads.truck_cells[[route.truck for route in routes if not route.stops]]
            lasts = np.concatenate((idle, self._nodes([route.stops[-1] for route in routes if route.stops])))
            behind, most = self._behind_narrowest(self._backward, horizon, self._bays(horizon), lasts)
            idle_trucks = frozenset(np.flatnonzero(behind[roads.truck_cells]).tolist())
            found.append(Limit(Counted.LAST, self._stops_among(behind), most, idle_trucks))
        return [limit for limit in found if sum(map(limit.usage, routes)) > limit.most]

    def _behind_narrowest(self, moves: Moves, last_turn: int, sources: Ints, ends: Ints) -> tuple[Flags, int]:
        """The nodes behind the least cut that is nearest to the sources, and how many trucks can cross it."""
        used = np.concatenate((sources, ends))
        matching = Matching(moves, last_turn, used, np.zeros(self._cells, np.int64), self._budget)
        matching.flood(np.array([node for node in sources.tolist() if not matching.link(node)], np.int64))
        self.expanded += matching.expanded
        sending, receiving = matching.reached()
        return ~sending, int((~sending[sources]).sum() + (receiving & ~sending).sum())

    def _latest_finish(self, routes: Sequence[Route]) -> int:
        way_out = self._roads.way_out
        finishes = [turn + way_out[person] for route in routes for person, turn in route.stops]
        return int(max([*finishes, *way_out]))

    def _stops_among(self, nodes: Flags) -> frozenset[Stop]:
        people, turns = np.nonzero(nodes.reshape(-1, self._cells)[:, self._roads.person_cells].T)
        return frozenset(zip(people.tolist(), turns.tolist(), strict=True))

    def _nodes(self, stops: Sequence[Stop]) -> Ints:
        cells = self._roads.person_cells
        return np.array([turn * self._cells + cells[person] for person, turn in stops], np.int64)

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
