"""The compiler's reading of the roads: the quickest open way between every two stops, on every turn."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...adapters.kernel import Ints, Kernel, SmallInts, helper
from ...core.budget import Budget, Progress, TooLargeError
from ..pickups import NEVER
from .rules import MILLISECONDS, EvacuationProblem
from .task import FAR, Legs

MAX_ENTRIES = 100_000_000  # of 4 bytes, and twice that while they are gathered
_TOO_LARGE = "the table of driving times would not fit in memory; longer turns make it smaller"


class _Arcs(NamedTuple):
    """Those of a place stand from `first[place]` to `first[place + 1]`."""

    first: Ints
    others: Ints
    milliseconds: Ints
    last_entries: Ints  # the last millisecond on which a truck may set out on it


class _Ways(NamedTuple):
    """The quickest from one place to each, in milliseconds."""

    durations: Ints
    last_departures: Ints  # until when it stays open


class Network:
    def __init__(self, problem: EvacuationProblem) -> None:
        self.problem = problem

    @cached_property
    def arcs(self) -> tuple[_Arcs, _Arcs]:
        return _arcs_out_and_in(self.problem)

    def trucks_that_get_out(self) -> list[int]:
        """Those that can reach a usable shelter when they are ready. One search backwards serves them all."""
        problem = self.problem
        ends = {shelter.at for shelter in problem.shelters if shelter.usable}
        latest = np.full(len(problem.places), -1, np.int64)
        latest[[problem.places[end] for end in ends]] = NEVER
        if ends and not ends.issuperset(truck.at for truck in problem.trucks):
            _latest_departures.sized(4 * len(self.arcs[1].others), Budget())(self.arcs[1], latest)
        tick = problem.turn_seconds * MILLISECONDS
        return [
            number
            for number, truck in enumerate(problem.trucks)
            if latest[problem.places[truck.at]] >= truck.ready * tick
        ]


def no_legs(stops: int, targets: int) -> Callable[[Budget], Legs]:
    legs = Legs(np.zeros((stops, 1), np.int32), np.full((1, targets), FAR, np.int32), 1)
    return lambda _: legs


class LegTable:
    """Makes the table once. What a stopped solver made of it is kept for the next."""

    def __init__(
        self,
        network: Network,
        places: Sequence[str],
        last_departures: Sequence[int],
        stays: Sequence[int],
        last_ready: int,
    ) -> None:
        self._network, self._problem, self._last_ready = network, network.problem, last_ready
        self._places, self._stays = places, np.array(stays, np.int64)
        self._last_departure = dict.fromkeys(places, 0)
        for place, turn in zip(places, last_departures, strict=True):
            self._last_departure[place] = max(self._last_departure[place], turn)
        self._changes: dict[str, list[tuple[int, SmallInts]]] = {}  # by place: each row, from its turn on
        self._legs: Legs | None = None

    def __call__(self, budget: Budget) -> Legs:
        if self._legs is None:
            self._measure(budget)
            self._legs = self._gathered()
            self._changes.clear()
        return self._legs

    def _measure(self, budget: Budget) -> None:
        arcs = self._network.arcs
        targets = np.array([self._problem.places[at] for at in self._places[: len(self._stays)]], np.int64)
        for place in self._last_departure:
            share = len(self._changes) / len(self._last_departure)
            budget.report(Progress("measuring the roads", share_done=share))
            if place not in self._changes:
                self._changes[place] = list(self._rows_from(place, arcs, targets, budget))
            if sum(map(len, self._changes.values())) * len(targets) > MAX_ENTRIES:
                raise TooLargeError(_TOO_LARGE)

    def _rows_from(
        self, place: str, arcs: tuple[_Arcs, _Arcs], targets: Ints, budget: Budget
    ) -> Iterator[tuple[int, SmallInts]]:
        problem, turn, earlier = self._problem, 0, b""
        repair = _repair.sized(8 * len(arcs[0].others) * len(self._last_departure), budget)
        ways = _Ways(np.zeros(len(problem.places), np.int64), np.full(len(problem.places), -1))
        ways.last_departures[problem.places[place]] = NEVER
        tick = problem.turn_seconds * MILLISECONDS
        while turn <= self._last_departure[place]:
            budget.check()
            row = np.empty(len(targets), np.int32)
            holds_until = repair(arcs, ways, turn, tick, targets, self._stays, row)
            if row.tobytes() != earlier:
                earlier = row.tobytes()
                yield turn, row
            if holds_until >= NEVER // 2:
                return
            turn = holds_until // tick + 1

    def _gathered(self) -> Legs:
        changes = self._changes
        rows = np.array([row for own in changes.values() for _, row in own], np.int32)
        longest = int(rows.max(initial=1, where=rows < FAR))
        last_useful_turn = self._last_ready + longest * max(1, 2 * len(self._problem.groups))
        turns = min(max(own[-1][0] for own in changes.values()), last_useful_turn) + 1
        if turns * len(self._places) > MAX_ENTRIES or last_useful_turn >= FAR:
            raise TooLargeError(_TOO_LARGE)
        row_of, before = {}, 0
        for place, own in changes.items():
            begun = np.searchsorted([turn for turn, _ in own], np.arange(turns), side="right")
            row_of[place], before = (before + begun - 1).astype(np.int32), before + len(own)
        return Legs(np.array([row_of[place] for place in self._places]), rows, last_useful_turn)


def _arcs_out_and_in(problem: EvacuationProblem) -> tuple[_Arcs, _Arcs]:
    number = problem.places
    roads = np.array(
        [
            (number[start], number[end], takes, NEVER if closes is None else closes - takes, one_way)
            for start, end, takes, closes, one_way, _ in problem.roads
        ],
        np.int64,
    )
    arcs = np.concatenate([roads[:, :4], roads[roads[:, 4] == 0][:, [1, 0, 2, 3]]])

    def by_end(end: int) -> _Arcs:
        columns = arcs[np.argsort(arcs[:, end], kind="stable")].T.copy()
        return _Arcs(
            np.searchsorted(columns[end], np.arange(len(number) + 1)), columns[1 - end], *columns[2:]
        )

    return by_end(0), by_end(1)


@Kernel
def _latest_departures(arcs_in: _Arcs, latest: Ints) -> None:
    """Dijkstra's algorithm backwards, from the places whose `latest` is not negative."""
    first_in, tails, takes, last_entries = arcs_in
    heap = [(-latest[place], np.int64(place)) for place in np.flatnonzero(latest >= 0)]
    heapq.heapify(heap)
    while heap:
        negated, place = heapq.heappop(heap)
        if -negated == latest[place]:
            for arc in range(first_in[place], first_in[place + 1]):
                leaves = min(latest[place] - takes[arc], last_entries[arc])
                if leaves > latest[tails[arc]]:
                    latest[tails[arc]] = leaves
                    heapq.heappush(heap, (-leaves, tails[arc]))


@Kernel
def _repair(
    arcs: tuple[_Arcs, _Arcs], ways: _Ways, turn: int, tick: int, targets: Ints, stays: Ints, row: SmallInts
) -> int:
    """Fills the row for a departure on this turn. Returns until when the ways to all targets stay open."""
    _reroute(arcs, ways, turn * tick)
    holds_until = NEVER
    for stop, place in enumerate(targets):
        taken = ways.durations[place]
        row[stop] = FAR if taken == NEVER else min(-(-taken // tick) + stays[stop], FAR - 1)
        holds_until = min(holds_until, ways.last_departures[place])
    return int(holds_until)


@helper
def _reroute(arcs: tuple[_Arcs, _Arcs], ways: _Ways, now: int) -> None:
    """Dijkstra's algorithm, for only those places whose quickest way has closed since the last departure."""
    (first_out, heads, takes_out, entries_out), (first_in, tails, takes_in, entries_in) = arcs
    durations, last_departures = ways
    closed = np.flatnonzero(last_departures < now)
    durations[closed] = NEVER
    last_departures[closed] = NEVER  # roads never reopen, so a place that is not reached now never is
    heap = [(np.int64(0), np.int64(0), np.int64(0))][:0]
    for place in closed:
        for arc in range(first_in[place], first_in[place + 1]):
            taken = durations[tails[arc]]
            if taken < NEVER and now + taken <= entries_in[arc]:
                until = min(last_departures[tails[arc]], entries_in[arc] - taken)
                heapq.heappush(heap, (taken + takes_in[arc], -until, np.int64(place)))
    while heap:
        taken, until, place = heapq.heappop(heap)
        if durations[place] < NEVER:
            continue
        durations[place], last_departures[place] = taken, -until
        for arc in range(first_out[place], first_out[place + 1]):
            if durations[heads[arc]] == NEVER and now + taken <= entries_out[arc]:
                heapq.heappush(
                    heap, (taken + takes_out[arc], max(until, taken - entries_out[arc]), heads[arc])
                )
