"""Turns routes into plans, by solving the traffic on a few nodes along them. No proof rests on it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import groupby

from ortools.sat.python.cp_model import CpModel

from ....core.budget import Budget, TooLargeError
from ....domains.rescue.task import Paths
from ....models.partition import Route
from ....models.rescue.length import Length
from ....models.rescue.pickups import Pickups
from ....models.rescue.traffic import Node, Traffic
from ...routing.columns import Column
from ...routing.rescue.driver import drive
from ...routing.rescue.model import RescueModel
from ..bounds import Bounds, Value, value_of
from ..engine import Engine
from ..staged.stages import columns_of
from .corridors import nodes_behind, nodes_on, trips_of
from .distances import DistanceTable
from .schedules import route_along
from .tuning import DRIVE_TUNING

_DELAY = 3  # the turns that a truck may lose, when CP-SAT chooses who gives way
_EFFORT = 0.1  # CP-SAT's deterministic seconds for each 1,000 nodes


class Driver:
    def __init__(
        self, table: DistanceTable, model: RescueModel, bounds: Bounds[Paths], engine: Engine, budget: Budget
    ) -> None:
        self._table, self._bounds, self._engine, self._budget = table, bounds, engine, budget
        self._model = model

    def simply(self, columns: Sequence[Column]) -> None:
        """On the nodes of the suggested paths alone, so CP-SAT only confirms that the rules allow them."""
        table, (routes, _, value) = self._table, self._timed(columns)
        if self._is_news(value) and (paths := self._suggest(routes)) and (driven := table.value_of(paths)):
            self._attempt(table.task.pickup_turns(paths), driven, 0, lambda: nodes_behind(table, paths, 0))

    def with_delays(self, columns: Sequence[Column], is_enough: Callable[[], bool]) -> None:
        """CP-SAT chooses who gives way: along the suggested paths, and then along all shortest ones."""
        table, (routes, turns, value) = self._table, self._timed(columns)
        if not is_enough() and (paths := self._suggest(routes)):
            unhindered = [[place for place, _ in groupby(path)] for path in paths]
            self._attempt(turns, value, _DELAY, lambda: nodes_behind(table, [*paths, *unhindered], _DELAY))
        if not is_enough():
            self._attempt(turns, value, 1, lambda: nodes_on(table, trips_of(table, routes, 1), self._budget))

    def _suggest(self, routes: list[Route]) -> Paths | None:
        return drive(self._model, columns_of(routes), self._budget) if routes else None

    def _timed(self, columns: Sequence[Column]) -> tuple[list[Route], list[int | None], Value]:
        """A route for every truck, on our own distances; the pickup turns; and their value."""
        table, tours = self._table, {one.truck: [person for person, _ in one.stops] for one in columns}
        timed = [route_along(table, truck, tours.get(truck, ())) for truck in range(len(table.trucks))]
        pickups = {person: turn for one in timed for person, turn in zip(one.people, one.turns, strict=True)}
        turns = [pickups.get(person) for person in table.people]
        return timed, turns, value_of(table.task.people, turns, max((one.length for one in timed), default=0))

    def _is_news(self, value: Value) -> bool:
        is_allowed = value.lost <= self._table.most_lost and value.length <= self._table.most_turns
        return is_allowed and not self._bounds.matches(value)

    def _attempt(
        self, turns: list[int | None], value: Value, delay: int, nodes: Callable[[], list[Node]]
    ) -> None:
        """Seek a good plan on these nodes whose pickups are at most `delay` after these turns."""
        if not self._is_news(value):
            return
        table, model = self._table, CpModel()
        lasts = zip(turns, table.last_pickup, strict=True)
        windows = [() if turn is None else range(turn, min(turn + delay, last) + 1) for turn, last in lasts]
        pickups = Pickups(model, table.task, windows)
        pickups.lost.keep_at_most(model, value.lost)
        with suppress(TooLargeError):  # the next model may fit
            traffic = Traffic(model, table.task, pickups, nodes(), checkpoint=self._budget.check)
            length = Length(model, value.length, value.length + delay)
            length.lasts_until_every_exit(traffic, table.to_exit.tolist())
            effort = f"max_deterministic_time: {_EFFORT * max(1, len(traffic.occupied) / 1000)}"
            objective, tuning = pickups.cost.then(length.objective), f"{DRIVE_TUNING} {effort * bool(delay)}"
            self._bounds.offer(self._engine.minimise(model, objective, traffic.read, tuning).solution)
        self._budget.check()
