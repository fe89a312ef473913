"""Turns routes into a plan: every truck heads for its next person, and gives way if it must.

On each turn some truck gets nearer to its target, or trucks that block each other in a ring pass their
tours on. Giving way can make a truck too late, so the plan is checked, and no proof rests on it.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ....adapters.kernel import Flags, Ints, Kernel, SmallInts
from ....core.budget import Budget
from ....domains.pickups import NEVER
from ....domains.rescue.distance_table import FAR
from ....domains.rescue.task import NO_PLACE, Paths
from ..columns import Column
from .model import RescueModel

_TURNS_PER_SLICE = 256
_MOST_STRAY = 64  # turns: a truck that is so much farther from its next person than planned skips them
_NOBODY = -1
_UNDECIDED = -2


def drive(model: RescueModel, routes: Sequence[Column], budget: Budget) -> Paths | None:
    """A truck that would be caught gives up its last person, if people may be left behind."""
    to_person, to_exit = _slopes(model, routes, budget)
    tours: list[list[int]] = [[] for _ in range(model.trucks)]
    for route in routes:
        tours[route.truck] = [person for person, _ in route.stops]
    while isinstance(driven := _attempt(model, to_person, to_exit, tours, budget), int):
        if not (model.task.may_leave_behind and any(tours)):
            return None
        budget.check()
        (tours[driven] or max(tours, key=len)).pop()
    return driven


def _slopes(model: RescueModel, routes: Sequence[Column], budget: Budget) -> tuple[SmallInts, SmallInts]:
    """For each person, and the way out, a height by place that a truck descends to arrive in time."""
    distances = model.distances
    if (model.task.closes == NEVER).all():
        return distances.to_person, distances.to_exit

    def heights(last_turns: Ints) -> SmallInts:
        return np.where(last_turns < 0, FAR, -last_turns).astype(np.int32)

    stops = [stop for route in routes for stop in route.stops]
    to_person = np.empty((len(model.people), model.task.places), np.int32)
    for route in routes:
        for (_, setting_out), (person, turn) in pairwise([(_NOBODY, 0), *route.stops]):
            budget.check()
            place, soonest = model.origins.item(person), max(0, setting_out - _MOST_STRAY)
            to_person[person] = heights(distances.last_turns_towards([place], turn, soonest))
    return to_person, heights(model.leave_by(min(model.least_length(stops), FAR)))


def _attempt(
    model: RescueModel, to_person: SmallInts, to_exit: SmallInts, tours: list[list[int]], budget: Budget
) -> Paths | int:
    """The plan, or the tour of a truck that did not get out."""
    task, trucks, people = model.task, model.trucks, len(model.people)
    targets = np.full((trucks, people + 1), people, np.int64)  # the last number is the way out
    for truck, tour in enumerate(tours):
        targets[truck, : len(tour)] = tour
    # Those nearest to anybody choose first, so that a queue keeps its order.
    order = np.argsort(model.legs.shortest[people:, :-1].min(axis=1, initial=FAR), kind="stable")
    tour_of, legs_done = order.copy(), np.zeros(trucks, np.int64)
    visited = np.zeros(task.places, np.bool_)
    slices = [model.origins[np.newaxis, people + order]]
    while (slices[-1][-1] != NO_PLACE).any():
        places = np.full((_TURNS_PER_SLICE + 1, trucks), NO_PLACE, np.int64)
        places[0] = slices[-1][-1]
        caught = _drive_on.sized(40 * trucks * int(task.places**0.5), budget)(
            task.successors, task.exits, task.closes - _TURNS_PER_SLICE * (len(slices) - 1), task.may_follow,
            to_person, to_exit, model.origins, targets, tour_of, legs_done, visited, places,
        )  # fmt: skip
        if caught != _NOBODY:
            return int(caught)
        slices.append(places[1:])
    return [path[path != NO_PLACE].tolist() for path in np.concatenate(slices).T[order.argsort()]]


@Kernel
def _drive_on(
    successors: SmallInts,
    exits: Flags,
    closes: Ints,
    may_follow: bool,
    to_person: SmallInts,
    to_exit: SmallInts,
    person_places: Ints,
    targets: Ints,
    tour_of: Ints,
    legs_done: Ints,
    visited: Flags,
    places: Ints,
) -> int:
    """Fill `places[turn, truck]` from its first row. Returns the tour of a truck that is caught, if any."""
    trucks, way_out = len(targets), len(to_person)
    standing = np.full(len(successors), _NOBODY, np.int64)
    taken_on = np.zeros(len(successors), np.int64)
    target, wanted = np.empty(trucks, np.int64), np.empty(trucks, np.int64)
    chain = np.empty(trucks, np.int64)  # each truck in it wants the place of the next
    for turn in range(1, len(places)):
        before, after, driving = places[turn - 1], places[turn], 0
        for truck in range(trucks):
            if before[truck] != NO_PLACE:
                visited[before[truck]] = True
        for truck in range(trucks):
            here, tour = before[truck], tour_of[truck]
            if here == NO_PLACE:
                continue
            goal = targets[tour, legs_done[tour]]
            while goal != way_out and (visited[person_places[goal]] or to_person[goal, here] >= FAR):
                legs_done[tour] += 1
                goal = targets[tour, legs_done[tour]]
            if goal != way_out or not exits[here]:
                if goal == way_out and to_exit[here] >= FAR:
                    return int(tour)
                after[truck], wanted[truck], standing[here], target[truck] = _UNDECIDED, NO_PLACE, truck, goal
                driving += 1
            if not may_follow:
                taken_on[here] = turn
        if not driving:
            break

        # Trucks with people to fetch choose first, then those on their way out.
        for rank in range(2 * trucks):
            chain[0], depth = rank % trucks, 1
            if rank < trucks and after[rank] == _UNDECIDED and target[rank] == way_out:
                continue
            while depth and after[chain[0]] == _UNDECIDED:
                truck = chain[depth - 1]
                here = before[truck]
                height = to_exit if target[truck] == way_out else to_person[target[truck]]
                if wanted[truck] == NO_PLACE or taken_on[wanted[truck]] == turn:
                    wanted[truck] = here
                    for move in range(successors.shape[1]):
                        place = successors[here, move]
                        is_step = place != NO_PLACE and height[place] < height[here] and turn < closes[place]
                        if is_step and taken_on[place] != turn and standing[wanted[truck]] != _NOBODY:
                            wanted[truck] = place
                blocker = standing[wanted[truck]]
                if blocker != _NOBODY and wanted[blocker] == NO_PLACE:
                    chain[depth] = blocker
                    depth += 1
                else:  # the place is free, being left, or closes a ring of trucks that all move
                    after[truck], taken_on[wanted[truck]] = wanted[truck], turn
                    depth -= 1

        # A truck that waits must have a way on. `chain` now holds who stands in it.
        for truck in range(trucks):
            here, chain[truck] = before[truck], _NOBODY
            if here != NO_PLACE and after[truck] == here:
                height = to_exit if target[truck] == way_out else to_person[target[truck]]
                has_way = False
                for move in range(successors.shape[1]):
                    place = successors[here, move]
                    if place != NO_PLACE and height[place] < height[here] and turn < closes[place]:
                        has_way, chain[truck] = True, standing[place]
                if not has_way or turn >= closes[here]:
                    return int(tour_of[truck])
        for truck in range(trucks):
            ahead, steps = chain[truck], 0
            while ahead != _NOBODY and ahead != truck and steps < trucks:
                ahead, steps = chain[ahead], steps + 1
            passed = tour_of[truck]
            while ahead == truck and chain[truck] != _NOBODY:  # a ring: each tour moves on by one truck
                receiver = chain[truck]
                tour_of[receiver], passed = passed, tour_of[receiver]
                chain[truck] = _NOBODY if receiver == truck else chain[receiver]
                chain[receiver] = _NOBODY
            if before[truck] != NO_PLACE:
                standing[before[truck]] = _NOBODY
    return _NOBODY
