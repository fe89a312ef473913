"""Plays paths to the constraints' automaton, and finds out by experiment which truck a refusal is about."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from .....domains.rescue.placed import Memories, PlacedConstraints
from .....domains.rescue.task import NO_PLACE, Paths
from .router import Router

_STRAYINGS = 6  # tried from each turn, when standing still is refused too


class World(NamedTuple):
    """After a turn."""

    turn: int
    places: Sequence[int]  # by truck; NO_PLACE once it is out
    waiting: frozenset[int]  # the places of those who have not been picked up
    memories: Memories


class Replay:
    """It keeps the worlds that the automaton has accepted, so a changed path is played from its change."""

    def __init__(self, router: Router, constraints: PlacedConstraints) -> None:
        self._router, self._constraints, starts = router, constraints, router.task.starts
        self.worlds = [World(0, starts, frozenset(router.last_pickup), constraints.start(starts))]

    def refused_turn(self, paths: Paths) -> int | None:
        for turn in range(len(self.worlds), max(map(len, paths), default=0) + 1):
            world = self._after(self.worlds[-1], [place_on(turn, path) for path in paths])
            if world is None:
                return turn
            self.worlds.append(world)
        return None

    def rewind(self, truck: int, path: Sequence[int]) -> None:
        """For a truck that takes a new path."""
        changes = (world.turn for world in self.worlds if world.places[truck] != place_on(world.turn, path))
        del self.worlds[next(changes, len(self.worlds)) :]

    def pickups(self, world: World, places: Sequence[int]) -> list[int]:
        """On the turn after that world's."""
        last_pickup = self._router.last_pickup
        return [place for place in places if place in world.waiting and world.turn < last_pickup[place]]

    def culprit(self, paths: Paths, suspects: Sequence[int], random: Random) -> int:
        """Of the turn just refused. The suspects are the trucks on the map, with the most expendable last.

        Once other last turns are found that pass, the trucks go back to their own until the refusal returns.
        """
        turn = len(self.worlds)
        if len(suspects) == 1:
            return suspects[0]
        for since, others in self._other_ways(turn, random):

            def is_refused(kept: int, since: World = since, others: Paths = others) -> bool:
                ways = [[*path[since.turn + 1 : turn + 1], NO_PLACE] for path in paths]
                for truck in suspects[kept:]:
                    ways[truck] = list(others[truck])
                return self._refused_on(since, ways, turn) is not None

            if not is_refused(0):
                return suspects[bisect_left(range(1, len(suspects)), True, key=is_refused)]
        return random.choice(suspects)

    def is_refused_alone(self, truck: int, paths: Paths) -> bool:
        """Whether the turn just refused would also be, had the other trucks never moved."""
        ways = [[*path[1:], NO_PLACE] if other == truck else [] for other, path in enumerate(paths)]
        return self._refused_on(self.worlds[0], ways, len(self.worlds)) == len(self.worlds)

    def _other_ways(self, turn: int, random: Random) -> Iterator[tuple[World, Paths]]:
        """From ever earlier turns: all trucks stand still, or else they stray."""
        earlier = [self.worlds[max(turn - 2**power, 0)] for power in range((turn - 1).bit_length() + 1)]
        for since in earlier:
            yield since, [()] * len(since.places)
        for since in earlier:
            for _ in range(_STRAYINGS):
                yield since, [self._stray(place, turn - since.turn, random) for place in since.places]

    def _stray(self, place: int, turns: int, random: Random) -> list[int]:
        """It avoids people, and keeps as far from where it has been as it can."""
        way, router = [place], self._router
        while place != NO_PLACE and len(way) <= turns:
            behind = {near for earlier in way[-4:-1] for near in (earlier, *router.beside[earlier])}
            ends = [end for end in router.beside[way[-1]] if end not in router.last_pickup]
            way.append(random.choice([end for end in ends if end not in behind] or ends or way[-1:]))
        return way[1:]

    def _refused_on(self, world: World, ways: Paths, last_turn: int) -> int | None:
        """A truck waits where its way ends, and wherever it would run into another."""
        done = [0] * len(ways)
        while world.turn < last_turn:
            wanted = [
                way[steps] if steps < len(way) and place != NO_PLACE else place
                for way, steps, place in zip(ways, done, world.places, strict=True)
            ]
            places = self._giving_way(world.places, wanted)
            done = [steps + (got == end) for steps, got, end in zip(done, places, wanted, strict=True)]
            if (after := self._after(world, places)) is None:
                return world.turn + 1
            world = after
        return None

    def _giving_way(self, before: Sequence[int], wanted: Sequence[int]) -> list[int]:
        places, may_follow = list(wanted), self._router.task.may_follow
        while blocked := [
            truck
            for truck, end in enumerate(places)
            if end not in (NO_PLACE, before[truck])
            and (places.count(end) > 1 or (not may_follow and end in before))
        ]:
            places[blocked[-1]] = before[blocked[-1]]
        return places

    def _after(self, world: World, places: Sequence[int]) -> World | None:
        self._router.budget.check()
        pickups = self.pickups(world, places)
        moves = [move for move in zip(world.places, places, strict=True) if move[0] != NO_PLACE]
        memories = self._constraints.step(world.memories, moves, pickups) if moves else world.memories
        waiting = world.waiting.difference(pickups) if pickups else world.waiting
        return None if memories is None else World(world.turn + 1, places, waiting, memories)


def place_on(turn: int, path: Sequence[int]) -> int:
    return path[turn] if turn < len(path) else NO_PLACE
