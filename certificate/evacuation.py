"""The rules of an evacuation: trucks with few seats take groups to shelters, over roads that close."""

import math
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from .effort import Effort, require_room
from .network import FAR, Curve, Network, Person, Roads, Trucks, rooms_for
from .reading import Unproved, Unreadable, flag, items, keys, text, whole, wrong

_NEVER = 1 << 62  # the millisecond on which a road closes, if it does not
_MOST_COUNT, _MOST_SHARINGS = 10_000, 200_000


class Evacuation:
    scale = 1

    def __init__(self, scenario: Any, effort: Effort) -> None:
        rules = "turn_seconds boarding unloading leave_behind people trucks shelters roads"
        keys(scenario, "the scenario", f"kind {rules}", "name horizon derived clock")
        self.effort, self.leave_behind = effort, flag(scenario["leave_behind"], "leave_behind")
        self._places: dict[str, int] = {}
        table = [way for road in items(scenario["roads"], "roads", 500_000) for way in self._ways(road)]
        groups = items(scenario["people"], "people", 1_000)
        self.people = list(map(_group, groups))
        shelters = [
            keys({"at": one} if isinstance(one, str) else one, "a shelter", "at", "name usable capacity")
            for one in items(scenario["shelters"], "shelters", 1_000)
        ]
        usable = [at for at, one in enumerate(shelters) if flag(one.get("usable", True), "usable")]
        self._shelter_stops = {number: stop for stop, number in enumerate(usable, len(groups))}

        places = [self._place(one["at"]) for one in (*groups, *(shelters[number] for number in usable))]
        boarding, unloading = (whole(scenario[key], key, 1, 100_000) for key in ("boarding", "unloading"))
        boardings = [whole(one.get("boarding", boarding), "boarding", 1, 100_000) for one in groups]
        stays = np.array(boardings + [unloading] * len(usable), np.int64)
        tick = 1000 * whole(scenario["turn_seconds"], "turn_seconds", 1, 86_400)
        ways = np.array(table, np.int64).reshape(-1, 4)
        roads = Roads(ways, len(self._places), tick, np.array(places, np.int64), stays, effort)
        last_turns = [person.deadline for person in self.people] + [FAR] * len(usable)
        legs = [roads.legs_from(place, 0, last) for place, last in zip(places, last_turns, strict=True)]

        self._trucks: list[Trucks | None] = []  # None if it is stranded
        self._idle_lengths: dict[int, int] = {}  # by start
        start_at: dict[tuple[int, int], int] = {}
        for truck in items(scenario["trucks"], "trucks", 100):
            place = self._place(keys(truck, "a truck", "at", "seats wheelchairs ready name")["at"])
            ready = whole(truck.get("ready", 0), "'ready'", 0, 10**9)
            if (start := start_at.setdefault((place, ready), len(legs))) == len(legs):
                legs.append(roads.legs_from(place, ready, ready))
                way_out = ready + int(legs[-1].rows[0, len(groups) :].min(initial=FAR))
                self._idle_lengths[start] = 0 if place in places[len(groups) :] else way_out
            seats = whole(truck["seats"], "seats", 0, _MOST_COUNT) if "seats" in truck else FAR
            capacity = seats, whole(truck.get("wheelchairs", 0), "a truck's wheelchairs", 0, _MOST_COUNT)
            is_stranded = self._idle_lengths[start] >= FAR
            self._trucks.append(None if is_stranded else Trucks(start, 1, capacity, ready))
        fleet = [one._replace(number=count) for one, count in Counter(filter(None, self._trucks)).items()]
        least_length = max((self._idle_lengths[one.start] for one in fleet), default=0) if usable else FAR
        rooms = [whole(shelters[number].get("capacity", FAR), "a capacity", 0, FAR) for number in usable]
        self.network = Network(self.people, fleet, legs, rooms_for(self.people, rooms), least_length)
        # A best plan never waits or unloads nobody, so it makes at most two drives for each group.
        longest = max((int(own.rows.max(initial=1, where=own.rows < FAR)) for own in legs), default=1)
        self.longest_plan = max((one.ready for one in fleet), default=0) + longest * max(1, 2 * len(groups))

    def _ways(self, road: Any) -> list[tuple[int, int, int, int]]:
        """Parts of a millisecond count against the truck."""
        keys(road, "a road", "from to seconds", "closes one_way name")
        a, b = (self._places.setdefault(text(road[key], key), len(self._places)) for key in ("from", "to"))
        takes = math.ceil(_milliseconds(road["seconds"], 0))
        closes = math.floor(_milliseconds(road["closes"], -(10**9))) if "closes" in road else _NEVER
        is_one_way = flag(road.get("one_way", False), "one_way")
        return [(a, b, takes, closes), (b, a, takes, closes)][: 1 if is_one_way else 2]

    def _place(self, name: Any) -> int:
        if text(name, "a place") not in self._places:
            raise wrong("a place", "the end of a road", name)
        return self._places[name]

    def replay(self, plan: Any) -> tuple[dict[int, int], int]:
        """The pickup turn of each group that is fetched, and the length."""
        days, pickups, length = items(plan, "the plan", 100), dict[int, int](), 0
        if len(days) != len(self._trucks) or not self._shelter_stops:
            raise Unproved("the plan does not have stops for each truck, or no shelter is usable")
        rooms = dict(enumerate(self.network.rooms, len(self.people)))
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
                length = max(length, turn)
                if stop in rooms:
                    rooms[stop], load = rooms[stop] - int(load.sum()), 0 * load
                    continue
                load = load + self.people[stop].demand
                if stop in pickups or turn > self.people[stop].deadline or (load > truck.capacity).any():
                    raise Unproved(f"group {stop} is fetched twice, too late, or with no room")
                pickups[stop] = turn
            if at < len(self.people) or self._idle_lengths.get(at):
                raise Unproved(f"truck {number} does not end at a shelter")
        if min(rooms.values()) < 0:
            raise Unproved("the plan unloads more people at a shelter than it holds")
        return pickups, length

    def _stop(self, given: Any) -> tuple[int, int | None]:
        noun = "group" if isinstance(given, dict) and "group" in given else "shelter"
        number = whole(keys(given, "a stop", noun, "turn")[noun], f"a {noun}", 0, 999)
        if number not in (range(len(self.people)) if noun == "group" else self._shelter_stops):
            raise Unproved(f"the plan stops at {noun} {number}, which does not exist or is not usable")
        turn = whole(given["turn"], "a turn", 0, FAR) if "turn" in given else None
        return number if noun == "group" else self._shelter_stops[number], turn

    def can_drive(self, pickups: Mapping[int, int], horizon: int) -> bool:
        """Whether trucks that never wait can make these pickups, with no other before the last of them."""
        network, trucks = self.network, filter(None, self._trucks)
        arrivals = cache(lambda *at: network.pickups_after(*np.array([at]).T)[0].T.tolist())
        ends = cache(lambda *at: np.flatnonzero(network.out_by(*np.array([at]).T) <= horizon).tolist())
        # Where the trucks are, with their free places and their capacities: the room that may then be left.
        first = tuple(sorted((one.start, one.ready, one.capacity, one.capacity) for one in trucks))
        sharings = {first: {tuple(network.rooms[pool[0]] for pool in network.pools)}}
        for group, turn in sorted(pickups.items(), key=lambda pickup: pickup[1]):
            earlier, sharings, count = sharings, {}, 0
            for fleet, rooms in earlier.items():
                for truck, (at, leaves, free, capacity) in enumerate(fleet):
                    straight, *by_pool = arrivals(at, leaves)[group]
                    pools = [pool for pool, arrival in enumerate(by_pool) if arrival == turn]
                    unloaded = self._unloaded(rooms, pools, sum(capacity) - sum(free))
                    for places, after in (free, rooms if straight == turn else set()), (capacity, unloaded):
                        left = tuple(a - b for a, b in zip(places, self.people[group].demand, strict=True))
                        if after and min(left) >= 0:
                            moved = *fleet[:truck], *fleet[truck + 1 :], (group, turn, left, capacity)
                            known = sharings.setdefault(tuple(sorted(moved)), set())
                            count += len(after - known)
                            known |= after
                require_room("the ways to share out a timetable", count, _MOST_SHARINGS)
        for fleet, rooms in sharings.items():
            # Whatever else a truck fetches, it could have driven straight to where it unloads those aboard.
            trips = [(ends(at, leaves), sum(capacity) - sum(free)) for at, leaves, free, capacity in fleet]
            for pools, heads in sorted(trips, key=lambda trip: (len(trip[0]), -trip[1])):
                rooms = self._unloaded(rooms, pools, heads) if heads else rooms
            if rooms:
                return True
        return False

    def _unloaded(self, rooms: set[tuple[int, ...]], pools: list[int], heads: int) -> set[tuple[int, ...]]:
        """The room that may be left, by pool, once so many more are in one of these."""
        self.effort.check()
        if 0 in pools and FAR in self.network.rooms:
            return rooms
        require_room("the ways to share out the shelters", len(rooms) * len(pools), 10 * _MOST_SHARINGS)
        fitting = ((own, pool) for own in rooms for pool in pools if own[pool] >= heads)
        return {(*own[:pool], own[pool] - heads, *own[pool + 1 :]) for own, pool in fitting}


def _group(given: Any) -> Person:
    keys(given, "a group", "at count priority", "deadline wheelchairs boarding part parts name")
    count = whole(given["count"], "a count", 1, _MOST_COUNT)
    wheelchairs = whole(given.get("wheelchairs", 0), "a group's wheelchairs", 0, count)
    weight = count * whole(given["priority"], "a priority", 1, 1_000)
    deadline = whole(given.get("deadline", FAR), "a deadline", 0, FAR)
    return Person(Curve([1], [weight], [weight]), weight, deadline, (count - wheelchairs, wheelchairs), count)


def _milliseconds(seconds: Any, least: int) -> Fraction:
    if type(seconds) not in (int, float) or not least <= seconds <= 10**9:
        raise Unreadable(f"a road's seconds must be a number from {least:,} to 1,000,000,000")
    return 1000 * Fraction(repr(seconds))
