"""The streets that an area under `closings` touches."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np
import shapely

from ....adapters.kernel import Flags, Ints
from ....adapters.maps.layers import Shapes, laid_on, read_layer
from ....adapters.maps.systems import LON_LAT, System, in_words, named_system, require_possible
from ....adapters.terrain.files import local_file
from ....core.errors import ScenarioError
from ..closings import ClosingKeys
from .layout import Layout
from .network import shapes_of

_LONGEST_EDGE = 0.01  # degrees; a longer edge would bend when it is projected


class Areas:
    def __init__(self, layout: Layout, folder: Path) -> None:
        self._streets, self._plane, self._folder = layout.streets, layout.plane, folder

    @cached_property
    def _tree(self) -> shapely.STRtree:
        return shapely.STRtree(shapes_of(self._streets))

    def touched_by(self, keys: ClosingKeys) -> Flags:
        """By street."""
        shapes, system = self._read(keys.file, keys) if keys.file else self._typed(keys)
        reach = keys.circle.radius if keys.circle else 0
        is_touched = np.zeros(len(self._streets), np.bool_)
        is_touched[self._near(laid := self._laid(shapes, system), reach)] = True
        if is_touched.any():
            return is_touched
        gap = self._tree.query_nearest(laid, return_distance=True)[1].min() - reach
        hint = f"the nearest is {in_words(gap)} away"
        with suppress(ScenarioError):
            if self._near(self._laid(shapely.transform(shapes, np.fliplr), system), reach).size:
                hint = "its longitude and latitude, or x and y, look swapped"
        raise ScenarioError(f"{keys.file or f'the {keys.area}'} touches no road; {hint}")

    def _near(self, shapes: Shapes, reach: float) -> Ints:
        return np.asarray(self._tree.query(shapes, "dwithin", reach)[1])

    def _laid(self, shapes: Shapes, system: System) -> Shapes:
        if system is not None and system.is_geographic:
            shapes = shapely.segmentize(shapes, np.maximum(_LONGEST_EDGE, shapely.length(shapes) / 10_000))
        return np.asarray(shapely.make_valid(laid_on(self._plane, shapes, system)))

    def _read(self, name: str, keys: ClosingKeys) -> tuple[Shapes, System]:
        file = local_file(self._folder, name)
        try:
            layer = read_layer(file, "Polygon", layer=keys.layer, crs=keys.crs)
            if (others := np.flatnonzero(layer.have_shapes & ~layer.are("Polygon"))).size:
                raise ScenarioError(f"feature {others[0] + 1} is not a polygon")
        except ScenarioError as error:
            raise ScenarioError(f"{name}: {error}") from None
        return layer.shapes[layer.have_shapes], layer.system

    def _typed(self, keys: ClosingKeys) -> tuple[Shapes, System]:
        """Bare numbers are longitude and latitude if they can be, and otherwise in the roads' CRS."""
        shape: shapely.Geometry
        if circle := keys.circle:
            is_in_degrees = circle.lon is not None
            shape = shapely.Point(
                np.array([circle.lon, circle.lat] if is_in_degrees else [circle.x, circle.y])
            )
            points = shapely.get_coordinates(shape)
        else:
            points = np.reshape(keys.box or keys.polygon or [], (-1, 2))
            shape = (
                shapely.box(*points.min(axis=0), *points.max(axis=0)) if keys.box else shapely.Polygon(points)
            )
            is_in_degrees = self._plane.is_on_the_globe and not keys.crs and np.abs(points).max() <= 360
        system = (
            LON_LAT if is_in_degrees else named_system(keys.crs) if keys.crs else self._plane.roads_system
        )
        require_possible(points, system)
        return np.array([shape]), system
