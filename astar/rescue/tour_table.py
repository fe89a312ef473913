"""A lone truck's best tour of every subset of the people, by Held and Karp's dynamic program.

A tour's value is one integer: its grains of distress times `span`, plus the turn of its exit.
"""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...adapters.kernel import Ints
from ...core.budget import Progress, TooLargeError
from ...domains.rescue.distance_table import FAR
from ...domains.rescue.state import members
from .closures import Closure, closed_by_turn
from .moves import Moves
from .travel_times import most_turns, travel_times

Values = NDArray[Any]  # of 64-bit integers or, where those are too small, of Python's

_BYTES = 200_000_000
_BYTES_PER_PYTHON_INTEGER = 60


class TourTable:
    def __init__(
        self, moves: Moves, closures: Iterable[Closure] = (), due: tuple[int, int] | None = None
    ) -> None:
        """A case may add `closures`, and a person who is `due` by a turn."""
        self._moves, self._people = moves, moves.task.people
        layer = max(1, len(self._people) << len(self._people))
        turns = min(_BYTES // (layer * _BYTES_PER_PYTHON_INTEGER), most_turns(moves)) - 2
        self._closed = closed_by_turn([*moves.closures, *closures], moves.task.places, turns)
        self._times = travel_times(moves, self._closed)
        self._places = [person.place for person in self._people]
        self._latest = [min(person.last_turn, moves.safe_until.item(person.place)) for person in self._people]
        if due:
            self._latest[due[0]] = min(self._latest[due[0]], due[1])
        self._longest_leg = int(self._times.max(initial=1, where=self._times < FAR))
        longest_tour = (len(self._people) + 1) * self._longest_leg

        reopened = max(len(self._closed) - 1, due[1] if due else 0)
        last_exit = max(moves.last_turn, reopened) + longest_tour + 1
        self.span = 1 << last_exit.bit_length()
        self.loss = self.span * (1 + sum(person.cost(last_exit) for person in self._people))
        self.none = self.loss * (1 + sum(person.weight for person in self._people))  # there is no such tour
        self.is_wide = 4 * self.none >= 1 << 63
        self._type = object if self.is_wide else np.int64

        binds = moves.horizon is not None and moves.horizon < longest_tour
        wanted = max(moves.task.last_change, moves.last_turn if binds else 0)
        wanted = max(reopened, min(wanted, moves.last_turn, longest_tour, max(self._latest, default=0)))
        room = _BYTES // (layer * (_BYTES_PER_PYTHON_INTEGER if self.is_wide else 8))
        self.last_turn = min(wanted, room - 1)  # that has its own layer of the table
        self.is_exact = self.last_turn == wanted
        self.entries = layer * (self.last_turn + 1)
        self._subsets = lru_cache(16)(
            lambda people: _sums([1 << person for person in members(people)], np.int64)
        )

    def from_place(self, place: int, turn: int, seats: int, people: int) -> Values:
        """The value of each subset of these people, for a truck that stands there after that turn.

        It has so many free seats.
        """
        *times, way_out = self._times[min(turn, len(self._times) - 1), :, place].tolist()
        subsets = self._subsets(people)
        values = np.full(len(subsets), self.none, self._type)
        is_closed = turn < len(self._closed) and self._closed.item(turn, place)
        if turn > self._moves.safe_until[place] or is_closed or way_out >= FAR or seats < 0:
            return values
        values[0] = turn + way_out
        for bit, first in enumerate(members(people)):
            arrival = turn + times[first]
            if times[first] < FAR and arrival <= self._latest[first]:
                rest, layer = _halves(subsets, bit)[0], min(arrival, self.last_turn)
                tours = self._onward[first, layer][rest] + self._people[first].cost(arrival) * self.span
                if arrival > layer:
                    tours += (arrival - layer) * self._delay[rest]
                np.minimum(_halves(values, bit)[1], tours, out=_halves(values, bit)[1])
        if seats < people.bit_count():
            values[self._sizes[: len(values)] > seats] = self.none
        for bit, person in enumerate(members(people) if self._moves.task.may_leave_behind else ()):
            without, including = _halves(values, bit)
            np.minimum(including, without + self._people[person].weight * self.loss, out=including)
        return values

    @cached_property
    def _sizes(self) -> Ints:
        return _sums([1] * len(self._people), np.int64)

    @cached_property
    def _delay(self) -> Values:
        """By subset: the least that each turn after the last layer adds to a tour's value."""
        return _sums([min(person.cost.slopes) * self.span for person in self._people], self._type) + 1

    @cached_property
    def _onward(self) -> Values:
        """[person, turn, subset]: the best tour of the subset, for a truck that has just met that person."""
        if self.last_turn < 0:
            raise TooLargeError(f"{len(self._people)} people have too many subsets for the heuristic tours")
        count, turns = len(self._people), np.arange(self.last_turn + 1)
        table = np.full((count, len(turns), 1 << count), self.none, self._type)
        legs = self._times[:, :, self._places][np.minimum(turns, len(self._times) - 1)].transpose(1, 2, 0)
        arrivals = legs + turns  # [target, person, turn]
        is_in_time = (turns <= np.array(self._latest)[:, None]) & (legs[-1] < FAR)
        table[:, :, 0][is_in_time] = arrivals[-1][is_in_time].astype(self._type)

        for size in range(count - 1):
            smaller = np.flatnonzero(self._sizes == size)
            self._allow_later_meetings(table, smaller)
            for first, person in enumerate(self._people):
                self._moves.budget.check()
                self._moves.budget.report(Progress("working out tours"))
                rest = smaller[smaller >> first & 1 == 0]
                # The value of meeting `first` on each turn and then the rest. The last row stands for never.
                meetings = np.arange(min(self._latest[first], self.last_turn + self._longest_leg) + 1)
                layers = np.minimum(meetings, self.last_turn)
                pickups = np.array([person.cost(max(turn, 1)) for turn in meetings.tolist()], self._type)
                tours = np.full((len(meetings) + 1, len(rest)), self.none, self._type)
                tours[:-1] = table[first][:, rest][layers] + pickups[:, None] * self.span
                tours[:-1] += (meetings - layers).astype(self._type)[:, None] * self._delay[rest]
                larger = rest | 1 << first
                table[:, :, larger] = np.minimum(
                    table[:, :, larger], tours[np.minimum(arrivals[first], len(meetings))]
                )
        self._allow_later_meetings(table, np.flatnonzero(self._sizes == count - 1))
        return table

    def _allow_later_meetings(self, table: Values, subsets: Ints) -> None:
        """Where places open again, the earliest meeting may trap a truck, and a later one be better."""
        for first, person in enumerate(self._people if len(self._closed) > 1 else ()):
            turns = range(min(self._latest[first], self.last_turn) + 1)
            pickups = np.array([person.cost(max(turn, 1)) * self.span for turn in turns], self._type)[:, None]
            tours = table[first][: len(turns), subsets] + pickups
            tours[np.flatnonzero(self._closed[: len(turns), person.place])] = 2 * self.none
            best = np.minimum.accumulate(tours[::-1])[::-1] - pickups
            table[first][: len(turns), subsets] = np.minimum(best, self.none)


def _sums(terms: list[int], dtype: type) -> Values:
    """The sum of each subset of the terms."""
    sums: Values = np.zeros(1, dtype)
    for term in terms:
        sums = np.concatenate((sums, sums + term))
    return sums


def _halves(by_subset: Values, bit: int) -> tuple[Values, Values]:
    """Views of the subsets without this bit, and of the same ones with it."""
    pairs = by_subset.reshape(-1, 2, 1 << bit)
    return pairs[:, 0], pairs[:, 1]
