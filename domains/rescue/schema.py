"""The keys of a rescue scenario."""

import reprlib
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from ...core.errors import FieldError
from ...core.scenario import MAX_HORIZON
from ..schema import AnyCase, AsList, Schema, Section
from .burn_table import BurnTable, parse_burns
from .constraints.schema import Entry, read_constraints
from .map_text import parse_map, require_few
from .rules import (
    EMPTY,
    FIRE,
    MAX_PRIORITY,
    PERSON,
    SIDES,
    TRUCK,
    WALL,
    Cell,
    Exit,
    Needs,
    RescueProblem,
    extent,
)

_THINGS = {WALL: "a wall", FIRE: "a fire", TRUCK: "a truck"}
_Side = Annotated[Literal["left", "right", "top", "bottom"], AnyCase]


class ExitKeys(Section):
    side: _Side = Field(description="The whole side is open, unless row or col is given")
    row: int | None = Field(default=None, description="The one row of the left or right side that is open")
    col: int | None = Field(default=None, description="The one column of the top or bottom side that is open")


def _exit_keys(value: object) -> object:
    return {"side": value} if isinstance(value, str) else value


_Exit = Annotated[ExitKeys, BeforeValidator(_exit_keys, json_schema_input_type=_Side | ExitKeys)]


class FireKeys(Section):
    spreads_every: int | None = Field(
        default=None, ge=1, le=MAX_HORIZON, description="The turns that the fire takes to advance one cell"
    )
    burns: Any = Field(
        default=None,
        description="A row for each row of the map: the turn from which each cell burns, or . for never",
        json_schema_extra={"type": ["string", "array"]},
    )


class PersonKeys(Section):
    row: int
    col: int
    priority: int = Field(
        default=1, ge=1, le=MAX_PRIORITY, description="Multiplies their distress and their loss"
    )
    deadline: int | None = Field(
        default=None, ge=1, le=MAX_HORIZON, description="The last turn on which they can be picked up"
    )


class RescueSchema(Schema):
    map: list[str] = Field(fail_fast=True, description="T truck, P person, F fire, # wall, . empty")
    charge_pickup_turn: bool = Field(
        default=False, description="Count distress on the turn of the pickup too"
    )
    exits: Annotated[list[_Exit], AsList] | None = Field(
        default=None, description="Where trucks may drive off the map; by default the left side"
    )
    fire: FireKeys | None = Field(default=None, description="How the fire moves; by default it does not")
    people: Annotated[list[PersonKeys], AsList] | None = Field(
        default=None, description="Each entry describes the P on its cell, or puts a person there"
    )
    leave_behind: bool = Field(default=False, description="A plan need not pick up everybody")
    following: bool = Field(default=True, description="A truck may enter a cell that another is leaving")
    constraints: Annotated[list[Entry], AsList] | None = Field(
        default=None, description="Each forbids some plans"
    )

    @field_validator("map", mode="before", json_schema_input_type=str | list[str])
    @classmethod
    def _split_into_lines(cls, value: object) -> object:
        if isinstance(value, dict):
            raise ValueError("write it as 'map: |' with the rows below, or as a list of rows")
        if isinstance(value, list) and None in value:
            raise ValueError("a row is empty; YAML takes # for a comment, so put such a row in quotes")
        if isinstance(value, list):
            return [_joined(row) for row in value]
        return value.splitlines() if isinstance(value, str) else value

    @classmethod
    def long_form(cls, key: str, short: str) -> dict[str, object] | None:
        return {"side": short} if key == "exits" else None

    def build(self, folder: Path) -> RescueProblem:
        try:
            drawn = parse_map(self.map)
        except FieldError as error:
            raise FieldError(str(error), ("map", *error.place)) from None
        rows, needs = self._with_people(drawn)
        problem = RescueProblem(
            rows,
            self.charge_pickup_turn,
            self._exits(rows),
            self.fire.spreads_every if self.fire else None,
            self._burns(rows),
            needs,
            self.leave_behind,
            self.following,
        )
        return replace(problem, constraints=read_constraints(self.constraints or [], problem))

    def _with_people(self, drawn: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[Needs, ...]]:
        rows, needs = list(drawn), dict[Cell, Needs]()
        for number, person in enumerate(self.people or ()):
            row, column = cell = person.row, person.col
            if not (0 <= row < len(rows) and 0 <= column < len(rows[0])):
                raise FieldError(f"the person at {cell} is off the map, {extent(drawn)}", ("people", number))
            if rows[row][column] not in (EMPTY, PERSON):
                raise FieldError(
                    f"the person at {cell} is on {_THINGS[rows[row][column]]}", ("people", number)
                )
            if cell in needs:
                raise FieldError(f"the person at {cell} is described twice", ("people", number))
            rows[row] = rows[row][:column] + PERSON + rows[row][column + 1 :]
            needs[cell] = Needs(cell, person.priority, person.deadline)
        require_few(rows, ("people",))
        return tuple(rows), tuple(sorted(needs.values()))

    def _exits(self, rows: tuple[str, ...]) -> tuple[Exit, ...]:
        if self.exits is None:
            return RescueProblem.exits
        if not self.exits:
            raise FieldError(f"'exits' is empty; name at least one of {', '.join(SIDES)}", ("exits",))
        exits = (_exit(keys, rows, ("exits", number)) for number, keys in enumerate(self.exits))
        return tuple(dict.fromkeys(exits))

    def _burns(self, rows: tuple[str, ...]) -> BurnTable | None:
        if self.fire is None:
            return None
        if self.fire.burns is None and self.fire.spreads_every is None:
            raise FieldError("'fire' needs spreads_every or burns", ("fire",))
        if self.fire.burns is None:
            return None
        if self.fire.spreads_every is not None:
            raise FieldError("'fire' takes spreads_every or burns, not both", ("fire",))
        try:
            return parse_burns(self.fire.burns, rows)
        except FieldError as error:
            raise FieldError(f"'fire.burns': {error}", ("fire", "burns", *error.place)) from None


def _exit(keys: ExitKeys, rows: tuple[str, ...], place: tuple[str, int]) -> Exit:
    side, is_upright = keys.side, keys.side in ("left", "right")
    key, at, other = ("row", keys.row, keys.col) if is_upright else ("col", keys.col, keys.row)
    if other is not None:
        raise FieldError(f"a cell of the {side} side is named by its '{key}' alone", place)
    end = 0 if side in ("left", "top") else -1
    edge = [row[end] for row in rows] if is_upright else rows[end]
    if at is None:
        if set(edge) == {WALL}:
            raise FieldError(f"the exit on the {side} side is on a wall from end to end", place)
    elif not 0 <= at < len(edge):
        raise FieldError(f"the exit at {key} {at} of the {side} side is off the map, {extent(rows)}", place)
    elif edge[at] == WALL:
        raise FieldError(f"the exit at {key} {at} of the {side} side is on a wall", place)
    return Exit(side, at)


def _joined(row: object) -> object:
    """A row may be a list of its cells."""
    if not isinstance(row, list):
        return row
    for cell in row:
        if not isinstance(cell, str) or len(cell) != 1:
            raise ValueError(f"each cell of a row must be one character, not {reprlib.repr(cell)}")
    return "".join(row)
