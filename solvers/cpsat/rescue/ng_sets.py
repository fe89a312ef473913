"""The states of a route that remembers only some of the people it has fetched (an "ng-route").

Such a route may fetch a person again once it has forgotten them. Real routes never do, so they are all among
these, and larger ng-sets only bring the two closer.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from .distances import DistanceTable

_FIRST_SIZE = 4
_LARGEST_SIZE = 12


class NgSets:
    """At a person, a route keeps in mind only their ng-set: the bits of `kept[person]`.

    A state is a stop and whom the route has in mind there. State k is the start of truck k.
    """

    def __init__(self, table: DistanceTable, kept: Sequence[int]) -> None:
        self._table, self._kept = table, kept
        # [person, person]: whether it can matter at the second whom a route had in mind at the first.
        self.overlaps = np.array([[bool(one & other) for other in kept] for one in kept])
        near = [np.flatnonzero(row).tolist() for row in self.overlaps]
        found = [(person, 1 << person) for person in table.people]
        numbers = {state: number for number, state in enumerate(found)}
        following = [list(table.people) for _ in table.trucks]
        for here, in_mind in found:  # which grows meanwhile
            row = list(table.people)
            for person in near[here]:
                state = (person, in_mind & kept[person] | 1 << person)
                if in_mind >> person & 1:
                    row[person] = -1
                else:
                    row[person] = numbers.setdefault(state, len(found))
                    if row[person] == len(found):
                        found.append(state)
            following.append(row)
        # Renumber, so that each person's states lie together.
        trucks, people = len(table.trucks), np.array([person for person, _ in found])
        order = np.argsort(people, kind="stable")
        renumbered = np.append(trucks + np.argsort(order), -1).astype(np.int32)
        self.stop = np.concatenate([table.trucks, people[order]])
        self.first_state = (trucks + np.searchsorted(people[order], range(len(kept) + 1))).astype(np.int32)
        # [state, person]: the state after fetching that person next, or -1
        self.following = renumbered[np.array(following)[np.append(range(trucks), trucks + order)]]

    @classmethod
    def of_nearest(cls, table: DistanceTable) -> "NgSets":
        nearest = np.argsort(table.between(0)[: len(table.people)], kind="stable")[:, :_FIRST_SIZE]
        return cls(table, [sum(1 << p for p in {own, *row}) for own, row in enumerate(nearest.tolist())])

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
