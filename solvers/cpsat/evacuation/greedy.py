"""A legal plan at once, however large the town."""

from operator import itemgetter, sub

from ....domains.evacuation.task import Tours, Visit
from .reach import Reach


def greedy_tours(reach: Reach) -> Tours:
    """The truck that is free first fetches the most weight for a turn, and unloads when nobody else fits.

    With each pickup it books room for all aboard, at the nearest shelter that still has it.
    """
    task, rooms = reach.task, dict(reach.rooms)
    days: list[list[Visit]] = [[(truck.start, truck.ready)] for truck in task.trucks]
    free, aboard = [truck.capacity for truck in task.trucks], [0] * len(days)
    booked = [reach.nearest_shelter(truck.start, truck.ready) for truck in task.trucks]
    waiting, working = set(reach.first_pickup), list(range(len(days)))

    def fetches_another(truck: int, stop: int, now: int) -> bool:
        offers = [visit for visit in reach.pickups_after(stop, now, free[truck]) if visit[0] in waiting]
        for group, turn in sorted(offers, key=lambda visit: (visit[1] - now) / reach.weights[visit[0]]):
            heads = aboard[truck] + task.heads[group]
            if ends := [end for end in reach.unloadings_after(group, turn, heads) if heads <= rooms[end[0]]]:
                days[truck].append((group, turn))
                free[truck], aboard[truck] = tuple(map(sub, free[truck], task.demands[group])), heads
                booked[truck] = min(ends, key=itemgetter(1))
                waiting.remove(group)
                return True
        return False

    while working:
        truck = min(working, key=lambda number: days[number][-1][1])
        stop, now = days[truck][-1]
        rooms[booked[truck][0]] += aboard[truck]
        goes_on = fetches_another(truck, stop, now)
        rooms[booked[truck][0]] -= aboard[truck]
        if goes_on:
            continue
        if stop in task.shelters:
            working.remove(truck)
        else:
            days[truck].append(booked[truck])
            free[truck], aboard[truck] = task.trucks[truck].capacity, 0
    return tuple(tuple(day[1:]) for day in days)
