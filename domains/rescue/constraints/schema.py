"""The keys of each entry of `constraints`."""

import reprlib
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, ValidatorFunctionWrapHandler, WrapValidator

from ....core.errors import FieldError
from ....core.scenario import MAX_HORIZON
from ...schema import Section, suggest
from ..rules import Cell, RescueProblem, extent
from .at_most import AtMost
from .closed import Closed
from .declared import Declared
from .first_then import FirstThen
from .seats import Seats

MAX_CONSTRAINTS = 1_000


def _pair(value: object) -> object:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise ValueError(f"a cell is written [row, col], not {reprlib.repr(value)}")
    return value


def _listed(value: object) -> object:
    """One cell may stand without the outer brackets."""
    if value == []:
        raise ValueError("name at least one cell")
    return [value] if isinstance(value, list) and not isinstance(value[0], list) else value


_Cell = Annotated[tuple[int, int], BeforeValidator(_pair, json_schema_input_type=tuple[int, int])]
_Cells = Annotated[list[_Cell], BeforeValidator(_listed, json_schema_input_type=list[_Cell] | _Cell)]


class FirstThenKeys(Section):
    first: _Cell = Field(description="The person who must be picked up on an earlier turn")
    then: _Cell = Field(description="The person who must wait for that")

    def build(self, problem: RescueProblem) -> Declared:
        for key, cell in (("first", self.first), ("then", self.then)):
            _require_on_map(problem, cell, key)
            if cell not in problem.people:
                raise FieldError(f"'{key}' names {cell}, where there is nobody", (key,))
        if self.first == self.then:
            raise FieldError(f"'first' and 'then' both name the person at {self.first}", ("then",))
        return FirstThen(self.first, self.then)


class ClosedKeys(Section):
    closed: _Cells = Field(description="The cells on which no truck may end those turns")
    since: int = Field(alias="from", ge=0, le=MAX_HORIZON, description="The first closed turn")
    to: int = Field(ge=1, le=MAX_HORIZON, description="The last closed turn")

    def build(self, problem: RescueProblem) -> Declared:
        if self.since > self.to:
            raise FieldError(f"'from' is turn {self.since}, which is after 'to', turn {self.to}", ("from",))
        return Closed(_zone(problem, self.closed, "closed"), max(self.since, 1), self.to)


class AtMostKeys(Section):
    at_most: int = Field(ge=0, description="The most trucks that may end a turn on those cells")
    cells: _Cells = Field(alias="in")

    def build(self, problem: RescueProblem) -> Declared:
        return AtMost(self.at_most, _zone(problem, self.cells, "in"))


class SeatsKeys(Section):
    seats: int = Field(ge=1, description="The most people that one truck may pick up")

    def build(self, problem: RescueProblem) -> Declared:
        return Seats(self.seats)


_Keys = FirstThenKeys | ClosedKeys | AtMostKeys | SeatsKeys
_SECTION_OF: dict[str, type[_Keys]] = {
    field.alias or name: section
    for section in (FirstThenKeys, ClosedKeys, AtMostKeys, SeatsKeys)
    for name, field in section.model_fields.items()
}


def _as_written(value: object, _: ValidatorFunctionWrapHandler) -> object:
    return value


# The JSON Schema shows the union. An entry is read later, by its own section, for a message that fits it.
Entry = Annotated[_Keys, WrapValidator(_as_written)]


def read_constraints(entries: list[Any], problem: RescueProblem) -> tuple[Declared, ...]:
    if len(entries) > MAX_CONSTRAINTS:
        message = f"{len(entries):,} constraints are more than the limit of {MAX_CONSTRAINTS:,}"
        raise FieldError(message, ("constraints",))
    return tuple(_read(entry, problem, ("constraints", number)) for number, entry in enumerate(entries))


def _read(entry: object, problem: RescueProblem, place: tuple[str, int]) -> Declared:
    if not isinstance(entry, dict) or not entry:
        forms = "{first, then}, {closed, from, to}, {at_most, in} or {seats}"
        raise FieldError(f"a constraint has the keys {forms}, not {reprlib.repr(entry)}", place)
    leading = next(iter(entry))
    for key in entry:
        if key not in _SECTION_OF:
            raise FieldError(
                f"unknown key {reprlib.repr(key)}; {suggest(str(key), _SECTION_OF)}", (*place, key)
            )
        if _SECTION_OF[key] is not _SECTION_OF[leading]:
            message = f"'{key}' does not go with '{leading}'; begin each constraint with a dash of its own"
            raise FieldError(message, (*place, key))
    keys = _SECTION_OF[leading].read(entry, *place)
    try:
        return keys.build(problem)
    except FieldError as error:
        raise FieldError(str(error), (*place, *error.place)) from None


def _zone(problem: RescueProblem, cells: list[Cell], key: str) -> frozenset[Cell]:
    for number, cell in enumerate(cells):
        _require_on_map(problem, cell, key, number)
    return frozenset(cells)


def _require_on_map(problem: RescueProblem, cell: Cell, *place: str | int) -> None:
    if not problem.contains(cell):
        raise FieldError(f"'{place[0]}' names {cell}, which is off the map, {extent(problem.rows)}", place)
