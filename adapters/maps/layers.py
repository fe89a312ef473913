"""The features of a GeoJSON file, a GeoPackage or a shapefile. Messages leave its name to the caller."""

import json
import reprlib
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry import shape

from ...core.errors import ScenarioError
from .files import GEOJSON_SUFFIXES, require, with_parts
from .systems import LON_LAT, Plane, System, named_system, require_possible, stored_system

MAX_MEGABYTES = 500
# GDAL chooses a driver by content, and some formats can point at other files and at servers.
_SIGNATURES = {".gpkg": (b"SQLite format 3\0", "a GeoPackage"), ".shp": (b"\0\0\x27\x0a", "a shapefile")}
_DIMENSIONS = {"Point": 0, "Line": 1, "Polygon": 2}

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


def read_layer(file: Path, kind: str, *, layer: str | None, crs: str | None) -> Layer:
    """It holds at least one feature of the kind: Point, Line or Polygon. `crs` overrides the file's."""
    require_small(file)
    is_json = file.suffix.lower() in GEOJSON_SUFFIXES
    if layer is not None and file.suffix.lower() != ".gpkg":
        raise ScenarioError("'layer' is only for a GeoPackage")
    shapes, fields, own = _from_json(file) if is_json else _from_gdal(file, kind, layer)
    if crs is not None:
        system = named_system(crs)
    elif is_json:
        system = named_system(own) if own else LON_LAT
    else:
        system = stored_system(own) if own and "Undefined geographic SRS" not in own else None
    read = Layer(shapes, fields, system)
    if not read.are(kind).any():
        others = sorted({one.geom_type for one in shapes[read.have_shapes]})
        raise ScenarioError(f"it has no {kind.lower()}s" + (f", only {', '.join(others)}" if others else ""))
    require_possible(shapely.get_coordinates(shapes), system)
    return read


def require_small(file: Path) -> None:
    if file.stat().st_size > MAX_MEGABYTES * 2**20:
        raise ScenarioError(f"the file is larger than the limit of {MAX_MEGABYTES} MB; cut it to the town")


def laid_on(plane: Plane, shapes: Shapes, system: System) -> Shapes:
    return np.asarray(shapely.transform(shapes, lambda points: plane.onto(points, system)))


def _from_json(file: Path) -> tuple[Shapes, dict[str, list[Any]], str | None]:
    """Not through GDAL, which would fetch a linked CRS, and retype a field that mixes numbers and text."""
    try:
        document = json.loads(file.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ScenarioError(f"this is not JSON: {error}") from None
    try:
        features = [document] if document["type"] == "Feature" else list(document["features"])
        properties = [dict(feature.get("properties") or {}) for feature in features]
        own = str(document["crs"]["properties"]["name"]) if document.get("crs") else None
    except (AttributeError, LookupError, TypeError, ValueError):
        raise ScenarioError("this is not a GeoJSON FeatureCollection, or its 'crs' has no name") from None
    shapes = np.full(len(features), None)
    for number, feature in enumerate(features):
        try:
            with np.errstate(invalid="ignore"):
                shapes[number] = shape(feature["geometry"]) if feature.get("geometry") else None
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
    return shapes, {name: [one.get(name) for one in properties] for name in names}, own


def _from_gdal(file: Path, kind: str, layer: str | None) -> tuple[Shapes, dict[str, list[Any]], str | None]:
    signature, title = _SIGNATURES[file.suffix.lower()]
    with file.open("rb") as stream:
        if stream.read(len(signature)) != signature:
            raise ScenarioError(f"this is not {title}")
    for part in (".shx", ".dbf") if file.suffix.lower() == ".shp" else ():
        if part not in [beside.suffix.lower() for beside in with_parts(file)]:
            raise ScenarioError(f"{file.stem}{part} is missing; a shapefile's files must stay together")
    require("pyogrio")
    import pyogrio

    try:
        with warnings.catch_warnings(action="ignore"):  # of unclosed rings, which are closed below
            chosen = _chosen_layer(pyogrio.list_layers(file).tolist(), kind, layer)
            about, _, stored, columns = pyogrio.raw.read(file, layer=chosen, force_2d=True)
    except (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError, UnicodeError) as error:
        raise ScenarioError(
            f"cannot be read as {title}: {str(error).replace(str(file), file.name)}"
        ) from None
    fields = {name: _plain(column) for name, column in zip(about["fields"], columns, strict=True)}
    return shapely.from_wkb(stored, on_invalid="fix"), fields, about["crs"]


def _chosen_layer(layers: list[list[Any]], kind: str, named: str | None) -> str:
    types = {str(name): shapes for name, shapes in layers if shapes}
    fitting = [name for name, shapes in types.items() if kind in shapes] or list(types)
    if named in types or (named is None and len(fitting) == 1):
        return named or fitting[0]
    fault = "choose a layer with 'layer'" if named is None else f"there is no layer {reprlib.repr(named)}"
    raise ScenarioError(f"{fault}; the layers are: {', '.join(types) or 'none'}")


def _plain(column: NDArray[Any]) -> list[Any]:
    if column.dtype == np.float32:  # by its shortest spelling, or 0.35 hours would fall short of 21 minutes
        column = column.astype(str).astype(np.float64)
    return [None if value != value else value for value in column.tolist()]
