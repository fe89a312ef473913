"""Turns pickup orders into a legal plan: every truck heads for its next person, and gives way if it must.

On each turn at least one truck gets nearer to its target, since trucks may follow, swap and rotate.
"""

from dataclasses import dataclass

import numpy as np

from ...adapters.kernel import Ints, Kernel, SmallInts
from ...astar.rescue.roads import NO_CELL, Roads
from ...core.budget import Budget
from .routes import Tours

_TURNS_PER_SLICE = 256
_NOBODY = -1
_UNDECIDED = -2


@dataclass(frozen=True)
class Drive:
    paths: list[list[int]]  # for each truck, its cell after each turn until it exits

    @property
    def length(self) -> int:
        return max(map(len, self.paths), default=0)

    def pickup_turns(self, roads: Roads) -> list[int]:
        first_visit = np.full(len(roads.neighbours), self.length)
        for path in self.paths:
            np.minimum.at(first_visit, path, np.arange(len(path)))
        turns: list[int] = first_visit[roads.person_cells].tolist()
        return turns


def drive(roads: Roads, tours: Tours, budget: Budget) -> Drive:
    # Rows of `roads.distances` to descend, one after another; the last row leads out.
    targets = np.full((roads.trucks, roads.people + 1), roads.people, np.int64)
    for truck, tour in enumerate(tours):
        targets[truck, : len(tour)] = tour
    legs_done = np.zeros(roads.trucks, np.int64)
    visited = np.zeros(len(roads.neighbours), np.int64)
    slices = [roads.truck_cells[np.newaxis]]
    while (slices[-1][-1] != NO_CELL).any():
        cells = np.full((_TURNS_PER_SLICE + 1, roads.trucks), NO_CELL, np.int64)
        cells[0] = slices[-1][-1]
        steps = 20 * roads.trucks * (roads.problem.width + roads.problem.height)
        _drive_on.sized(steps, budget)(
            roads.neighbours, roads.distances, roads.person_cells, targets, legs_done, visited, cells
        )
        slices.append(cells[1:])
    return Drive([path[path != NO_CELL].tolist() for path in np.concatenate(slices).T])


@Kernel
def _drive_on(
    neighbours: SmallInts,
    distances: SmallInts,
    person_cells: Ints,
    targets: Ints,
    legs_done: Ints,
    visited: Ints,
    cells: Ints,
) -> None:
    """Fill `cells[turn, truck]` from its first row."""
    trucks, way_out = len(targets), len(person_cells)
    standing = np.full(len(neighbours), _NOBODY, np.int64)
    taken_on = np.zeros(len(neighbours), np.int64)
    wanted = np.empty(trucks, np.int64)
    chain = np.empty(trucks, np.int64)  # each truck in it wants the cell of the next
    for turn in range(1, len(cells)):
        before, after, driving = cells[turn - 1], cells[turn], 0
        for truck in range(trucks):
            if before[truck] != NO_CELL:
                visited[before[truck]] = 1
        for truck in range(trucks):
            if before[truck] != NO_CELL:
                target = targets[truck, legs_done[truck]]
                while target != way_out and visited[person_cells[target]]:
                    legs_done[truck] += 1
                    target = targets[truck, legs_done[truck]]
                if target != way_out or distances[way_out, before[truck]] > 1:
                    after[truck], wanted[truck], standing[before[truck]] = _UNDECIDED, NO_CELL, truck
                    driving += 1
        if not driving:
            return

        # Trucks with people to fetch choose first, then those on their way out.
        for rank in range(2 * trucks):
            chain[0], depth = rank % trucks, 1
            if rank < trucks and targets[rank, legs_done[rank]] == way_out:
                continue
            while depth and after[chain[0]] == _UNDECIDED:
                truck = chain[depth - 1]
                here, remaining = before[truck], distances[targets[truck, legs_done[truck]]]
                if wanted[truck] == NO_CELL or taken_on[wanted[truck]] == turn:
                    wanted[truck] = here
                    for side in range(4):
                        cell = neighbours[here, side]
                        is_step = cell != NO_CELL and remaining[cell] < remaining[here]
                        if is_step and taken_on[cell] != turn and standing[wanted[truck]] != _NOBODY:
                            wanted[truck] = cell
                blocker = standing[wanted[truck]]
                if blocker != _NOBODY and wanted[blocker] == NO_CELL:
                    chain[depth] = blocker
                    depth += 1
                else:  # the cell is free, being left, or closes a ring of trucks that all move
                    after[truck], taken_on[wanted[truck]] = wanted[truck], turn
                    depth -= 1
        for truck in range(trucks):
            if before[truck] != NO_CELL:
                standing[before[truck]] = _NOBODY
