"""Tells an earlier output, which may be replaced, from a file that is something else."""

import csv
import os
import re
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from ...core.model_files import SIGNATURE

DETAIL_PREFIX = "detail_"  # before a heading of the user's in a timetable, to tell it from ours
LAYER_DESCRIPTION = "Written by emberplan"

_TELLING_BYTES = 2**18
_TIMETABLE_HEADINGS = re.compile(
    "truck,truck_name,trip,stop,number,name,place,arrive_min,leave_min,turn,people,load,spare_min,"
    "road_spare_min,tightest_road,streets,moved_m"
    r"(,(lon|lat|x|y|stranded|left_behind|warnings|roads|streets)(_\d+)?"
    "|,(arrive_time|leave_time|wheelchairs|wheelchair_load|received|capacity|fire|road_fire|from_truck|done))*"
)


@dataclass(frozen=True)
class OutputKind:
    name: str  # completes "this is no earlier ..."
    recognises: Callable[[Path], bool]  # given a regular file; may raise OSError


def beginning_with(name: str, pattern: bytes) -> OutputKind:
    """The kind whose files match this expression at their start. An empty file is of every such kind."""

    def recognises(file: Path) -> bool:
        with file.open("rb") as stream:
            start = stream.read(_TELLING_BYTES)
        return not start or re.match(pattern, start, re.DOTALL) is not None

    return OutputKind(name, recognises)


def _is_arrival_raster(file: Path) -> bool:
    """GDAL puts the band's description before the cells or after them."""
    with file.open("rb") as stream:
        start = stream.read(_TELLING_BYTES)
        stream.seek(max(0, os.path.getsize(file) - _TELLING_BYTES))
        ends = start + stream.read()
    return not start or (start.startswith((b"II", b"MM")) and b"simulated arrival of fire" in ends)


def _is_timetable(file: Path) -> bool:
    """Not once somebody has added a column, or has moved rows and emptied their turns."""
    with file.open(encoding="utf-8", errors="replace", newline="") as stream:
        try:
            rows = csv.DictReader(stream, restval="")
            headings = (one for one in rows.fieldnames or () if not one.startswith(DETAIL_PREFIX))
            is_ours = _TIMETABLE_HEADINGS.fullmatch(",".join(headings))
            return not rows.fieldnames or bool(is_ours and all(row["turn"] for row in rows))
        except csv.Error:
            return False


def _is_our_geopackage(file: Path) -> bool:
    """Not once somebody has added a layer."""
    import sqlite3

    try:
        with closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True)) as database:
            layers = set(database.execute("SELECT description FROM gpkg_contents"))
    except sqlite3.Error:
        return not os.path.getsize(file)
    return layers == {(LAYER_DESCRIPTION,)}


# Several objects are somebody's collection of results.
RESULT = beginning_with("result", rb'\{\s*"format": ?\d+,\s*"name"(?!.*\n\{)')
CERTIFICATE = beginning_with("certificate", rb'\{\s*"format": ?\d+,\s*"claim"')
MODEL = beginning_with("model", rb'(name: "|\n.{1,2})(rescue|evacuation|convoy|parking|route): ')
MODEL_TEXT = beginning_with("model", rb"[*\\%;]+ " + SIGNATURE.encode())

_RASTER = OutputKind("raster of arrival times", _is_arrival_raster)
_BY_SUFFIX = {
    ".png": beginning_with("plot", rb"\x89PNG.{,100}Software\0emberplan"),
    ".svg": beginning_with("plot", rb"<\?xml.{,1000}<dc:title>emberplan"),
    ".gif": beginning_with("animation", rb"GIF89a.{,900}!\xfe\x09emberplan"),
    ".html": beginning_with("page", rb'<!doctype html>.{,300}<meta name="generator" content="emberplan">'),
    ".geojson": beginning_with("route or plan", rb'\{"type": "FeatureCollection", .{,2000}"solver": '),
    ".csv": OutputKind("unedited timetable", _is_timetable),
    ".gpkg": OutputKind("GeoPackage of a plan", _is_our_geopackage),
    ".gpx": beginning_with("route or plan", rb'<\?xml.{,200}creator="emberplan"'),
    ".tif": _RASTER,
    ".tiff": _RASTER,
}


def kind_by_suffix(file: Path) -> OutputKind:
    """Of a picture or an export, whose suffix has been checked."""
    return _BY_SUFFIX[file.suffix.lower()]
