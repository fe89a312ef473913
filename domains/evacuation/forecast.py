"""What a fire's file says, in minutes of the fire and metres on the town's plane. Nothing is derived here."""

from dataclasses import dataclass

import numpy as np

from ...adapters.kernel import Floats, Ints
from ...adapters.maps.layers import Shapes
from ...adapters.maps.systems import Plane, System
from ...adapters.terrain.coordinates import Transform

_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


@dataclass(frozen=True, eq=False)
class TimedPolygons:
    polygons: Shapes  # valid polygons or multipolygons, in no order; they may overlap
    minutes: Floats  # by polygon: all of it has burnt by then
    is_stepped: bool = False  # the ground between two perimeters burns only at the later one's time


@dataclass(frozen=True, eq=False)
class ArrivalGrid:
    arrival: Floats  # by row and column: the minute from which the whole cell burns, or infinity
    transform: Transform
    system: System
    plane: Plane

    def corners(self, rows: Ints, columns: Ints) -> Floats:
        """By cell, its four corners in order around it."""
        corners = (np.column_stack([columns, rows])[:, None] + _CORNERS).reshape(-1, 2)
        matrix = np.reshape(self.transform, (2, 3))
        return self.plane.onto(corners @ matrix[:, :2].T + matrix[:, 2], self.system).reshape(-1, 4, 2)


Forecast = TimedPolygons | ArrivalGrid
