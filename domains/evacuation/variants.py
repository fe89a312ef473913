"""An evacuation with fewer trucks or later ones, and what can be said of such variants without solving."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ...core.errors import FieldError
from .dividing import divided
from .driving import road_map_of
from .rules import MAX_ROOM, MILLISECONDS, STAYS_OPEN, EvacuationProblem, Group, Truck

_SHELTERS_TRIED = 4


def as_listed(problem: EvacuationProblem, trucks: Sequence[int], delay: int) -> EvacuationProblem:
    """As if the file had only these trucks, so much later, and let people be left. Nobody is divided yet."""
    late = tuple(problem.trucks[at]._replace(ready=problem.trucks[at].ready + delay) for at in trucks)
    return _with(problem, (problem.undivided or problem).groups, late)


def variant(problem: EvacuationProblem, trucks: Sequence[int], delay: int) -> EvacuationProblem:
    """Its groups are divided afresh, unless that would pass the limit of groups."""
    listed, groups = as_listed(problem, trucks, delay), problem.groups
    with suppress(FieldError):
        groups = divided(listed).groups if trucks else groups
    return with_groups(listed, groups)


def with_groups(problem: EvacuationProblem, groups: Sequence[Group]) -> EvacuationProblem:
    return _with(problem, tuple(groups), problem.trucks)


def _with(
    problem: EvacuationProblem, groups: tuple[Group, ...], trucks: tuple[Truck, ...]
) -> EvacuationProblem:
    changed = replace(
        problem, groups=groups, trucks=trucks, leave_behind=True, geography=None, binding=None, undivided=None
    )
    vars(changed).update(places=problem.places, road_columns=problem.road_columns)  # slow to work out again
    return changed


def dividing_fleets(problem: EvacuationProblem) -> list[frozenset[int]]:
    """Only trucks that are all in one of these sets have a group divided for them."""
    every = frozenset(range(len(problem.trucks)))
    sets = dict.fromkeys(
        every if group.parts else frozenset(at for at in every if not problem.trucks[at].takes(group))
        for group in (problem.undivided or problem).groups
        if group.parts != 1
    )
    return [one for one in sets if one and not any(one < other for other in sets)]


def last_change(problem: EvacuationProblem, horizon: int | None) -> int:
    """A delay that passes every deadline, closing and horizon, so that a longer one loses no more."""
    turns = [horizon, _after_every_closing(problem), *(group.deadline for group in problem.groups)]
    return max(0, max(turn or 0 for turn in turns) - min(truck.ready for truck in problem.trucks))


def cut_off_places(problem: EvacuationProblem) -> set[str]:
    """Roughly, those of groups that cannot wait: in the end no road leads there from the best shelter."""
    roads, turn = road_map_of(problem), _after_every_closing(problem)
    searches = (roads.leaving(haven, turn) for haven in sorted(roads.havens)[:_SHELTERS_TRIED])
    missed = (
        {one.at for one in problem.groups if drives.arrival_turn(one.at) is None} for drives in searches
    )
    return min(missed, key=len, default=set())


def _after_every_closing(problem: EvacuationProblem) -> int:
    closes = problem.road_columns.closes
    return int(closes.max(initial=-1, where=closes < STAYS_OPEN)) // (problem.turn_seconds * MILLISECONDS) + 1


def strength(truck: Truck) -> tuple[int, int, int]:
    return truck.wheelchairs, MAX_ROOM if truck.seats is None else truck.seats, -truck.ready


def is_alike(truck: Truck, other: Truck) -> bool:
    return truck.at == other.at and strength(truck) == strength(other)


def dominates(truck: Truck, other: Truck) -> bool:
    """Whether it can make the other's stops, and no later."""
    return truck.at == other.at and all(a >= b for a, b in zip(strength(truck), strength(other), strict=True))


def dominates_fleet(trucks: Sequence[Truck], others: Sequence[Truck]) -> bool:
    """Whether each of the others has a truck of its own that dominates it: a matching by augmenting paths."""
    replaces: dict[int, Truck] = {}

    def finds_one(other: Truck, tried: set[int]) -> bool:
        able = [at for at, truck in enumerate(trucks) if at not in tried and dominates(truck, other)]
        tried.update(able)
        for at in sorted(able, key=replaces.__contains__):
            if at not in replaces or finds_one(replaces[at], tried):
                replaces[at] = other
                return True
        return False

    return len(trucks) >= len(others) and all(finds_one(other, set()) for other in others)
