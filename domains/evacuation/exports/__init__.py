"""An evacuation plan for a GIS, a GPS receiver or a spreadsheet."""

import json
from collections.abc import Callable
from pathlib import Path

from ....adapters.maps.files import require
from ....adapters.outputs.result_files import write_text
from ....core.errors import ScenarioError
from ....core.results import Result
from ..rules import EvacuationProblem
from .drivers_csv import write_timetable
from .features import features_of
from .gpx import write_gpx
from .rows import Row

_SUMMARY = ("solver", "method", "name", "status", "lost", "cost", "length", "warnings")
_LAYERS = {
    "trip": "trips",
    "stop": "stops",
    "left behind": "left_behind",
    "unusable shelter": "unusable_shelters",
}


def exporter(file: Path, problem: EvacuationProblem) -> Callable[[Result], None]:
    """Refuses now what it could not write after a long solve. The sheets are a view, and not made here."""
    suffix, geography = file.suffix.lower(), problem.geography
    if suffix == ".csv":
        return lambda result: write_timetable(file, problem, result)
    if suffix not in _MAP_FORMATS:
        raise ScenarioError(f"{file}: end the name of an export in .html, .gpkg, .gpx, .geojson or .csv")
    name, write = _MAP_FORMATS[suffix]
    if geography is None or geography.crs is None:
        raise ScenarioError(
            f"{file}: {name} needs longitudes and latitudes, and these roads have none; "
            "a .csv export writes the timetable"
        )
    if suffix == ".gpkg":
        require("pyogrio")
    return lambda result: write(file, result, features_of(problem, geography, result))


def _write_geojson(file: Path, result: Result, features: list[Row]) -> None:
    summary = result.to_dict()
    about = {key: summary.get(key) for key in _SUMMARY}
    collection = {"type": "FeatureCollection", "emberplan": about, "features": features}
    write_text(file, json.dumps(collection) + "\n")


def _write_geopackage(file: Path, result: Result, features: list[Row]) -> None:
    from ....adapters.outputs.geopackages import write_geopackage

    layers: dict[str, list[Row]] = {}
    for feature in features:
        layers.setdefault(_LAYERS[feature["properties"]["feature"]], []).append(feature)
    write_geopackage(file, layers)


_MAP_FORMATS: dict[str, tuple[str, Callable[[Path, Result, list[Row]], None]]] = {
    ".geojson": ("GeoJSON", _write_geojson),
    ".gpkg": ("a GeoPackage", _write_geopackage),
    ".gpx": ("GPX", write_gpx),
}
