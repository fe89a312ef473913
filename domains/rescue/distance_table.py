"""How far a lone truck has to drive, and how late it may set out."""

import heapq
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...adapters.kernel import Ints, Kernel, SmallInts
from ...core.budget import Budget, Progress
from ..pickups import NEVER
from .task import NO_PLACE, RescueTask

FAR = 1 << 28  # the distance to a place that cannot be reached


class DistanceTable:
    """Distances take no notice of closings, so they are lower bounds. The last turns do."""

    def __init__(self, task: RescueTask, budget: Budget) -> None:
        self.task = task
        self._budget = budget
        self._exits = np.flatnonzero(task.exits)
        self.to_exit: SmallInts = self.to_places(self._exits) + np.int32(1)  # by place, with the exit's turn
        self.from_starts = self._search(task.successors, task.starts)  # by place, for the nearest truck

    @cached_property
    def to_person(self) -> SmallInts:
        """[person, place]: the turns from the place to the person."""
        table = np.empty((len(self.task.people), self.task.places), np.int32)
        for number, person in enumerate(self.task.people):
            self._budget.check()
            self._budget.report(Progress("measuring distances"))
            table[number] = self.to_places([person.place])
        return table

    @cached_property
    def last_safe_turn(self) -> Ints:
        """By place: the last turn that a lone truck may end there and still get out."""
        return self.last_turns_towards(self._exits, NEVER)

    def last_turns_towards(self, targets: Sequence[int] | Ints, by_turn: int, soonest: int = 0) -> Ints:
        """By place: the last turn on which a lone truck there can still reach a target by that turn.

        It is NEVER where there is no last turn, and negative where there is no such turn at all.
        It may also be negative where that turn is before `soonest`.
        """
        task, targets = self.task, np.array(targets, np.int64)
        last_open = np.where(task.closes < NEVER, task.closes - 1, NEVER)
        if (task.closes == NEVER).all():
            distances = self.to_places(targets).astype(np.int64)
            return np.where(distances < FAR, NEVER if by_turn >= NEVER else by_turn - distances, -1)
        last_turns = np.full(task.places, -1, np.int64)
        last_turns[targets] = np.minimum(last_open[targets], by_turn)
        _latest_first.sized(self._steps, self._budget)(task.predecessors, last_open, last_turns, soonest)
        return last_turns

    def to_places(self, targets: Sequence[int] | Ints) -> SmallInts:
        """By place: the turns to the nearest target."""
        return self._search(self.task.predecessors, targets)

    @property
    def _steps(self) -> int:
        """Roughly all the work that this task will need: a large one should not start slowly."""
        return 4 * self.task.places * (len(self.task.people) + 2)

    def _search(self, moves: SmallInts, sources: Sequence[int] | Ints) -> SmallInts:
        distances, queue = np.full(len(moves), FAR, np.int32), np.empty(len(moves), np.int32)
        _breadth_first.sized(self._steps, self._budget)(moves, np.array(sources, np.int64), distances, queue)
        return distances


@Kernel
def _breadth_first(moves: SmallInts, sources: Ints, distances: SmallInts, queue: SmallInts) -> None:
    head = tail = 0
    for source in sources:
        distances[source] = 0
        queue[tail] = source
        tail += 1
    while head < tail:
        place = queue[head]
        head += 1
        for move in range(moves.shape[1]):
            beside = moves[place, move]
            if beside != NO_PLACE and distances[beside] == FAR:
                distances[beside] = distances[place] + 1
                queue[tail] = beside
                tail += 1


@Kernel
def _latest_first(predecessors: SmallInts, last_open: Ints, last_turns: Ints, soonest: int) -> None:
    """Dijkstra's algorithm, backward from the places that have a last turn already."""
    frontier = [(-last_turns[place], place) for place in range(len(last_turns)) if last_turns[place] >= 0]
    heapq.heapify(frontier)
    while frontier:
        negative, place = heapq.heappop(frontier)
        if -negative < last_turns[place]:
            continue
        for move in range(predecessors.shape[1]):
            before = int(np.int64(predecessors[place, move]))  # Numba's heap holds one width
            if before != NO_PLACE:
                turn = min(last_open[before], NEVER if -negative == NEVER else -negative - 1)
                if turn > last_turns[before] and turn >= soonest:
                    last_turns[before] = turn
                    heapq.heappush(frontier, (-turn, before))
