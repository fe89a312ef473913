"""Which files are map layers, and the optional libraries that read them."""

from importlib import import_module
from pathlib import Path

from ...core.errors import ScenarioError
from ..extras import missing_extra

MAX_MEGABYTES = 500
GEOJSON_SUFFIXES = (".geojson", ".json")
UNPACKED_SUFFIXES = (*GEOJSON_SUFFIXES, ".gpkg", ".shp", ".kml", ".osm", ".pbf")
LAYER_SUFFIXES = (*UNPACKED_SUFFIXES, ".zip", ".kmz", ".gz", ".bz2")
LAYER_FORMATS = "GeoJSON, a GeoPackage (.gpkg), a shapefile (.shp), KML or an OpenStreetMap extract"
SHAPEFILE_PARTS = (".shx", ".dbf", ".prj", ".cpg")


def require(*libraries: str) -> None:
    for library in libraries:
        try:
            import_module(library)
        except ImportError:
            raise missing_extra(f"map files need {library}", "geo") from None


def require_small(file: Path) -> None:
    if file.stat().st_size > MAX_MEGABYTES * 2**20:
        raise ScenarioError(f"the file is larger than the limit of {MAX_MEGABYTES} MB; cut it to the town")


def is_layer(file: Path) -> bool:
    """By its name. Compressed GraphML is none."""
    return file.suffix.lower() in LAYER_SUFFIXES and not file.stem.lower().endswith(".graphml")


def with_parts(file: Path) -> list[Path]:
    """A layer and, for a shapefile, the files beside it that belong to it."""
    wanted = {file.stem.lower() + part for part in SHAPEFILE_PARTS if file.suffix.lower() == ".shp"}
    return [file, *sorted(beside for beside in file.parent.iterdir() if beside.name.lower() in wanted)]


def wrong_format(file: Path, formats: str) -> ScenarioError:
    remedies = dict.fromkeys((".7z", ".rar", ".tar", ".tgz", ".xz", ".zip", ".gz"), "unpack it")
    remedies |= dict.fromkeys(SHAPEFILE_PARTS, "name the .shp file")
    return ScenarioError(f"this is not {formats}; {remedies.get(file.suffix.lower(), 'convert it')}")
