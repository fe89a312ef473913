"""The Lagrangian bound, which holds for any prices.

Each person is picked up once, or is absent. So a plan's charges come to the sum of all prices, plus what its
routes and its absences cost less their prices. No truck's route costs less than its cheapest. To add a cut's
penalty for each time that it counts, and take off as many as it allows, can only lower that.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from .effort import Effort, require_room
from .labelling import BARRED, BITS, Gated, Memory, Tariff, Trio, cheapest
from .listing import Routes, routes_within
from .network import Flags, Ints, Network
from .reading import (
    LEFT_BEHIND,
    MAX_TURN,
    Turns,
    Unproved,
    between,
    flag,
    fraction,
    items,
    turns_by_person,
    whole,
)
from .windows import Branch, Reasoner, Rival

_MOST_ENTRIES = 10_000_000
_MOST_UNITS = 1 << 60


class Cut(NamedTuple):
    """One whose witness has been checked."""

    kind: str  # its key in the file
    most: int
    stops: Mapping[int, Turns]  # every turn of a trio's people
    others: Collection[int] = ()  # a trio's memory, or the listed trucks


def as_flags(sets: Mapping[int, Turns], people: int, until: int) -> Flags:
    """[turn, person], for the pickups up to this turn."""
    packed = b"".join(
        (sets.get(at, 0) & between(1, until)).to_bytes(until // 8 + 1, "little") for at in range(people)
    )
    bits = np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little")
    return np.array(bits.reshape(people, until // 8 * 8 + 8)[:, : until + 1].T, np.bool_)


@lru_cache(maxsize=2)
def _charges(network: Network, rate: Fraction, turns: int) -> Ints:
    """[turn, person]. To charge less only weakens a bound, so the greatest are cut down to fit."""
    table, above, below = np.zeros((turns, len(network.people)), np.int64), *rate.as_integer_ratio()
    for at, person in enumerate(network.people):
        table[1:, at] = [
            min(person.curve.at(turn) * above // below, 2 * _MOST_UNITS) for turn in range(1, turns)
        ]
    return table


class Pricing:
    """One step of prices, in one branch."""

    def __init__(
        self,
        step: Mapping[str, Any],
        cuts: Sequence[tuple[Cut, Any]],
        network: Network,
        scale: int,
        branch: Branch,
    ) -> None:
        self._network, self._branch, self._step, people = network, branch, step, len(network.people)
        self._until = until = whole(step["until"], "'until'", 0, MAX_TURN)
        require_room("the table of charges", until * (people + len(network.fleet)), _MOST_ENTRIES)
        self._most = most = _MOST_UNITS // (until + 2)  # a route has fewer stops, so no sum overflows
        self._prices = [
            whole(one, "a price", -most, most)
            for one in items(step["prices"], "prices", people, exactly=True)
        ]
        self._rate = fraction(step["rate"], "a rate") / scale  # units in a grain
        self._loss = whole(step.get("loss", 0), "'loss'", 0, 1 << 400)
        amounts = [whole(amount, "a penalty", 0, most) for _, amount in cuts]
        whole(sum(amounts), "the sum of the penalties", 0, most)

        stops = _charges(network, self._rate, -(-(until + 1) // 64) * 64)[: until + 1] - np.array(
            self._prices, np.int64
        )
        self._left = [self._loss * person.weight for person in network.people]
        self._late = [self._charge(at, until + 1) for at in range(people)]
        self._refund, trios, gated = 0, [], list[Gated]()
        for (cut, _), amount in zip(cuts, amounts, strict=True):
            if cut.kind == "trio":
                trios.append(Trio(cut.stops, cut.others, amount))
            elif cut.kind == "not_all":
                stops += amount * as_flags(cut.stops, people, until)
                for at, turns in cut.stops.items():
                    self._left[at] += amount * (turns & LEFT_BEHIND)
                    self._late[at] += amount * (not (branch.windows[at] & ~turns) >> until + 1)
            elif len(gated) < BITS:  # to drive out of the listed stops is to drive into the rest
                listed, is_out = as_flags(cut.stops, people, until), cut.kind == "out_of"
                starts = np.array(
                    [is_out and at not in cut.others for at in range(len(network.fleet))], np.bool_
                )
                gated.append(Gated(listed ^ is_out, starts, is_out, amount))
            self._refund += amount * cut.most
        stops = np.where(
            as_flags(dict(enumerate(branch.windows)), people, until), np.minimum(stops, most), BARRED
        )
        self._tariff = Tariff(stops, trios, gated, flag(step.get("waits", True), "'waits'"))

    def _charge(self, person: int, turn: int) -> int:
        return math.floor(self._rate * self._network.people[person].curve.at(turn))

    def _absences(self, person: int, window: Turns) -> list[int]:
        """The reduced cost of each that the window allows."""
        charges = [self._left[person]] * (window & LEFT_BEHIND) + [self._late[person]] * bool(
            window >> self._until + 1
        )
        return [charge - self._prices[person] for charge in charges]

    def applied(
        self, rival: Rival, reasoner: Reasoner, memory: Memory, effort: Effort
    ) -> Iterator[Branch | None]:
        """The branch with its new floor, and then with its narrower windows; None if it is closed."""
        network, branch, windows = self._network, self._branch, self._branch.windows
        if branch.routes is None:
            least = cheapest(network, self._trimmed(False), memory, effort)
        else:
            routes = self._priced(branch.routes)
            least = [
                int(routes.reduced[routes.trucks == at].min(initial=BARRED))
                for at in range(len(network.fleet))
            ]
        absent = [min([0, *self._absences(at, window)]) for at, window in enumerate(windows)]
        bound = sum(self._prices) + sum(absent) - self._refund
        bound += sum(trucks.number * own for trucks, own in zip(network.fleet, least, strict=True))

        # The charges, plus `loss` for each unit of weight that is lost, come to at least `bound`.
        lasts = [
            min(own.bit_length() - 1, self._until + 1) if own > 0 else self._until + 1 for own in windows
        ]
        ceiling = sum(self._charge(at, last) for at, last in enumerate(lasts) if last)
        if rival.most_cost is not None:
            ceiling = min(ceiling, math.floor(self._rate * rival.most_cost))
        charged = bound - self._loss * rival.most_lost
        if (slack := ceiling - charged) < 0 or BARRED in least:
            yield None
            return
        if self._loss:
            branch = replace(branch, lost_floor=max(branch.lost_floor, -((ceiling - bound) // self._loss)))
        if self._rate:
            branch = replace(
                branch, floor=reasoner.rounded_up(max(branch.floor, math.ceil(charged / self._rate)), windows)
            )
        yield branch

        keep = turns_by_person(self._step.get("keep", []), len(windows))
        dropped = {at: windows[at] & ~turns for at, turns in keep.items()}
        if any(
            cost - absent[at] <= slack for at, turns in dropped.items() for cost in self._absences(at, turns)
        ):
            raise Unproved("'keep' drops an absence that the prices allow")
        branch, marked = branch.within(keep), as_flags(dropped, len(windows), self._until)
        limits = [min(own + slack, BARRED - 1) for own in least]
        if branch.routes is not None:
            routes = routes.only(routes.reduced <= np.array(limits, np.int64)[routes.trucks])
            if _sums(marked, routes).any():
                raise Unproved("'keep' drops a stop of a listed route that the prices allow")
            yield replace(branch, routes=routes)
            return
        # A route without a stop that costs more than the slack is a route too, if it may wait or ends there.
        tariff = self._trimmed(
            marked := marked & (self._tariff.stops <= min(slack, BARRED - 1))
            if self._tariff.waits
            else marked
        )
        if marked.any():
            found = cheapest(network, tariff, memory, effort, marked[: len(tariff.stops)])
            if any(cost <= limit for cost, limit in zip(found, limits, strict=True)):
                raise Unproved("'keep' drops a stop that the prices allow")
        if flag(self._step.get("list", False), "'list'") and network.fleet:
            if not branch.is_whole or any(window >> self._until + 1 for window in branch.windows):
                raise Unproved(
                    "routes are listed only before any split, and from windows that end by 'until'"
                )
            allowed = as_flags(dict(enumerate(branch.windows)), len(windows), self._until)
            tariff = self._tariff._replace(stops=np.where(allowed, self._tariff.stops, BARRED))
            branch = replace(branch, routes=routes_within(network, tariff, memory, limits, effort))
        yield branch

    def _trimmed(self, marked: Flags | bool) -> Tariff:
        """A route loses nothing by ending before the turns on which no stop gains, or is marked."""
        is_needed = ((self._tariff.stops < 0) | marked).any(axis=1)
        return self._tariff._replace(stops=self._tariff.stops[: np.flatnonzero(is_needed).max(initial=0) + 1])

    def _priced(self, routes: Routes) -> Routes:
        """Those that keep to the windows, with their reduced costs."""
        people, last = len(self._network.people), int(routes.turns.max(initial=0))
        routes = routes.only(
            _sums(~as_flags(dict(enumerate(self._branch.windows)), people, last), routes) == 0
        )
        reduced = _sums(self._tariff.stops, routes)
        for trio in self._tariff.trios:
            reduced += trio.amount * ((routes.turns[:, list(trio.people)] > 0).sum(axis=1) > 1)
        return routes._replace(reduced=reduced)


def _sums(table: Flags | Ints, routes: Routes) -> Ints:
    """By route: the sum of the entries for its stops, as far as the table goes."""
    padded = np.vstack([table, table[:1]]).astype(np.int64)
    padded[[0, -1]] = 0
    total = np.zeros(len(routes.turns), np.int64)
    for person, turns in enumerate(routes.turns.T):
        total += padded[np.minimum(turns, len(table)), person]
    return total
