"""The A* that courses teach: one step is one turn, in which every truck moves at once."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise, product
from typing import NamedTuple

from ...core.budget import Budget, Progress
from ...core.claims import Score
from ...domains.rescue.rules import Plan
from ..taught import STEPS
from .roads import NO_CELL, Roads
from .state_view import RescueState, Viewer

_EXITED = -1


class State(NamedTuple):
    trucks: tuple[int, ...]  # the cells of those still on the map, sorted: trucks are interchangeable
    waiting: tuple[int, ...]  # the people not yet picked up
    turns_left: int | None  # under a horizon


class JointMoves:
    """The search space, with the heuristic `zero`."""

    def __init__(self, roads: Roads, horizon: int | None, budget: Budget) -> None:
        self._roads = roads
        self._budget = budget
        rates = roads.problem.rates
        self.grains = math.lcm(*(rate.denominator for rate in rates))
        self._weights = [int(rate * self.grains) * STEPS for rate in rates]
        self._person_cells: list[int] = roads.person_cells.tolist()
        self._turns_to_exit: list[int] = roads.turns_to_exit.tolist()
        self._charges_pickup = roads.problem.charge_pickup_turn
        self._viewer = Viewer(roads)
        self.start = State(tuple(roads.truck_cells.tolist()), tuple(range(roads.people)), horizon)

    def is_goal(self, state: State) -> bool:
        return not state.trucks and not state.waiting

    def successors(self, state: State) -> Iterator[tuple[State, int]]:
        for _, successor in self._joint_moves(state) if state.trucks else ():
            charged = state if self._charges_pickup else successor
            yield successor, 1 + sum(self._weights[person] for person in charged.waiting)

    def estimate(self, state: State) -> int:
        return 0

    def report(self, bound: int, expanded: int) -> None:
        self._budget.report(Progress("searching joint moves", None, self.score(bound).cost, expanded))

    def score(self, cost: int) -> Score:
        return Score(Fraction(cost // STEPS, self.grains), cost % STEPS)

    def view(self, state: State) -> RescueState:
        return self._viewer.view(*state)

    def plan_along(self, states: list[State]) -> Plan:
        """Give the interchangeable trucks their names back."""
        paths = [[cell] for cell in self.start.trucks]
        driving = paths
        for state, following in pairwise(states):
            targets = next(targets for targets, found in self._joint_moves(state) if found == following)
            for path, cell in zip(driving, targets, strict=True):
                path.append(cell)
            driving = sorted((path for path in driving if path[-1] != _EXITED), key=lambda path: path[-1])
        return self._roads.spell(path[:-1] for path in paths)

    def _joint_moves(self, state: State) -> Iterator[tuple[tuple[int, ...], State]]:
        turns_left = None if state.turns_left is None else state.turns_left - 1
        for targets in product(*(self._targets(cell, turns_left) for cell in state.trucks)):
            cells = [cell for cell in targets if cell != _EXITED]
            taken = set(cells)
            if len(taken) < len(cells):
                self._budget.check()  # a crowd can have billions of collisions in a row
                continue
            waiting = tuple(person for person in state.waiting if self._person_cells[person] not in taken)
            if cells or not waiting:
                yield targets, State(tuple(sorted(cells)), waiting, turns_left)

    def _targets(self, cell: int, turns_left: int | None) -> list[int]:
        cells = [cell, *(beside for beside in self._roads.neighbours[cell].tolist() if beside != NO_CELL)]
        in_time = [cell for cell in cells if turns_left is None or self._turns_to_exit[cell] <= turns_left]
        in_time.sort(key=self._turns_to_exit.__getitem__)  # among equal plans, a truck that is done leaves
        return [_EXITED, *in_time] if self._turns_to_exit[cell] == 1 else in_time


class NearestTruck(JointMoves):
    """The heuristic `nearest`: the nearest truck drives straight to each person, and every truck out."""

    def estimate(self, state: State) -> int:
        distress = 0
        turns = max((self._turns_to_exit[cell] for cell in state.trucks), default=0)
        for person in state.waiting:
            nearest = min(self._roads.distances.item(person, cell) for cell in state.trucks)
            distress += self._weights[person] * (nearest if self._charges_pickup else nearest - 1)
            turns = max(turns, nearest + self._turns_to_exit[self._person_cells[person]])
        return distress + turns
