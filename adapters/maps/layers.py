"""The features of a map layer, in any of its formats. Messages leave the file's name to the caller."""

import json
import reprlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry import shape

from ...core.errors import ScenarioError
from .archives import Members, unpacked
from .files import GEOJSON_SUFFIXES, UNPACKED_SUFFIXES
from .gdal import OSM_SUFFIXES, Features, GdalFile
from .systems import LON_LAT, Plane, System, named_system, require_possible, stored_system

_DIMENSIONS = {"Point": 0, "Line": 1, "Polygon": 2}
_GATHERERS = (shapely.multipoints, shapely.multilinestrings, shapely.multipolygons)  # by dimension

Shapes = NDArray[np.object_]


@dataclass(frozen=True, eq=False)
class Layer:
    shapes: Shapes  # None where a feature has none
    fields: dict[str, list[Any]]  # by name, a value for each feature; None where it has none
    system: System

    def field(self, name: str) -> list[Any] | None:
        """In any case, since shapefiles often have theirs in capitals."""
        alike = (values for key, values in self.fields.items() if key.lower() == name.lower())
        return self.fields.get(name) or next(alike, None)

    def are(self, kind: str) -> NDArray[np.bool_]:
        return np.asarray((shapely.get_dimensions(self.shapes) == _DIMENSIONS[kind]) & self.have_shapes)

    @property
    def have_shapes(self) -> NDArray[np.bool_]:
        return np.asarray(shapely.get_num_coordinates(self.shapes) > 0)


class _Offer(NamedTuple):
    """One of a file's layers."""

    name: str
    suffix: str
    kinds: list[str]  # of shape that it may hold
    read: Callable[[], Features]


def read_layer(file: Path, kind: str | Sequence[str], *, layer: str | None, crs: str | None) -> Layer:
    """It holds at least one feature of a kind: Point, Line or Polygon. `crs` overrides the file's.

    Of several kinds, the earlier decides among a file's layers. Dates are ISO text, with any time zone.
    """
    kinds = [kind] if isinstance(kind, str) else list(kind)
    with unpacked(file, UNPACKED_SUFFIXES, layer) as members:
        offers = [offer for name in members for offer in _offers(name, members)]
        chosen = _chosen(offers, kinds, layer)
        if chosen[0].suffix in OSM_SUFFIXES and kinds[0] != "Line":
            raise ScenarioError("an OpenStreetMap extract gives only roads")
        shapes, fields, own = _together([offer.read() for offer in chosen])
    if crs is not None:
        system = named_system(crs)
    elif chosen[0].suffix in GEOJSON_SUFFIXES:
        system = named_system(own) if own else LON_LAT
    else:
        system = stored_system(own) if own and "Undefined geographic SRS" not in own else None
    for at in np.flatnonzero(shapely.get_type_id(shapes) == shapely.GeometryType.GEOMETRYCOLLECTION):
        shapes[at] = _parts_of_kind(shapes[at], kinds)
    read = Layer(shapes, fields, system)
    if not any(read.are(one).any() for one in kinds):
        others = sorted({one.geom_type for one in shapes[read.have_shapes]})
        wanted = " or ".join(f"{one.lower()}s" for one in kinds)
        raise ScenarioError(f"it has no {wanted}" + (f", only {', '.join(others)}" if others else ""))
    require_possible(shapely.get_coordinates(shapes), system)
    return read


def laid_on(plane: Plane, shapes: Shapes, system: System) -> Shapes:
    return np.asarray(shapely.transform(shapes, lambda points: plane.onto(points, system)))


def _from_json(file: Path) -> Features:
    """Not through GDAL, which would fetch a linked CRS, and retype a field that mixes numbers and text."""
    try:  # the hook lets other threads, and Ctrl-C, have their turn
        document = json.loads(file.read_bytes(), object_hook=lambda mapping: mapping)
    except (ValueError, RecursionError) as error:
        raise ScenarioError(f"this is not JSON: {error}") from None
    try:
        features = [document] if document["type"] == "Feature" else list(document["features"])
        properties = [dict(feature.get("properties") or {}) for feature in features]
        own = str(document["crs"]["properties"]["name"]) if document.get("crs") else None
    except (AttributeError, LookupError, TypeError, ValueError):
        raise ScenarioError("this is not a GeoJSON FeatureCollection, or its 'crs' has no name") from None
    geometries = [feature.get("geometry") for feature in features]
    shapes = _plain_lines(geometries)
    for number in np.flatnonzero(shapely.is_missing(shapes)).tolist():
        try:
            with np.errstate(invalid="ignore"):
                shapes[number] = shape(geometries[number]) if geometries[number] else None
        except (
            AttributeError,
            LookupError,
            OverflowError,
            TypeError,
            ValueError,
            shapely.errors.ShapelyError,
        ):
            raise ScenarioError(f"feature {number + 1}: its geometry is malformed") from None
    names = dict.fromkeys(name for own_properties in properties for name in own_properties)
    return Features(shapes, {name: [one.get(name) for one in properties] for name in names}, own)


def _plain_lines(geometries: list[Any]) -> Shapes:
    """A road layer's many lines are made at once. Other shapes are None, as all are if any line is odd."""
    shapes = np.full(len(geometries), None)
    with suppress(LookupError, OverflowError, TypeError, ValueError, shapely.errors.ShapelyError):
        lines = {
            at: one["coordinates"] for at, one in enumerate(geometries) if one and one["type"] == "LineString"
        }
        points = np.array([point for line in lines.values() for point in line], np.float64)
        with np.errstate(invalid="ignore"):
            shapely.linestrings(points, indices=np.repeat([*lines], [*map(len, lines.values())]), out=shapes)
    return shapes


def _offers(name: PurePosixPath, members: Members) -> Iterator[_Offer]:
    file, suffix = members[name], name.suffix.lower()
    title = name.stem if sum(other.stem == name.stem for other in members) == 1 else str(name)
    if suffix in GEOJSON_SUFFIXES:
        yield _already_read(title, suffix, _from_json(file))
        return
    source = GdalFile(file, name, members)
    for layer, shapes in source.layers():
        if suffix == ".kml":  # its folders declare no type, and one with no name takes the file's
            yield _already_read(title if layer == file.stem else layer, suffix, source.read(layer))
        else:
            kinds = [kind for kind in _DIMENSIONS if kind in shapes]
            yield _Offer(layer if suffix == ".gpkg" else title, suffix, kinds, partial(source.read, layer))


def _already_read(name: str, suffix: str, features: Features) -> _Offer:
    found = set(shapely.get_dimensions(shapely.get_parts(features.shapes)).tolist())
    return _Offer(
        name, suffix, [kind for kind in _DIMENSIONS if _DIMENSIONS[kind] in found], lambda: features
    )


def _chosen(offers: list[_Offer], kinds: list[str], named: str | None) -> list[_Offer]:
    if not offers:
        raise ScenarioError(f"it has no {kinds[0].lower()}s")
    fitting = [offer for offer in offers if named in (None, offer.name)]
    if "Polygon" in kinds and fitting and all(offer.suffix == ".kml" for offer in fitting):
        # A fire often has a folder for each time, and none of them may be missed.
        return [offer for offer in fitting if set(offer.kinds) & set(kinds)] or fitting
    by_kind = ([offer for offer in fitting if kind in offer.kinds] for kind in kinds)
    if len(fitting := next(filter(None, by_kind), fitting)) == 1:
        return fitting
    fault = "choose a layer with 'layer'" if named is None else f"there is no layer {reprlib.repr(named)}"
    if named is not None and fitting:
        fault = f"several layers are called {reprlib.repr(named)}"
    raise ScenarioError(f"{fault}; the layers are: {', '.join(offer.name for offer in offers[:50])}")


def _together(layers: list[Features]) -> Features:
    fields = {
        name: [value for one in layers for value in one.fields.get(name, [None] * len(one.shapes))]
        for name in dict.fromkeys(name for one in layers for name in one.fields)
    }
    return Features(np.concatenate([one.shapes for one in layers]), fields, layers[0].crs)


def _parts_of_kind(collection: Any, kinds: list[str]) -> Any:
    """Without, say, the point that carries a polygon's label."""
    parts = shapely.get_parts(collection)
    while (shapely.get_type_id(parts) >= shapely.GeometryType.MULTIPOINT).any():
        parts = shapely.get_parts(parts)
    by_dimension = {
        _DIMENSIONS[kind]: parts[shapely.get_dimensions(parts) == _DIMENSIONS[kind]] for kind in kinds
    }
    kept = [_GATHERERS[dimension](alike) for dimension, alike in by_dimension.items() if len(alike)]
    return kept[0] if len(kept) == 1 else shapely.geometrycollections(kept) if kept else collection
