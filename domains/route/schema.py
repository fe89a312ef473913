"""The keys of a route scenario."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from ...adapters.terrain.files import blaming
from ...adapters.terrain.grids import Mask
from ...adapters.terrain.ground import Ground
from ...core.errors import FieldError
from ..ground.avoiding import Area
from ..ground.points import Point, lies_on, locate, require_open
from ..ground.schema import GroundSchema
from ..schema import AnyCase, AsList
from .rules import STEEPEST_LIMIT, Costs, RouteProblem

_MOST_CLIMB_PENALTY = 100
_MOST_DISCOUNT = 0.95  # of a step's length, for the steepest descent
_STEEPEST_GROUND = 10  # more is surely meant as degrees or per cent
_USUAL = Costs()
_Finite = Annotated[float, Field(allow_inf_nan=False)]


class RouteSchema(GroundSchema):
    start: Point
    goal: Point
    cost_model: Annotated[Literal["slope", "tobler", "crew"], AnyCase] = Field(
        default="slope", description="slope costs metres, and tobler and crew cost seconds"
    )
    max_slope: _Finite = Field(
        default=_USUAL.max_slope,
        gt=0,
        le=STEEPEST_LIMIT,
        description="A step with more rise over run, up or down, is forbidden",
    )
    easy_slope: _Finite = Field(
        default=_USUAL.easy_slope,
        ge=0,
        le=STEEPEST_LIMIT,
        description="For the model slope: a step up to this steep costs its plain length",
    )
    climb_penalty: _Finite = Field(
        default=_USUAL.climb_penalty,
        ge=0,
        le=_MOST_CLIMB_PENALTY,
        description="For the model slope: a steeper climb costs 1 + this x its slope times as much",
    )
    descent_bonus: _Finite = Field(
        default=_USUAL.descent_bonus,
        ge=0,
        description="For the model slope: a steeper descent costs 1 - this x its slope times as much. Its "
        "product with max_slope may be up to 0.95",
    )
    max_ground_slope: _Finite | None = Field(
        default=None,
        ge=0,
        le=_STEEPEST_GROUND,
        description="Closes cells whose ground is steeper in any direction, by central differences before "
        "resample",
    )
    avoid: Annotated[list[Area], AsList] | None = Field(
        default=None, description="Each entry closes cells, by one of cells, geojson and raster"
    )

    def build(self, folder: Path) -> RouteProblem:
        costs, ground = self._costs(), self.read_ground(folder)
        points, cells = {"start": self.start, "goal": self.goal}, {}
        for key, point in points.items():
            with blaming(key):
                cells[key] = locate(point, ground)
        closed = np.isnan(ground.terrain.heights)
        for reason, area in self._closed_areas(ground, folder):
            for key, point in points.items():
                with blaming(key):
                    require_open(point, ground, area, reason)
            closed |= ground.coarsened(area)
        return RouteProblem(
            terrain=ground.terrain, closed=closed, start=cells["start"], goal=cells["goal"], costs=costs
        )

    def named_files(self, folder: Path) -> tuple[Path, ...]:
        avoided = (file for area in self.avoid or () for file in area.named_files(folder))
        return (*super().named_files(folder), *avoided)

    def _closed_areas(self, ground: Ground, folder: Path) -> Iterator[tuple[str, Mask]]:
        if ground.blocked is not None and ground.water is not None:
            # No step joins land and water, so the start decides which of them is closed.
            yield "blocked on the map", ground.blocked & ~ground.water
            if lies_on(self.start, ground, ground.water):
                yield "on land, and a route that starts on water stays on water", ~ground.blocked
            else:
                yield "blocked on the map: water is open only from water", ground.water
        for position, area in enumerate(self.avoid or ()):
            with blaming("avoid", position):
                cells = area.cells_of(ground, folder)
            yield f"closed by avoid[{position}] ({area})", cells
        if (most := self.max_ground_slope) is not None:
            yield f"on ground steeper than the 'max_ground_slope' of {most:g}", ground.steeper_than(most)

    def _costs(self) -> Costs:
        if self.cost_model != "slope":
            for key in ("easy_slope", "climb_penalty", "descent_bonus"):
                if key in self.model_fields_set:
                    raise FieldError(f"'{key}' has no effect with 'cost_model: {self.cost_model}'", (key,))
        elif self.descent_bonus * self.max_slope > _MOST_DISCOUNT:
            raise FieldError(
                f"'descent_bonus' times 'max_slope' must be at most {_MOST_DISCOUNT}, so that every step "
                f"costs something, but {self.descent_bonus:g} x {self.max_slope:g} is more",
                ("descent_bonus" if "descent_bonus" in self.model_fields_set else "max_slope",),
            )
        return Costs(
            model=self.cost_model,
            max_slope=self.max_slope,
            easy_slope=self.easy_slope,
            climb_penalty=self.climb_penalty,
            descent_bonus=self.descent_bonus,
        )
