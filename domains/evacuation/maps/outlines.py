"""The polygons of a fire's layer, whose perimeters may be drawn as closed lines."""

from collections.abc import Iterator

import numpy as np
import shapely

from ....adapters.kernel import Floats, Ints
from ....adapters.maps.layers import Shapes
from ....adapters.maps.systems import in_words
from ....core.errors import ScenarioError

_WIDEST_GAP = 0.02  # between the ends of a line that counts as closed, as a share of its length


def as_polygons(shapes: Shapes, minutes: Floats, features: Ints) -> tuple[Shapes, Floats]:
    """Valid polygons, and their minutes. `features` are the shapes' numbers, for messages.

    All within a closed line burns: nothing tells an unburnt island from a spot fire that was overrun.
    """
    parts, owners = shapely.get_parts(shapes, return_index=True)
    parts, within = shapely.get_parts(parts, return_index=True)  # a collection may hold multiple shapes
    is_drawn = ~shapely.is_empty(parts)
    parts, owners = parts[is_drawn], owners[within][is_drawn]
    dimensions, minutes, features = shapely.get_dimensions(parts), minutes[owners], features[owners]
    if (points := features[dimensions == 0]).size:
        raise ScenarioError(f"feature {points[0]}: it has a time, but is not a polygon or a closed line")
    polygons, times = list(parts[dimensions == 2]), list(minutes[dimensions == 2])
    for minute in np.unique(minutes[dimensions == 1]):
        chosen = (dimensions == 1) & (minutes == minute)
        enclosed = list(_enclosed(parts[chosen], features[chosen]))
        polygons += enclosed
        times += [minute] * len(enclosed)
    valid = np.array(polygons, object)
    is_invalid = ~shapely.is_valid(valid)
    valid[is_invalid] = shapely.make_valid(valid[is_invalid], method="structure")
    return valid, np.array(times)


def _enclosed(lines: Shapes, features: Ints) -> Iterator[shapely.Polygon]:
    """A perimeter may come in several lines, end to end."""
    is_closed = shapely.is_closed(lines)
    joined = shapely.get_parts(shapely.line_merge(shapely.MultiLineString(list(lines[~is_closed]))))
    for line in (*lines[is_closed], *joined):
        points = shapely.get_coordinates(line)
        if (gap := float(np.hypot(*(points[0] - points[-1])))) > _WIDEST_GAP * line.length:
            feature = features[~is_closed][shapely.intersects(lines[~is_closed], line)][0]
            raise ScenarioError(
                f"feature {feature}: it has a time, but is an open line, with ends {in_words(gap)} apart; "
                "close it around the ground that has burnt"
            )
        yield shapely.Polygon(np.vstack([points, points[:1], points[:1]]))
