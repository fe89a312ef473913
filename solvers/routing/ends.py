"""Shares out the shelters' room among the trucks' last trips: a bin packing, searched depth first."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, islice

from ...core.budget import Budget
from ...domains.legs import FAR
from .columns import STRAIGHT, Column, Stop
from .rooms import Rooms

_PATIENCE = 3000  # steps, where no proof rests on the answer

LastTrip = tuple[Stop, int]  # its last pickup, and its heads
Ends = tuple[int, list[int]]  # the turn on which the last trip is over, and each one's shelter


def shortest_ends(
    rooms: Rooms, trips: Sequence[LastTrip], free: Sequence[int], lengths: range, budget: Budget
) -> Ends | None:
    """Exact, but that the first of the lengths is as good as any less."""
    best = None
    for found in _ever_shorter(rooms, trips, free, lengths):
        budget.check()
        best = found or best
    return best


def with_ends(rooms: Rooms, routes: Sequence[Column], *, is_hurried: bool = False) -> list[Column] | None:
    """The routes with ends that have room, if a brief search finds any. `is_hurried` looks for near ones."""
    opened = [route._replace(end=STRAIGHT) for route in routes if route.stops]
    trips = [(one.stops[-1], sum(rooms.heads[p] for p in one.people_bound_for(STRAIGHT))) for one in opened]
    end = FAR - 1 if rooms.horizon is None else rooms.horizon
    lengths = range(0 if is_hurried else end, end + 1)
    best = None
    if all(one.end != STRAIGHT for one in routes) and min(rooms.after(routes).free) >= 0:
        arrivals = (rooms.legs.arrival(*one.stops[-1], one.end) for one in routes if one.stops)
        if (length := max(arrivals, default=0)) <= end:
            best, lengths = [one for one in routes if one.stops], range(lengths.start, length)
    for _, ends in filter(
        None, islice(_ever_shorter(rooms, trips, rooms.after(opened).free, lengths), _PATIENCE)
    ):
        best = [route._replace(end=shelter) for route, shelter in zip(opened, ends, strict=True)]
    return best


def overfill(rooms: Rooms, people: Sequence[int]) -> bool:
    """Whether a brief search shows that the shelters cannot hold them, even one group at a time."""
    choices = [rooms.is_open_to[person].nonzero()[0].tolist() for person in people]
    steps = list(
        islice(_packings([rooms.heads[person] for person in people], choices, rooms.free), _PATIENCE)
    )
    return len(steps) < _PATIENCE and steps.count(None) == len(steps)


def _ever_shorter(
    rooms: Rooms, trips: Sequence[LastTrip], free: Sequence[int], lengths: range
) -> Iterator[Ends | None]:
    """Yields at each step, so that the caller can stop it."""
    first, most = len(rooms.heads), lengths.stop - 1
    arrivals = [[rooms.legs.arrival(*stop, first + one) for one in range(len(free))] for stop, _ in trips]
    while most >= lengths.start and min(free) >= 0:
        choices = [[one for one, turn in enumerate(turns) if turn <= most] for turns in arrivals]
        ends = None
        for ends in _packings([heads for _, heads in trips], choices, free):
            if ends is not None:
                break
            yield None
        if ends is None:
            return
        length = max((turns[one] for turns, one in zip(arrivals, ends, strict=True)), default=0)
        yield length, [first + one for one in ends]
        most = length - 1


def _packings(sizes: list[int], choices: list[list[int]], free: Sequence[int]) -> Iterator[list[int] | None]:
    """Those with the fewest choices come first, then the largest, and each tries the emptiest first."""
    order = sorted(range(len(sizes)), key=lambda trip: (len(choices[trip]), -sizes[trip]))
    to_come = [*accumulate((sizes[trip] for trip in reversed(order)), initial=0)][::-1]
    stack: list[tuple[tuple[int, ...], list[int]]] = [(tuple(free), [])]
    seen: set[tuple[int, ...]] = set()
    while stack:
        room, chosen = stack.pop()
        done = len(chosen)
        if done == len(order):
            yield [shelter for _, shelter in sorted(zip(order, chosen, strict=True))]
            return
        yield None
        size, options = sizes[order[done]], sorted(choices[order[done]], key=room.__getitem__)
        if options and room[options[-1]] >= to_come[done]:  # it cannot fill any more
            options = options[-1:]
        for shelter in options if sum(room) >= to_come[done] else ():
            left = (*room[:shelter], room[shelter] - size, *room[shelter + 1 :])
            if left[shelter] >= 0 and (state := (done, *left)) not in seen:
                seen.add(state)
                stack.append((left, [*chosen, shelter]))
