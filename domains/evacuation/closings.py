"""The key `closings`: roads that a scenario closes by street name or by area, beside any fire."""

import reprlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from ...adapters.kernel import Flags, Ints
from ...adapters.terrain.files import blaming
from ...core.errors import ScenarioError
from ..schema import AsList, Section
from .clock import TimeOfDay, TurnOrTime, require_plain_turn, turn_of
from .keys import Name, PointKeys
from .place_names import essence
from .rules import MAX_SECONDS, MILLISECONDS, STAYS_OPEN, EvacuationProblem
from .time_words import moment, time_after

MAX_CLOSINGS = 1_000
_AREAS = ("box", "circle", "polygon", "file")
_NAMES_SHOWN = 5


class CircleKeys(PointKeys):
    radius: float = Field(gt=0, le=1e6, description="In metres")

    @model_validator(mode="after")
    def _has_one_centre(self) -> Self:
        given = [key for key in PointKeys.model_fields if getattr(self, key) is not None]
        if given not in (["lon", "lat"], ["x", "y"]):
            raise ValueError("give its centre as lon and lat, or as x and y")
        return self


class ClosingKeys(Section):
    """With both a street and an area, it closes that street within that area."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    street: (
        Annotated[list[Name], Field(min_length=1), BeforeValidator(AsList.func, list[Name] | Name)] | None
    ) = Field(
        default=None, description="A name or several. Letter case, spacing and punctuation do not matter"
    )
    box: list[float] | None = Field(default=None, description="[west, south, east, north]")
    circle: CircleKeys | None = Field(default=None, description="A centre and a radius")
    polygon: list[list[float]] | None = Field(default=None, description="Its corners, each [east, north]")
    file: str | None = Field(default=None, min_length=1, description="A layer of polygons")
    layer: Name | None = Field(default=None, description="Chooses among that file's layers")
    crs: Name | None = Field(default=None, description="Of the area's coordinates")
    since: TurnOrTime = Field(
        default=0, alias="from", description="The turn, or time of day, by which trucks must be off its roads"
    )

    @property
    def area(self) -> str | None:
        return next((key for key in _AREAS if getattr(self, key) is not None), None)

    @model_validator(mode="after")
    def _says_where(self) -> Self:
        areas = [key for key in _AREAS if getattr(self, key) is not None]
        if len(areas) > 1:
            raise ValueError(f"it has {' and '.join(areas)}; give each area an entry of its own")
        if not areas and not self.street:
            raise ValueError("say what closes: a street, a box, a circle, a polygon or a file")
        if (self.layer and not self.file) or (self.crs and not areas):
            raise ValueError("'layer' goes with a file, and 'crs' with an area")
        if self.box is not None and len(self.box) != 4:
            raise ValueError("a box is four numbers: [west, south, east, north]")
        if self.polygon is not None and (len(self.polygon) < 3 or set(map(len, self.polygon)) != {2}):
            raise ValueError("a polygon is three corners or more, each [lon, lat] or [x, y]")
        return self


class Closed(NamedTuple):
    closes: Ints  # by road: the millisecond, or STAYS_OPEN
    notes: list[str]


def listed_closings(value: Any) -> list[ClosingKeys]:
    """A street's name may stand alone."""
    items = [] if value is None else value if isinstance(value, list) else [value]
    if len(items) > MAX_CLOSINGS:
        with blaming("closings"):
            raise ScenarioError(f"there are more than the limit of {MAX_CLOSINGS:,}")
    return [
        ClosingKeys.read({"street": item} if isinstance(item, str | int) else item, "closings", number)
        for number, item in enumerate(items)
    ]


def no_areas(keys: ClosingKeys) -> Flags:
    raise ScenarioError(
        f"a {keys.area} needs roads from a map file, as these have no coordinates; close them by 'street'"
    )


def closed_by(
    closings: Sequence[ClosingKeys],
    problem: EvacuationProblem,
    names: Sequence[str | None],
    touched_by: Callable[[ClosingKeys], Flags] = no_areas,
) -> Closed:
    """`names` and what `touched_by` gives are by road. The problem gives only its clock."""
    closed = Closed(np.full(len(names), STAYS_OPEN), [])
    streets = _Streets(names if closings else ())
    for number, keys in enumerate(closings):
        with blaming("closings", number):
            seconds = _second_of(keys.since, problem)
            is_shut = touched_by(keys) if keys.area else np.ones(len(names), np.bool_)
            if keys.street:
                is_shut = np.any([streets.named(name, is_shut, keys.area) for name in keys.street], axis=0)
        np.minimum(closed.closes, seconds * MILLISECONDS, out=closed.closes, where=is_shut)
        since = moment(problem, keys.since) if isinstance(keys.since, int) else None
        since = since or time_after(
            problem, seconds, with_seconds=bool(((problem.clock or 0) + seconds) % 60)
        )
        closed.notes.append(f"the scenario closes {_described(names, is_shut)} from {since}")
    return closed


def with_closings(problem: EvacuationProblem, closed: Closed) -> EvacuationProblem:
    if not closed.notes:
        return problem
    roads, fires = list(problem.roads), list(problem.binding.roads if problem.binding else ())
    for number in np.flatnonzero(closed.closes < problem.road_columns.closes).tolist():
        roads[number] = roads[number]._replace(closes=int(closed.closes[number]))
        if fires:
            fires[number] = None
    return replace(
        problem,
        roads=tuple(roads),
        binding=problem.binding and problem.binding._replace(roads=tuple(fires)),
        warnings=tuple(dict.fromkeys((*problem.warnings, *closed.notes))),
    )


def _second_of(since: int | TimeOfDay, problem: EvacuationProblem) -> int:
    try:
        if isinstance(since, TimeOfDay):
            return turn_of(since, problem.clock, 1, rounds_up=False)
        if problem.clock is not None:
            require_plain_turn(since, problem.clock, problem.turn_seconds)
    except ValueError as error:
        raise ScenarioError(f"'from': {error}") from None
    return min(since * problem.turn_seconds, MAX_SECONDS)


def _described(names: Sequence[str | None], is_shut: Flags) -> str:
    roads = np.flatnonzero(is_shut).tolist()
    streets = list(dict.fromkeys(name for road in roads if (name := names[road])))
    listed = ", ".join(streets[:_NAMES_SHOWN]) + ", ..." * (len(streets) > _NAMES_SHOWN)
    return f"{len(roads):,} road{'s' * (len(roads) > 1)}" + (listed and f" ({listed})")


class _Streets:
    def __init__(self, names: Sequence[str | None]) -> None:
        numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
        self._numbers = np.array([numbers[name] for name in names], np.int64)
        self._spelled: dict[str, str] = {}
        self._bearers: dict[str, list[int]] = {}
        for name, number in numbers.items():
            for one in _names_in(name or ""):
                self._spelled.setdefault(essence(one), one)
                self._bearers.setdefault(essence(one), []).append(number)

    def named(self, name: str, within: Flags, area: str | None) -> Flags:
        if essence(name) not in self._bearers:
            raise ScenarioError(f"no street is named {reprlib.repr(name)}; {self._hint(essence(name))}")
        is_named: Flags = np.isin(self._numbers, self._bearers[essence(name)]) & within
        if not is_named.any():
            raise ScenarioError(f"the {area} touches no part of {reprlib.repr(name)}")
        return is_named

    def _hint(self, wanted: str) -> str:
        if not self._spelled:
            return "the roads have no names"
        longer = [one for one in self._spelled if wanted and wanted in one]
        near = [*dict.fromkeys([*get_close_matches(wanted, self._spelled, cutoff=0.7), *longer])]
        nearest = near or get_close_matches(wanted, self._spelled, cutoff=0)
        listed = [repr(self._spelled[one]) for one in nearest[:_NAMES_SHOWN]]
        return (
            f"did you mean {' or '.join(listed)}?" if near else f"the nearest names are {', '.join(listed)}"
        )


def _names_in(name: str) -> Iterator[str]:
    """Maps list the names of a road that has several."""
    parts = name.replace(" / ", ";").split(";")
    return filter(None, map(str.strip, dict.fromkeys([name, *parts])))
