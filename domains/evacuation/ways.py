"""The roads that a plan names for a drive, and the search that holds a truck to them."""

import heapq
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, product
from typing import Any, Protocol

from .driving import RoadMap, Stretch


class Directions(Protocol):
    """One account of a way, which is followed road by road. Its progress may be any hashable value."""

    @property
    def start(self) -> Hashable: ...

    def after(self, progress: Any, side: int) -> Iterable[Hashable]:
        """Nothing, if the directions do not go on by this side of a road."""

    def ends_at(self, progress: Any) -> bool: ...


@dataclass(frozen=True)
class Way:
    directions: Sequence[Directions]  # all of them must hold
    remedy: str  # how to free the stop of them, in the file that they came from

    @property
    def lists_roads(self) -> bool:
        """Streets alone do not say where it ends."""
        return not all(isinstance(one, Streets) for one in self.directions)

    def driven(
        self, roads: RoadMap, start: str, leaves: int, end: str | None, *, despite_closings: bool = False
    ) -> tuple[Stretch, ...] | None:
        """The quickest way that fits, for a truck that leaves on this millisecond. None is any end."""
        order, seen = count(), set()
        frontier: list[Any] = [
            (leaves, next(order), start, tuple(one.start for one in self.directions), None)
        ]
        while frontier:
            time, _, place, progress, trail = heapq.heappop(frontier)
            if (place, progress) in seen:
                continue
            seen.add((place, progress))
            if end in (place, None) and self._ends_at(progress):
                return _unwound(trail)
            for side in roads.sides_from(place):
                road = roads.problem.roads[side // 2]
                stretch = Stretch(side // 2, side % 2 == 1, time + road.milliseconds)
                if despite_closings or roads.is_open(stretch):
                    for onward in self._after(progress, side):
                        entry = stretch.arrives, next(order), roads.far_end(side), onward, (stretch, trail)
                        heapq.heappush(frontier, entry)
        return None

    def allows(self, stretches: Iterable[Stretch]) -> bool:
        reached = {tuple(one.start for one in self.directions)}
        for stretch in stretches:
            reached = {onward for progress in reached for onward in self._after(progress, stretch.side)}
        return any(map(self._ends_at, reached))

    def _after(self, progress: tuple[Hashable, ...], side: int) -> Iterator[tuple[Hashable, ...]]:
        return product(*(one.after(own, side) for one, own in zip(self.directions, progress, strict=True)))

    def _ends_at(self, progress: tuple[Hashable, ...]) -> bool:
        return all(one.ends_at(own) for one, own in zip(self.directions, progress, strict=True))


class Streets:
    """Streets' names in order, as one text, since a name may hold the separator. Unnamed roads are free.

    With `is_rough`, letters outside ASCII are all alike: a spreadsheet may have lost them.
    """

    start = 0, ""  # the letters that are used up, and the last street

    def __init__(self, roads: RoadMap, text: str, separator: str, *, is_rough: bool = False) -> None:
        self._roads, self._separator, self._is_rough = roads.problem.roads, separator, is_rough
        self._text = self._folded(text) + separator if text.strip() else ""

    def after(self, progress: tuple[int, str], side: int) -> Iterator[tuple[int, str]]:
        (used, last), name = progress, self._roads[side // 2].name
        street = self._folded(name) + self._separator if name else last
        if street == last:
            yield progress
        if name and self._text.startswith(street, used):
            yield used + len(street), street

    def ends_at(self, progress: tuple[int, str]) -> bool:
        return progress[0] == len(self._text)

    def _folded(self, text: str) -> str:
        """Outputs spell out controls, wrap lines, and put an apostrophe before what looks like a formula."""
        text = "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
        text = text.replace("\\xa0", "").replace(" ", "").replace("'", "")
        return (text.encode("ascii", "replace").decode() if self._is_rough else text).lower()


def _unwound(trail: Any) -> tuple[Stretch, ...]:
    stretches = []
    while trail:
        stretch, trail = trail
        stretches.append(stretch)
    return tuple(reversed(stretches))
