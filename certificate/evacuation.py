"""The rules of an evacuation: trucks with few seats take groups to shelters, over roads that close."""

import math
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from .effort import Effort, require_room
from .network import FAR, Curve, Network, Person, Roads, Trucks
from .reading import Unproved, Unreadable, flag, items, keys, text, whole, wrong

_NEVER = 1 << 62  # the millisecond on which a road closes, if it does not
_MOST_COUNT, _MOST_SHARINGS = 10_000, 200_000


class Evacuation:
    scale = 1

    def __init__(self, scenario: Any, effort: Effort) -> None:
        rules = "turn_seconds boarding unloading leave_behind people trucks shelters roads"
        keys(scenario, "the scenario", f"kind {rules}", "name horizon derived")
        self.effort, self.leave_behind = effort, flag(scenario["leave_behind"], "leave_behind")
        self._places: dict[str, int] = {}
        table = [way for road in items(scenario["roads"], "roads", 500_000) for way in self._ways(road)]
        groups = items(scenario["people"], "people", 1_000)
        self.people = list(map(_group, groups))
        trucks = [
            keys(one, "a truck", "at", "seats name") for one in items(scenario["trucks"], "trucks", 100)
        ]
        shelters = [
            keys({"at": one} if isinstance(one, str) else one, "a shelter", "at", "name usable")
            for one in items(scenario["shelters"], "shelters", 1_000)
        ]
        usable = [at for at, one in enumerate(shelters) if flag(one.get("usable", True), "usable")]
        self._shelter_stops = {number: stop for stop, number in enumerate(usable, len(groups))}

        places = [self._place(one["at"]) for one in (*groups, *(shelters[number] for number in usable))]
        boarding, unloading = (whole(scenario[key], key, 1, 100_000) for key in ("boarding", "unloading"))
        stays = np.array([boarding] * len(groups) + [unloading] * len(usable), np.int64)
        tick = 1000 * whole(scenario["turn_seconds"], "turn_seconds", 1, 86_400)
        ways = np.array(table, np.int64).reshape(-1, 4)
        roads = Roads(ways, len(self._places), tick, np.array(places, np.int64), stays, effort)
        last_turns = [person.deadline for person in self.people] + [FAR] * len(usable)
        legs = [roads.legs_from(place, 0, last) for place, last in zip(places, last_turns, strict=True)]

        self._trucks: list[Trucks | None] = []  # None if it is stranded
        self._idle_lengths: dict[int, int] = {}  # by start
        start_at: dict[int, int] = {}
        for truck in trucks:
            if (place := self._place(truck["at"])) not in start_at:
                start_at[place] = len(legs)
                legs.append(roads.legs_from(place, 0, 0))
                way_out = int(legs[-1].rows[0, len(groups) :].min(initial=FAR))
                self._idle_lengths[start_at[place]] = 0 if place in places[len(groups) :] else way_out
            seats = whole(truck["seats"], "seats", 1, _MOST_COUNT) if "seats" in truck else FAR
            is_stranded = self._idle_lengths[start_at[place]] == FAR
            self._trucks.append(None if is_stranded else Trucks(start_at[place], 1, (seats,)))
        fleet = [one._replace(number=count) for one, count in Counter(filter(None, self._trucks)).items()]
        least_length = max((self._idle_lengths[one.start] for one in fleet), default=0) if usable else FAR
        self.network = Network(self.people, fleet, legs, len(usable), least_length)
        # A best plan never waits or unloads nobody, so it makes at most two drives for each group.
        longest = max((int(own.rows.max(initial=1, where=own.rows < FAR)) for own in legs), default=1)
        self.longest_plan = longest * max(1, 2 * len(groups))

    def _ways(self, road: Any) -> list[tuple[int, int, int, int]]:
        """Parts of a millisecond count against the truck."""
        keys(road, "a road", "from to seconds", "closes one_way name")
        ends = [self._places.setdefault(text(road[key], key), len(self._places)) for key in ("from", "to")]
        takes = math.ceil(_milliseconds(road["seconds"], 0))
        closes = math.floor(_milliseconds(road["closes"], -(10**9))) if "closes" in road else _NEVER
        both = [(ends[0], ends[1], takes, closes), (ends[1], ends[0], takes, closes)]
        return both[:1] if flag(road.get("one_way", False), "one_way") else both

    def _place(self, name: Any) -> int:
        if text(name, "a place") not in self._places:
            raise wrong("a place", "the end of a road", name)
        return self._places[name]

    def replay(self, plan: Any) -> tuple[dict[int, int], int]:
        """The pickup turn of each group that is fetched, and the length."""
        days, pickups, length = items(plan, "the plan", 100), dict[int, int](), 0
        if len(days) != len(self._trucks) or not self._shelter_stops:
            raise Unproved("the plan does not have stops for each truck, or no shelter is usable")
        for number, (truck, day) in enumerate(zip(self._trucks, days, strict=True)):
            stops = list(map(self._stop, items(day, "a truck's stops", 10_000)))
            if truck is None:
                if stops:
                    raise Unproved(f"truck {number} is stranded, but has stops")
                continue
            at, turn, load = truck.start, truck.ready, np.zeros(len(truck.capacity), np.int64)
            for stop, stated in stops:
                at, turn = stop, int(self.network.after(at, np.array([turn]))[0, stop])
                if turn == FAR or stated not in (None, turn):
                    raise Unproved(f"truck {number} cannot make a stop, or not on the turn that is stated")
                is_group, length = stop < len(self.people), max(length, turn)
                load = load + self.people[stop].demand if is_group else 0 * load
                if is_group:
                    if stop in pickups or turn > self.people[stop].deadline or (load > truck.capacity).any():
                        raise Unproved(f"group {stop} is fetched twice, too late, or with no room")
                    pickups[stop] = turn
            if at < len(self.people) or self._idle_lengths.get(at):
                raise Unproved(f"truck {number} does not end at a shelter")
        return pickups, length

    def _stop(self, given: Any) -> tuple[int, int | None]:
        noun = "group" if isinstance(given, dict) and "group" in given else "shelter"
        number = whole(keys(given, "a stop", noun, "turn")[noun], f"a {noun}", 0, 999)
        if number not in (range(len(self.people)) if noun == "group" else self._shelter_stops):
            raise Unproved(f"the plan stops at {noun} {number}, which does not exist or is not usable")
        turn = whole(given["turn"], "a turn", 0, FAR) if "turn" in given else None
        return number if noun == "group" else self._shelter_stops[number], turn

    def can_drive(self, pickups: Mapping[int, int]) -> bool:
        """Whether trucks that never wait can make these pickups, with no other before the last of them."""
        trucks = filter(None, self._trucks)
        sharings = {tuple(sorted((one.start, one.ready, one.capacity, one.capacity) for one in trucks))}
        for group, turn in sorted(pickups.items(), key=lambda pickup: pickup[1]):
            earlier, sharings = sharings, set()
            for fleet in earlier:
                self.effort.check()
                for truck, (at, leaves, free, capacity) in enumerate(fleet):
                    arrivals = self.network.pickups_after(np.array([at]), np.array([leaves]))[0, :, group]
                    for arrival, room in zip(arrivals, (free, capacity), strict=True):
                        left = tuple(a - b for a, b in zip(room, self.people[group].demand, strict=True))
                        if arrival == turn and min(left) >= 0:
                            others = fleet[:truck] + fleet[truck + 1 :]
                            sharings.add(tuple(sorted([*others, (group, turn, left, capacity)])))
                require_room("the ways to share out a timetable", len(sharings), _MOST_SHARINGS)
        return bool(sharings)


def _group(given: Any) -> Person:
    keys(given, "a group", "at count priority", "deadline name")
    count = whole(given["count"], "a count", 1, _MOST_COUNT)
    weight = count * whole(given["priority"], "a priority", 1, 1_000)
    deadline = whole(given.get("deadline", FAR), "a deadline", 0, FAR)
    return Person(Curve([1], [weight], [weight]), weight, deadline, (count,))


def _milliseconds(seconds: Any, least: int) -> Fraction:
    if type(seconds) not in (int, float) or not least <= seconds <= 10**9:
        raise Unreadable(f"a road's seconds must be a number from {least:,} to 1,000,000,000")
    return 1000 * Fraction(repr(seconds))
