"""The cell-by-turn layer: one flow of interchangeable trucks, under every rule of the game."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from ortools.sat.python.cp_model import CpModel, CpSolver, IntVar

from ...domains.rescue.rules import MOVES, Cell, RescueProblem
from .pickups import Pickups

Place = tuple[Cell, int]  # a cell at the end of a turn
ItemT = TypeVar("ItemT")


class Grid:
    """Trucks may stand only on `places`, which holds no fire. `checkpoint` may raise to stop the building.

    Without `must_exit` a truck may vanish from any place, which relaxes the rules.
    """

    def __init__(
        self,
        model: CpModel,
        problem: RescueProblem,
        pickups: Pickups,
        places: Iterable[Place],
        *,
        must_exit: bool,
        checkpoint: Callable[[], None] = lambda: None,
    ) -> None:
        self._model = model
        self._problem = problem
        self._checkpoint = checkpoint
        self.occupied = {
            (cell, turn): model.new_bool_var(f"truck_r{cell[0]}_c{cell[1]}_t{turn}")
            for cell, turn in self._each(places)
        }
        self.moves: dict[Place, dict[Cell, IntVar]] = {}
        self._entering: dict[Place, list[IntVar]] = defaultdict(list)
        for place in self._each(self.occupied):
            self._create_moves(place)

        self._trucks_start_on_their_cells()
        self._one_truck_enters_an_occupied_cell()
        self._a_truck_moves_on_or_leaves(must_exit)
        self._a_pickup_needs_a_truck(pickups)

    def _create_moves(self, place: Place) -> None:
        (row, column), turn = place
        self.moves[place] = {}
        for letter, (down, right) in MOVES.items():
            target = (row + down, column + right)
            if (target, turn + 1) in self.occupied:
                move = self._model.new_bool_var(f"move_r{row}_c{column}_{letter}_t{turn + 1}")
                self.moves[place][target] = move
                self._entering[target, turn + 1].append(move)

    def _trucks_start_on_their_cells(self) -> None:
        for cell in self._problem.trucks:
            self._model.add_bool_or([self.occupied.get((cell, 0), False)])

    def _one_truck_enters_an_occupied_cell(self) -> None:
        """This also forbids collisions, and allows following and swapping."""
        starts = {(cell, 0) for cell in self._problem.trucks}
        for place, occupied in self._each(self.occupied.items()):
            if place not in starts:
                self._model.add_exactly_one([~occupied, *self._entering[place]])

    def _a_truck_moves_on_or_leaves(self, must_exit: bool) -> None:
        """A truck in column 0 that makes no move exits on the next turn."""
        for (cell, turn), occupied in self._each(self.occupied.items()):
            choices = [~occupied, *self.moves[cell, turn].values()]
            if must_exit and cell[1] > 0:
                self._model.add_exactly_one(choices)
            else:
                self._model.add_at_most_one(choices)

    def _a_pickup_needs_a_truck(self, pickups: Pickups) -> None:
        for cell, choices in zip(self._problem.people, pickups.on, strict=True):
            for turn, pickup in choices.items():
                self._model.add_implication(pickup, self.occupied.get((cell, turn), False))

    def last_until_every_exit(self, length: IntVar, turns_to_exit: Callable[[Cell], int]) -> None:
        for (cell, turn), occupied in self._each(self.occupied.items()):
            self._model.add(length >= turn + turns_to_exit(cell)).only_enforce_if(occupied)

    def read(self, solver: CpSolver) -> list[list[Cell]]:
        """Each truck's cell after each turn, from the start until it leaves."""
        paths = [[cell] for cell in self._problem.trucks]
        for path in paths:
            while onward := [
                target
                for target, move in self.moves[path[-1], len(path) - 1].items()
                if solver.boolean_value(move)
            ]:
                path.append(onward[0])
        return paths

    def _each(self, items: Iterable[ItemT]) -> Iterator[ItemT]:
        for count, item in enumerate(items):
            if count % 1024 == 0:
                self._checkpoint()
            yield item
