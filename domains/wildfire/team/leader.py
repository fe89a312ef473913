"""The leader's job, with all that it knows. It passes whole from a dying leader to the next."""

import math
from dataclasses import dataclass, field

import numpy as np

from ....core.budget import Budget
from ....core.terrain import Cell
from ..rules import Team, WildfireProblem
from .incident import Incident
from .knowledge import BLACK, FireMap, Sighting
from .messages import FORM, GOTO, HANDOVER, HELD, PLACE, POS, REPORT, UNREACHABLE, Log, Order, Report
from .windows import Window

DYING = 0.3  # of full health
_MERGING_GAP = 4  # cells between two fires that are fought as one
_LONGEST_REST = 30  # minutes
_REFUSALS_REMEMBERED = 6


@dataclass
class _Entry:
    """A worker on the leader's roll."""

    cell: Cell
    health: float = 1.0
    incident: Incident | None = None
    has_formed: bool = False  # it has reached its fire
    task: tuple[Cell, ...] = ()  # empty while it waits for orders
    refused: list[Cell] = field(default_factory=list)  # since its last FORM
    rests_until: float = 0.0


class Leader:
    def __init__(
        self, problem: WildfireProblem, team: Team, known: FireMap, log: Log, budget: Budget
    ) -> None:
        self.number = 0  # of the agent that has the job
        self._problem, self._team, self._known, self._log, self._budget = problem, team, known, log, budget
        self._health = 1.0
        self._roll: dict[int, _Entry] = {}
        self._incidents: list[Incident] = []
        self._active: list[Incident] = []
        self._unreachable: set[Cell] = set()

    def hear_dispatch(self, block: Window, now: float) -> None:
        """A fire has broken out somewhere in this block of the pocket map."""
        self._log.add(now, self.number, self.number, REPORT, block.middle, "a fire near here")
        self._incidents.append(Incident(block, self._problem, self._team, self._known))

    def hear(self, report: Report, now: float) -> None:
        if report.kind == POS:
            self._hear_position(report)
        elif entry := self._roll.get(report.sender):
            entry.task = ()
            if report.kind == FORM:
                entry.has_formed, entry.refused = True, []
                return
            # A worker that fails again and again is cut off, and is asked less and less often.
            entry.rests_until = now + min(2 ** len(entry.refused) - 1, _LONGEST_REST)
            entry.refused = [*entry.refused, report.cell][-_REFUSALS_REMEMBERED:]
            if report.kind == UNREACHABLE and entry.incident:
                # One report may be the worker's own trouble. A second is the place's.
                if report.cell in self._unreachable or len(self._roll) == 1:
                    entry.incident.shun(report.cell)
                self._unreachable.add(report.cell)

    def hand_over(self, now: float) -> bool:
        """If it is dying, to the healthiest worker; unless that one is dying too, while the leader lives."""
        heir = max(self._roll, key=lambda number: self._roll[number].health, default=None)
        if self._health >= DYING or heir is None or (self._health and self._roll[heir].health < DYING):
            return False
        self._log.add(now, self.number, heir, HANDOVER, self._roll[heir].cell, "the fire map and the roll")
        self.number, self._health = heir, self._roll[heir].health
        return True

    def give_orders(self, now: float) -> list[Order]:
        self._merge_incidents()
        for incident in self._incidents:
            workers = [entry.cell for entry in self._roll.values() if entry.incident is incident]
            incident.review(now, workers, self._budget)
        for incident in self._active:
            if incident.is_held:
                self._log.add(now, self.number, self.number, HELD, incident.box.middle)
        self._active = [incident for incident in self._incidents if not incident.is_held]
        self._divide_team()
        orders = []
        for number, entry in self._roll.items():
            if not entry.task and entry.rests_until <= now and (order := self._order_for(number, entry, now)):
                entry.task = order.cells
                orders.append(order)
        return orders

    def _hear_position(self, report: Report) -> None:
        if report.sender == self.number:
            self._health = report.health
        if report.sender and report.health:  # the first leader is no worker
            entry = self._roll.setdefault(report.sender, _Entry(report.cell))
            entry.cell, entry.health = report.cell, report.health
        else:
            self._roll.pop(report.sender, None)
        if report.sighting:
            self._learn(report.sighting)
        for incident in self._incidents if report.health else ():
            incident.note_look_from(report.cell)

    def _learn(self, sighting: Sighting) -> None:
        new_fire = sighting.cells[
            (sighting.marks >= BLACK) & (self._known.marks.take(sighting.cells) < BLACK)
        ]
        self._known.learn(sighting)
        if not len(new_fire):
            return
        columns = self._problem.terrain.columns
        if len(self._incidents) == 1:
            self._incidents[0].note_fire([divmod(cell, columns) for cell in new_fire.tolist()])
            return
        # Each cell goes to the fire whose box is nearest.
        cells = np.column_stack(np.divmod(new_fire, columns))
        boxes = [incident.box for incident in self._incidents]
        nearest = np.argmin(
            [np.maximum(box.first - cells, cells - box.last).max(axis=1) for box in boxes], axis=0
        )
        for index in np.unique(nearest).tolist():
            self._incidents[index].note_fire(
                [(row, column) for row, column in cells[nearest == index].tolist()]
            )

    def _merge_incidents(self) -> None:
        kept: list[Incident] = []
        for incident in self._incidents:
            into = next((other for other in kept if other.box.gap_to(incident.box) <= _MERGING_GAP), None)
            if into is None:
                kept.append(incident)
                continue
            into.absorb(incident)
            self._active = [other for other in self._active if other is not incident]
            for entry in self._roll.values():
                entry.incident = into if entry.incident is incident else entry.incident
        self._incidents = kept

    def _divide_team(self) -> None:
        """Evenly among the fires that are not held. Workers stay if they can; the nearest fill gaps."""
        spare, wanted = [entry for entry in self._roll.values() if entry.incident not in self._active], {}
        for index, incident in enumerate(self._active):
            share = math.ceil((len(self._roll) - index) / len(self._active))
            crew = [entry for entry in self._roll.values() if entry.incident is incident]
            spare += crew[share:]
            wanted[incident] = max(0, share - len(crew))
        for incident, count in wanted.items():
            spare.sort(key=lambda entry: math.dist(entry.cell, incident.box.middle))
            for entry in spare[:count]:
                entry.incident, entry.has_formed, entry.task = incident, False, ()
            del spare[:count]
        for entry in spare:
            entry.incident = None

    def _order_for(self, number: int, entry: _Entry, now: float) -> Order | None:
        if entry.incident is None:
            return None
        place = entry.incident.place_to_search(number)
        if not entry.has_formed:
            place = entry.incident.meeting_place(entry.refused) or place
            entry.has_formed = place is None  # with nowhere to meet, it goes straight to the line
        if place:
            return Order(GOTO, number, (place,))
        taken = {cell for other in self._roll.values() if other.has_formed for cell in other.task}
        stretch = entry.incident.stretch_for(entry.cell, taken.union(entry.refused), now)
        return Order(PLACE, number, stretch) if stretch else None
