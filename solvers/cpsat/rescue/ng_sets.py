"""The states of a route that remembers only some of the people it has fetched (an "ng-route").

Such a route may fetch a person again once it has forgotten them. Real routes never do, so they are all among
these, and a longer memory only brings the two closer.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from .atlas import FAR, Atlas

_FIRST_MEMORY = 2
_LONGEST_MEMORY = 9


class Memory:
    """At a person, a route keeps in mind only those in `kept[person]`, a bit set.

    A state is a stop and whom the route has in mind there. State k is the start of truck k.
    """

    def __init__(self, atlas: Atlas, kept: Sequence[int]) -> None:
        self._atlas, self._kept = atlas, kept
        states = [(truck, 0) for truck in atlas.trucks]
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
        self.turns = np.where(self.following < 0, FAR, atlas.between[self.stop])  # and how long it takes

    @classmethod
    def of_nearest(cls, atlas: Atlas) -> "Memory":
        nearest = np.argsort(atlas.between[: len(atlas.people)], kind="stable")[:, :_FIRST_MEMORY]
        return cls(atlas, [sum(1 << other for other in row) for row in nearest.tolist()])

    def allows(self, people: Iterable[int]) -> bool:
        state = 0
        for person in people:
            state = self.following[state, person]
            if state < 0:
                return False
        return True

    def against(self, routes: Iterable[Sequence[int]]) -> "Memory | None":
        """A longer memory that forbids repeats in these routes, or None if there is no room for any."""
        kept = list(self._kept)
        for route in routes:
            for start, person in enumerate(route):
                if person in route[start + 1 :]:
                    loop = route[start + 1 : route.index(person, start + 1)]
                    if all((kept[other] | 1 << person).bit_count() <= _LONGEST_MEMORY for other in loop):
                        for other in loop:
                            kept[other] |= 1 << person
        return None if kept == self._kept else Memory(self._atlas, kept)
