"""The method `a-star` for evacuation. The truck that is furthest behind in time makes its next stop."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import pairwise
from operator import sub
from typing import NamedTuple

from ..core.budget import Budget, OutOfBudgetError, Progress
from ..core.claims import Claim, Options, Outcome, Score
from ..domains.evacuation.task import EvacuationTask, Load, Tours, Visit
from ..domains.legs import FAR
from .search import AStar

_COST, _LOST = 1 << 32, 1 << 128  # one integer orders by lost, then distress, then length
_MOST_ORDERS = 5_000_000  # of sharing out and ordering the groups, for which A* is worth a try
_MOST_STATES = 1_000_000
_MOST_STATES_BEFORE_HANDING_OVER = 50_000  # about as long as the next method takes to load


class _Truck(NamedTuple):
    turn: int  # at first, the one on which it is ready
    stop: int
    free: Load
    capacity: Load
    heads: int = 0  # aboard; not counted where no shelter can fill


class State(NamedTuple):
    waiting: int  # a bit for each group
    trucks: tuple[_Truck, ...]  # those still at work, sorted, so that it does not matter which is which
    length: int  # so far; a truck adds to it only by moving
    rooms: tuple[int, ...]  # left in each shelter; always FAR in one that cannot fill


class _Stops:
    """Whoever still waits when the last truck retires is lost."""

    def __init__(self, task: EvacuationTask, options: Options, budget: Budget) -> None:
        self._task, self._budget, self._is_blind = task, budget, options.heuristic == "zero"
        self._legs = task.legs(budget)
        self._horizon = FAR - 1 if options.horizon is None else options.horizon
        self._options, self._moves = cache(self._next_stops), cache(self._next_moves)
        self._prices = cache(self._prices_by_lone_truck)
        self._losses = [_LOST * person.weight for person in task.people]
        rooms = tuple(FAR if room is None else room for room in task.rooms)
        self._heads = task.heads if min(rooms) < FAR else (0,) * len(task.heads)
        self._trucks = [_Truck(ready, start, capacity, capacity) for start, capacity, ready in task.trucks]
        self.start = State((1 << len(task.people)) - 1, tuple(sorted(self._trucks)), 0, rooms)

    def is_goal(self, state: State) -> bool:
        return not state.trucks

    def successors(self, state: State) -> Iterator[tuple[State, int]]:
        task, (waiting, (truck, *others), length, rooms) = self._task, state
        if truck.stop in task.shelters:
            if others:
                yield State(waiting, tuple(others), length, rooms), 0
            elif task.may_leave_behind or not waiting:
                yield State(0, (), length, ()), sum(self._losses[one] for one in _members(waiting))
        most_aboard = min(max(rooms), sum(rooms) - sum(other.heads for other in others))
        for moved, cost in self._moves(truck):
            left, rooms_left, shelter = waiting, rooms, moved.stop - task.shelters.start
            if shelter < 0:
                if not waiting >> moved.stop & 1 or moved.heads > most_aboard:
                    continue
                left ^= 1 << moved.stop
            elif rooms[shelter] < FAR:
                if truck.heads > rooms[shelter]:
                    continue
                rooms_left = (*rooms[:shelter], rooms[shelter] - truck.heads, *rooms[shelter + 1 :])
            trucks, longer = tuple(sorted([moved, *others])), max(0, moved.turn - length)
            yield State(left, trucks, length + longer, rooms_left), cost + longer

    def estimate(self, state: State) -> int:
        """Each group is fetched at once by the truck that can be there first, or is lost if none can.

        If the shelters together cannot hold all those, the cheapest choice of the rest is lost too.
        """
        if self._is_blind or not state.waiting:
            return 0
        by_truck = [self._prices(truck.stop, truck.turn, truck.capacity) for truck in state.trucks]
        cheapest = [*map(min, self._losses, *by_truck)]
        prices = {group: cheapest[group] for group in _members(state.waiting)}
        if FAR in state.rooms:
            return sum(prices.values())
        room = sum(state.rooms) - sum(truck.heads for truck in state.trucks)
        return sum(prices.values()) + self._price_of_turning_away(prices, room)

    def _price_of_turning_away(self, prices: dict[int, int], room: int) -> int:
        """A knapsack problem: the least that it adds to lose enough groups for the others to have room."""
        extras = {
            one: self._losses[one] - price for one, price in prices.items() if price < self._losses[one]
        }
        excess = sum(self._heads[group] for group in extras) - room
        if excess <= 0:
            return 0
        least = {excess: 0}  # by the heads that are still too many
        for group, extra in extras.items():
            self._budget.check()
            for too_many, so_far in list(least.items()):
                fewer = max(0, too_many - self._heads[group])
                least[fewer] = min(so_far + extra, least.get(fewer, so_far + extra))
        return least[0]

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

    def _next_moves(self, truck: _Truck) -> list[tuple[_Truck, int]]:
        """What it would be after each next stop that it has the capacity for, and what the stop costs."""
        task, moves = self._task, []
        for stop, turn in self._options(truck.stop, truck.turn).items():
            if stop in task.shelters:
                moves.append((_Truck(turn, stop, truck.capacity, truck.capacity), 0))
            elif min(free := tuple(map(sub, truck.free, task.demands[stop]))) >= 0:
                moved = _Truck(turn, stop, free, truck.capacity, truck.heads + self._heads[stop])
                moves.append((moved, _COST * task.people[stop].cost(turn)))
        return moves

    def _prices_by_lone_truck(self, stop: int, turn: int, capacity: Load) -> list[int]:
        """By group: the cost of going straight there, were the truck empty, or else of losing it."""
        prices = list(self._losses)
        for moved, cost in self._moves(_Truck(turn, stop, capacity, capacity)):
            if moved.stop not in self._task.shelters:
                prices[moved.stop] = cost
        return prices

    def _next_stops(self, stop: int, turn: int) -> dict[int, int]:
        """The turn on which each would end, for those from which a shelter is still within reach."""
        task, ends = self._task, [turn + turns for turns in self._legs.leaving(stop, turn).tolist()]
        groups = (
            group
            for group, person in enumerate(task.people)
            if ends[group] <= min(person.last_turn, self._horizon)
            and any(self._legs.arrival(group, ends[group], one) <= self._horizon for one in task.shelters)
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
    can_fill = any(room is not None for room in task.rooms)  # then it matters where each group goes
    endings = len(task.shelters) ** (len(task.trucks) + can_fill * len(task.people))
    return bool(orders * endings <= _MOST_ORDERS)


def _members(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


def _unpacked(packed: int) -> Score:
    return Score(Fraction(packed % _LOST // _COST), packed % _COST, packed // _LOST)
