"""The keys of an evacuation scenario."""

import reprlib
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, SkipValidation

from ...adapters.maps.files import LAYER_SUFFIXES, require, with_parts
from ...adapters.terrain.files import blaming
from ...core.errors import FieldError
from ...core.scenario import MAX_HORIZON
from ..schema import Schema
from .keys import FileKeys, FireKeys, GroupKeys, Name, PlaceKeys, RoadKeys, TruckKeys, as_file
from .listing import Entry, entries, file_under, plain_roads
from .rules import EvacuationProblem, Group, Road, Shelter, Truck

_MAP_SUFFIXES = (".graphml", ".xml", *LAYER_SUFFIXES)
_FIRE_KEYS = ("start", "clearance", "margin")
_MAP_KEYS = ("fire", "speeds", "snap_limit")
_NEEDS_A_MAP = "needs roads with coordinates, from GraphML or a line layer"
_MOST_MINUTES = 10**9
_MOST_METRES = 100_000


class EvacuationSchema(Schema):
    # Each of these has several forms. `build` reads the one that is given, so that a message fits it.
    roads: SkipValidation[list[RoadKeys] | RoadKeys | FileKeys | str]
    people: SkipValidation[list[GroupKeys | Name] | GroupKeys | FileKeys | str]
    trucks: SkipValidation[list[TruckKeys | Name] | TruckKeys | FileKeys | Name]
    shelters: SkipValidation[list[PlaceKeys | Name] | PlaceKeys | FileKeys | Name]
    turn_seconds: int = Field(default=60, ge=1, le=86_400)
    boarding: int = Field(default=1, ge=1, le=MAX_HORIZON)
    unloading: int = Field(default=1, ge=1, le=MAX_HORIZON)
    leave_behind: bool = True
    speeds: dict[str, Annotated[float, Field(ge=0, le=300, allow_inf_nan=False)]] = {}  # noqa: RUF012
    snap_limit: float = Field(default=500, ge=0, le=_MOST_METRES, allow_inf_nan=False)
    fire: Annotated[FireKeys, BeforeValidator(as_file)] | None = None
    start: float = Field(default=0, ge=-_MOST_MINUTES, le=_MOST_MINUTES, allow_inf_nan=False)
    clearance: float = Field(default=0, ge=0, le=_MOST_METRES, allow_inf_nan=False)
    margin: float = Field(default=0, ge=0, le=_MOST_MINUTES, allow_inf_nan=False)
    derived: dict[str, Any] | None = None  # what `compile` notes for the reader; it changes nothing

    @classmethod
    def long_form(cls, key: str, short: str) -> dict[str, object] | None:
        if key not in ("fire", "roads", "people", "trucks", "shelters"):
            return None
        return {"file" if key == "fire" or file_under(key, short) else "at": short}

    def named_files(self, folder: Path) -> tuple[Path, ...]:
        named = [file_under(key, getattr(self, key)) for key in ("roads", "people", "trucks", "shelters")]
        files = [part for one in named if one for part in with_parts(folder / one.file)]
        if self.fire:
            from .maps.fire import fire_files

            files += fire_files(folder / self.fire.file)
        return tuple(files)

    def build(self, folder: Path) -> EvacuationProblem:
        named = file_under("roads", self.roads)
        map_file = named if named and named.file.lower().endswith(_MAP_SUFFIXES) else None
        roads = () if map_file else plain_roads(self.roads, folder)
        self._require_used_keys(has_map=map_file is not None)
        groups = entries("people", self.people, GroupKeys, folder)
        trucks = entries("trucks", self.trucks, TruckKeys, folder)
        shelters = entries("shelters", self.shelters, PlaceKeys, folder)
        _require_seats(groups, trucks)
        problem = EvacuationProblem(
            roads=roads,
            groups=tuple(
                Group(str(keys.at), keys.count, keys.priority, keys.deadline, keys.name)
                for keys in (entry.keys for entry in groups)
            ),
            trucks=tuple(Truck(str(one.keys.at), one.keys.seats, one.keys.name) for one in trucks),
            shelters=tuple(Shelter(str(one.keys.at), one.keys.name) for one in shelters),
            turn_seconds=self.turn_seconds,
            boarding=self.boarding,
            unloading=self.unloading,
            leave_behind=self.leave_behind,
        )
        everything: list[Entry[PlaceKeys]] = [*groups, *trucks, *shelters]
        if map_file:
            with blaming("roads"):
                require("shapely", "pyproj")
            from .maps.deriving import on_the_map

            problem = on_the_map(problem, everything, map_file, self, folder)
        else:
            _require_known_places(problem, everything)
        _require_joined(problem, groups)
        return problem

    def _require_used_keys(self, *, has_map: bool) -> None:
        for key in (*_MAP_KEYS, *_FIRE_KEYS):
            if getattr(self, key) != type(self).model_fields[key].default:
                if key in _MAP_KEYS and not has_map:
                    raise FieldError(f"'{key}' {_NEEDS_A_MAP}", (key,))
                if key in _FIRE_KEYS and self.fire is None:
                    raise FieldError(f"'{key}' does nothing without a 'fire'", (key,))


def _require_seats(groups: Sequence[Entry[GroupKeys]], trucks: Sequence[Entry[TruckKeys]]) -> None:
    seats = [truck.keys.seats for truck in trucks]
    most = max(filter(None, seats), default=0)
    for group in groups:
        if None not in seats and group.keys.count > most:
            raise group.fault(
                f"this group of {group.keys.count} is larger than any truck, as the largest seats {most}; "
                "a group boards whole, so split it"
            )


def _require_known_places(problem: EvacuationProblem, listed: Sequence[Entry[PlaceKeys]]) -> None:
    for entry in listed:
        if not isinstance(at := entry.keys.at, str):
            raise entry.fault(f"a place given by coordinates {_NEEDS_A_MAP}")
        if at not in problem.places:
            close = get_close_matches(at, problem.places, n=1) if len(problem.places) < 10_000 else []
            hint = f"; did you mean {reprlib.repr(close[0])}?" if close else ""
            raise entry.fault(f"no road begins or ends at {reprlib.repr(at)}{hint}")


def _require_joined(problem: EvacuationProblem, groups: Sequence[Entry[GroupKeys]]) -> None:
    """A gap in the data would pass for a group that the fire has cut off."""
    pieces = _pieces(problem.roads, problem.places)
    served = {pieces[problem.places[truck.at]] for truck in problem.trucks}
    for group, entry in zip(problem.groups, groups, strict=True):
        if (piece := pieces[problem.places[group.at]]) not in served:
            hint = "; lines join only where they share a vertex" if problem.geography else ""
            raise entry.fault(
                f"the roads are in {len(set(pieces)):,} pieces, and no truck is on this group's, "
                f"which joins {pieces.count(piece):,} of the {len(pieces):,} places{hint}"
            )


def _pieces(roads: Sequence[Road], places: dict[str, int]) -> list[int]:
    """By place: a number that it shares with all that roads join it to, in either direction."""
    leaders = list(range(len(places)))

    def leader(place: int) -> int:
        while leaders[place] != place:
            leaders[place] = leaders[leaders[place]]
            place = leaders[place]
        return place

    for road in roads:
        leaders[leader(places[road.end])] = leader(places[road.start])
    return [leader(place) for place in range(len(places))]
