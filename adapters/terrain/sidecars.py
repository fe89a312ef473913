"""What the .prj and .aux.xml files beside a raster say about it."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ...core.errors import ScenarioError
from .coordinates import named_crs
from .files import sidecar

_ONE_CELL = b"ncols 1\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n0\n"


@dataclass(frozen=True, kw_only=True)
class Auxiliary:
    crs_text: str = ""
    unit: str = ""
    scale: float = 1.0
    offset: float = 0.0


def read_auxiliary(raster: Path) -> Auxiliary:
    if (file := sidecar(raster, ".aux.xml")) is None or not (text := _text(file)):
        return Auxiliary()
    try:
        root = ElementTree.fromstring(text)
        return Auxiliary(
            crs_text=root.findtext("SRS", "").strip(),
            unit=root.findtext("PAMRasterBand/UnitType", ""),
            scale=float(root.findtext("PAMRasterBand/Scale", "1")),
            offset=float(root.findtext("PAMRasterBand/Offset", "0")),
        )
    except (ElementTree.ParseError, ValueError) as error:
        raise ScenarioError(f"{file.name} cannot be read: {error}") from None


def projection_text(raster: Path) -> str:
    return _text(file) if (file := sidecar(raster, ".prj")) else ""


def keyword(projection: str, name: str) -> str:
    """A setting of a .prj in ArcInfo's form, which has lines such as 'Zunits FEET'."""
    found = re.search(rf"^[ \t]*{name}[ \t]+(\S+)", projection, re.IGNORECASE | re.MULTILINE)
    return found[1] if found else ""


def parse_crs(text: str) -> Any:
    """From WKT of any version, ArcInfo's keywords or an EPSG code. None if it is none of these."""
    from rasterio import CRS, MemoryFile
    from rasterio.errors import CRSError, RasterioError

    try:
        if keyword(text, "projection"):  # GDAL reads this form only from beside a grid
            with MemoryFile(_ONE_CELL, filename="cell.asc") as grid:
                folder = Path(grid.name).parent.name
                with MemoryFile(text.encode(), folder, "cell.prj"), grid.open(driver="AAIGrid") as dataset:
                    return dataset.crs
        return CRS.from_wkt(text if "[" in text else named_crs(text))
    except (CRSError, RasterioError, ScenarioError):
        return None


def _text(file: Path) -> str:
    try:
        data = file.read_bytes()
    except OSError as error:
        raise ScenarioError(f"{file.name} cannot be read: {error.strerror}") from None
    text = data.decode(json.detect_encoding(data), errors="replace")
    return "\n".join(line.strip() for line in text.splitlines()).strip("\n\0\x1a")
