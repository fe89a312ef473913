"""An earlier plan without the stops that no longer work, and with those who have no truck fitted in.

It changes little, and on a large town it often beats what a solver finds afresh in the time.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from ....core.budget import Budget
from ...legs import FAR
from ..rules import Plan
from .routes import Driver, Route, Tour

_MOST_TRIED, _MOST_COMPARED = 300, 20  # places for one group
_NEAREST_SHELTERS = 3


def mended(driver: Driver, earlier: Plan, budget: Budget) -> Plan | None:
    """By cheapest insertion, the most urgent first. Whoever there is no time or place for is left behind."""
    kept = (_kept(driver, *pair) for pair in enumerate(driver.routes_of(earlier)))
    tours, people = [tour for tour in kept if tour], driver.task.people
    if len(tours) < len(earlier) or not driver.has_room(tours):
        return None
    waiting = set(range(len(people))).difference(*(tour.route for tour in tours))
    for group in sorted(waiting, key=lambda group: (people[group].last_turn, -people[group].weight)):
        if budget.stop_reason:
            break
        if choices := [*islice(_insertions(driver, tours, group), _MOST_COMPARED)]:
            truck, tour = min(choices, key=lambda pair: pair[1].distress - tours[pair[0]].distress)
            tours[truck] = tour
    return driver.plan_of(tours)


def _kept(driver: Driver, truck: int, route: Route) -> Tour | None:
    if tour := driver.tour(truck, route):
        return tour
    kept: Route = ()
    for stop in route:
        kept += (stop,) if driver.tour(truck, (*kept, stop)) else ()
    return driver.tour(truck, kept)


def _insertions(driver: Driver, tours: Sequence[Tour], group: int) -> Iterator[tuple[int, Tour]]:
    """Legal ones, from the places that look cheapest. The truck may unload right after the group."""
    for _, truck, at, turn in sorted(_places(driver, tours, group))[:_MOST_TRIED]:
        route = tours[truck].route
        shelters = sorted(driver.task.shelters, key=lambda end: driver.legs.arrival(group, turn, end))
        for stops in ((group,), *((group, shelter) for shelter in shelters[:_NEAREST_SHELTERS])):
            tour = driver.tour(truck, route[:at] + stops + route[at:])
            if tour and driver.has_room([*tours[:truck], tour, *tours[truck + 1 :]]):
                yield truck, tour


def _places(driver: Driver, tours: Sequence[Tour], group: int) -> Iterator[tuple[int, int, int, int]]:
    """Roughly the added distress, then the truck, the index in its route, and the turn of the pickup."""
    people, arrival = driver.task.people, driver.legs.arrival
    for truck, (vehicle, tour) in enumerate(zip(driver.task.trucks, tours, strict=True)):
        later = tour.saved  # the weight that is fetched after this place
        for at, (stop, leaves) in enumerate([(vehicle.start, vehicle.ready), *tour.visits]):
            later -= people[stop].weight if driver.is_group(stop) else 0
            if (turn := arrival(stop, leaves, group)) <= min(people[group].last_turn, FAR - 1):
                delay = arrival(group, turn, tour.route[at]) - tour.visits[at][1] if later else 0
                yield people[group].cost(turn) + later * delay, truck, at, turn
