"""A worker walks where it is sent, asks for a place on the line, and builds it."""

from collections import deque
from itertools import pairwise, starmap, takewhile

from ....core.terrain import Cell
from .agent import Agent
from .knowledge import BLACK, BURNING, LINE, UNSEEN, Chart
from .messages import FORM, GOTO, PLACE, UNREACHABLE, WITHDRAW, Order, Report
from .routing import Navigator
from .world import World

_MOST_DETOURS = 4  # forced by the fire on the way to one place, before the worker gives it up


class Worker(Agent):
    def __init__(
        self,
        number: int,
        start: Cell,
        world: World,
        chart: Chart,
        pace: float,
        router: str,
        navigator: Navigator,
    ) -> None:
        super().__init__(number, start, world, chart, pace)
        self.router, self._navigator = router, navigator
        self._task = GOTO
        self._goals: deque[Cell] = deque()
        self._route: deque[Cell] = deque()
        self._detours = 0

    def obey(self, order: Order, minute: float) -> None:
        self._task, self._goals, self._route = order.kind, deque(order.cells), deque()
        self._busy_since, self._detours = minute, 0

    def _work(self, until: float) -> None:
        is_cut = max(map(self._chart.marks.item, self._route), default=UNSEEN) >= BURNING
        self._detours += is_cut
        if is_cut or (self._route and self._sees_barred_step()):
            self._route.clear()
        while self._goals and self.health:
            goal = self._goals[0]
            is_needed = self._task == GOTO or self._chart.marks.item(goal) not in (LINE, BLACK)
            if is_needed and not (self._walk(goal, until) and self._build(until)):
                return
            self._goals.popleft()
            self._route.clear()
            if not self._goals:
                self._say(FORM, self.cell)
        self._busy_since = until

    def _sees_barred_step(self) -> bool:
        """One that the pocket map allowed, and that the ground itself forbids."""
        seen = takewhile(lambda cell: self._chart.marks.item(cell) != UNSEEN, self._route)
        return None in starmap(self._world.minutes_to_step, pairwise((self.cell, *seen)))

    def _walk(self, goal: Cell, until: float) -> bool:
        """True on arrival. A route that proves barred is planned again after the next look around."""
        while self.cell != goal and self.health:
            if not self._route and self._chart.blazes_too_near(goal):
                self._drop_work()
                return False
            if not self._route and self._detours <= _MOST_DETOURS:
                self._route = deque(self._navigator.route(self._chart, self.cell, goal) or ())
            if not self._route:
                self._goals.clear()
                self._say(UNREACHABLE, goal)
                return False
            end = self._end_of_step(self._route[0], until)
            if end is None or self._chart.blazes_too_near(self._route[0]):
                self._detours += self._world.minutes_to_step(self.cell, self._route[0]) is not None
                self._route.clear()
                self._busy_since = until
                return False
            if end > until:
                return False
            self._enter(self._route.popleft(), end)
        if self.arrived is None and self.health:
            self.arrived = self._busy_since
        return bool(self.health)

    def _build(self, until: float) -> bool:
        """True once there is no more to do on this cell."""
        if self._task == PLACE:
            end = self._busy_since + self._world.minutes_to_build(self.cell)
            if end > until:
                return False
            self._world.build_line(self.cell)
            self._busy_since = end
        return True

    def _drop_work(self) -> None:
        if self._goals:
            self._say(WITHDRAW, self._goals[0])
            self._goals.clear()
            self._route.clear()
            self._busy_since = self._now

    def _say(self, kind: str, cell: Cell) -> None:
        self._outbox.append(Report(kind, self.number, cell, self.health))
