"""The route layer: trucks jump from stop to stop in the shortest time, and never collide.

A stop is a person or a truck's start. People are numbered first, then trucks.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ortools.sat.python.cp_model import CpModel, CpSolver, IntVar, LinearExpr

from .checkpoints import Checkpoint, checked
from .pickups import Pickups


class Leg(NamedTuple):
    """The quickest drive to a person, from a start on turn 0 or from another person on their pickup turn."""

    origin: int
    departure: int
    person: int
    arrival: int


class Routes:
    """With `may_wait`, whatever time a truck loses on a leg counts as a wait at its end."""

    def __init__(
        self,
        model: CpModel,
        pickups: Pickups,
        legs: Iterable[Leg],
        *,
        may_wait: bool,
        checkpoint: Checkpoint = lambda: None,
    ) -> None:
        self._model, self._pickups, self._checkpoint = model, pickups, checkpoint
        self.driven = {
            leg: model.new_bool_var("leg_s{}_t{}_p{}_t{}".format(*leg)) for leg in checked(legs, checkpoint)
        }
        self._arriving: dict[int, dict[int, list[IntVar]]] = defaultdict(lambda: defaultdict(list))
        self._leaving: dict[tuple[int, int], list[IntVar]] = defaultdict(list)
        for leg, driven in checked(self.driven.items(), self._checkpoint):
            self._arriving[leg.person][leg.arrival].append(driven)
            self._leaving[leg.origin, leg.departure].append(driven)

        if may_wait:
            self._a_pickup_comes_after_one_leg()
        else:
            self._a_pickup_ends_one_leg()
        self._at_most_one_leg_leaves_a_start_or_a_pickup()
        self._no_leg_is_driven_both_ways()

    def _a_pickup_ends_one_leg(self) -> None:
        for person, on in enumerate(self._pickups.in_time):
            arriving = self._arriving[person]
            for turn in sorted({*on, *arriving}):
                self._model.add_exactly_one([~on[turn] if turn in on else True, *arriving[turn]])

    def _a_pickup_comes_after_one_leg(self) -> None:
        for person, on in enumerate(self._pickups.in_time):
            arriving = self._arriving[person]
            turns = sorted({*on, *arriving})
            waited: IntVar | int = 0
            for turn in turns:
                waits = self._model.new_bool_var(f"wait_p{person}_t{turn}") if turn < turns[-1] else 0
                self._model.add(waited + LinearExpr.sum(arriving[turn]) == waits + on.get(turn, 0))
                waited = waits

    def _at_most_one_leg_leaves_a_start_or_a_pickup(self) -> None:
        on = self._pickups.in_time
        for (stop, turn), legs in checked(self._leaving.items(), self._checkpoint):
            if stop >= len(on):
                self._model.add_at_most_one(legs)
            else:
                self._model.add_at_most_one([~on[stop][turn] if turn in on[stop] else True, *legs])

    def _no_leg_is_driven_both_ways(self) -> None:
        """Implied, but it stops a fraction of a truck from shuttling between two people in the LP."""
        between: dict[frozenset[int], list[IntVar]] = defaultdict(list)
        for leg, driven in checked(self.driven.items(), self._checkpoint):
            between[frozenset((leg.origin, leg.person))].append(driven)
        for legs in between.values():
            self._model.add_at_most_one(legs)

    def read(self, solver: CpSolver) -> list[Leg]:
        return [leg for leg, driven in self.driven.items() if solver.boolean_value(driven)]
