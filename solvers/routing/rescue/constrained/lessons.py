"""Guesses at why the automaton refuses, from what it has accepted and refused. They only steer the search."""

from collections.abc import Iterable
from dataclasses import dataclass

from .....domains.pickups import NEVER
from .....domains.rescue.task import RescueTask


@dataclass
class Closure:
    """Neighbouring places on which a truck was refused whatever the others did, and the turns of that."""

    places: list[int]
    first: int
    last: int


class Lessons:
    """People go by their places. A pickup's rank is how many its truck has then made."""

    def __init__(self, task: RescueTask, *, expects_closures: bool = True) -> None:
        self._task, self.expects_closures = task, expects_closures
        self.closure_at: dict[int, Closure] = {}
        self.contested: set[tuple[int, int]] = set()  # a truck, and a place where it is not refused alone
        self._highest_rank = 0
        self._ranks_given_up: dict[tuple[int, int], int] = {}
        everybody = frozenset(person.place for person in task.people)
        self._may_await = {place: everybody - {place} for place in everybody}
        self._soonest_pickup = dict.fromkeys(everybody, NEVER)
        self._latest_refusal: dict[int, int] = {}

    def note_pickup(self, person: int, turn: int, rank: int, waiting: frozenset[int]) -> None:
        self._highest_rank = max(self._highest_rank, rank)
        self._soonest_pickup[person] = min(self._soonest_pickup[person], turn)
        self._may_await[person] -= waiting

    def note_refused_pickup(self, person: int, turn: int, rank: int, waiting: frozenset[int]) -> None:
        if rank <= max(self._highest_rank, 1):  # or the rank may be all that is wrong
            self._latest_refusal[person] = max(self._latest_refusal.get(person, 0), turn)
            self._may_await[person] &= waiting

    def note_given_up(self, truck: int, person: int, rank: int) -> None:
        self._ranks_given_up[truck, person] = rank

    def closure_among(self, places: Iterable[int]) -> Closure | None:
        return next(filter(None, map(self.closure_at.get, places)), None)

    def note_closed(self, place: int, turn: int, closure: Closure | None) -> Closure:
        closure = closure or Closure([], turn, turn)
        if place not in self.closure_at:
            closure.places.append(place)
            self.closure_at[place] = closure
        closure.first, closure.last = min(closure.first, turn), max(closure.last, turn)
        return closure

    @property
    def longest_tour(self) -> int:
        """The highest rank yet accepted, once waiting has twice failed to get a higher one."""
        task, rank = self._task, self._highest_rank
        is_enough = task.may_leave_behind or rank * len(task.starts) >= len(task.people)
        failures = sum(given_up > rank for given_up in self._ranks_given_up.values())
        return rank if rank and is_enough and failures > 1 else len(task.people)

    def awaited_by(self, person: int) -> frozenset[int]:
        """Those who were waiting at each refusal of this pickup, and never when it was accepted."""
        return self._may_await[person] if person in self._latest_refusal else frozenset()

    def not_before(self, person: int) -> int:
        """For a pickup that has only ever been refused early, and seems to await nobody."""
        refused = self._latest_refusal.get(person, 0)
        return refused + 1 if refused < self._soonest_pickup[person] and not self.awaited_by(person) else 0
