"""A legal plan at once, however large the town."""

from ....domains.evacuation.task import Tours, Visit
from .reach import Reach


def greedy_tours(reach: Reach) -> Tours:
    """The truck that is free first fetches the most weight for a turn, and unloads when nobody else fits."""
    task = reach.task
    days: list[list[Visit]] = [[(truck.start, 0)] for truck in task.trucks]
    free_seats = [truck.capacity[0] for truck in task.trucks]
    waiting, working = set(reach.first_pickup), list(range(len(days)))
    while working:
        truck = min(working, key=lambda number: days[number][-1][1])
        stop, now = days[truck][-1]
        offers = [visit for visit in reach.pickups_after(stop, now, free_seats[truck]) if visit[0] in waiting]
        if offers:
            group, turn = min(offers, key=lambda visit: (visit[1] - now) / reach.weights[visit[0]])
            days[truck].append((group, turn))
            free_seats[truck] -= task.heads[group]
            waiting.remove(group)
        elif stop in task.shelters:
            working.remove(truck)
        else:
            days[truck].append(reach.nearest_shelter(stop, now))
            free_seats[truck] = task.trucks[truck].capacity[0]
    return tuple(tuple(day[1:]) for day in days)
