"""Builds the model of every plan's first turns, cut down by a lone truck's distances."""

from functools import cached_property

import numpy as np
from ortools.sat.python.cp_model import CpModel

from ....core.budget import Budget
from ....models.rescue.aftermath import Aftermath
from ....models.rescue.length import Length
from ....models.rescue.names import NUMBERED, Names
from ....models.rescue.pickups import Pickups
from ....models.rescue.routes import Leg, Routes
from ....models.rescue.traffic import Traffic
from ..engine import require_room
from .distances import DistanceTable
from .handles import Handles
from .regions import regions_on
from .terms import ModelTerms

VARIABLES_PER_NODE = 5  # one for the place, and about four moves


def require_room_for_traffic(table: DistanceTable, horizon: int) -> None:
    turns = np.minimum(table.latest, horizon) - table.earliest + 1
    require_room("its cells and turns", int(turns[turns > 0].sum()) * VARIABLES_PER_NODE)


class TimeExpandedModel:
    """Every plan within the table's horizon is a solution, as far as it gets by the turn `horizon`.

    If that comes first, trucks may still be on the map then, and people may be late. It begins with the
    pickups and the length, and takes the layers that are asked for.
    """

    def __init__(
        self,
        table: DistanceTable,
        horizon: int,
        budget: Budget,
        *,
        names: Names = NUMBERED,
        never: int = 0,
        overtime: int = 0,
    ) -> None:
        """Without the traffic, the length can be told apart for `overtime` more turns."""
        self._table, self.horizon, self._budget, self._names = table, horizon, budget, names
        self.routes: Routes | None = None
        self.traffic: Traffic | None = None

        pickups = sum(len(self._turns_in_time(person)) for person in table.people)
        require_room("its pickups and turns", max(pickups, horizon) * VARIABLES_PER_NODE)
        self.cp_model = CpModel()
        windows = [[*self._turns_in_time(person), *self._late_turn(person)] for person in table.people]
        self.pickups = Pickups(self.cp_model, table.task, windows, horizon, names=names, never=never)
        most = min(horizon + 1 + overtime, table.most_turns)
        self.length = Length(self.cp_model, min(table.least_length(()), most), most)

    def _turns_in_time(self, person: int) -> range:
        return range(self._table.first_pickup[person], min(self._table.last_pickup[person], self.horizon) + 1)

    def _late_turn(self, person: int) -> list[int]:
        """Costs only rise, so the first turn past the horizon stands for them all."""
        turn = max(self._table.first_pickup[person], self.horizon + 1)
        return [turn] if turn <= self._table.last_pickup[person] else []

    def add_traffic(self) -> Traffic:
        table, horizon = self._table, self.horizon
        require_room_for_traffic(table, horizon)
        spans = enumerate(
            zip(table.earliest.tolist(), np.minimum(table.latest, horizon).tolist(), strict=True)
        )
        self.traffic = Traffic(
            self.cp_model,
            table.task,
            self.pickups,
            [(place, turn) for place, (start, end) in spans for turn in range(start, end + 1)],
            followed_until=horizon,
            names=self._names,
            checkpoint=self._budget.check,
        )
        self.length.lasts_until_every_exit(self.traffic, table.to_exit.tolist())
        if horizon < table.most_turns:
            regions = regions_on(horizon, table, self._budget)
            Aftermath(self.cp_model, table.task, self.pickups, self.traffic, horizon, regions)
        return self.traffic

    def add_routes(self, *, may_wait: bool) -> Routes:
        """Beside the traffic they must be free to wait, and then add only their linear relaxation."""
        legs = self.legs(self._budget)
        self.routes = Routes(
            self.cp_model, self.pickups, legs, may_wait=may_wait, checkpoint=self._budget.check
        )
        self.length.leaves_time_after_each_pickup(self.pickups, self._table.out_by)
        return self.routes

    @cached_property
    def terms(self) -> ModelTerms:
        """Ask only once the traffic is there, if it is to be."""
        layers = self.pickups, self.length, self.traffic
        return ModelTerms(self.cp_model, self._table, self.horizon, layers, self._budget.check)

    def make_exact(self, traffic: Traffic) -> None:
        """A constraint, or another objective, could gain by overstating a pickup turn or the length."""
        traffic.the_first_visit_is_the_pickup()
        self.length.ends_with_the_last_exit(traffic)

    def add_constraints(self) -> None:
        """The task's, if it has any. They come after the other layers."""
        if (constraints := self._table.task.constraints) is None:
            return
        if self.traffic:
            self.make_exact(self.traffic)
        handles = Handles(constraints.layout, self.terms)
        for constraint in constraints.each:
            self._budget.check()
            constraint.post(handles)
        # The routes would plan for a truck that a constraint holds up. With more, this is too dear.
        if self.routes and len(self._table.trucks) == 2:
            self.terms.tell_trucks_apart()
        if self.routes and self.terms.identities:
            self.terms.identities.keep_to_the_routes(self.routes)
        if self.traffic and self.horizon < self._table.most_turns:
            self.terms.later_visits.the_first_visit_is_the_pickup(self.pickups, self.terms.pickup_turns)

    def legs(self, budget: Budget) -> list[Leg]:
        table, in_time = self._table, self.pickups.in_time
        departures = [(truck, 0) for truck in table.trucks]
        departures += [(person, turn) for person, on in enumerate(in_time) for turn in on]
        legs: list[Leg] = []
        for stop, turn in departures:
            budget.check()
            arrivals = enumerate((turn + table.between(turn)[stop]).tolist())
            legs += (Leg(stop, turn, *end) for end in arrivals if end[1] < self._turns_in_time(end[0]).stop)
            require_room("its routes", len(legs))
        return legs
