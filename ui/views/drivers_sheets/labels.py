"""Places a printed map's marks, names and arrows so that none covers another. All is in mm."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from ....adapters.kernel import Floats

_LETTER, _LINE = 1.35, 3.0  # a name's letter across, and its line's height
_DIGIT, _MARK = 1.7, 5.0  # the same in a stop's mark
_CELL = 0.5  # of the grid that notes what is taken
_CROSS = 4
_SAME_SPOT = 0.6
_MOST_IN_A_MARK = 4
_BEARINGS = (-45, -135, 45, 135, -90, 90, 0, 180)
_BESIDE_THE_WAY = 2.5
_LEAST_SHARE_OF_NAME = 0.4  # so much of a name must lie along its street
_BETWEEN_ARROWS = 22
_POINTS_ALONG_THE_WAY = 10_000
_MOST_TRIES = 300  # for the names on one map


class Lettering(NamedTuple):
    x: float
    y: float
    degrees: float
    text: str = ""


class Mark(NamedTuple):
    """The stops at one spot. A line leads there from the mark, if that had to stand aside."""

    spot: list[float]
    x: float
    y: float
    width: float
    kind: str
    text: str


class Labeller:
    """What is asked for first gets the best place."""

    def __init__(self, size: tuple[int, int], way: Floats) -> None:
        self._size = width, height = size
        self._taken = np.zeros((math.ceil(width / _CELL), math.ceil(height / _CELL)), bool)
        self._way = np.zeros_like(self._taken)
        spots = _at(way, np.linspace(0, _lengths(way)[-1], _POINTS_ALONG_THE_WAY))
        self._way[*(spots[((spots >= 0) & (spots < size)).all(axis=1)] / _CELL).astype(int).T] = True
        # The caption, the scale and the north arrow
        for x, y, across, down in (
            (20, 3, 38, 4),
            (width / 10 + 3, height - 5, width / 5, 7),
            (width - 5, 7, 5, 10),
        ):
            self._take(x, y, across, down)

    def marks(self, stops: Iterable[tuple[Floats, str, str]]) -> list[Mark]:
        """Of each stop's spot, kind and number."""
        together: list[tuple[Floats, str, list[str]]] = []
        for spot, kind, text in stops:
            alike = (one for at, own, one in together if own == kind and math.dist(at, spot) < _SAME_SPOT)
            if texts := next((one for one in alike if len(one) < _MOST_IN_A_MARK), None):
                texts.append(text)
            elif self._holds(spot):
                together.append((spot, kind, [text]))
        for spot, _, _ in together:
            self._taken[tuple((spot / _CELL).astype(int))] = True
        return [self._mark(spot, kind, ", ".join(texts)) for spot, kind, texts in together]

    def middle_of(self, line: Floats) -> list[float] | None:
        """For a cross, which stands there whatever else does."""
        (middle,) = _at(line, [_lengths(line)[-1] / 2])
        if not self._holds(middle):
            return None
        left, top = np.maximum((middle - _CROSS / 2) / _CELL, 0).astype(int)
        self._taken[left : left + int(_CROSS / _CELL), top : top + int(_CROSS / _CELL)] = True
        return _rounded(middle)

    def beside(self, places: Iterable[tuple[str, Floats]]) -> list[Lettering]:
        names = []
        for name, spot in places:
            width = _LETTER * len(name)
            if found := self._free_spot(spot, width, _LINE, rings=4):
                names.append(Lettering(*found, 0, name))
        return names

    def along(self, streets: Sequence[tuple[str, Floats]]) -> list[Lettering]:
        """Each name once, beside a straight enough part of its street. The longest go first."""
        names: dict[str, Lettering] = {}
        for name, line in sorted(streets, key=lambda street: -_lengths(street[1])[-1])[:_MOST_TRIES]:
            width = _LETTER * len(name)
            for x, y, degrees in () if name in names else _spots_along(line, width):
                if self._take(x, y, width, _LINE, degrees, spares_way=True):
                    names[name] = Lettering(x, y, degrees, name)
                    break
        return list(names.values())

    def arrows(self, drives: Iterable[Floats]) -> list[Lettering]:
        arrows = []
        for line in drives:
            length = _lengths(line)[-1]
            for along in np.arange(min(length / 3, _BETWEEN_ARROWS / 2), length - 2, _BETWEEN_ARROWS):
                behind, (x, y), ahead = _at(line, [along - 1, along, along + 1])
                if self._holds((x, y)) and self._take(x, y, 2.4, 2.4):
                    arrows.append(Lettering(round(x, 1), round(y, 1), round(_heading(ahead - behind))))
        return arrows

    def _mark(self, spot: Floats, kind: str, text: str) -> Mark:
        width = max(_MARK, _DIGIT * len(text.replace(" ", "")) + 2.4)
        x, y = self._free_spot(spot, width + 0.6, _MARK + 0.6, rings=8) or _rounded(spot)
        return Mark(_rounded(spot), x, y, round(width, 1), kind, text)

    def _free_spot(self, spot: Floats, width: float, height: float, rings: int) -> tuple[float, float] | None:
        """Near and clear of the way, or else anywhere within so many rings."""
        tries = [*product([True], range(3), _BEARINGS), *product([False], range(rings), _BEARINGS)]
        for spares_way, ring, degrees in tries:
            reach = np.array([width, height]) / 2 + 2 + 2.5 * ring
            x, y = _rounded(spot + reach * (math.cos(math.radians(degrees)), math.sin(math.radians(degrees))))
            if self._take(x, y, width, height, spares_way=spares_way):
                return x, y
        return None

    def _take(
        self, x: float, y: float, width: float, height: float, degrees: float = 0, *, spares_way: bool = False
    ) -> bool:
        """Whether the box around this middle was on the map and free. If so, it is free no more."""
        along, across = (
            np.linspace(-side / 2, side / 2, math.ceil(1.5 * side / _CELL) + 1) for side in (width, height)
        )
        points = (along[:, None] + 1j * across) * np.exp(1j * math.radians(degrees)) + complex(x, y)
        cells = np.floor(np.array([points.real.ravel(), points.imag.ravel()]) / _CELL).astype(int)
        if cells.min() < 0 or (cells.max(axis=1) >= self._taken.shape).any() or self._taken[*cells].any():
            return False
        if spares_way and self._way[*cells].any():
            return False
        self._taken[*cells] = True
        return True

    def _holds(self, spot: Iterable[float]) -> bool:
        return all(0 <= at < side for at, side in zip(spot, self._size, strict=True))


def _spots_along(line: Floats, width: float) -> Iterator[tuple[float, float, float]]:
    """From the middle outwards, on either side, and never upside down."""
    length = _lengths(line)[-1]
    span = min(width, length)
    for share in (0.5, 0.35, 0.65, 0.2, 0.8, 0.0, 1.0) if length >= _LEAST_SHARE_OF_NAME * width else ():
        points = _at(line, share * (length - span) + np.linspace(0, span, 7))
        if (chord := math.dist(points[0], points[-1])) > 0.85 * span:
            step = (points[-1] - points[0]) * (1 if points[-1][0] >= points[0][0] else -1)
            middle, normal = (points[0] + points[-1]) / 2, step[::-1] * (1, -1) / chord
            bulges = (points - middle) @ normal
            for offset in sorted((bulges.max() + _BESIDE_THE_WAY, bulges.min() - _BESIDE_THE_WAY), key=abs):
                x, y = _rounded(middle + offset * normal)
                yield x, y, round(_heading(step))


def _lengths(line: Floats) -> Floats:
    """From its start to each of its points."""
    return np.append(0.0, np.hypot(*np.diff(line, axis=0).T).cumsum())


def _at(line: Floats, distances: Sequence[float] | Floats) -> Floats:
    lengths = _lengths(line)
    return np.column_stack([np.interp(distances, lengths, axis) for axis in line.T])


def _heading(step: Floats) -> float:
    return math.degrees(math.atan2(step[1], step[0]))


def _rounded(values: Iterable[float]) -> list[float]:
    return [round(float(value), 1) for value in values]
