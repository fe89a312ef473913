"""The keys of an evacuation scenario."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, SkipValidation

from ...adapters.maps.files import require, with_parts
from ...adapters.stoppable import in_time
from ...adapters.terrain.files import blaming
from ...core.errors import FieldError
from ...core.scenario import MAX_HORIZON
from ..schema import Schema
from .clock import Clock, TimeOfDay, clock_of, require_plain_turn, turn_of
from .closings import Closed, ClosingKeys, closed_by, listed_closings, with_closings
from .consistency import (
    NEEDS_A_MAP,
    require_amounts_told,
    require_joined,
    require_known_places,
    require_places,
    require_turns_told,
)
from .dividing import divided
from .fire_keys import MOST_MINUTES, FireKeys, Start
from .fire_list import listed_fires
from .geography import Evidence, GivenFire
from .keys import FileKeys, GroupKeys, Name, PlaceKeys, RoadKeys, ShelterKeys, TruckKeys
from .listing import MAP_SUFFIXES, Entry, entries, file_under, plain_roads, reading
from .rules import EvacuationProblem, Group, Part, Shelter, Truck
from .writing import with_derived

_FIRE_KEYS = ("start", "clearance", "margin")
_MAP_KEYS = ("fire", "speeds", "snap_limit")
_MOST_METRES = 100_000


class EvacuationSchema(Schema):
    # Each of these has several forms. `build` reads the one that is given, so that a message fits it.
    roads: SkipValidation[list[RoadKeys] | RoadKeys | FileKeys | str] = Field(
        description="A list or a table, or a map: a line layer, an OpenStreetMap extract or OSMnx's GraphML"
    )
    people: SkipValidation[list[GroupKeys | Name] | GroupKeys | FileKeys | str] = Field(
        description="The groups to fetch: a list, a table or a point layer"
    )
    trucks: SkipValidation[list[TruckKeys | Name] | TruckKeys | FileKeys | Name] = Field(
        description="The fleet: a list, a table or a point layer"
    )
    shelters: SkipValidation[list[ShelterKeys | Name] | ShelterKeys | FileKeys | Name] = Field(
        description="Where trucks unload: a list, a table or a point layer"
    )
    turn_seconds: int = Field(default=60, ge=1, le=86_400, description="The length of a turn")
    boarding: int = Field(
        default=1,
        ge=1,
        le=MAX_HORIZON,
        description="The turns spent at a group that has no `boarding` of its own",
    )
    unloading: int = Field(default=1, ge=1, le=MAX_HORIZON, description="The turns spent at a shelter")
    leave_behind: bool = Field(default=True, description="With false, a plan must save everybody")
    clock: Clock | None = Field(
        default=None, description="The time of day on turn 0, such as 15:50. A dated `start` implies it"
    )
    speeds: dict[str, Annotated[float, Field(ge=0, le=300, allow_inf_nan=False)]] = Field(
        default={},
        description="For a map: km/h by class, for roads with no speed limit, as in {residential: 25}. "
        "0 leaves a class out, and any other speed opens it",
    )
    snap_limit: float = Field(
        default=500,
        ge=0,
        le=_MOST_METRES,
        allow_inf_nan=False,
        description="For a map: the most metres by which a place is moved to a road",
    )
    fire: SkipValidation[list[FireKeys | str] | FireKeys | str | None] = Field(
        default=None,
        description="For a map: a layer, a raster or a wildfire scenario. A plan holds under all of a list",
    )
    start: Start = Field(
        default=0, description="The fire's minute, or the date and time, at which turn 0 falls"
    )
    clearance: float = Field(
        default=0,
        ge=0,
        le=_MOST_METRES,
        allow_inf_nan=False,
        description="Metres. The fire threatens a place or a road once it is this near to any part of it",
    )
    margin: float = Field(
        default=0,
        ge=0,
        le=MOST_MINUTES,
        allow_inf_nan=False,
        description="Minutes taken off every time at which the fire threatens something",
    )
    closings: SkipValidation[list[ClosingKeys | Name] | ClosingKeys | Name | None] = Field(
        default=None, description="Closes roads by street name or by area, from a given time"
    )
    derived: dict[str, Any] | None = Field(
        default=None, description="What `compile` notes for the reader. It changes no answer"
    )

    @classmethod
    def long_form(cls, key: str, short: str) -> dict[str, object] | None:
        if key == "closings":
            return {"street": short}
        if key not in ("fire", "roads", "people", "trucks", "shelters"):
            return None
        return {"file" if key == "fire" or file_under(key, short) else "at": short}

    def named_files(self, folder: Path) -> tuple[Path, ...]:
        named = [file_under(key, getattr(self, key)) for key in ("roads", "people", "trucks", "shelters")]
        files = [part for one in named if one for part in with_parts(folder / one.file)]
        for closing in listed_closings(self.closings):
            files += with_parts(folder / closing.file) if closing.file else []
        for fire in listed_fires(self.fire):
            from .maps.fire import fire_files

            files += fire_files(folder / fire.keys.file)
        return tuple(dict.fromkeys(files))

    def build(self, folder: Path) -> EvacuationProblem:
        if file_under("roads", self.roads) is None:
            return self._build(folder)
        return in_time(lambda: self._build(folder), "evacuation", self.name)

    def _build(self, folder: Path) -> EvacuationProblem:
        named = file_under("roads", self.roads)
        map_file = named if named and named.file.lower().endswith(MAP_SUFFIXES) else None
        notes: list[str] = []
        roads = () if map_file else plain_roads(self.roads, folder, notes)
        self._require_used_keys(has_map=map_file is not None)
        groups = entries("people", self.people, GroupKeys, folder, notes)
        trucks = entries("trucks", self.trucks, TruckKeys, folder, notes)
        shelters = entries("shelters", self.shelters, ShelterKeys, folder, notes)
        require_amounts_told(groups, trucks, shelters)
        require_turns_told([*groups, *trucks], self.turn_seconds)
        clock = clock_of(self.clock, self.start)
        problem = EvacuationProblem(
            roads=roads,
            groups=tuple(self._group(entry, clock) for entry in groups),
            trucks=tuple(self._truck(entry, clock) for entry in trucks),
            shelters=tuple(_shelter(one.keys) for one in shelters),
            turn_seconds=self.turn_seconds,
            boarding=self.boarding,
            unloading=self.unloading,
            leave_behind=self.leave_behind,
            clock=clock,
            warnings=tuple(notes),
        )
        require_places(problem, groups)
        if map_file:
            problem, closed = self._on_the_map(problem, map_file, folder, groups, trucks, shelters)
        else:
            require_known_places(problem, [*groups, *trucks, *shelters])
            closed = closed_by(listed_closings(self.closings), problem, [road.name for road in roads])
        require_joined(problem, groups)
        return divided(with_closings(with_derived(problem, self.derived), closed))

    def _group(self, entry: Entry[GroupKeys], clock: int | None) -> Group:
        keys = entry.keys
        return Group(
            at=str(keys.at),
            size=keys.count,
            priority=keys.priority,
            deadline=None if keys.deadline is None else self._turn(entry, "deadline", keys.deadline, clock),
            name=keys.name,
            wheelchairs=keys.wheelchairs,
            boarding=keys.boarding,
            part=Part(keys.part.group, keys.part.of) if keys.part else None,
            parts=keys.parts,
            details=keys.for_drivers(),
        )

    def _truck(self, entry: Entry[TruckKeys], clock: int | None) -> Truck:
        keys = entry.keys
        if (ready := self._turn(entry, "ready", keys.ready, clock)) > MAX_HORIZON:
            raise entry.fault(f"'ready' must be within the limit of {MAX_HORIZON:,} turns, not {ready:,}")
        return Truck(str(keys.at), keys.seats, keys.name, keys.wheelchairs, ready)

    def _turn(self, entry: Entry[PlaceKeys], key: str, when: int | TimeOfDay, clock: int | None) -> int:
        """Parts of a turn count against the truck."""
        try:
            if isinstance(when, int) and self.clock is not None and self.derived is None:
                require_plain_turn(when, self.clock, self.turn_seconds)
            return turn_of(when, clock, self.turn_seconds, rounds_up=key == "ready")
        except ValueError as error:
            raise entry.fault(f"'{key}': {error}") from None

    def _on_the_map(
        self,
        problem: EvacuationProblem,
        roads: FileKeys,
        folder: Path,
        groups: Sequence[Entry[GroupKeys]],
        trucks: Sequence[Entry[TruckKeys]],
        shelters: Sequence[Entry[ShelterKeys]],
    ) -> tuple[EvacuationProblem, Closed]:
        with blaming("roads"):
            require("shapely", "pyproj")
        from .maps.areas import Areas
        from .maps.deriving import in_milliseconds, on_the_map
        from .maps.fire import read_fire
        from .maps.layout import lay_out

        listed, closings = listed_fires(self.fire), listed_closings(self.closings)
        layout = lay_out(
            roads, folder, groups, trucks, shelters, speeds=self.speeds, snap_limit=self.snap_limit
        )
        names = [street.name for street in layout.streets]
        closed = closed_by(closings, problem, names, Areas(layout, folder).touched_by)
        if not listed:
            return on_the_map(problem, layout, None), closed
        fires: list[GivenFire] = []
        notes: list[str] = []
        for name, keys, position in listed:
            with reading("fire", keys, folder, *position) as file:
                read = read_fire(file, keys, layout, self.clearance, self.start)
            fires.append(GivenFire(name, read.forecast, read.start, read.last, keys.speed))
            notes += (f"'{name}': {note}" if len(listed) > 1 else note for note in read.notes)
        ends = [in_milliseconds(fire.last - fire.start) for fire in fires if fire.last is not None]
        evidence = Evidence(
            fires=fires,
            plane=layout.plane,
            clearance=self.clearance,
            margin=self.margin,
            stated_deadlines=tuple(group.deadline for group in problem.groups),
            stated_closings=closed.closes,
            refuges=tuple(one.keys.refuge for one in shelters),
            stated_usable=tuple(one.keys.usable for one in shelters),
        )
        derived = on_the_map(problem, layout, evidence)
        date = self.start if isinstance(self.start, datetime) else None
        return replace(
            derived,
            # Attached here, so that the referee need not trust the code that it checks to hand it over.
            geography=derived.geography and replace(derived.geography, evidence=evidence, start_date=date),
            warnings=(*derived.warnings, *notes),
            fire_known_until=min(ends, default=None),
        ), closed

    def _require_used_keys(self, *, has_map: bool) -> None:
        for key in (*_MAP_KEYS, *_FIRE_KEYS):
            if getattr(self, key) != type(self).model_fields[key].default:
                if key in _MAP_KEYS and not has_map:
                    raise FieldError(f"'{key}' {NEEDS_A_MAP}", (key,))
                if key in _FIRE_KEYS and self.fire is None:
                    raise FieldError(f"'{key}' does nothing without a 'fire'", (key,))


def _shelter(keys: ShelterKeys) -> Shelter:
    return Shelter(str(keys.at), keys.name, keys.usable, keys.capacity)
