"""What a stage minimises, on a task put into the plain terms of the checker's library."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from ....adapters.kernel import Ints, SmallInts
from ....certificate.network import FAR, Curve, Legs, Network, Person
from ....domains import pickups
from ....models.partition import Route
from ..bounds import Value
from .listing import scarce_rooms


class Goal:
    """The least cost among the plans that lose at most `most_lost`; without that, the least lost.

    Given a `horizon`, only plans within it count, and the shortest of those that are cheap enough is sought.
    It leaves out those whom no truck can save. For the least lost, those who can wait past turn `until` need
    no truck: they are left out too or, if every shelter can fill, they are `waiting` and need only room.
    """

    def __init__(
        self,
        network: Network,
        most_lost: int | None,
        *,
        until: int = FAR,
        horizon: int | None = None,
        allowed: int | None = None,
    ) -> None:
        """`allowed` is the horizon that the rules set for every plan."""
        self.horizon, self.rooms = horizon, scarce_rooms(network)
        self.longest = min(turn for turn in (horizon, allowed, FAR - 1) if turn is not None)
        self.network, self.most_lost, people = network, most_lost, network.people
        self.people = [number for number, person in enumerate(people) if 0 < person.deadline <= until]
        is_scarce = max(network.rooms, default=FAR) < FAR
        self.waiting = {p: one.weight for p, one in enumerate(people) if one.deadline > until and is_scarce}
        self.out_of_reach = sum(person.weight for person in people if not person.deadline)
        spare = math.inf if most_lost is None else most_lost - self.out_of_reach
        self.spared = {p: people[p].weight for p in self.people if people[p].weight <= spare}
        # A truck that never waits drives at most two legs for each pickup.
        longest = max(int(legs.rows.max(initial=0, where=legs.rows < FAR)) for legs in network.legs)
        self._last_turn = 2 * len(self.people) * longest + max(trucks.ready for trucks in network.fleet)

    def latest(self, horizon: int | None = None, delay: int = 0) -> list[int]:
        """By person: no pickup is later, if no truck loses more than `delay` turns."""
        lasts = self.network.latest(FAR if horizon is None else horizon)
        return [min(last, self._last_turn + delay) for last in lasts]

    def value_of(self, routes: Sequence[Route]) -> Value:
        left = {*self.people, *self.waiting}.difference(*(route.people for route in routes))
        lost = self.out_of_reach + sum(self.network.people[person].weight for person in left)
        return Value(lost, sum(route.cost for route in routes), max(route.length for route in routes))


def people_of(people: Sequence[pickups.Person], last_pickups: Iterable[int]) -> list[Person]:
    return [
        Person(Curve(one.cost.turns, one.cost.costs, one.cost.slopes), one.weight, last)
        for one, last in zip(people, last_pickups, strict=True)
    ]


def legs_of(begins: Ints, rows: SmallInts, far: int) -> Legs:
    """Each row holds from the turn on which it begins. `far` turns or more mean that there is no way."""
    is_new = np.diff(rows, axis=0, prepend=-1).any(axis=1)
    return Legs(begins[is_new], np.where(rows[is_new] < far, rows[is_new].astype(np.int64), FAR))
