"""The keys of a parking scenario."""

from pathlib import Path

from pydantic import Field

from ...core.errors import FieldError
from ..schema import Schema
from .rules import MAX_SIZE, ParkingProblem


class ParkingSchema(Schema):
    has_horizon = False

    size: int = Field(ge=1, le=MAX_SIZE)

    def build(self, folder: Path) -> ParkingProblem:
        if self.horizon is not None:
            raise FieldError("a parking scenario has no horizon, as its plans have no length", ("horizon",))
        return ParkingProblem(self.size)


def spelled_out(problem: ParkingProblem) -> dict[str, int]:
    return {"size": problem.size}
