"""The least reduced cost that the rest of a route can have, from every pickup.

Routes are relaxed to ng-routes: one may fetch a group again, once it has called somewhere that does not
count that group among its neighbours. Many seats are counted in coarser steps, which also only allows more.
"""

import numpy as np

from ....adapters.kernel import Floats, Ints, Kernel, SmallInts
from ....core.budget import Budget
from ..engine import require_room
from .prices import Goal, Prices
from .reach import Reach

_MOST_NEIGHBOURS = 5
_MOST_LOADS = 12
_MAX_ENTRIES = 30_000_000  # of 8 bytes
_STEPS_PER_SLICE = 50_000_000
_STEPS_WORTH_A_NEIGHBOUR = 60_000_000


class Completion:
    """Covers each route whose reduced cost is within `slack` of the least of its truck."""

    def __init__(self, goal: Goal, prices: Prices, slack: int, neighbours: Ints, budget: Budget) -> None:
        reach, task = goal.reach, goal.reach.task
        self.goal, self.prices, self.neighbours = goal, prices, neighbours
        self.turn_costs = goal.turn_costs
        # A later pickup costs more than the slack, and the route is no worse without it.
        affordable = (
            reach.last_pickup if goal.most_lost is None else (prices.groups + slack) // self.turn_costs
        )
        self.last_pickup = np.minimum(reach.last_pickup, affordable).astype(np.int64)
        turns, groups, memories = (
            max(0, int(self.last_pickup.max())) + 1,
            len(task.sizes),
            1 << neighbours.shape[1],
        )
        self._steps = {truck.seats: _seats_per_step(reach, truck.seats) for truck in task.fleet}
        loads = {seats: seats // step + 1 for seats, step in self._steps.items()}
        entries = turns * groups * memories * sum(loads.values())
        require_room("its table of routes", entries, "entries", _MAX_ENTRIES)
        following = _memories_after(neighbours)
        self._tables: dict[int, Floats] = {}  # by seats: [turn, group, memory, load]
        for seats, step in self._steps.items():
            table = self._tables[seats] = np.zeros((turns, groups, memories, loads[seats]))
            sizes = np.array([size // step if size <= seats else loads[seats] for size in task.sizes])
            per_turn = groups * groups * (memories * loads[seats] + len(task.shelters))
            at_once = max(1, _STEPS_PER_SLICE // per_turn)
            for end in range(turns, 0, -at_once):
                budget.check()
                _fill.sized(per_turn * min(end, at_once), budget)(
                    table,
                    max(0, end - at_once),
                    end,
                    reach.legs.row_of,
                    reach.legs.rows,
                    self.last_pickup,
                    sizes,
                    self.turn_costs,
                    prices.groups,
                    following,
                )

    def after(self, seats: int, turns: Ints, groups: Ints, memories: Ints, loads: Ints) -> Floats:
        """A memory has a bit for each of the group's neighbours that may not be fetched again."""
        least: Floats = self._tables[seats][turns, groups, memories, loads // self._steps[seats]]
        return least


def nearest_groups(reach: Reach) -> Ints:
    """[group, neighbour]: as many as keep the table quick to fill. A tiny town needs none."""
    groups = len(reach.groups)
    loads = sum(
        seats // _seats_per_step(reach, seats) + 1 for seats in {one.seats for one in reach.task.fleet}
    )
    room = _STEPS_WORTH_A_NEIGHBOUR // (max(reach.last_pickup) * groups * groups * loads)
    count = max(0, min(_MOST_NEIGHBOURS, groups // 4 - 1, room.bit_length() - 1))
    there_and_back = reach.first_legs
    np.fill_diagonal(there_and_back, there_and_back.max() + 1)
    return np.argsort(there_and_back, axis=1, kind="stable")[:, :count]


def _seats_per_step(reach: Reach, seats: int) -> int:
    return seats + 1 if seats >= sum(reach.task.sizes) else -(-seats // _MOST_LOADS)


def _memories_after(neighbours: Ints) -> SmallInts:
    """[group, next group, memory]: the memory there, or -1 if that group is remembered."""
    groups, count = neighbours.shape
    following = np.zeros((groups, groups, 1 << count), np.int32)
    for memory in range(1 << count):
        remembered = np.eye(groups, dtype=np.bool_)
        for bit in range(count):
            remembered[np.arange(groups), neighbours[:, bit]] = memory >> bit & 1
        following[:, :, memory] = np.where(
            remembered, -1, remembered[:, neighbours] @ (1 << np.arange(count))
        )
    return following


@Kernel
def _fill(
    table: Floats,
    begin: int,
    end: int,
    row_of: SmallInts,
    rows: SmallInts,
    last_pickup: Ints,
    sizes: Ints,
    turn_costs: Floats,
    prices: Floats,
    following: SmallInts,
) -> None:
    """The turns from `begin` to `end`, given the later ones. It starts as 0: the route may end here."""
    _, groups, memories, loads = table.shape
    settled = row_of.shape[1] - 1
    for turn in range(end - 1, begin - 1, -1):
        for group in range(groups):
            if turn > last_pickup[group]:
                continue
            row = row_of[group, min(turn, settled)]
            for other in range(groups):
                direct, size = turn + rows[row, other], sizes[other]
                if direct > last_pickup[other] or size >= loads:
                    continue
                emptied = last_pickup[other] + 1
                for shelter in range(groups, rows.shape[1]):
                    empty = turn + rows[row, shelter]
                    emptied = min(emptied, empty + rows[row_of[shelter, min(empty, settled)], other])
                cost = turn_costs[other] * direct - prices[other]
                if cost >= 0:  # going straight on to the group after it is no worse
                    continue
                for memory in range(memories):
                    then = following[group, other, memory]
                    if then < 0:
                        continue
                    by_shelter = 0.0
                    if emptied <= last_pickup[other]:
                        by_shelter = (
                            turn_costs[other] * emptied - prices[other] + table[emptied, other, then, size]
                        )
                    for load in range(loads):
                        least = min(by_shelter, table[turn, group, memory, load])
                        if load + size < loads:
                            least = min(least, cost + table[direct, other, then, load + size])
                        table[turn, group, memory, load] = least
