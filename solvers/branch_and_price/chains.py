"""The heuristic's dynamic program: the cheapest chain of stops that begins at each (person, turn).

A chain remembers a person for as long as it stays among those who count that person as a near
neighbour, and revisits nobody that it remembers (the ng-routes of Baldacci, Mingozzi and Roberti).
Every real route is such a chain, so the cheapest chain is a lower bound.
"""

from dataclasses import dataclass

import numpy as np

from ...adapters.kernel import Ints, Kernel
from ...astar.rescue.roads import Stop
from ...core.budget import Budget, OutOfBudgetError

NEVER = 1 << 60  # the cost of a stop that is not allowed
_REMEMBERED = 7

# A label's memory has a bit for its person and each remembered neighbour, and above them a bit for each mark.
_FIRST_MARK = _REMEMBERED + 1
MAX_MARKS = 62 - _FIRST_MARK

# A label is one chain, in a row of these columns.
_COST, _MEMORY, _PERSON, _TURN, _NEXT = range(5)
_NO_LABEL = -1
_MAX_LABELS = 20_000_000


@dataclass(frozen=True)
class Chains:
    """Valid until the next search, which reuses the labels."""

    costs: Ints  # by person and turn
    _second: Ints
    _labels: Ints

    def stops_from(self, person: int, turn: int) -> tuple[Stop, ...]:
        stops, label = [(person, turn)], self._second.item(person, turn)
        while label != _NO_LABEL:
            _, _, person, turn, label = self._labels[label].tolist()
            stops.append((person, turn))
        return tuple(stops)


class ChainFinder:
    def __init__(self, travel: Ints, budget: Budget) -> None:
        people = len(travel)
        self._travel = travel
        self._budget = budget
        # Each person's list begins with themself, at distance 0.
        self._near = np.ascontiguousarray(np.argsort(travel, axis=1, kind="stable")[:, :_FIRST_MARK])
        self._bit_of = np.zeros((people, people), np.int64)
        np.put_along_axis(self._bit_of, self._near, 1 << np.arange(self._near.shape[1]), axis=1)
        self._labels = np.empty((1 << 12, 5), np.int64)

    def cheapest(
        self, stop_costs: Ints, end_costs: Ints, marks: Ints, tolls: Ints, *, from_everywhere: bool = False
    ) -> Chains:
        """Chains of gainful stops; or, `from_everywhere`, of any allowed stop and then gainful ones.

        A chain pays `tolls[bit]` whenever it goes on from a stop without that bit in `marks` to one with it.
        """
        stop_costs, end_costs, marks = map(np.ascontiguousarray, (stop_costs, end_costs, marks))
        while True:
            self._budget.check()
            costs, second = np.full_like(stop_costs, NEVER), np.empty_like(stop_costs)
            labels_sufficed = _label_backward.sized(stop_costs.size * (len(stop_costs) + 8), self._budget)(
                self._travel, self._near, self._bit_of, stop_costs, end_costs, marks, tolls,
                NEVER if from_everywhere else 0, costs, second, self._labels,
            )  # fmt: skip
            if labels_sufficed:
                return Chains(costs, second, self._labels)
            if len(self._labels) > _MAX_LABELS // 4:
                raise OutOfBudgetError("the heuristic's tables reached their memory limit")
            self._labels = np.empty((4 * len(self._labels), 5), np.int64)


@Kernel
def _label_backward(
    travel: Ints,
    near: Ints,
    bit_of: Ints,
    stop_costs: Ints,
    end_costs: Ints,
    marks: Ints,
    tolls: Ints,
    begin_below: int,
    costs: Ints,
    second: Ints,
    labels: Ints,
) -> bool:
    """Fill `costs` and `second`, from the last turn to the first. False if `labels` is too short."""
    people, turns = stop_costs.shape
    # The unbeaten labels that begin with a person on a turn or later, cheapest first: a truck may wait.
    first = np.zeros((people, turns + 1), np.int64)
    last = np.zeros((people, turns + 1), np.int64)
    least = np.full((people, turns + 1), NEVER, np.int64)
    used = 0
    for turn in range(turns - 1, -1, -1):
        for person in range(people):
            first[person, turn], last[person, turn] = first[person, turn + 1], last[person, turn + 1]
            least[person, turn] = least[person, turn + 1]
            here = stop_costs[person, turn]
            if here >= begin_below:
                continue

            # Gather the ways to go on. One that remembers nobody else beats all that cost more.
            ceiling = cheapest = end_costs[person, turn]
            second[person, turn] = _NO_LABEL
            alone = marks[person, turn] << _FIRST_MARK | 1
            top = used
            for other in range(people):
                arrival = turn + travel[person, other]
                if arrival >= turns or least[other, arrival] >= ceiling or other == person:
                    continue
                for label in range(first[other, arrival], last[other, arrival]):
                    cost = labels[label, _COST]
                    if cost >= ceiling:
                        break
                    if labels[label, _MEMORY] & bit_of[other, person]:
                        continue
                    unpaid, index = labels[label, _MEMORY] >> _FIRST_MARK & ~marks[person, turn], 0
                    while unpaid:
                        cost += tolls[index] * (unpaid & 1)
                        unpaid, index = unpaid >> 1, index + 1
                    if cost < cheapest:
                        cheapest, second[person, turn] = cost, label
                    memory, theirs, index = alone, labels[label, _MEMORY] % (1 << _FIRST_MARK), 0
                    while theirs:
                        memory |= bit_of[person, near[other, index]] * (theirs & 1)
                        theirs, index = theirs >> 1, index + 1
                    if memory == alone:
                        ceiling = min(cost, ceiling)
                    if top >= len(labels):
                        return False
                    labels[top, _COST], labels[top, _MEMORY], labels[top, _NEXT] = here + cost, memory, label
                    labels[top, _TURN] = turn
                    top += 1
            if cheapest < NEVER:
                costs[person, turn] = here + cheapest
            if here >= 0 or cheapest >= NEVER:
                continue

            # Add the chain that ends here, and those that begin later.
            if top + 1 + last[person, turn] - first[person, turn] > len(labels):
                return False
            if ceiling == end_costs[person, turn] < NEVER:
                labels[top, _COST], labels[top, _MEMORY], labels[top, _NEXT] = (
                    here + ceiling,
                    alone,
                    _NO_LABEL,
                )
                labels[top, _TURN] = turn
                top += 1
            for label in range(first[person, turn], last[person, turn]):
                for column in range(5):
                    labels[top, column] = labels[label, column]
                top += 1

            # Keep the cheapest, drop all that remember as much, and repeat.
            first[person, turn] = used
            while used < top:
                pick = used
                for label in range(used + 1, top):
                    if labels[label, _COST] < labels[pick, _COST]:
                        pick = label
                for column in range(5):
                    labels[used, column], labels[pick, column] = labels[pick, column], labels[used, column]
                labels[used, _PERSON] = person
                memory = labels[used, _MEMORY]
                used += 1
                for label in range(top - 1, used - 1, -1):
                    if labels[label, _MEMORY] & memory == memory:
                        top -= 1
                        for column in range(5):
                            labels[label, column] = labels[top, column]
            last[person, turn] = used
            least[person, turn] = labels[first[person, turn], _COST]
    return True
