"""What the leader and the workers share: eyes, legs, health, and the sense to get away from flames."""

from functools import cache

import numpy as np

from ....core.terrain import Cell
from ...route.rules import DIRECTIONS
from ..record import AgentRecord
from ..rules import HAND_CREW_FLAME_LIMIT
from .knowledge import BLAZING, WARY_METRES, Chart
from .messages import POS, Report
from .world import World

# Health lost to flames at the hand-crew limit. It grows as the square of their length.
_LOSS_WHEN_OVERRUN = 0.35
_LOSS_EACH_MINUTE_IN_FIRE = 0.2
_LOSS_EACH_MINUTE_BESIDE_A_BLAZE = 0.05


class Agent:
    """By itself, the first leader: it keeps to its post until the fire drives it off."""

    def __init__(self, number: int, start: Cell, world: World, chart: Chart, pace: float) -> None:
        self.number, self.cell, self.health = number, start, 1.0
        self.router: str | None = None
        self.arrived: float | None = None
        self.died: float | None = None
        self.led_from: float | None = None
        self._world, self._chart, self._pace = world, chart, pace
        self._track = [(0.0, start)]
        self._outbox: list[Report] = []
        self._now = 0.0  # when this tick began
        self._busy_since = 0.0  # when the step or the cell of line in hand was begun
        self._unhurt_until = -1.0

    def report(self) -> list[Report]:
        """Look around, and send POS with whatever else there is to say."""
        sighting = self._world.look(self.cell, self._chart) if self.health else None
        if sighting:
            self._chart.learn(sighting)
        others, self._outbox = self._outbox, []
        return [Report(POS, self.number, self.cell, self.health, sighting), *others]

    def act(self, now: float, until: float) -> None:
        """Spend a tick. The fire has burned to its end, but the chart dates from its beginning."""
        self._now = now
        if threats := self._threats():
            self._drop_work()
            self._withdraw(threats, until)
        else:
            self._work(until)
        self._suffer_overrun(until)
        self._suffer_heat(now, until)

    def record(self) -> AgentRecord:
        return AgentRecord(
            number=self.number,
            router=self.router,
            track=tuple(self._track),
            health=self.health,
            arrived=self.arrived,
            died=self.died,
            led_from=self.led_from,
        )

    def _work(self, until: float) -> None:
        self._busy_since = until

    def _drop_work(self) -> None:
        """The first leader has none."""

    def _end_of_step(self, beside: Cell, until: float) -> float | None:
        """The minute of reaching a neighbour, or None if the ground or the fire bars the way."""
        minutes = self._world.minutes_to_step(self.cell, beside)
        if minutes is None:
            return None
        end = max(self._now, self._busy_since + minutes / self._pace)
        return None if self._world.fire_bars(self.cell, beside, min(end, until)) else end

    def _enter(self, cell: Cell, minute: float) -> None:
        self._suffer_overrun(minute)
        if self.health:
            self.cell, self._busy_since = cell, minute
            self._track.append((minute, cell))

    def _threats(self) -> list[Cell]:
        if blazes := self._chart.blazes_too_near(self.cell):
            return blazes
        return [self.cell] if self._world.is_burning(self.cell, self._now) else []

    def _withdraw(self, threats: list[Cell], until: float) -> None:
        """Step away from the flames and from the ground downwind of them, until there is room."""
        size = self._world.cell_size
        drift = WARY_METRES * np.array(self._world.problem.weather.at(self._world.fire.minute).downwind)
        dangers = np.concatenate([np.array(threats) * size + share * drift for share in (0, 0.5, 1)])
        enough = 2 * WARY_METRES if self._chart.marks[threats[0]] == BLAZING else 0.0

        @cache
        def room(cell: Cell) -> float:
            return float(np.hypot(*(dangers - cell * size).T).min())

        while self.health and room(self.cell) <= enough:
            around = [(self.cell[0] + down, self.cell[1] + right) for down, right in DIRECTIONS]
            ends = {cell: end for cell in around if (end := self._end_of_step(cell, until)) is not None}
            best = max(ends, key=room, default=self.cell)
            if room(best) <= room(self.cell):
                break
            if ends[best] > until:
                return
            self._enter(best, ends[best])
        self._busy_since = until

    def _suffer_overrun(self, minute: float) -> None:
        caught = self._world.fire.arrival.item(self.cell)
        if self._unhurt_until < caught <= minute:
            self._hurt(_LOSS_WHEN_OVERRUN, self.cell, caught)
        self._unhurt_until = minute

    def _suffer_heat(self, now: float, until: float) -> None:
        world = self._world
        if world.is_burning(self.cell, until):
            minutes = until - max(now, float(world.fire.arrival[self.cell]))
            self._hurt(_LOSS_EACH_MINUTE_IN_FIRE * minutes, self.cell, until)
        elif blazes := [
            cell for cell in self._chart.blazes_within(1, self.cell) if world.is_burning(cell, until)
        ]:
            hottest = max(blazes, key=world.fire.flame.item)
            self._hurt(_LOSS_EACH_MINUTE_BESIDE_A_BLAZE * (until - now), hottest, until)

    def _hurt(self, loss: float, source: Cell, minute: float) -> None:
        if self.health:
            loss *= (self._world.fire.flame.item(source) / HAND_CREW_FLAME_LIMIT) ** 2
            self.health = max(0.0, self.health - loss)
            self.died = None if self.health else float(minute)
