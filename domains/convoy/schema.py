"""The keys of a truck-sorting scenario."""

from pathlib import Path
from typing import Any

from pydantic import Field

from ...core.errors import FieldError
from ..schema import Schema
from .board_text import Rows, board_lines, parse_board, usual_goal
from .rules import ConvoyProblem


class ConvoySchema(Schema):
    # Text or lists, whose faults parse_board can name better than pydantic
    start: Any = Field(
        description="The board, up to 6 x 6: lines of text, a list of rows, or one line with / between "
        "rows. Trucks are numbered from 1, and the space is _, 0 or a dot. A flat list must "
        "make a square"
    )
    goal: Any = Field(
        default=None, description="A board like start; by default the trucks in order, and then the space"
    )

    def build(self, folder: Path) -> ConvoyProblem:
        start = _read("start", self.start)
        height, width = len(start), len(start[0])
        if "goal" not in self.model_fields_set:
            return ConvoyProblem(height, width, sum(start, ()), usual_goal(height * width))
        return ConvoyProblem(
            height, width, sum(start, ()), sum(_read("goal", self.goal, (height, width)), ())
        )


def _read(key: str, value: object, shape: tuple[int, int] | None = None) -> Rows:
    try:
        return parse_board(value, shape)
    except FieldError as error:
        raise FieldError(f"'{key}': {error}", (key, *error.place)) from None


def spelled_out(problem: ConvoyProblem) -> dict[str, Any]:
    return {
        "start": board_lines(problem.rows_of(problem.start)),
        "goal": board_lines(problem.rows_of(problem.goal)),
    }
