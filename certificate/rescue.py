"""The rules of a rescue: trucks on a grid fetch people, and drive out."""

import heapq
import math
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from .effort import Effort, require_room
from .network import FAR, Curve, Ints, Legs, Network, Person, Roads, Trucks
from .reading import Unproved, Unreadable, flag, items, keys, text, whole

Cell = tuple[int, int]

_MOVES = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1), "W": (0, 0)}
_SIDES = {"left": "L", "right": "R", "top": "U", "bottom": "D"}


class Rescue:
    longest_plan = FAR

    def __init__(self, scenario: Any, effort: Effort) -> None:
        rules = "map exits people leave_behind following charge_pickup_turn"
        keys(scenario, "the scenario", f"kind {rules}", "name horizon fire")
        rows = [text(row, "a row of the map", "[TPF#.]{1,512}") for row in items(scenario["map"], "map", 512)]
        if len({len(row) for row in rows}) != 1:
            raise Unreadable("the map needs rows of one length")
        letters = np.array([list(row) for row in rows])
        self.effort, self.shape = effort, letters.shape
        self.leave_behind = flag(scenario["leave_behind"], "leave_behind")
        self.following = flag(scenario["following"], "following")
        self.starts, self.homes = ([(r, c) for r, c in np.argwhere(letters == x).tolist()] for x in "TP")
        if len(self.starts) > 64 or len(self.homes) > 256:
            raise Unreadable("the map has more than 64 trucks or 256 people")

        burns = _burn_turns(scenario.get("fire"), *self.shape)
        burns[letters == "F"], burns[letters == "#"] = 0, FAR
        self._open_until = np.where(letters == "#", -1, np.where(burns < FAR, burns - 1, FAR))
        if any(self._open_until[cell] < 0 for cell in (*self.starts, *self.homes)):
            raise Unreadable("a truck or a person starts in the fire")
        self._ways_out = {way for one in items(scenario["exits"], "exits", 4096) for way in self._exits(one)}
        self.is_exit = np.zeros(self.shape, np.bool_)
        for cell, _ in self._ways_out:
            self.is_exit[cell] = True
        people = items(scenario["people"], "people", len(self.homes), exactly=True)
        self._read_people(people, burns, flag(scenario["charge_pickup_turn"], "charge_pickup_turn"))

    def _exits(self, given: Any) -> list[tuple[Cell, str]]:
        """Each cell, with the move that leaves the map from it."""
        way = keys({"side": given} if isinstance(given, str) else given, "an exit", "side", "row col")
        letter = _SIDES[text(way["side"], "a side", "left|right|top|bottom")]
        key, (size, across) = ("row", self.shape) if letter in "LR" else ("col", self.shape[::-1])
        keys(way, "an exit", "side", key)
        edge = 0 if letter in "LU" else across - 1
        along = [whole(way[key], key, 0, size - 1)] if key in way else range(size)
        return [((at, edge) if letter in "LR" else (edge, at), letter) for at in along]

    def _read_people(self, given: Any, burns: Ints, charges_pickup: bool) -> None:
        fires, rates, facts = np.argwhere(burns < FAR), [], []
        fire_turns = np.maximum(burns[burns < FAR], 1)
        for home, person in zip(self.homes, given, strict=True):
            self.effort.check()
            if (keys(person, "a person", "row col priority", "deadline")["row"], person["col"]) != home:
                raise Unreadable("'people' must list the map's people, in reading order")
            priority = whole(person["priority"], "a priority", 1, 10**6)
            deadline = whole(person.get("deadline", FAR), "a deadline", 1, FAR)
            facts.append((priority, min(deadline, int(self._open_until[home]))))
            first_fire = np.full(sum(self.shape), FAR)  # by distance
            np.minimum.at(first_fire, abs(fires[:, 0] - home[0]) + abs(fires[:, 1] - home[1]), fire_turns)
            own = {1: Fraction(priority)}  # from each turn on: the distress of a turn of waiting
            for distance, turn in reversed([*enumerate(np.minimum.accumulate(first_fire).tolist())][1:]):
                if turn <= facts[-1][1] and turn < FAR:
                    own[turn] = priority * (1 + Fraction(1, distance))
            rates.append(own)
        self.scale = math.lcm(*{rate.denominator for own in rates for rate in own.values()})
        self.people = []
        for own, (priority, deadline) in zip(rates, facts, strict=True):
            # To put a pickup off from turn t adds the rate of t or, if its own turn is charged, of t + 1.
            slopes = {max(turn - charges_pickup, 1): int(rate * self.scale) for turn, rate in own.items()}
            rises = (slopes[turn] * (following - turn) for turn, following in pairwise(slopes))
            costs = accumulate(rises, initial=int(own[1] * self.scale) * charges_pickup)
            self.people.append(Person(Curve([*slopes], [*costs], [*slopes.values()]), priority, deadline))

    def replay(self, plan: Any) -> tuple[dict[int, int], int]:
        """The pickup turn of each person who is fetched, and the length."""
        moves = [text(one, "a truck's moves", "[UDLRW]+") for one in items(plan, "the plan", 64)]
        if len(moves) != len(self.starts):
            raise Unproved("the plan does not have moves for each truck")
        length = max(map(len, moves), default=0)
        at, person_at = dict(enumerate(self.starts)), {home: number for number, home in enumerate(self.homes)}
        pickups: dict[int, int] = {}
        for turn in range(1, length + 1):
            self.effort.check()
            before, at = at, {}
            for truck, (row, column) in before.items():
                letter = moves[truck][turn - 1]
                cell = row + _MOVES[letter][0], column + _MOVES[letter][1]
                if turn == len(moves[truck]):
                    if ((row, column), letter) not in self._ways_out:
                        raise Unproved(f"truck {truck} does not end by leaving through an exit")
                    continue
                if not self._is_on_the_map(cell) or turn > self._open_until[cell]:
                    raise Unproved(f"truck {truck} is off the map, in a wall or in the fire on turn {turn}")
                if cell in at.values() or (not self.following and letter != "W" and cell in before.values()):
                    raise Unproved(f"truck {truck} runs into another on turn {turn}")
                at[truck] = cell
                if cell in person_at and turn <= self.people[person_at[cell]].deadline:
                    pickups.setdefault(person_at[cell], turn)
        return pickups, length

    def _is_on_the_map(self, cell: Cell) -> bool:
        return bool(0 <= cell[0] < self.shape[0] and 0 <= cell[1] < self.shape[1])

    def leave_by(self, horizon: int) -> Ints:
        """By cell: the last turn on which a lone truck there can still get out in time; negative for none."""
        open_until, latest = self._open_until.tolist(), np.full(self.shape, -1).tolist()
        heap = sorted((-min(open_until[r][c], horizon - 1), r, c) for (r, c), _ in self._ways_out)
        while heap:
            negated, row, column = heapq.heappop(heap)
            if -negated > latest[row][column]:
                latest[row][column] = -negated
                for r, c in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)):
                    if self._is_on_the_map((r, c)) and latest[r][c] < 0:
                        heapq.heappush(heap, (-min(open_until[r][c], -negated - 1), r, c))
        return np.array(latest, np.int64)

    @cached_property
    def network(self) -> Network:
        """Its drives are those of a truck that is alone on the map, and must still get out."""
        safe, places = self.leave_by(FAR), np.arange(math.prod(self.shape)).reshape(self.shape)
        out, last = places.size, np.append(np.where(safe > FAR // 2, 2 * FAR, safe), 2 * FAR)
        pairs = [(places[:, 1:], places[:, :-1]), (places[1:], places[:-1])]
        pairs += [pair[::-1] for pair in pairs]
        pairs.append((places[self.is_exit], np.full(self.is_exit.sum(), out)))
        tails, heads = (np.concatenate([pair[end].ravel() for pair in pairs]) for end in (0, 1))
        table = np.column_stack([tails, heads, np.ones_like(tails), last[heads]])
        table = table[(last[tails] >= 0) & (last[heads] >= 0)]
        targets = np.array([*(places[home] for home in self.homes), out])
        roads = Roads(table, out + 1, 1, targets, np.zeros_like(targets), self.effort)

        starts = [roads.legs_from(int(places[start]), 0, 0) for start in self.starts]
        soonest = np.array([legs.rows[0] for legs in starts]).reshape(-1, len(targets)).min(0, initial=FAR)
        legs = [
            roads.legs_from(int(place), int(first), min(person.deadline, int(last[place])))
            for place, first, person in zip(targets, soonest, self.people, strict=False)
        ]
        legs.append(Legs(np.zeros(1, np.int64), np.full((1, len(targets)), FAR)))  # nobody comes back in
        fleet = [Trucks(len(legs) + truck) for truck in range(len(starts))]
        least_length = max((int(own.rows[0, -1]) for own in starts), default=0)
        return Network(self.people, fleet, [*legs, *starts], (), least_length)


def _burn_turns(fire: Any, height: int, width: int) -> Ints:
    if fire is None:
        return np.full((height, width), FAR)
    table = []
    for line in items(keys(fire, "the fire", "burns")["burns"], "'burns'", height, exactly=True):
        require_room("a row of 'burns'", len(text(line, "a row of 'burns'")), 20 * width)
        words = items(line.split(), "a row of 'burns'", width, exactly=True)
        table.append([FAR if one == "." else int(text(one, "a turn", "[0-9]{1,10}")) for one in words])
    return np.array(table, np.int64)
