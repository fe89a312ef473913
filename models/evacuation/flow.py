"""The time-expanded model: trucks of one capacity are one flow over (stop, turn, load). It is linear."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from ortools.sat.python.cp_model import CpModel, CpSolver, IntVar, LinearExpr

from ...core.budget import Budget
from ...core.claims import Score
from ...domains.evacuation.task import EvacuationTask, Load, Tours, Vehicle, Visit
from ..weighted_sum import WeightedSum


class Node(NamedTuple):
    """A truck at the end of a stop."""

    turn: int
    stop: int
    capacity: Load
    load: Load  # always 0 of what it has enough of for everybody
    heads: int = 0  # aboard, counted no further than one past the largest room that can fill
    is_start: bool = False

    @classmethod
    def start_of(cls, truck: Vehicle) -> "Node":
        return cls(truck.ready, truck.start, truck.capacity, (0,) * len(truck.capacity), is_start=True)


class Network(NamedTuple):
    arcs: list[tuple[Node, Node]]  # each carries one truck, so one that several could share is repeated
    horizon: int  # no arc ends in a pickup after this turn
    may_be_late: Mapping[int, Sequence[int]]  # who might be fetched after it, and the shelters then in reach


class Flow:
    """Minimise `objective`, which orders solutions by lost, then distress, then length."""

    def __init__(self, task: EvacuationTask, network: Network, budget: Budget) -> None:
        self.model = model = CpModel()
        self._task, self._groups = task, range(len(task.people))
        self._leaving: dict[Node, list[tuple[Node, IntVar]]] = defaultdict(list)
        self._entering: dict[Node, list[IntVar]] = defaultdict(list)
        self.pickups: list[list[tuple[int, IntVar]]] = [[] for _ in self._groups]  # with their turns
        for number, (tail, head) in enumerate(network.arcs):
            budget.check()
            truck = f"c{_spelled(tail.capacity)}_l{_spelled(tail.load)}"
            drives = model.new_bool_var(
                f"drive{number}_{truck}_s{tail.stop}_t{tail.turn}_s{head.stop}_t{head.turn}"
            )
            self._leaving[tail].append((head, drives))
            self._entering[head].append(drives)
            if head.stop in self._groups:
                self.pickups[head.stop].append((head.turn, drives))
        self._late = {group: model.new_bool_var(f"late_g{group}") for group in network.may_be_late}
        for group, late in self._late.items():
            self.pickups[group].append((network.horizon + 1, late))
        self.left_behind = [
            model.new_bool_var(f"left_behind_g{group}") for group in self._groups if task.may_leave_behind
        ]
        longest = max((node.turn for node in self._entering), default=0)
        self.length = model.new_int_var(0, longest, "length")

        self._trucks_drive_on_unless_at_a_shelter(budget)
        self._each_group_is_fetched_once_or_left_behind()
        self._the_plan_lasts_until_every_unloading()
        self._no_shelter_overfills(network.may_be_late)

        weights = [person.weight for person in task.people]
        self.distress_factor = longest + 1
        self.lost_factor = self.distress_factor * (sum(weights) * (network.horizon + 1) + 1)
        self.lost = WeightedSum(tuple(zip(weights, self.left_behind, strict=False)))
        self.distress = WeightedSum(
            tuple(
                (weight * turn, fetches)
                for weight, pickups in zip(weights, self.pickups, strict=True)
                for turn, fetches in pickups
            )
        )
        lost = [(self.lost_factor * weight, left) for weight, left in self.lost.terms]
        distress = [(self.distress_factor * weight, fetches) for weight, fetches in self.distress.terms]
        self.objective = WeightedSum((*lost, *distress, (1, self.length)))

    def arcs(self) -> Iterator[tuple[Node, Node, IntVar]]:
        return ((tail, head, drives) for tail, arcs in self._leaving.items() for head, drives in arcs)

    def _trucks_drive_on_unless_at_a_shelter(self, budget: Budget) -> None:
        starting = Counter(map(Node.start_of, self._task.trucks))
        for node in [*starting, *self._entering]:
            budget.check()
            come = LinearExpr.sum(self._entering.get(node, [])) + starting[node]
            go = LinearExpr.sum([drives for _, drives in self._leaving[node]])
            self.model.add(go <= come if node.stop in self._task.shelters else go == come)

    def _each_group_is_fetched_once_or_left_behind(self) -> None:
        for group, pickups in enumerate(self.pickups):
            fates = [fetches for _, fetches in pickups] + self.left_behind[group : group + 1]
            self.model.add(LinearExpr.sum(fates) == 1)

    def _the_plan_lasts_until_every_unloading(self) -> None:
        """At most one truck leaves a group, so the arcs from it can share a row."""
        after_group: list[list[LinearExpr]] = [[] for _ in self._groups]
        for tail, arcs in self._leaving.items():
            for head, drives in arcs:
                if tail.stop in self._groups:
                    after_group[tail.stop].append(head.turn * drives)
                elif head.stop in self._task.shelters:
                    self.model.add(self.length >= head.turn * drives)
        for turns in after_group:
            self.model.add(self.length >= LinearExpr.sum(turns))

    def _no_shelter_overfills(self, may_be_late: Mapping[int, Sequence[int]]) -> None:
        """A late group needs no truck, but it needs room, unless it can reach a shelter that cannot fill."""
        task = self._task
        rooms = {stop: room for stop, room in zip(task.shelters, task.rooms, strict=True) if room is not None}
        if not rooms:
            return
        received: dict[int, list[LinearExpr]] = {shelter: [] for shelter in rooms}
        for tail, head, drives in self.arcs():
            if tail.heads and head.stop in rooms:
                received[head.stop].append(tail.heads * drives)
        for group, shelters in may_be_late.items():
            if all(shelter in rooms for shelter in shelters):
                goes = [self.model.new_bool_var(f"late_g{group}_s{shelter}") for shelter in shelters]
                self.model.add(LinearExpr.sum(goes) == self._late[group])
                for shelter, goes_there in zip(shelters, goes, strict=True):
                    received[shelter].append(task.heads[group] * goes_there)
        for shelter, heads in received.items():
            if heads:
                self.model.add(LinearExpr.sum(heads) <= rooms[shelter])

    def score_at(self, objective: int) -> Score:
        lost, rest = divmod(objective, self.lost_factor)
        distress, length = divmod(rest, self.distress_factor)
        return Score(Fraction(distress), length, lost)

    def read(self, solver: CpSolver) -> tuple[Tours, bool]:
        """The tours, and whether anybody is late and so on none of them."""
        onward = {
            tail: [head for head, drives in arcs if solver.boolean_value(drives)]
            for tail, arcs in self._leaving.items()
        }

        def follow(node: Node) -> tuple[Visit, ...]:
            visits = []
            while onward.get(node):
                node = onward[node].pop()
                visits.append((node.stop, node.turn))
            return tuple(visits)

        tours = tuple(follow(Node.start_of(truck)) for truck in self._task.trucks)
        return tours, any(map(solver.boolean_value, self._late.values()))


@cache
def _spelled(load: Load) -> str:
    return "x".join(map(str, load))
