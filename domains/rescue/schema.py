"""The keys of a rescue scenario."""

from pathlib import Path

from pydantic import Field, field_validator

from ...core.errors import FieldError
from ..schema import Schema
from .map_text import parse_map
from .rules import RescueProblem


class RescueSchema(Schema):
    map: list[str] = Field(fail_fast=True)
    charge_pickup_turn: bool = False

    @field_validator("map", mode="before")
    @classmethod
    def _split_into_lines(cls, value: object) -> object:
        if isinstance(value, dict):
            raise ValueError("write it as 'map: |' with the rows below, or as a list of rows")
        return value.splitlines() if isinstance(value, str) else value

    def build(self, folder: Path) -> RescueProblem:
        try:
            return RescueProblem(parse_map(self.map), self.charge_pickup_turn)
        except FieldError as error:
            raise FieldError(str(error), ("map", *error.place)) from None
