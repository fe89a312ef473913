"""The layers that GDAL reads for us, from files that cannot send it elsewhere."""

import re
import reprlib
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import shapely
from numpy.typing import NDArray

from ...core.errors import ScenarioError
from .files import require, with_parts
from .osm_ways import mend

# GDAL chooses a driver by content, and some formats can point at other files and at servers.
_XML = rb"(?!.*(?:<OGR|opengis\.net/gml|<csw:))(?:\xef\xbb\xbf)?(?>\s+|<\?.*?\?>|<!--.*?-->)*+<"
_SIGNATURES = {
    ".gpkg": (rb"SQLite format 3\0", "a GeoPackage"),
    ".shp": (rb"\0\0\x27\x0a", "a shapefile"),
    ".kml": (_XML + rb"(\w+:)?kml[\s>]", "KML"),
    ".osm": (_XML + rb"osm[\s>]", "an OpenStreetMap extract"),
    ".pbf": (rb"\0\0\0.\n\tOSMHeader", "an OpenStreetMap extract"),
}
_HEAD = 16_384  # bytes, more than GDAL looks at
OSM_SUFFIXES = (".osm", ".pbf")
# By default GDAL takes a loop of road for an area if it also has a tag such as `amenity`.
_OSM_SETTINGS = """[general]
closed_ways_are_polygons=building
[lines]
osm_id=yes
attributes=name,highway,waterway,aerialway,barrier,man_made,railway
"""
_KML_DISPLAY = ("altitudeMode", "tessellate", "extrude", "visibility", "drawOrder", "icon")


class Features(NamedTuple):
    shapes: NDArray[np.object_]
    fields: dict[str, list[Any]]
    crs: str | None


class GdalFile:
    def __init__(self, file: Path, name: PurePosixPath, beside: Collection[PurePosixPath]) -> None:
        """`name` is the user's for it, and `beside` those of the files that are read with it."""
        self._file, self._name, self._suffix = file, name, file.suffix.lower()
        signature, self._title = _SIGNATURES[self._suffix]
        with file.open("rb") as stream:
            if not re.match(signature, stream.read(_HEAD), re.DOTALL):
                raise ScenarioError(f"this is not {self._title}")
        for part in (".shx", ".dbf") if self._suffix == ".shp" else ():
            if part not in [one.suffix.lower() for one in with_parts(file)]:
                raise ScenarioError(f"{name.stem}{part} is missing; a shapefile's files must stay together")
        if self._suffix == ".kml":
            _require_no_links(file, {one.name for one in beside})

    def layers(self) -> list[tuple[str, str]]:
        """The name of each, and the type of its shapes as GDAL calls it."""
        if self._suffix in OSM_SUFFIXES:
            return [("lines", "LineString")]
        with self._library() as pyogrio:
            return [(str(name), shapes) for name, shapes in pyogrio.list_layers(self._file) if shapes]

    def read(self, layer: str) -> Features:
        with self._library() as pyogrio, self._options() as options:
            about, _, stored, columns = pyogrio.raw.read(
                self._file, layer=layer, force_2d=True, datetime_as_string=True, **options
            )
        fields = {name: _plain(column) for name, column in zip(about["fields"], columns, strict=True)}
        if self._suffix == ".kml":  # GDAL gives every folder the same dozen fields, used or not
            fields = {
                name: values
                for name, values in fields.items()
                if name not in _KML_DISPLAY and any(value not in (None, "") for value in values)
            }
        shapes = shapely.from_wkb(stored, on_invalid="fix")
        if self._suffix == ".osm":
            mend(self._file, shapes, fields["osm_id"])
        return Features(shapes, fields, about["crs"])

    @contextmanager
    def _options(self) -> Iterator[dict[str, str]]:
        if self._suffix not in OSM_SUFFIXES:
            yield {}
            return
        with TemporaryDirectory(prefix="emberplan-") as folder:
            (settings := Path(folder, "osmconf.ini")).write_text(_OSM_SETTINGS)
            # GDAL's own index loses nodes whose ids are negative or out of order, as editors save them.
            yield {"CONFIG_FILE": str(settings), "USE_CUSTOM_INDEXING": "NO"}

    @contextmanager
    def _library(self) -> Iterator[Any]:
        require("pyogrio")
        import pyogrio

        try:
            with warnings.catch_warnings(action="ignore"):  # of unclosed rings, which shapely closes
                yield pyogrio
        except (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError, UnicodeError) as error:
            cause = str(error).replace(str(self._file), self._name.name)
            raise ScenarioError(f"cannot be read as {self._title}: {cause}") from None


def _require_no_links(file: Path, beside: Collection[str]) -> None:
    """GDAL passes over a link in silence, and with it perhaps a part of the fire."""
    try:
        links = ElementTree.parse(file).findall(".//{*}NetworkLink//{*}href")
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise ScenarioError(f"cannot be read as KML: {error}") from None
    for link in links:
        if ":" in (target := unquote(link.text or "").strip()) or PurePosixPath(target).name not in beside:
            raise ScenarioError(
                f"it links to {reprlib.repr(target)}, and links are not followed; "
                "save what the link shows into the file, or delete the link"
            )


def _plain(column: NDArray[Any]) -> list[Any]:
    if column.dtype == np.float32:  # by its shortest spelling, or 0.35 hours would fall short of 21 minutes
        column = column.astype(str).astype(np.float64)
    elif column.dtype.kind == "M":
        return [None if day == "NaT" else day for day in np.datetime_as_string(column).tolist()]
    return [None if isinstance(value, float) and value != value else value for value in column.tolist()]
