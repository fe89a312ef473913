"""The method `a-star` for evacuation. The truck that is furthest behind in time makes its next stop."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from ..core.budget import Budget, OutOfBudgetError, Progress
from ..core.claims import Claim, Options, Outcome, Score
from ..domains.evacuation.task import FAR, EvacuationTask, Tours, Visit
from .search import AStar

_COST, _LOST = 1 << 32, 1 << 128  # one integer orders by lost, then distress, then length
_MOST_ORDERS = 5_000_000  # of sharing out and ordering the groups, for which A* is worth a try
_MOST_STATES = 1_000_000
_MOST_STATES_BEFORE_HANDING_OVER = 100_000


class _Truck(NamedTuple):
    turn: int
    stop: int
    free: int
    seats: int


class State(NamedTuple):
    waiting: int  # a bit for each group
    trucks: tuple[_Truck, ...]  # those still at work, sorted, so that it does not matter which is which
    length: int  # so far


class _Stops:
    """Whoever still waits when the last truck retires is lost."""

    def __init__(self, task: EvacuationTask, options: Options, budget: Budget) -> None:
        self._task, self._budget, self._is_blind = task, budget, options.heuristic == "zero"
        self._legs = task.legs(budget)
        self._horizon = FAR - 1 if options.horizon is None else options.horizon
        self._options = cache(self._next_stops)
        self._trucks = [_Truck(ready, start, seats, seats) for start, (seats, *_), ready in task.trucks]
        self.start = State((1 << len(task.people)) - 1, tuple(sorted(self._trucks)), 0)

    def is_goal(self, state: State) -> bool:
        return not state.trucks

    def successors(self, state: State) -> Iterator[tuple[State, int]]:
        task, (waiting, (truck, *others), length) = self._task, state
        if truck.stop in task.shelters:
            if others:
                yield State(waiting, tuple(others), length), 0
            elif task.may_leave_behind or not waiting:
                yield State(0, (), length), _LOST * sum(task.people[one].weight for one in _members(waiting))
        for stop, turn in self._options(truck.stop, truck.turn).items():
            if stop in task.shelters:
                left, free, cost = waiting, truck.seats, 0
            elif waiting >> stop & 1 and task.heads[stop] <= truck.free:
                left, free, cost = (
                    waiting ^ 1 << stop,
                    truck.free - task.heads[stop],
                    task.people[stop].cost(turn),
                )
            else:
                continue
            trucks = tuple(sorted([_Truck(turn, stop, free, truck.seats), *others]))
            yield State(left, trucks, max(length, turn)), _COST * cost + max(0, turn - length)

    def estimate(self, state: State) -> int:
        """Each group is fetched at once by the truck that can be there first, or is lost if none can."""
        task, total = self._task, 0
        reach = [(self._options(truck.stop, truck.turn), truck.seats) for truck in state.trucks]
        for group in () if self._is_blind else _members(state.waiting):
            turn = min(
                (ends.get(group, FAR) for ends, seats in reach if seats >= task.heads[group]), default=FAR
            )
            total += (
                _LOST * task.people[group].weight if turn == FAR else _COST * task.people[group].cost(turn)
            )
        return total

    def is_hopeless(self, so_far: int, in_all: int) -> bool:
        return in_all >= _LOST and not self._task.may_leave_behind

    def report(self, bound: int, expanded: int) -> None:
        self._budget.report(Progress("searching", lower_bound=_unpacked(bound).cost, expanded=expanded))

    def tours_along(self, states: list[State]) -> Tours:
        trucks: list[_Truck | None] = list(self._trucks)
        tours: list[list[Visit]] = [[] for _ in trucks]
        for before, after in pairwise(states):
            number, moved = trucks.index(before.trucks[0]), list(after.trucks)
            for other in before.trucks[1:]:
                moved.remove(other)
            trucks[number] = moved[0] if moved else None
            tours[number] += [(truck.stop, truck.turn) for truck in moved]
        return tuple(map(tuple, tours))

    def _next_stops(self, stop: int, turn: int) -> dict[int, int]:
        """The turn on which each would end, for those from which a shelter is still within reach."""
        task, ends = self._task, [turn + turns for turns in self._legs.leaving(stop, turn).tolist()]
        groups = (
            group
            for group, person in enumerate(task.people)
            if ends[group] <= min(person.last_turn, self._horizon)
            and ends[group] + self._legs.leaving(group, ends[group])[len(task.people) :].min()
            <= self._horizon
        )
        shelters = (one for one in task.shelters if ends[one] <= self._horizon and stop not in task.shelters)
        return {one: ends[one] for one in (*groups, *shelters)}


def solve(task: EvacuationTask, options: Options, budget: Budget) -> Claim[Tours]:
    try:
        space = _Stops(task, options, budget)
    except OutOfBudgetError as stop:
        return Claim(Outcome.UNKNOWN, expanded=0, reason=str(stop))
    most_states = _MOST_STATES_BEFORE_HANDING_OVER if options.has_successor else _MOST_STATES
    search = AStar(space, budget, most_states, space.is_hopeless)
    try:
        states = search.run()
    except OutOfBudgetError as stop:
        bound = _unpacked(search.bound)
        cost = None if task.may_leave_behind else bound.cost  # a plan that loses more may cost less
        return Claim(
            Outcome.UNKNOWN,
            lower_bound=cost,
            lost_bound=bound.lost,
            expanded=search.expanded,
            reason=str(stop),
        )
    if states is None:
        return Claim(Outcome.INFEASIBLE, expanded=search.expanded, proof="A* ran out of states.")
    best, proof = _unpacked(search.bound), "A* reached a goal with an admissible heuristic."
    tours = space.tours_along(states)
    return Claim(Outcome.OPTIMAL, tours, best, best.cost, search.expanded, best.lost, proof=proof)


def fits(task: EvacuationTask, horizon: int | None) -> bool:
    orders = 1
    for group in range(len(task.people)):
        orders *= group + len(task.trucks)
    return bool(orders * len(task.shelters) ** len(task.trucks) <= _MOST_ORDERS)


def _members(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


def _unpacked(packed: int) -> Score:
    return Score(Fraction(packed % _LOST // _COST), packed % _COST, packed // _LOST)
