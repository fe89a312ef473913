"""The keys of a parking scenario."""

from pathlib import Path
from typing import Any

from pydantic import Field

from ...core.errors import FieldError, ScenarioError
from ..schema import Schema
from .rules import MAX_SIZE, ParkingProblem
from .start_board import start_board


class ParkingSchema(Schema):
    has_horizon = False

    size: int | None = Field(
        default=None,
        ge=1,
        le=MAX_SIZE,
        description="The side of the lot, and the number of CCVs. start may stand in for it",
    )
    # A list or a drawing, whose faults start_board can name better than pydantic
    start: Any = Field(
        default=None,
        description="The first board of min-conflicts: the column of each row from 0, or a drawing. It "
        "binds no plan, and restarts do not use it",
    )

    def build(self, folder: Path) -> ParkingProblem:
        if self.horizon is not None:
            raise FieldError("a parking scenario has no horizon, as its plans have no length", ("horizon",))
        if self.start is not None:
            try:
                start = start_board(self.start, self.size)
            except ScenarioError as error:
                raise FieldError(f"'start': {error}", ("start",)) from None
            return ParkingProblem(len(start), start)
        if self.size is None:
            is_given = "size" in self.model_fields_set
            raise FieldError("'size' has no value" if is_given else "the key 'size' is missing", ("size",))
        return ParkingProblem(self.size)


def spelled_out(problem: ParkingProblem) -> dict[str, Any]:
    return {"size": problem.size} | ({} if problem.start is None else {"start": list(problem.start)})
