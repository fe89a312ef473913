"""Truck sorting, expanded in time: a Boolean for each move, truck and cell."""

from collections.abc import Callable

from ortools.sat.python.cp_model import CpModel, CpSolver, IntVar, LiteralT

from ..domains.convoy.rules import SPACE, ConvoyProblem, Plan

Step = tuple[int, int]  # the cell that the open space leaves, and the cell that it goes to


def total_distance(problem: ConvoyProblem) -> int:
    """The moves needed if no truck were ever in another's way."""
    return sum(
        problem.distance(cell, problem.goal.index(truck))
        for cell, truck in enumerate(problem.start)
        if truck != SPACE
    )


class Compound:
    """Plans of exactly `moves` moves or, with `may_stop`, of at most so many.

    The open space counts as truck 0. `checkpoint` may raise to stop the building.
    """

    def __init__(
        self,
        model: CpModel,
        problem: ConvoyProblem,
        moves: int,
        *,
        may_stop: bool = False,
        checkpoint: Callable[[], None] = lambda: None,
    ) -> None:
        self._model, self._problem, self._moves, self._may_stop = model, problem, moves, may_stop
        self._cells = range(len(problem.start))
        self._homes = [problem.goal.index(truck) for truck in self._cells]
        self.on: list[list[dict[int, IntVar]]] = []  # [moves made][cell][truck]
        self.steps: list[dict[Step, IntVar]] = []  # [moves made before]
        self.moving = [model.new_bool_var(f"moving_t{time + 1}") for time in range(moves)]
        self._detours = [model.new_bool_var(f"detour_t{time + 1}") for time in range(moves)]

        for time in range(moves + 1):
            checkpoint()
            self._create_board(time)
            self._each_cell_holds_one_truck(time)
            self._each_truck_is_on_one_cell(time)
        for time in range(moves):
            checkpoint()
            self._create_steps(time)
            self._the_space_takes_one_step(time)
            self._the_truck_in_its_way_takes_its_place(time)
            self._other_trucks_stand_still(time)
        self._each_detour_costs_two_moves()

    def _create_board(self, time: int) -> None:
        """Only cells in reach of a truck's start and goal get a Boolean. That fixes both ends of the plan."""
        problem, board = self._problem, [dict[int, IntVar]() for _ in self._cells]
        for start, truck in enumerate(problem.start):
            for cell in self._cells:
                gone, to_go = problem.distance(start, cell), problem.distance(cell, self._homes[truck])
                wrong_colour = truck == SPACE and not self._may_stop and (time - gone) % 2
                if gone <= time and to_go <= self._moves - time and not wrong_colour:
                    name = f"truck{truck}" if truck != SPACE else "space"
                    board[cell][truck] = self._model.new_bool_var(f"{name}_{self._name(cell)}_t{time}")
        self.on.append(board)

    def _create_steps(self, time: int) -> None:
        self.steps.append(
            {
                (old, new): self._model.new_bool_var(f"step_{self._name(old)}_{self._name(new)}_t{time + 1}")
                for old in self._cells
                for new in self._problem.neighbours[old]
                if SPACE in self.on[time][old] and SPACE in self.on[time + 1][new]
            }
        )

    def _each_cell_holds_one_truck(self, time: int) -> None:
        for trucks in self.on[time]:
            self._model.add_exactly_one(trucks.values())

    def _each_truck_is_on_one_cell(self, time: int) -> None:
        for truck in self._problem.start:
            self._model.add_exactly_one(trucks[truck] for trucks in self.on[time] if truck in trucks)

    def _the_space_takes_one_step(self, time: int) -> None:
        """Or none, once the plan has stopped."""
        model, steps, moving = self._model, self.steps[time], self.moving[time]
        model.add_exactly_one([~moving, *steps.values()])
        if not self._may_stop:
            model.add_bool_or([moving])
        elif time:
            model.add_implication(moving, self.moving[time - 1])
        for (old, new), step in steps.items():
            before, after = self.on[time][old][SPACE], self.on[time + 1][new][SPACE]
            model.add_bool_and([before, after]).only_enforce_if(step)
            model.add_bool_or([~before, ~after, step])
        for cell in self._cells:
            for end, (now, then) in enumerate(((time, time + 1), (time + 1, time))):
                if SPACE in self.on[now][cell]:
                    here = self.on[now][cell][SPACE]
                    touching = [step for cells, step in steps.items() if cells[end] == cell]
                    model.add_bool_or([~here, ~moving, *touching])
                    if self._may_stop:
                        model.add_bool_or([~here, moving, self._is_on(then, cell, SPACE)])

    def _the_truck_in_its_way_takes_its_place(self, time: int) -> None:
        distance, detour = self._problem.distance, self._detours[time]
        for (old, new), step in self.steps[time].items():
            for truck, before in self.on[time][new].items():
                if truck != SPACE:
                    self._model.add_bool_or([~step, ~before, self._is_on(time + 1, old, truck)])
                    is_away = distance(old, self._homes[truck]) > distance(new, self._homes[truck])
                    self._model.add_bool_or([~step, ~before, detour if is_away else ~detour])
            for truck, after in self.on[time + 1][old].items():
                if truck != SPACE:
                    self._model.add_bool_or([~step, ~after, self._is_on(time, new, truck)])

    def _other_trucks_stand_still(self, time: int) -> None:
        """Said forwards and backwards in time, so that the goal tells as much as the start."""
        for now, then in ((time, time + 1), (time + 1, time)):
            for cell, trucks in enumerate(self.on[now]):
                space = self._is_on(then, cell, SPACE)
                for truck, here in trucks.items():
                    if truck != SPACE:
                        self._model.add_bool_or([~here, space, self._is_on(then, cell, truck)])

    def _each_detour_costs_two_moves(self) -> None:
        """A move away from a truck's goal must be made good. The rules imply this, but it prunes early."""
        moves = sum(self.moving) if self._may_stop else self._moves
        self._model.add(total_distance(self._problem) + 2 * sum(self._detours) == moves)

    def never_take_a_move_back(self) -> None:
        """No shortest plan does."""
        for steps, following in zip(self.steps, self.steps[1:], strict=False):
            for (old, new), step in steps.items():
                if (new, old) in following:
                    self._model.add_implication(step, ~following[new, old])

    def read(self, solver: CpSolver) -> Plan:
        return tuple(
            truck
            for time, steps in enumerate(self.steps)
            for (_, new), step in steps.items()
            if solver.boolean_value(step)
            for truck, there in self.on[time][new].items()
            if solver.boolean_value(there)
        )

    def _is_on(self, time: int, cell: int, truck: int) -> LiteralT:
        return self.on[time][cell].get(truck, False)

    def _name(self, cell: int) -> str:
        return "r{}_c{}".format(*divmod(cell, self._problem.width))
