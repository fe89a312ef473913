"""The route layer: trucks jump from stop to stop in the shortest time, and never collide.

A stop is a person or a truck's start. People are numbered first, then trucks.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ortools.sat.python.cp_model import CpModel, CpSolver, IntVar

from .pickups import Pickups


class Leg(NamedTuple):
    """A drive from a stop to the next pickup."""

    origin: int
    departure: int
    person: int
    arrival: int


class Routes:
    def __init__(self, model: CpModel, pickups: Pickups, legs: Iterable[Leg], *, may_wait: bool) -> None:
        self._model = model
        self._pickups = pickups
        self.driven = {leg: model.new_bool_var("leg_s{}_t{}_p{}_t{}".format(*leg)) for leg in legs}
        self._arriving: dict[tuple[int, int], list[IntVar]] = defaultdict(list)
        self._leaving: dict[int, dict[int, list[IntVar]]] = defaultdict(lambda: defaultdict(list))
        for leg, driven in self.driven.items():
            self._arriving[leg.person, leg.arrival].append(driven)
            self._leaving[leg.origin][leg.departure].append(driven)

        self._a_pickup_ends_one_leg()
        self._a_truck_starts_at_most_once()
        if may_wait:
            self._legs_leave_after_the_pickup()
        else:
            self._legs_leave_on_the_pickup_turn()
        self._no_leg_is_driven_both_ways()

    def _a_pickup_ends_one_leg(self) -> None:
        for person, choices in enumerate(self._pickups.on):
            for turn, pickup in choices.items():
                self._model.add_exactly_one([~pickup, *self._arriving[person, turn]])

    def _a_truck_starts_at_most_once(self) -> None:
        for stop, by_turn in self._leaving.items():
            if stop >= len(self._pickups.on):
                self._model.add_at_most_one(leg for legs in by_turn.values() for leg in legs)

    def _legs_leave_on_the_pickup_turn(self) -> None:
        for person, choices in enumerate(self._pickups.on):
            for turn, legs in self._leaving[person].items():
                self._model.add_at_most_one([~choices[turn] if turn in choices else True, *legs])

    def _legs_leave_after_the_pickup(self) -> None:
        for person, choices in enumerate(self._pickups.on):
            leaving = self._leaving[person]
            waited: IntVar | int = 0
            for turn in sorted({*choices, *leaving}):
                waits = self._model.new_bool_var(f"wait_p{person}_t{turn}")
                self._model.add(waited + choices.get(turn, 0) == waits + sum(leaving[turn]))
                waited = waits

    def _no_leg_is_driven_both_ways(self) -> None:
        """Implied, but it stops a fraction of a truck from shuttling between two people in the LP."""
        between: dict[frozenset[int], list[IntVar]] = defaultdict(list)
        for leg, driven in self.driven.items():
            between[frozenset((leg.origin, leg.person))].append(driven)
        for legs in between.values():
            self._model.add_at_most_one(legs)

    def read(self, solver: CpSolver) -> list[Leg]:
        return [leg for leg, driven in self.driven.items() if solver.boolean_value(driven)]
