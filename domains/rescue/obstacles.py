"""What provably keeps a truck from getting out, or a person from being saved, in the user's terms."""

from functools import cached_property

from .reach import NEVER, Reach
from .rulebook import rulebook_of
from .rules import Cell, RescueProblem

_MOST_CELLS_SEARCHED = 1_000_000  # for rivals; past it, Manhattan distances bound the journeys


class Obstacles:
    """People go by their numbers. Each search of the map is made only when it is first needed."""

    def __init__(self, problem: RescueProblem, horizon: int | None) -> None:
        self._problem, self._horizon = problem, horizon
        self._rules = rulebook_of(problem)
        self._reach = Reach(self._rules)
        self._journeys: dict[Cell, list[int]] = {}

    def is_cut_off(self, person: int) -> bool:
        """From every truck, by walls or by what burns at the start."""
        return self._distances[self._index(person)] == NEVER

    def is_shut_in(self, truck: Cell) -> bool:
        return self._exit_distances[self._reach.index(truck)] == NEVER

    def against_truck(self, truck: Cell) -> str | None:
        """Of one that is not shut in. None if it could get out, were it alone."""
        if self._last_chances[self._reach.index(truck)] < 0:
            return f"the fire closes every way out before the truck at {truck} can get through"
        if self._last_chances_in_horizon[self._reach.index(truck)] < 0:
            return f"the truck at {truck} cannot get out within the horizon of {self._horizon}"
        return None

    def against_person(self, person: int) -> str | None:
        """None if some truck could save them and get out, were it alone."""
        cell, _, deadline = self._problem.needs[person]
        who, at = f"the person at {cell}", self._index(person)
        if self.is_cut_off(person):
            return f"no truck can reach {who}"
        arrival, last_turn = self._arrivals[at], self._rules.last_turn(person)
        if arrival == NEVER:
            return f"the fire closes every way to {who} before a truck can get through"
        if last_turn is not None and arrival > last_turn:
            end = "must be picked up by" if last_turn == deadline else "burns on"
            turn = last_turn if last_turn == deadline else last_turn + 1
            detour = " to get round the fire" if arrival > self._distances[at] else ""
            return f"{who} {end} turn {turn}, and the nearest truck needs {arrival}{detour}"
        if arrival <= self._last_chances_in_horizon[at]:
            return None
        within = "" if arrival > self._last_chances[at] else f" within the horizon of {self._horizon}"
        return f"a truck can reach {who} on turn {arrival} at the earliest, and then has no way out{within}"

    def against_both(self, one: int, other: int) -> str | None:
        """Of two people who could each be saved. None proves nothing."""
        truck = self._only_trucks[one]
        if truck is None or truck != self._only_trucks[other]:
            return None
        for first, second in ((one, other), (other, one)):
            start, turn = self._problem.people[first], self._arrivals[self._index(first)]
            if self._earliest(start, turn, second) <= self._due[second]:
                return None
        within = "" if self._horizon is None else f" within the horizon of {self._horizon}"
        return (
            f"only the truck at {truck} can save the person at {self._problem.people[one]} or the one at "
            f"{self._problem.people[other]}, and it cannot reach both in time and get out{within}"
        )

    @cached_property
    def _due(self) -> list[int]:
        """For each person, the last turn of a pickup after which the truck still gets out."""
        return [
            min(self._last_chances_in_horizon[self._index(person)], self._rules.last_turn(person) or NEVER)
            for person in range(len(self._problem.people))
        ]

    @cached_property
    def _only_trucks(self) -> list[Cell | None]:
        """For each person, the one truck that may be in time, if all others are surely late."""
        able = (
            [truck for truck in self._problem.trucks if self._earliest(truck, 0, person) <= due]
            for person, due in enumerate(self._due)
        )
        return [trucks[0] if len(trucks) == 1 else None for trucks in able]

    def _earliest(self, start: Cell, turn: int, person: int) -> int:
        """A lower bound on the arrival. A start is always left on the same turn."""
        problem = self._problem
        searches = len(problem.trucks) + len(problem.people)
        if searches * problem.height * problem.width > _MOST_CELLS_SEARCHED:
            row, column = problem.people[person]
            return turn + abs(row - start[0]) + abs(column - start[1])
        if start not in self._journeys:
            turns = self._reach.arrivals([start], turn)
            self._journeys[start] = [turns[self._reach.index(cell)] for cell in problem.people]
        return self._journeys[start][person]

    def _index(self, person: int) -> int:
        return self._reach.index(self._problem.people[person])

    @cached_property
    def _distances(self) -> list[int]:
        return self._reach.arrivals(self._problem.trucks, fire_moves=False)

    @cached_property
    def _exit_distances(self) -> list[int]:
        return self._reach.arrivals(self._reach.exits, fire_moves=False)

    @cached_property
    def _arrivals(self) -> list[int]:
        return self._reach.arrivals(self._problem.trucks)

    @cached_property
    def _last_chances(self) -> list[int]:
        return self._reach.last_chances(None)

    @cached_property
    def _last_chances_in_horizon(self) -> list[int]:
        return self._last_chances if self._horizon is None else self._reach.last_chances(self._horizon)
