"""Which files are map layers, and the optional libraries that read them."""

from importlib import import_module
from pathlib import Path

from ...core.errors import ScenarioError
from ..extras import missing_extra

GEOJSON_SUFFIXES = (".geojson", ".json")
LAYER_SUFFIXES = (*GEOJSON_SUFFIXES, ".gpkg", ".shp")
LAYER_FORMATS = "GeoJSON, a GeoPackage (.gpkg) or a shapefile (.shp)"
_SHAPEFILE_PARTS = (".shx", ".dbf", ".prj", ".cpg")


def require(*libraries: str) -> None:
    for library in libraries:
        try:
            import_module(library)
        except ImportError:
            raise missing_extra(f"map files need {library}", "geo") from None


def with_parts(file: Path) -> list[Path]:
    """A layer and, for a shapefile, the files beside it that belong to it."""
    wanted = {file.stem.lower() + part for part in _SHAPEFILE_PARTS if file.suffix.lower() == ".shp"}
    return [file, *sorted(beside for beside in file.parent.iterdir() if beside.name.lower() in wanted)]


def wrong_format(file: Path, formats: str) -> ScenarioError:
    remedies = {".zip": "unpack it", ".gz": "unpack it", ".dbf": "name the .shp file"}
    remedies |= dict.fromkeys((".xlsx", ".xls", ".ods"), "save it as CSV")
    return ScenarioError(f"this is not {formats}; {remedies.get(file.suffix.lower(), 'convert it')}")
