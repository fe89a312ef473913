"""The variables in which constraints are stated. Each is made when it is first asked for."""

from collections.abc import Callable
from functools import cached_property

from ortools.sat.python.cp_model import CpModel, Domain, IntVar

from ....core.scenario import MAX_HORIZON
from ....models.rescue.checkpoints import Checkpoint
from ....models.rescue.identities import Identities
from ....models.rescue.later_visits import LaterVisits
from ....models.rescue.length import Length
from ....models.rescue.pickups import Pickups
from ....models.rescue.traffic import Traffic
from ..engine import require_room
from .distances import DistanceTable

# The turn of what does not happen. CP-SAT may refute a cycle of turns one turn at a time, so keep it small.
_NEVER = 10 * MAX_HORIZON


class ModelTerms:
    """Every plan can give each its true value, even one that goes on past the horizon.

    What the model does not hold is free, which only relaxes a constraint. In a whole plan nothing is free.
    """

    def __init__(
        self,
        model: CpModel,
        table: DistanceTable,
        horizon: int,
        layers: tuple[Pickups, Length, Traffic | None],
        checkpoint: Checkpoint,
    ) -> None:
        self.cp_model, self.horizon, self.task = model, horizon, table.task
        self._table, self._checkpoint = table, checkpoint
        self._pickups, self._length, self._traffic = layers
        self.false = self.cp_model.new_bool_var("false")
        self.cp_model.add_bool_or([~self.false])
        self.changes: list[int] = []  # the turns on which a constraint eases
        self.identities: Identities | None = None
        self._is_open = horizon < table.most_turns
        self._made: dict[str, IntVar] = {}

    def occupied(self, place: int, turn: int) -> IntVar:
        if not self._table.earliest.item(place) <= turn <= self._table.latest.item(place):
            return self.false
        if self._traffic and turn <= self.horizon:
            return self._traffic.occupied[place, turn]
        return self._unknown(f"truck_at{place}", turn)

    def move(self, origin: int, end: int, turn: int) -> IntVar:
        if self.occupied(origin, turn - 1) is self.false or self.occupied(end, turn) is self.false:
            return self.false
        if self._traffic and turn <= self.horizon:
            return self._traffic.moves[origin, turn - 1].get(end, self.false)
        return self._unknown(f"move_at{origin}_to{end}", turn)

    def exit(self, place: int, turn: int) -> IntVar:
        if (occupied := self.occupied(place, turn - 1)) is self.false:
            return self.false
        if self._traffic and turn <= self.horizon:
            moves = self._traffic.moves[place, turn - 1].values()
            return self._flag(
                f"exit_at{place}_t{turn}",
                lambda exits: self.cp_model.add_exactly_one([~occupied, exits, *moves]),
            )
        return self._unknown(f"exit_at{place}", turn)

    def pickup(self, person: int, turn: int) -> IntVar:
        if turn <= self.horizon or not self._pickups.late[person]:
            return self._pickups.in_time[person].get(turn, self.false)

        def define(pickup: IntVar) -> None:
            self.cp_model.add(self.pickup_turns[person] == turn).only_enforce_if(pickup)
            self.cp_model.add(self.pickup_turns[person] != turn).only_enforce_if(~pickup)

        return self._flag(f"late_pickup_p{person}_t{turn}", define) if turn < _NEVER else self.false

    def left_behind(self, person: int) -> IntVar:
        return self._pickups.left_behind[person] if self.task.may_leave_behind else self.false

    def fetched_by(self, person: int, truck: int) -> IntVar:
        return self.tell_trucks_apart().fetched_by[person][truck]

    def tell_trucks_apart(self) -> Identities:
        if self.identities is None:
            self.identities = Identities(self.cp_model, self.task, self._pickups)
            if traffic := self._traffic:
                require_room("telling its trucks apart", len(traffic.occupied) * len(self.task.starts))
                self.identities.follow_the_traffic(traffic, self.horizon, self._checkpoint)
        return self.identities

    def visited_later(self, place: int) -> IntVar:
        if self._is_open and self._traffic:
            return self.later_visits.visited[place]
        return self._unknown(f"later_at{place}", self.horizon + 1) if self._is_open else self.false

    def length(self) -> IntVar:
        return self._true_length if self._is_open else self._length.turns

    @cached_property
    def later_visits(self) -> LaterVisits:
        standing = [self.occupied(place, self.horizon) for place in range(self.task.places)]
        visits = LaterVisits(self.cp_model, self.task, standing, self.horizon, _NEVER)
        for visited in visits.visited:
            self.cp_model.add_implication(visited, self._goes_on)
        return visits

    @cached_property
    def pickup_turns(self) -> list[IntVar]:
        """The pickups' own turns will not do: there one turn stands for every late one."""
        model, turns = self.cp_model, []
        for person, on in enumerate(self._pickups.on):
            first, last = self._table.first_pickup[person], min(self._table.last_pickup[person], _NEVER - 1)
            spans = [[first, last]] * (first <= last) + [[_NEVER, _NEVER]] * (
                self.task.may_leave_behind or first > last
            )
            turn = model.new_int_var_from_domain(Domain.from_intervals(spans), f"true_turn_p{person}")
            for when, pickup in on.items():
                if when <= self.horizon:
                    model.add(turn == when).only_enforce_if(pickup)
                    if self._is_open:  # it is implied, and has no linear form for an export
                        model.add(turn != when).only_enforce_if(~pickup)
                else:
                    model.add_linear_constraint(turn, when, last).only_enforce_if(pickup)
            model.add(turn == _NEVER).only_enforce_if(self.left_behind(person))
            turns.append(turn)
        return turns

    @cached_property
    def _goes_on(self) -> IntVar:
        goes_on, length = self.cp_model.new_bool_var("goes_on"), self._length.turns
        self.cp_model.add(length > self.horizon).only_enforce_if(goes_on)
        self.cp_model.add(length <= self.horizon).only_enforce_if(~goes_on)
        return goes_on

    @cached_property
    def _true_length(self) -> IntVar:
        length = self.cp_model.new_int_var(0, self._table.most_turns, "true_length")
        self.cp_model.add(length > self.horizon).only_enforce_if(self._goes_on)
        self.cp_model.add(length == self._length.turns).only_enforce_if(~self._goes_on)
        return length

    def _unknown(self, what: str, turn: int) -> IntVar:
        def define(unknown: IntVar) -> None:
            if turn > self.horizon:
                self.cp_model.add_implication(unknown, self._goes_on)

        return self._flag(f"{what}_t{turn}", define)

    def _flag(self, name: str, define: Callable[[IntVar], object]) -> IntVar:
        if name not in self._made:
            self._checkpoint()
            self._made[name] = self.cp_model.new_bool_var(name)
            define(self._made[name])
        return self._made[name]
