"""The states of a route that remembers only some of the people it has fetched (an "ng-route").

Such a route may fetch a person again once it has forgotten them. Real routes never do, so they are all among
these, and larger ng-sets only bring the two closer.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from .distances import FAR, DistanceTable

_FIRST_SIZE = 2
_LARGEST_SIZE = 9


class NgSets:
    """At a person, a route keeps in mind only their ng-set: the bits of `kept[person]`.

    A state is a stop and whom the route has in mind there. State k is the start of truck k.
    """

    def __init__(self, table: DistanceTable, kept: Sequence[int]) -> None:
        self._table, self._kept = table, kept
        states = [(truck, 0) for truck in table.trucks]
        numbers: dict[tuple[int, int], int] = {}
        following = []
        for _, in_mind in states:  # which grows meanwhile
            row = [-1] * len(kept)
            for person, keeps in enumerate(kept):
                if not in_mind >> person & 1:
                    state = (person, in_mind & keeps | 1 << person)
                    if state not in numbers:
                        numbers[state] = len(states)
                        states.append(state)
                    row[person] = numbers[state]
            following.append(row)
        self.stop = np.array([stop for stop, _ in states])
        self.following = np.array(following)  # [state, person]: the state after fetching that person next
        self._settled_turn = len(table.travel) - 1
        self._settled_steps = self._steps_on(self._settled_turn)

    def steps(self, turn: int) -> NDArray[np.int64]:
        """[state, person]: how far fetching them next moves a route in a flat table of [turn, state]."""
        return self._steps_on(turn) if turn < self._settled_turn else self._settled_steps

    def _steps_on(self, turn: int) -> NDArray[np.int64]:
        turns = np.where(self.following < 0, FAR, self._table.between(turn)[self.stop]).astype(np.int64)
        steps: NDArray[np.int64] = turns * len(self.stop) + self.following
        return steps

    @classmethod
    def of_nearest(cls, table: DistanceTable) -> "NgSets":
        nearest = np.argsort(table.between(0)[: len(table.people)], kind="stable")[:, :_FIRST_SIZE]
        return cls(table, [sum(1 << other for other in row) for row in nearest.tolist()])

    def allows(self, people: Iterable[int]) -> bool:
        state = 0
        for person in people:
            state = self.following[state, person]
            if state < 0:
                return False
        return True

    def against(self, routes: Iterable[Sequence[int]]) -> "NgSets | None":
        """Larger sets that forbid repeats in these routes, or None if there is no room for any."""
        kept = list(self._kept)
        for route in routes:
            for start, person in enumerate(route):
                if person in route[start + 1 :]:
                    loop = route[start + 1 : route.index(person, start + 1)]
                    if all((kept[other] | 1 << person).bit_count() <= _LARGEST_SIZE for other in loop):
                        for other in loop:
                            kept[other] |= 1 << person
        return None if kept == self._kept else NgSets(self._table, kept)
