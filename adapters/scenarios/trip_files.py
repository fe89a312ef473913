"""Moving AI's .scen files: a trip on each line, with its map and its shortest length."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path, PureWindowsPath

from ...core.errors import ScenarioError
from .sources import Source, read_source

TRIPS_SUFFIX = ".scen"
_FIRST_TRIP = re.compile(
    r"\s*(version\s+[\d.]+\s+)?\d+[ \t]+[^\r\n]{1,500}\.map([ \t]+\d+){6}", re.IGNORECASE
)
_TRIP = re.compile(r"\d+\s+(\S.{0,500}?)" + r"\s+(\d{1,9})" * 6 + r"\s+(-?\d{1,12}(?:\.\d{1,30})?)")
_FIELDS = "bucket, map, width, height, start x and y, goal x and y, and length"
_NOISE = Fraction(1, 10**5)  # many files keep only six significant digits


@dataclass(frozen=True, kw_only=True)
class Trip:
    source: Source
    path: str  # the file's, then # and the trip's number from 1
    line: int
    map_name: str
    shape: tuple[int, int]  # rows and columns
    start: tuple[int, int]  # row and column
    goal: tuple[int, int]
    length: str  # as written

    @property
    def length_range(self) -> tuple[Fraction, Fraction] | None:
        """What rounds to the length. None where the file marks the goal as out of reach."""
        length, decimals = Fraction(self.length), len(self.length.partition(".")[2])
        if length <= 0 and self.start != self.goal:
            return None
        slack = length * _NOISE + (Fraction(1, 2 * 10**decimals) if decimals else 0)
        return length - slack, length + slack

    def find_map(self) -> str:
        """Relative to the file's folder. Collections name maps by paths that a download does not keep."""
        given = PureWindowsPath(self.map_name)
        names = [given.name] if given.anchor else [given.as_posix(), given.name]
        for name in (*names, *(f"../{name}" for name in names)):
            if os.path.isfile(self.source.file.parent / name):
                return name
        raise ScenarioError(f"line {self.line}: the map {given.name!r} is missing; put it beside this file")


def holds_trips(path: str) -> bool:
    """A pipe is never looked into, as it can be read only once."""
    if not os.path.isfile(path):
        return False
    with suppress(OSError), open(path, encoding="utf-8-sig", errors="replace") as stream:
        return Path(path).suffix.lower() == TRIPS_SUFFIX or bool(_FIRST_TRIP.match(stream.read(1000)))
    return False


def read_trips(path: str) -> list[Trip]:
    source, trips = read_source(path), list[Trip]()
    for line, text in enumerate(map(str.strip, source.text.splitlines()), start=1):
        if not text or text.lower().startswith(("version", "#")):
            continue
        if not (found := _TRIP.fullmatch(" ".join(text.split()))):
            raise ScenarioError(f"line {line}: a trip has nine fields: {_FIELDS}")
        width, height, start_x, start_y, goal_x, goal_y = map(int, found.groups()[1:7])
        trips.append(
            Trip(
                source=source,
                path=f"{path}#{len(trips) + 1}",
                line=line,
                map_name=found[1],
                shape=(height, width),
                start=(start_y, start_x),
                goal=(goal_y, goal_x),
                length=found[8],
            )
        )
    if not trips:
        raise ScenarioError("the file holds no trips")
    return trips


def trip_named(path: str) -> Trip | None:
    """The trip that a path such as yard.map.scen#2 stands for."""
    found = re.fullmatch(r"(.+)#([0-9]{1,9})", path)
    if not found or os.path.exists(path) or not holds_trips(found[1]):
        return None
    trips = read_trips(found[1])
    if not 1 <= int(found[2]) <= len(trips):
        raise ScenarioError(f"the file's trips are numbered from 1 to {len(trips):,}")
    return trips[int(found[2]) - 1]
