"""What a replanned plan changes, and its sentences on what went wrong."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from ....core.replans import DriverChange
from ..calls import Call, halt_of
from ..driving import road_map_of
from ..referee import Stops, named_way
from ..time_words import when
from ..titles import place_title, title
from .history import History


def trucks_of(plan: Sequence[Stops]) -> dict[int, int]:
    """By group that reaches a shelter: the truck that takes it there."""
    trucks: dict[int, int] = {}
    for truck, day in enumerate(plan):
        last = max((at for at, stop in enumerate(day) if "shelter" in stop), default=0)
        trucks |= {stop["group"]: truck for stop in day[:last] if "group" in stop}
    return trucks


def changed_groups(earlier: Sequence[Stops], plan: Sequence[Stops]) -> tuple[int, ...]:
    before = trucks_of(earlier)
    return tuple(
        sorted(group for group, truck in trucks_of(plan).items() if before.get(group, truck) != truck)
    )


def driver_changes(
    history: History, earlier: Sequence[Stops], plan: Sequence[Stops], days: Sequence[Sequence[Call]]
) -> Iterator[DriverChange]:
    before, after, roads = trucks_of(earlier), trucks_of(plan), road_map_of(history.problem)
    for truck, day in enumerate(days):
        old = [stop for stop in earlier[truck] if not halt_of(stop)]
        new = [call for call in day if not call.halt]
        other_stops = any(
            stop is None or call is None or (stop.get("group"), stop.get("shelter")) != call[:2]
            for stop, call in zip_longest(old, new)
        )
        pairs = [] if other_stops else [*zip(old, new, strict=True)]
        change = DriverChange(
            truck=truck,
            gains=sorted(group for group in after if after[group] == truck != before.get(group)),
            loses=sorted(group for group in before if before[group] == truck != after.get(group)),
            turned_at=history.trucks[truck].place if history.trucks[truck].is_turned else None,
            other_stops=other_stops,
            other_times=any(stop.get("turn", call.ends) != call.ends for stop, call in pairs),
            other_roads=any(
                (way := named_way(roads, stop)) and not way.allows(call.way) for stop, call in pairs
            ),
        )
        if change.turned_at or other_stops or change.other_times or change.other_roads:
            yield change


def mishaps(history: History) -> Iterator[str]:
    problem = history.problem
    yield f"planned anew {when(problem, history.at)}: what was done stands, and any proof is of the rest"
    for number, truck in enumerate(history.trucks):
        who, place = title("truck", number, truck.vehicle.name), place_title(problem, truck.place)
        if truck.is_broken:
            yield f"{who} broke down at {place} {when(problem, truck.turn)}, and takes no further part"
        elif truck.is_cut_off and not history.is_stranded(number):
            yield f"{who} is cut off at {place}: no open road leads to a usable shelter"
        if any("done" in stop for stop in truck.stops):
            yield f"{who} has used a road, a deadline or a shelter that the scenario no longer allows"
