"""The length of a plan: no less than the turn of its last exit."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise

from ortools.sat.python.cp_model import CpModel, LinearExpr

from ..weighted_sum import WeightedSum
from .pickups import Pickups
from .traffic import Traffic


class Length:
    """It is counted turn by turn, so that the linear relaxation sees how long a queue takes to clear.

    It is known to be at least `least`. The value `most` stands for every greater length too.
    """

    def __init__(self, model: CpModel, least: int, most: int) -> None:
        self._model, self._least, self._most = model, least, most
        self.turns = model.new_int_var(least, most, "length")
        self.objective = WeightedSum(((1, self.turns),))
        self._lasts = {turn: model.new_bool_var(f"lasts_t{turn}") for turn in range(least + 1, most + 1)}
        self._the_turns_count_up_to_the_last()

    def _the_turns_count_up_to_the_last(self) -> None:
        self._model.add(self.turns == self._least + LinearExpr.sum(list(self._lasts.values())))
        for earlier, later in pairwise(self._lasts.values()):
            self._model.add_implication(later, earlier)

    def leaves_time_after_each_pickup(self, pickups: Pickups, out_by: Callable[[int, int], int]) -> None:
        """`out_by` gives the first turn on which a truck can exit, from a person and their pickup turn."""
        for person, on in enumerate(pickups.on):
            exits = [min(max(self._least, out_by(person, turn)), self._most) for turn in on]
            self._model.add(self.turns >= LinearExpr.weighted_sum(list(on.values()), exits))

    def lasts_until_every_exit(self, traffic: Traffic, turns_to_exit: Sequence[int]) -> None:
        for (place, turn), occupied in traffic.occupied.items():
            if (out := min(turn + turns_to_exit[place], self._most)) > self._least:
                self._model.add_implication(occupied, self._lasts[out])

    def ends_with_the_last_exit(self, traffic: Traffic) -> None:
        """Without this the length may be overstated, as no optimum does."""
        on_the_map = defaultdict(list)  # by turn
        for (_, turn), occupied in traffic.occupied.items():
            on_the_map[turn].append(occupied)
        for turn, lasts in self._lasts.items():
            self._model.add_bool_or([~lasts, *on_the_map[turn - 1]])
