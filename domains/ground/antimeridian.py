"""Lines in longitude and latitude, as GeoJSON wants them."""

import math
from collections.abc import Sequence

Point = tuple[float, float, float]  # longitude, latitude and height

PLACES = 8  # of a degree: about a millimetre


def cut_at_antimeridian(points: Sequence[Point]) -> list[list[Point]]:
    """As RFC 7946 asks in section 3.1.9, or a map would draw the step right round the world."""
    side = next((lon for lon, _, _ in points if abs(lon) != 180), 180.0)
    parts: list[list[Point]] = [[]]
    for lon, lat, height in points:
        edge = math.copysign(180, side)
        if abs(lon) != 180 and abs(lon - side) > 180:
            _, last_lat, last_height = parts[-1][-1]
            share = (edge - side) / (lon + 2 * edge - side)
            cut = (
                round(last_lat + share * (lat - last_lat), PLACES),
                round(last_height + share * (height - last_height), 3),
            )
            if side != edge:
                parts[-1].append((edge, *cut))
            parts.append([(-edge, *cut)])
        side = edge if abs(lon) == 180 else lon
        parts[-1].append((side, lat, height))
    return parts
