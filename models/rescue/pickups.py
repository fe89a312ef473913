"""When each person is picked up. The other layers say which turns are possible together."""

from collections.abc import Sequence

from ortools.sat.python.cp_model import CpModel, CpSolver, Domain, IntVar, LinearExpr

from ..weighted_sum import WeightedSum

Windows = Sequence[Sequence[int]]  # for each person, the turns on which they may be picked up


class Pickups:
    def __init__(self, model: CpModel, windows: Windows) -> None:
        self._model = model
        self.on = [
            {turn: model.new_bool_var(f"pickup_p{person}_t{turn}") for turn in window}
            for person, window in enumerate(windows)
        ]
        self.turn = [
            model.new_int_var_from_domain(Domain.from_values(list(window) or [0]), f"pickup_turn_p{person}")
            for person, window in enumerate(windows)
        ]
        self._everybody_is_picked_up_once()

    def _everybody_is_picked_up_once(self) -> None:
        for choices, turn in zip(self.on, self.turn, strict=True):
            self._model.add_exactly_one(choices.values())
            self._model.add(turn == LinearExpr.weighted_sum(list(choices.values()), list(choices)))

    def leave_time_to_exit(self, length: IntVar, turns_to_exit: Sequence[int]) -> None:
        """Whoever picks a person up has yet to drive out."""
        for turn, rest in zip(self.turn, turns_to_exit, strict=True):
            self._model.add(length >= turn + rest)

    def cost(self, weights: Sequence[int]) -> WeightedSum:
        """Distress, but for a constant factor and a constant term."""
        return WeightedSum(tuple(zip(weights, self.turn, strict=True)))

    def read(self, solver: CpSolver) -> list[int]:
        return [solver.value(turn) for turn in self.turn]
