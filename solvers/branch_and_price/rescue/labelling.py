"""The labelling algorithm: the cheapest chain of stops that begins at each (person, turn).

A chain remembers a person for as long as it stays among those who have that person in their ng-set, and
revisits nobody that it remembers (the ng-routes of Baldacci, Mingozzi and Roberti).
Every real route is such a chain, so the cheapest chain is a lower bound.
"""

from dataclasses import dataclass

import numpy as np

from ....adapters.kernel import Ints, Kernel
from ....core.budget import Budget, TooLargeError
from ..columns import Stop
from ..problem import FORBIDDEN, MAX_MARKS

# A label's memory has a bit for each member of its person's ng-set, and above them a bit for each mark.
_NG_SET_SIZE = _FIRST_MARK = 62 - MAX_MARKS

# A label is one chain, in a row of these columns.
_COST, _MEMORY, _PERSON, _TURN, _NEXT = range(5)
_NO_LABEL = -1
_MAX_LABELS = 20_000_000


@dataclass(frozen=True)
class Labels:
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


class Labelling:
    def __init__(self, durations: Ints, set_out_by: Ints, budget: Budget) -> None:
        """The tables are by piece, person and person, as in `TravelTimes`."""
        people = durations.shape[1]
        self._durations, self._set_out_by = durations, set_out_by
        self._budget = budget
        # Each person's ng-set begins with themself.
        apart = np.minimum(durations[0], durations[0].T)
        np.fill_diagonal(apart, -1)
        self._ng_sets = np.ascontiguousarray(np.argsort(apart, axis=1, kind="stable")[:, :_NG_SET_SIZE])
        self._bit_of = np.zeros((people, people), np.int64)
        np.put_along_axis(self._bit_of, self._ng_sets, 1 << np.arange(self._ng_sets.shape[1]), axis=1)
        self._labels = np.empty((1 << 12, 5), np.int64)

    def cheapest(
        self,
        stop_costs: Ints,
        end_costs: Ints,
        marks: Ints,
        penalties: Ints,
        *,
        from_everywhere: bool = False,
    ) -> Labels:
        """Chains of gainful stops; or, `from_everywhere`, of any allowed stop and then gainful ones.

        A chain pays `penalties[bit]` for going on from a stop without that bit in `marks` to one with it.
        """
        stop_costs, end_costs, marks = map(np.ascontiguousarray, (stop_costs, end_costs, marks))
        # Pricing is repeated more often the more people there are, so a large task should not start slowly.
        steps = stop_costs.size * (len(stop_costs) + 8) + len(stop_costs) ** 5
        while True:
            self._budget.check()
            costs, second = np.full_like(stop_costs, FORBIDDEN), np.empty_like(stop_costs)
            labels_sufficed = _label_backward.sized(steps, self._budget)(
                self._durations, self._set_out_by, self._ng_sets, self._bit_of, stop_costs, end_costs, marks,
                penalties, FORBIDDEN if from_everywhere else 0, costs, second, self._labels,
            )  # fmt: skip
            if labels_sufficed:
                return Labels(costs, second, self._labels)
            if len(self._labels) > _MAX_LABELS // 4:
                raise TooLargeError("the pricing tables reached their memory limit")
            self._labels = np.empty((4 * len(self._labels), 5), np.int64)


@Kernel
def _label_backward(
    durations: Ints,
    set_out_by: Ints,
    ng_sets: Ints,
    bit_of: Ints,
    stop_costs: Ints,
    end_costs: Ints,
    marks: Ints,
    penalties: Ints,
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
    least = np.full((people, turns + 1), FORBIDDEN, np.int64)
    used, has_pieces = 0, len(durations) > 1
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
                piece = 0
                while has_pieces and set_out_by[piece, person, other] < turn:
                    piece += 1
                arrival = turn + durations[piece, person, other]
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
                        cost += penalties[index] * (unpaid & 1)
                        unpaid, index = unpaid >> 1, index + 1
                    if cost < cheapest:
                        cheapest, second[person, turn] = cost, label
                    memory, theirs, index = alone, labels[label, _MEMORY] % (1 << _FIRST_MARK), 0
                    while theirs:
                        memory |= bit_of[person, ng_sets[other, index]] * (theirs & 1)
                        theirs, index = theirs >> 1, index + 1
                    if memory == alone:
                        ceiling = min(cost, ceiling)
                    if top >= len(labels):
                        return False
                    labels[top, _COST], labels[top, _MEMORY], labels[top, _NEXT] = here + cost, memory, label
                    labels[top, _TURN] = turn
                    top += 1
            if cheapest < FORBIDDEN:
                costs[person, turn] = here + cheapest
            if here >= 0 or cheapest >= FORBIDDEN:
                continue

            # Add the chain that ends here, and those that begin later.
            if top + 1 + last[person, turn] - first[person, turn] > len(labels):
                return False
            if ceiling == end_costs[person, turn] < FORBIDDEN:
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
