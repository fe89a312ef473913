"""Settles a town's timetable: shares its pickups among the trucks, and its trips among the shelters.

Only trucks that never wait are tried, as a timetable that needs a wait is beaten by a sooner one. That leaves
each pickup few ways to be made, so the search goes depth first, in the order of time.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...core.budget import Budget
from ...domains.evacuation.task import Visit
from ...domains.legs import FAR
from ..routing.columns import STRAIGHT, Column, Stop
from ..routing.ends import shortest_ends
from ..routing.model import RoutingModel
from ..routing.rooms import UNLIMITED


class _Truck(NamedTuple):
    last: Visit
    load: int
    heads: int  # counted only if a shelter can fill
    capacity: int


class _Sharing(NamedTuple):
    trucks: tuple[_Truck, ...]
    free: tuple[int, ...]  # by shelter
    ways: tuple[tuple[int, int], ...]  # by pickup so far: its truck, and the shelter on the way to it


def shortest_routes(
    model: RoutingModel, free: Sequence[int], stops: Sequence[Stop], horizon: int | None, budget: Budget
) -> list[Column] | None:
    """Those of the shortest plan with just these pickups, if it is within the horizon."""
    stops, best = sorted(stops, key=lambda stop: stop[1]), None
    classes = [number for number, count in enumerate(model.fleet) for _ in range(count)]
    starts = (
        _Truck((model.classes[c].start, model.classes[c].ready), 0, 0, model.capacities[c]) for c in classes
    )
    lengths = range(model.least_length(stops), FAR if horizon is None else horizon + 1)
    stack, seen = [_Sharing(tuple(starts), tuple(free), ())], set[object]()
    if sum(model.rooms.heads[person] for person, _ in stops) > sum(free):
        return None
    while stack and lengths:
        budget.check()
        sharing = stack.pop()
        if len(sharing.ways) < len(stops):
            for following in _making(model, stops[len(sharing.ways)], sharing):
                if (alike := (*sorted(following.trucks), following.free)) not in seen:
                    seen.add(alike)
                    stack.append(following)
            continue
        loaded = {number: (one.last, one.heads) for number, one in enumerate(sharing.trucks) if one.heads}
        if found := shortest_ends(model.rooms, list(loaded.values()), sharing.free, lengths, budget):
            lengths, ends = range(lengths.start, found[0]), dict(zip(loaded, found[1], strict=True))
            best = []
            for truck, number in enumerate(classes):
                own = [
                    (stop, way[1]) for stop, way in zip(stops, sharing.ways, strict=True) if way[0] == truck
                ]
                best.append(
                    Column.of(number, list(dict(own)), list(dict(own).values()), ends.get(truck, STRAIGHT))
                )
    return best


def _making(model: RoutingModel, stop: Stop, sharing: _Sharing) -> Iterator[_Sharing]:
    (group, turn), (trucks, free, ways), arrival = stop, sharing, model.legs.arrival
    demand, heads = model.demands[group], model.rooms.heads[group] * bool(model.rooms.rows)
    for number, truck in enumerate(trucks):
        if (straight := arrival(*truck.last, group)) > turn or not model.packing.fits(demand, truck.capacity):
            continue
        shelters = [
            shelter
            for shelter, room in zip(model.shelters, free, strict=True)
            if truck.load
            and truck.heads <= room
            and arrival(shelter, arrival(*truck.last, shelter), group) == turn
        ]
        if unlimited := [
            shelter for shelter in shelters if free[shelter - model.shelters.start] == UNLIMITED
        ]:
            shelters = unlimited[:1]
        elif straight == turn and model.packing.fits(truck.load + demand, truck.capacity):
            shelters.append(STRAIGHT)
        for shelter in shelters:
            load, aboard = (truck.load, truck.heads) if shelter == STRAIGHT else (0, 0)
            moved = _Truck(stop, load + demand, aboard + heads, truck.capacity)
            left = (
                room - truck.heads * (one == shelter and room != UNLIMITED)
                for one, room in zip(model.shelters, free, strict=True)
            )
            yield _Sharing(
                (*trucks[:number], moved, *trucks[number + 1 :]), tuple(left), (*ways, (number, shelter))
            )
