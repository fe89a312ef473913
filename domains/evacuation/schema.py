"""The keys of an evacuation scenario."""

import csv
import math
from decimal import Decimal
from pathlib import Path
from typing import Annotated

from pydantic import Field

from ...core.errors import FieldError
from ...core.scenario import MAX_HORIZON
from ..schema import AsList, Schema, Section
from .rules import (
    MAX_COUNT,
    MAX_PRIORITY,
    MAX_SECONDS,
    MILLISECONDS,
    EvacuationProblem,
    Group,
    Road,
    Shelter,
    Truck,
)


class RoadKeys(Section):
    start: str = Field(alias="from")
    to: str
    seconds: float = Field(ge=0, le=MAX_SECONDS)
    closes: float | None = Field(default=None, ge=-MAX_SECONDS, le=MAX_SECONDS)
    one_way: bool = False
    name: str | None = None

    def road(self) -> Road:
        takes = math.ceil(Decimal(repr(self.seconds)) * MILLISECONDS)
        closes = None if self.closes is None else math.floor(Decimal(repr(self.closes)) * MILLISECONDS)
        return Road(self.start, self.to, takes, closes, self.one_way, self.name)


class GroupKeys(Section):
    at: str
    count: int = Field(default=1, ge=1, le=MAX_COUNT)
    priority: int = Field(default=1, ge=1, le=MAX_PRIORITY)
    deadline: int | None = Field(default=None, ge=0, le=MAX_HORIZON)
    name: str | None = None


class TruckKeys(Section):
    at: str
    seats: int | None = Field(default=None, ge=1, le=MAX_COUNT)
    name: str | None = None


class EvacuationSchema(Schema):
    roads: list[RoadKeys] | str
    people: Annotated[list[GroupKeys], AsList]
    trucks: Annotated[list[TruckKeys], AsList]
    shelters: Annotated[list[str], AsList]
    turn_seconds: int = Field(default=60, ge=1, le=86_400)
    boarding: int = Field(default=1, ge=1, le=MAX_HORIZON)
    unloading: int = Field(default=1, ge=1, le=MAX_HORIZON)
    leave_behind: bool = True

    def named_files(self, folder: Path) -> tuple[Path, ...]:
        return (folder / self.roads,) if isinstance(self.roads, str) else ()

    def build(self, folder: Path) -> EvacuationProblem:
        roads = self.roads
        if isinstance(roads, str):
            rows = csv.DictReader((folder / roads).read_text(encoding="utf-8-sig").splitlines())
            roads = [RoadKeys.read({key: cell for key, cell in row.items() if cell}, "roads") for row in rows]
        problem = EvacuationProblem(
            roads=tuple(keys.road() for keys in roads),
            groups=tuple(
                Group(one.at, one.count, one.priority, one.deadline, one.name) for one in self.people
            ),
            trucks=tuple(Truck(one.at, one.seats, one.name) for one in self.trucks),
            shelters=tuple(map(Shelter, self.shelters)),
            turn_seconds=self.turn_seconds,
            boarding=self.boarding,
            unloading=self.unloading,
            leave_behind=self.leave_behind,
        )
        for key, parts in (
            ("people", problem.groups),
            ("trucks", problem.trucks),
            ("shelters", problem.shelters),
        ):
            for number, (at, *_) in enumerate(parts):
                if at not in problem.places:
                    raise FieldError(f"no road begins or ends at {at!r}", (key, number))
        return problem
