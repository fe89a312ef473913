"""When each person is picked up, and what that costs. The other layers say which turns go together."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ortools.sat.python.cp_model import CpModel, CpSolver, Domain, IntVar, LinearExpr

from ...domains.pickups import NEVER
from ...domains.rescue.task import RescueTask
from ..weighted_sum import WeightedSum
from .names import NUMBERED, Names

Windows = Sequence[Sequence[int]]  # for each person, the turns on which they may be picked up, in order


class Pickups:
    """A pickup after `horizon` is *late*: it lies past the turns that the other layers hold.

    The turn of a person who is left behind is `never`.
    """

    def __init__(
        self,
        model: CpModel,
        task: RescueTask,
        windows: Windows,
        horizon: int = NEVER,
        *,
        names: Names = NUMBERED,
        never: int = 0,
    ) -> None:
        self._model, self._task, self._name, self._never = model, task, names.of_person, never
        self.on = [
            {turn: model.new_bool_var(f"{self._name('pickup', person)}_t{turn}") for turn in window}
            for person, window in enumerate(windows)
        ]
        self.in_time = [{turn: on[turn] for turn in on if turn <= horizon} for on in self.on]
        self.late = [[on[turn] for turn in on if turn > horizon] for on in self.on]
        self.left_behind = [
            model.new_bool_var(self._name("left_behind", person))
            for person in range(len(windows) if task.may_leave_behind else 0)
        ]
        self.turn = [
            model.new_int_var_from_domain(
                Domain.from_values([never, *window] if task.may_leave_behind or not window else list(window)),
                self._name("pickup_turn", person),
            )
            for person, window in enumerate(windows)
        ]
        self._everybody_is_picked_up_once_or_left_behind()

        weights = (person.weight for person in task.people)
        self.lost = WeightedSum(tuple(zip(weights, self.left_behind, strict=False)))
        self.cost = WeightedSum(tuple(self._each_turn_of_waiting_costs_its_slope()))

    def _everybody_is_picked_up_once_or_left_behind(self) -> None:
        for person, (on, turn) in enumerate(zip(self.on, self.turn, strict=True)):
            left = self.left_behind[person : person + 1]
            self._model.add_exactly_one([*on.values(), *left])
            turns = [*on, *[self._never] * len(left)]
            self._model.add(turn == LinearExpr.weighted_sum([*on.values(), *left], turns))

    def _each_turn_of_waiting_costs_its_slope(self) -> Iterator[tuple[int, IntVar]]:
        """A count for each straight piece of a cost, tied to the pickups, is exact however the cost bends."""
        for number, (person, on) in enumerate(zip(self._task.people, self.on, strict=True)):
            curve = person.cost
            if curve.costs[0]:
                yield curve.costs[0], self._by_turn(on, [1] * len(on), self._name("fetched", number))
            for slope, (start, end) in zip(curve.slopes, pairwise((*curve.turns, NEVER)), strict=True):
                waited = [max(0, min(turn, end) - start) for turn in on]
                if any(waited):
                    yield slope, self._by_turn(on, waited, f"{self._name('waited', number)}_from_t{start}")

    def _by_turn(self, on: dict[int, IntVar], values: list[int], name: str) -> IntVar:
        least = 0 if self._task.may_leave_behind else min(values, default=0)
        variable = self._model.new_int_var(least, max(values, default=0), name)
        self._model.add(variable == LinearExpr.weighted_sum(list(on.values()), values))
        return variable

    def read(self, solver: CpSolver) -> list[int | None]:
        return [None if turn == self._never else turn for turn in map(solver.value, self.turn)]
