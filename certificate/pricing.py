"""The Lagrangian bound, which holds for any prices.

Each person is picked up once, or is absent. So a plan's charges come to the sum of all prices, plus what its
routes and its absences cost less their prices. No truck's route costs less than its cheapest. To add a cut's
penalty for each time that it counts, and take off as many as it allows, can only lower that. So can a price
for each head that is unloaded at a shelter, less as many as it holds.
"""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from . import reading
from .effort import Effort, require_room
from .evacuation import Evacuation
from .labelling import BARRED, BITS, Gated, Memory, Tariff, Trio, cheapest
from .network import FAR, Flags, Ints, Network
from .reading import LEFT_BEHIND, Turns, Unproved, whole
from .rescue import Rescue
from .windows import Branch, Reasoner

_MOST_ENTRIES, _MOST_UNITS = 10_000_000, 1 << 60


class Cut(NamedTuple):
    """One whose witness has been checked."""

    kind: str  # its key in the file
    most: int
    stops: Mapping[int, Turns]  # every turn of a trio's people
    others: Collection[int] = ()  # a trio's memory, or the listed trucks


class Pricing:
    """One step of prices, in one branch."""

    def __init__(self, step: Any, rules: Rescue | Evacuation, reasoner: Reasoner, branch: Branch) -> None:
        self._step, self._reasoner, self._branch, self._network = step, reasoner, branch, rules.network
        people, self._effort = rules.people, rules.effort
        self._until = until = whole(step["until"], "'until'", 0, reading.MAX_TURN)
        require_room("the table of charges", until * (len(people) + len(self._network.fleet)), _MOST_ENTRIES)
        self._most = most = _MOST_UNITS // (until + 2)  # a route has fewer stops, so no sum overflows
        prices = reading.items(step["prices"], "prices", len(people), exactly=True)
        self._prices = [whole(price, "a price", -most, most) for price in prices]
        self._rate = reading.fraction(step["rate"], "a rate", 400) / rules.scale  # units in a grain
        self._loss = whole(step.get("loss", 0), "'loss'", 0, 1 << 400)
        self._left = [self._loss * person.weight for person in people]
        self._late = [math.floor(self._rate * person.curve.at(until + 1)) for person in people]
        charges = _charges(self._network, self._rate, until | 63, rules.effort)
        self._stops = charges[: until + 1] - np.array(prices, np.int64)
        self._trios, self._gated, self._refund, self._penalties = list[Trio](), list[Gated](), 0, 0
        self._price_room(step.get("room", [0] * len(self._network.rooms)))

    def _price_room(self, given: Any) -> None:
        """Whoever is picked up, however late, pays the least price. Routes pay the rest where they unload."""
        rooms, heads = self._network.rooms, [person.heads for person in self._network.people]
        pairs = zip(reading.items(given, "'room'", len(rooms), exactly=True), rooms, strict=True)
        most = self._most // max([1, *heads])
        prices = [whole(price, "a price of room", 0, most * (room < FAR)) for price, room in pairs]
        least, barred = min(prices, default=0), self._branch.barred
        self._per_head = [prices[pool[0]] - least for pool in self._network.pools]
        self._refund += sum(price * room for price, room in zip(prices, rooms, strict=True))
        self._stops += least * np.array(heads, np.int64)
        for at, own in enumerate(heads if any(prices) else ()):
            allowed = (more for pool, more in enumerate(self._per_head) if (at, pool) not in barred)
            self._late[at] += own * (least + min(allowed, default=0))

    def penalise(self, cut: Cut, given: Any) -> None:
        amount = whole(given, "a penalty", 0, self._most - self._penalties)
        self._penalties, self._refund = self._penalties + amount, self._refund + amount * cut.most
        if cut.kind == "trio":
            self._trios.append(Trio(cut.stops, cut.others, amount))
        elif cut.kind == "not_all":
            self._stops += amount * self._flags(cut.stops)
            for at, turns in cut.stops.items():
                self._left[at] += amount * (turns & LEFT_BEHIND)
                self._late[at] += amount * (not (self._branch.windows[at] & ~turns) >> self._until + 1)
        elif len(self._gated) < BITS:  # to drive out of the listed stops is to drive into the rest
            is_out = cut.kind == "out_of"
            starts = is_out & ~np.isin(range(len(self._network.fleet)), list(cut.others))
            self._gated.append(Gated(self._flags(cut.stops) ^ is_out, starts, is_out, amount))

    def applied(self, memory: Memory) -> Iterator[Branch | None]:
        """The branch with its new floors, and then with its narrower windows; None if it is closed."""
        network, rival, branch, effort = self._network, self._reasoner.rival, self._branch, self._effort
        is_allowed = self._flags(dict(enumerate(branch.windows)))
        stops = np.where(is_allowed, self._stops.clip(max=self._most), BARRED)
        waits = reading.flag(self._step.get("waits", True), "'waits'")
        tariff = Tariff(stops, self._trios, self._gated, waits, self._per_head, branch.horizon, branch.barred)
        least = cheapest(network, tariff, memory, effort)
        absent = [min([0, *self._absences(at, window)]) for at, window in enumerate(branch.windows)]
        bound = sum(self._prices) + sum(absent) - self._refund
        bound += sum(trucks.number * own for trucks, own in zip(network.fleet, least, strict=True))

        # The rival's charges, plus `loss` for each unit of weight that it loses, come to at least `bound`.
        charged, ceiling = bound - self._loss * rival.most_lost, 0
        for person, window in zip(network.people, branch.windows, strict=True):
            last = self._until + 1 if window >> self._until + 1 else window.bit_length() - 1
            ceiling += math.floor(self._rate * person.curve.at(last)) if last else 0
        if rival.most_cost is not None:
            ceiling = min(ceiling, math.floor(self._rate * rival.most_cost))
        if (slack := ceiling - charged) < 0 or BARRED in least:
            yield None
            return
        lost = math.ceil(Fraction(bound - ceiling, self._loss)) if self._loss else 0
        floor = max(branch.floor, math.ceil(charged / self._rate) if self._rate else 0)
        floor = self._reasoner.rounded_up(floor, branch.windows)
        yield (branch := replace(branch, floor=floor, lost_floor=max(branch.lost_floor, lost)))

        keep = reading.turns_by_person(self._step.get("keep", []), len(network.people))
        dropped = {at: branch.windows[at] & ~turns for at, turns in keep.items()}
        if any(one - absent[at] <= slack for at in dropped for one in self._absences(at, dropped[at])):
            raise Unproved("'keep' drops an absence that the prices allow")
        # Where trucks may wait, a route exceeds the least by at least what any of its stops costs.
        marked = self._flags(dropped) & (stops <= (min(slack, BARRED) if waits else BARRED))
        found = cheapest(network, tariff._replace(marked=marked), memory, effort) if marked.any() else []
        if any(cost <= min(own + slack, BARRED - 1) for cost, own in zip(found, least, strict=False)):
            raise Unproved("'keep' drops a stop that the prices allow")
        yield branch.within(keep)

    def _absences(self, person: int, window: Turns) -> list[int]:
        """The reduced cost of each that the window allows."""
        options = (self._left[person], window & LEFT_BEHIND), (self._late[person], window >> self._until + 1)
        return [charge - self._prices[person] for charge, is_allowed in options if is_allowed]

    def _flags(self, sets: Mapping[int, Turns]) -> Flags:
        """[turn, person], for the pickups up to `until`."""
        last, flags = self._until, np.zeros(self._stops.shape, np.bool_)
        for person, turns in sets.items():
            packed = (turns & reading.between(1, last)).to_bytes(last // 8 + 1, "little")
            flags[:, person] = np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little")[: last + 1]
        return flags


@lru_cache(maxsize=2)
def _charges(network: Network, rate: Fraction, until: int, effort: Effort) -> Ints:
    """[turn, person]. To charge less only weakens a bound, so the greatest are cut down to fit."""
    table, above, below = np.zeros((until + 1, len(network.people)), np.int64), *rate.as_integer_ratio()
    for at, person in enumerate(network.people):
        effort.check()
        costs = map(person.curve.at, range(1, until + 1))
        table[1:, at] = [min(cost * above // below, 2 * _MOST_UNITS) for cost in costs]
    return table
