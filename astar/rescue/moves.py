"""The rules as a search space: the states that follow a state, and what each step costs."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import combinations, pairwise

import numpy as np

from ...adapters.kernel import Flags
from ...core.budget import Budget
from ...domains.pickups import NEVER
from ...domains.rescue.distance_table import DistanceTable
from ...domains.rescue.limits import Limits
from ...domains.rescue.opening import Opening
from ...domains.rescue.state import EXITED, Past, State, members
from ...domains.rescue.task import NO_PLACE, Paths, RescueTask
from .closures import MOST_TURNS
from .costs import Costs

Step = tuple[tuple[int, ...], State, int]  # where the trucks that moved went, the next state, and the cost


class Moves:
    def __init__(self, task: RescueTask, horizon: int | None, budget: Budget) -> None:
        past = Past(task.constraints.start(task.starts)) if task.constraints else None
        self.limits = task.constraints.limits(past.memories) if task.constraints and past else Limits[int]()
        self.closures = [closure for closure in self.limits.closed if closure[2] < NEVER]
        task = _closed_for_good(task, self.limits)
        self.task, self.horizon, self.budget = task, horizon, budget
        self.costs = Costs(task)
        self.distances = DistanceTable(task, budget)
        self.start = State(0, horizon, (1 << len(task.people)) - 1, tuple(sorted(task.starts)), past=past)
        # States of later turns are merged with this turn's, so there are only so many.
        reopened = max((min(last, MOST_TURNS) + 1 for _, _, last in self.closures), default=0)
        self.last_turn = max(_settled_turn(task), reopened) if horizon is None else horizon
        # By place: the last turn that a lone truck may end there, and still get out in time.
        self.safe_until = self.distances.last_turns_towards(
            np.flatnonzero(task.exits), NEVER if horizon is None else horizon - 1
        )
        self._open_until = task.closes - 1 if horizon is None else self.safe_until
        self._person_at = {person.place: number for number, person in enumerate(task.people)}
        self._targets = cache(self._targets_from)
        self._is_within_reach = cache(self._reach_for_ever)
        self._overdue = cache(self._overdue_after)

    def is_goal(self, state: State) -> bool:
        return not state.to_move and not (state.waiting and not self.task.may_leave_behind)

    def of_one_truck(self, state: State) -> Iterator[Step]:
        """Each move of the first truck that has not moved yet. The last truck's move ends the turn."""
        turn, turns_left, waiting, to_move, moved, vacated, past = state
        if not to_move:
            return
        origin, others = to_move[0], to_move[1:]
        barred = moved if self.task.may_follow else moved + vacated + others
        if not self.task.may_follow:
            vacated += (origin,)
        if past and past.shunned:
            barred += tuple(self.task.people[person].place for person in members(past.shunned))
        for target, open_until in self._targets(origin):
            if target != EXITED and (target in barred or turn >= open_until):
                continue
            left, cost = waiting, 1
            person = self._person_at.get(target)
            if person is not None and waiting >> person & 1 and turn < self.task.people[person].last_turn:
                left, cost = waiting ^ 1 << person, cost + self.costs.of_pickup(person, turn + 1)
            now = past and Past(
                past.memories,
                past.shunned,
                (*past.moves, (origin, target)),
                past.pickups if left == waiting else (*past.pickups, target),
            )
            after = State(turn, turns_left, left, others, tuple(sorted((*moved, target))), vacated, now)
            if others:
                yield (target,), after, cost
            else:
                for following, rest in self._end_turn(after):
                    yield (target,), following, cost + rest

    def of_all_trucks(self, state: State) -> Iterator[Step]:
        """Each way to finish the turn."""
        for first, after, cost in self.of_one_truck(state):
            if after.moved:
                self.budget.check()  # a crowd can run into billions of dead ends in a row
                for targets, following, rest in self.of_all_trucks(after):
                    yield first + targets, following, cost + rest
            else:
                yield first, after, cost

    def states_after(self, opening: Opening) -> Iterator[State]:
        """Where some plan stands after a turn: a state for each choice of the people to leave behind."""
        turn, trucks = opening.turn, tuple(sorted(opening.trucks))
        memories = self.task.memories_after(opening.paths, turn)
        if memories is None or any(turn > self.safe_until[place] for place in trucks):
            return
        waiting = sum(1 << person for person, at in enumerate(opening.pickup_turns) if at is None)
        turns_left, turn = None if self.horizon is None else self.horizon - turn, min(turn, self.last_turn)
        for lost in self._losses(waiting, trucks, turn):
            past = Past(memories, lost & ~self._overdue(turn)) if memories else None
            yield State(turn, turns_left, waiting ^ lost, trucks, past=past)

    def paths_along(
        self, states: list[State], is_by_truck: bool, starts: tuple[int, ...] | None = None
    ) -> Paths:
        """Give the interchangeable trucks their names back."""
        steps = self.of_one_truck if is_by_truck else self.of_all_trucks
        paths = [[start] for start in (self.task.starts if starts is None else starts)]
        to_move: list[list[int]] = []
        for state, following in pairwise(states):
            if not state.moved:
                to_move = sorted((path for path in paths if path[-1] != EXITED), key=lambda path: path[-1])
            ways = (step for step in steps(state) if step[1] == following)
            for target in min(ways, key=lambda step: step[2])[0]:
                to_move.pop(0).append(target)
        return [path[:-1] for path in paths]

    def _end_turn(self, state: State) -> Iterator[tuple[State, int]]:
        past, constraints = state.past, self.task.constraints
        if past and constraints:
            memories = constraints.step(past.memories, past.moves, past.pickups)
            if memories is None:
                self.budget.check()
                return
            past = Past(memories, past.shunned)
        turn, trucks = state.turn + 1, state.moved[state.moved.count(EXITED) :]
        turns_left = None if state.turns_left is None else state.turns_left - 1
        cost = self.costs.of_waiting(state.waiting, turn) + self.costs.ticks_per_turn - len(state.moved)
        for lost in self._losses(state.waiting, trucks, turn):
            now = past._replace(shunned=lost & ~self._overdue(turn)) if past and lost else past
            following = State(
                min(turn, self.last_turn), turns_left, state.waiting ^ lost, trucks, (), (), now
            )
            yield following, cost + (self.costs.of_leaving_behind(lost, turn) if lost else 0)

    def _losses(self, waiting: int, trucks: tuple[int, ...], turn: int) -> Iterable[int]:
        """Each choice of the people to leave behind as this turn ends."""
        lost = waiting & self._overdue(turn) if trucks else waiting
        if not self.task.may_leave_behind or turn > self.last_turn:
            return [] if lost else [0]
        if turn < self.last_turn or self.horizon is not None:
            return [lost]
        # Later states do not know their turn, and so could work out no refund. It is now or never.
        for person in members(waiting ^ lost):
            if not self._is_within_reach(person)[list(trucks)].any():
                lost |= 1 << person
        # With a way back from everywhere, the last truck to leave can fetch all the others,
        # unless a constraint forbids it.
        is_sure = self.task.is_symmetric and not self.task.constraints
        doubtful = [] if is_sure else [1 << person for person in members(waiting ^ lost)]
        return (
            lost + sum(more) for size in range(len(doubtful) + 1) for more in combinations(doubtful, size)
        )

    def _reach_for_ever(self, person: int) -> Flags:
        """By place: whether a truck there can get to the person once all that closes has closed."""
        self.budget.check()
        return np.equal(self.distances.last_turns_towards([self.task.people[person].place], NEVER), NEVER)

    def _targets_from(self, place: int) -> list[tuple[int, int]]:
        """Each with the last turn on which to enter it. The way out is first: a truck that is done leaves."""
        places = [place, *(beside for beside in self.task.successors[place].tolist() if beside != NO_PLACE)]
        places.sort(key=self.distances.to_exit.item)
        way_out = [(EXITED, NEVER)] if self.task.exits[place] and self.horizon != 0 else []
        return way_out + [(target, self._open_until.item(target)) for target in places]

    def _overdue_after(self, turn: int) -> int:
        return sum(1 << number for number, person in enumerate(self.task.people) if person.last_turn <= turn)


def _closed_for_good(task: RescueTask, limits: Limits[int]) -> RescueTask:
    """A place that never opens again is like one that burns."""
    closes = task.closes.copy()
    for place, first, last in limits.closed:
        if last == NEVER:
            closes[place] = min(closes[place], first)
    return replace(task, closes=closes) if limits.closed else task


def _settled_turn(task: RescueTask) -> int:
    """From this turn on, what lies ahead of a state does not depend on the turn."""
    is_first_turn_special = task.may_leave_behind or any(
        person.last_turn < NEVER or person.cost(1) not in (0, person.cost.slopes[0]) for person in task.people
    )
    return max(task.last_change, int(is_first_turn_special))
