"""One band of a GeoTIFF, an SRTM tile or an ESRI ASCII grid."""

import re
import reprlib
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.errors import ScenarioError
from .ascii_grids import AsciiGrid
from .coordinates import named_crs
from .files import require_rasterio, sidecar
from .grids import Frame, Mask
from .sidecars import keyword, parse_crs, projection_text, read_auxiliary
from .units import in_metres, names_a_unit

# No other driver is ever tried: some formats, such as VRT, can point at other files and at servers.
_DRIVERS = {".tif": "GTiff", ".tiff": "GTiff", ".hgt": "SRTMHGT"}
_ASCII_SUFFIXES = (".asc", ".txt")
_KINDS = {
    "GTiff": "a GeoTIFF",
    "SRTMHGT": "an SRTM tile, which must be whole and keep a name such as N43W114.hgt",
}
_CACHE_BYTES = 32 * 2**20
_VERTICAL_UNIT = re.compile(r'AXIS\["[^"]*",(?:up|down),.*?LENGTHUNIT\["[^"]*",([\d.]+)')
_LOCAL_UNIT = re.compile(r'LOCAL_CS\[.*?UNIT\["([^"]*)",([\d.]+)')


@dataclass(kw_only=True)
class Raster:
    frame: Frame
    # The values of these rows and columns as they are stored, and where the file says that there are none.
    read: Callable[[range, range], tuple[NDArray[Any], Mask]]
    nodata: float | None
    scale: float
    offset: float
    unit_name: str
    own_crs: Any  # the file's, though it may give no place on the globe

    @property
    def height_unit(self) -> float | None:
        """In metres, if the band or the CRS declares it."""
        if names_a_unit(self.unit_name):
            if (metres := in_metres(self.unit_name)) is None:
                raise ScenarioError(
                    f"the raster's values are in {reprlib.repr(self.unit_name)}, which is no known unit of "
                    "length; if they are heights, add 'height_unit: metres' or their true unit"
                )
            return metres
        for system in filter(None, (self.own_crs, parse_crs(self.frame.crs) if self.frame.crs else None)):
            if vertical := _VERTICAL_UNIT.search(system.to_wkt(version="WKT2_2019")):
                return float(vertical[1])
        return None

    @property
    def local_unit(self) -> tuple[str, float] | None:
        """The name and metres of the map unit, if the CRS is only a site's own grid."""
        found = _LOCAL_UNIT.search(self.own_crs.to_wkt()) if self.own_crs and not self.frame.crs else None
        if found is None or re.search("unknown|degree", found[1], re.IGNORECASE):
            return None
        return found[1], float(found[2])


def equals(values: NDArray[Any], number: float) -> Mask:
    """Compares at the precision of the values, in which a number such as -9999.9 was stored."""
    with np.errstate(over="ignore"):
        return np.asarray(values == number)


@contextmanager
def open_raster(file: Path, *, band: int | None = None, crs: str | None = None) -> Iterator[Raster]:
    """`crs` is for a file that has none of its own."""
    driver = _DRIVERS.get(file.suffix.lower())
    if driver is None and file.suffix.lower() not in _ASCII_SUFFIXES:
        remedy = "unpack it" if file.suffix.lower() in (".zip", ".gz") else "convert it"
        raise ScenarioError(
            f"{file.name} is not a GeoTIFF (.tif), an ESRI ASCII grid (.asc) or an SRTM tile (.hgt); {remedy}"
        )
    require_rasterio()
    import rasterio
    from rasterio._err import CPLE_BaseError

    try:
        with rasterio.Env(GDAL_CACHEMAX=_CACHE_BYTES, GTIFF_REPORT_COMPD_CS=True), warnings.catch_warnings():
            warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
            if mask := sidecar(file, ".msk"):
                rasterio.open(mask, driver="GTiff").close()  # GDAL itself would open it with any driver
            if driver is None:
                yield _from_ascii_grid(file, band, crs)
            else:
                with rasterio.open(file, driver=driver) as dataset:
                    yield _from_dataset(dataset, file, _band(dataset, band, file), crs)
    except (rasterio.errors.RasterioError, rasterio.errors.CRSError, CPLE_BaseError) as error:
        kind = _KINDS[driver] if driver else "an ESRI ASCII grid"
        cause = str(error.__cause__ or error).replace(str(file), file.name)
        raise ScenarioError(f"{file.name} cannot be read as {kind}: {cause}") from None


def _from_dataset(dataset: Any, file: Path, band: int, named: str | None) -> Raster:
    nodata = dataset.nodatavals[band - 1]

    def read(rows: range, columns: range) -> tuple[NDArray[Any], Mask]:
        window = ((rows.start, rows.stop), (columns.start, columns.stop))
        values = dataset.read(band, window=window)
        missing = dataset.read_masks(band, window=window) == 0
        for alpha in _alpha_bands(dataset) - {band}:  # GDAL's mask heeds only some, and none beside nodata
            missing |= ~(dataset.read(alpha, window=window) > 0)
        return values, missing if nodata is None else missing | equals(values, nodata)

    transform = None if dataset.transform.is_identity else tuple(dataset.transform)[:6]
    if transform and not (np.isfinite(transform).all() and dataset.transform.determinant):
        raise ScenarioError("the raster's cells have no size")
    projection = "" if _is_on_the_globe(dataset.crs) else projection_text(file)
    own = _crs_beside(projection, file, named) or dataset.crs
    return Raster(
        frame=Frame(
            rows=dataset.height, columns=dataset.width, transform=transform, crs=_crs(own, named, file)
        ),
        read=read,
        nodata=nodata,
        scale=float(dataset.scales[band - 1]),
        offset=float(dataset.offsets[band - 1]),
        unit_name=dataset.units[band - 1] or keyword(projection, "zunits"),
        own_crs=own,
    )


def _from_ascii_grid(file: Path, band: int | None, named: str | None) -> Raster:
    import rasterio

    grid, auxiliary, mask = AsciiGrid(file), read_auxiliary(file), sidecar(file, ".msk")
    if band not in (None, 1):
        raise ScenarioError(f"{file.name} has no band {band}, only 1")

    def read(rows: range, columns: range) -> tuple[NDArray[Any], Mask]:
        values, missing = grid.read(rows, columns)
        if mask:
            with rasterio.open(mask, driver="GTiff") as dataset:
                if dataset.shape != (grid.rows, grid.columns):
                    raise ScenarioError(f"{mask.name} is not the size of {file.name}")
                window = ((rows.start, rows.stop), (columns.start, columns.stop))
                missing |= dataset.read(1, window=window) == 0
        return values, missing

    projection = projection_text(file) or auxiliary.crs_text
    own = _crs_beside(projection, file, named)
    in_arc_seconds = keyword(projection, "units").upper() == "DS"
    transform = tuple(term / 3600 for term in grid.transform) if in_arc_seconds else grid.transform
    return Raster(
        frame=Frame(rows=grid.rows, columns=grid.columns, transform=transform, crs=_crs(own, named, file)),
        read=read,
        nodata=grid.nodata,
        scale=auxiliary.scale,
        offset=auxiliary.offset,
        unit_name=auxiliary.unit or keyword(projection, "zunits"),
        own_crs=own,
    )


def _alpha_bands(dataset: Any) -> set[int]:
    return {index for index, colour in enumerate(dataset.colorinterp, start=1) if colour.name == "alpha"}


def _band(dataset: Any, band: int | None, file: Path) -> int:
    with_data = [index for index in dataset.indexes if index not in _alpha_bands(dataset)]
    if band is None and len(with_data) > 1:
        raise ScenarioError(
            f"{file.name} has {dataset.count} bands; unless it is only a picture, choose one with 'band'"
        )
    if (band := band or min(with_data, default=1)) > dataset.count:
        raise ScenarioError(f"{file.name} has no band {band}, only {dataset.count}")
    if "complex" in dataset.dtypes[band - 1]:
        raise ScenarioError(f"{file.name} holds complex numbers")
    return band


def _is_on_the_globe(system: Any) -> bool:
    return bool(system and (system.is_geographic or system.is_projected))


def _crs_beside(projection: str, file: Path, named: str | None) -> Any:
    system = parse_crs(projection) if projection else None
    if projection and not system and named is None:
        source = sidecar(file, ".prj") or sidecar(file, ".aux.xml") or file
        raise ScenarioError(
            f"the CRS in {source.name} is not understood; give its EPSG code, as in 'crs: EPSG:32612'"
        )
    return system


def _crs(own: Any, named: str | None, file: Path) -> str | None:
    if not _is_on_the_globe(own):
        if named is None and own and not re.search(r"LOCAL_CS\[|^VERT_CS\[", own.to_wkt()):
            raise ScenarioError(
                f"the CRS of {file.name} is neither a map projection nor longitude and latitude; "
                "give the right EPSG code, as in 'crs: EPSG:32612'"
            )
        return None if named is None else named_crs(named)
    if named is None:
        return str(own.to_wkt())
    wkt = named_crs(named)
    if own != own.from_wkt(wkt) and own.to_epsg() != own.from_wkt(wkt).to_epsg():
        raise ScenarioError(
            f"{file.name} declares another CRS than {named}; 'crs' is for a file that has none"
        )
    return wkt
