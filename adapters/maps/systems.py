"""Coordinate reference systems, and the plane in ground metres on which a town is measured."""

import re
import reprlib
from functools import lru_cache
from typing import Any

import numpy as np
from pyproj import CRS, Transformer, network
from pyproj.exceptions import ProjError

from ...core.errors import ScenarioError
from ..kernel import Floats

System = CRS | None  # None: metres on a grid of the user's own, which is nowhere on the globe

LON_LAT = CRS.from_epsg(4326)
_DEGREES_PAST_AREA_OF_USE = 15  # systems are often used somewhat beyond their own zone
_GIVE_CRS = "give its true one, as in {file: ..., crs: EPSG:32754}"


def named_system(name: str) -> System:
    """From what a scenario or a GeoJSON file calls it."""
    if name.lower() in ("metres", "meters"):
        return None
    if name.upper().endswith("CRS84") or name.upper().replace(" ", "") == "WGS84":
        return LON_LAT
    if code := re.fullmatch(r"(?:(?:urn:ogc:def:crs:)?EPSG:(?:[\d.]*:)? ?)?(\d{4,6})", name, re.IGNORECASE):
        return stored_system(f"EPSG:{code[1]}")
    raise ScenarioError(
        f"the CRS must be an EPSG code, such as EPSG:32612, or metres, not {reprlib.repr(name)}"
    )


def stored_system(text: str) -> System:
    try:
        system = CRS.from_user_input(text.removeprefix("+init="))
    except ProjError:
        raise ScenarioError(f"the CRS {reprlib.repr(text)} is not known; {_GIVE_CRS}") from None
    return system if system.is_geographic or system.is_projected else None


def could_be_degrees(points: Floats) -> bool:
    return bool((np.abs(points) <= (360, 90)).all())


def require_possible(points: Floats, system: System) -> None:
    """Refuse coordinates that cannot be in the system that is claimed for them."""
    if not np.isfinite(points).all():
        raise ScenarioError("some coordinates are not finite numbers")
    if system is None or not len(points):
        return
    odd = points[np.abs(points[:, 1]).argmax()]
    if system.is_geographic and could_be_degrees(points):
        return
    if system.is_geographic and could_be_degrees(points[:, ::-1]):
        raise ScenarioError(f"a latitude of {odd[1]:.10g} is impossible; longitude and latitude look swapped")
    fault = f"coordinates such as ({odd[0]:.10g}, {odd[1]:.10g}) cannot be in its CRS, {_title(system)}"
    if system.is_geographic:
        raise ScenarioError(f"{fault}, which is in degrees; {_GIVE_CRS}")
    if could_be_degrees(points):
        raise ScenarioError(
            f"{fault}; if they are longitude and latitude, write {{file: ..., crs: EPSG:4326}}"
        )
    middle = _moved(np.median(points, axis=0, keepdims=True), system, LON_LAT)[0]
    if not (np.isfinite(middle).all() and _is_used_near(system, *middle)):
        raise ScenarioError(f"{fault}; {_GIVE_CRS}")


class Plane:
    """A stereographic projection about the town's middle, true to 1 part in 10,000 within 120 km."""

    def __init__(self, points: Floats, system: System) -> None:
        self.roads_system: System = system
        self._own: System = None
        if system is not None:
            middle = points[np.argsort(points[:, 0])[len(points) // 2]]  # a mean would fail at 180 degrees
            lon, lat = _moved(middle[None], system, LON_LAT)[0]
            self._own = CRS.from_dict({"proj": "sterea", "lon_0": lon, "lat_0": lat, "datum": "WGS84"})

    @property
    def is_on_the_globe(self) -> bool:
        return self._own is not None

    def onto(self, points: Floats, system: System) -> Floats:
        if system is None and self.is_on_the_globe:
            raise ScenarioError(f"it has no CRS, so it cannot be laid over the roads; {_GIVE_CRS}")
        if system is not None and not self.is_on_the_globe:
            raise ScenarioError("the roads have no CRS to match its own; write roads: {file: ..., crs: ...}")
        moved = _moved(points, system, self._own)
        if not np.isfinite(moved).all():
            raise ScenarioError(f"its coordinates lie outside what its CRS covers; {_GIVE_CRS}")
        return moved

    def back(self, points: Floats, system: System) -> Floats:
        return _moved(points, self._own, system)

    def shown(self, points: Floats) -> Floats:
        """As longitude and latitude, if it is on the globe."""
        return self.back(points, LON_LAT).round(7) if self.is_on_the_globe else points


def in_words(metres: float) -> str:
    if metres >= 1e6:
        return "more than 1,000 km"
    return f"{metres:,.0f} m" if metres < 10_000 else f"{metres / 1000:.0f} km"


def _moved(points: Floats, source: System, target: System) -> Floats:
    if source is None or target is None:
        return points
    return np.column_stack(_transformer(source.srs, target.srs).transform(*points.T.copy()))


@lru_cache(maxsize=16)
def _transformer(source: str, target: str) -> Any:
    network.set_network_enabled(False)  # type: ignore[attr-defined]  # PROJ can be set to download grids
    try:
        return Transformer.from_crs(source, target, always_xy=True)
    except ProjError:
        raise ScenarioError(f"its CRS cannot be converted to longitude and latitude; {_GIVE_CRS}") from None


def _is_used_near(system: CRS, lon: float, lat: float) -> bool:
    if (area := system.area_of_use) is None:
        return True
    slack, width = _DEGREES_PAST_AREA_OF_USE, (area.east - area.west) % 360 or 360
    is_between = (lon - area.west + slack) % 360 <= width + 2 * slack
    return is_between and area.south - slack <= lat <= area.north + slack


def _title(system: CRS) -> str:
    return system.srs.upper() if re.fullmatch(r"epsg:\d+", system.srs, re.IGNORECASE) else system.name
