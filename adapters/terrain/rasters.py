"""One band of a GeoTIFF or an ESRI ASCII grid, through rasterio."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.errors import ScenarioError
from .ascii_grids import require_whole_grid, without_byte_order_mark
from .coordinates import named_crs
from .files import require_rasterio, with_sidecars
from .grids import Frame, Mask

FOOT, SURVEY_FOOT = 0.3048, 1200 / 3937

# No other driver is ever tried: some formats, such as VRT, can point at other files and at servers.
_ASCII = {"driver": "AAIGrid", "DATATYPE": "Float64"}
_DRIVERS = {".tif": {"driver": "GTiff"}, ".tiff": {"driver": "GTiff"}, ".asc": _ASCII, ".txt": _ASCII}
_CACHE_BYTES = 32 * 2**20
_VERTICAL_UNIT = re.compile(r'VERT_CS\[.*?UNIT\["[^"]*",([\d.]+)')


class Raster:
    def __init__(self, dataset: Any, band: int, crs: str | None) -> None:
        self._dataset, self._band = dataset, band
        self._is_unchecked_text = dataset.driver == "AAIGrid"
        transform = None if dataset.transform.is_identity else tuple(dataset.transform)[:6]
        if transform and not (np.isfinite(transform).all() and dataset.transform.determinant):
            raise ScenarioError("the raster's cells have no size")
        self.frame = Frame(rows=dataset.height, columns=dataset.width, transform=transform, crs=crs)
        self.scale, self.offset = float(dataset.scales[band - 1]), float(dataset.offsets[band - 1])
        self.nodata: float | None = dataset.nodatavals[band - 1]

    @property
    def height_unit(self) -> float | None:
        """In metres, if the band or the CRS declares it."""
        unit = (self._dataset.units[self._band - 1] or "").lower()
        if re.search(r"f(oo|ee)?t", unit):
            return SURVEY_FOOT if "us" in unit else FOOT
        if re.fullmatch(r"m|met(re|er)s?", unit):
            return 1.0
        vertical = _VERTICAL_UNIT.search(self.frame.crs or "")
        return float(vertical[1]) if vertical else None

    def read(self, rows: range, columns: range) -> tuple[NDArray[Any], Mask]:
        """The values as they are stored, and where the file says that there are none."""
        if self._is_unchecked_text:  # not on opening, so that a grid past the limit is refused at once
            require_whole_grid(Path(self._dataset.name), self.frame.rows, self.frame.columns)
            self._is_unchecked_text = False
        window = ((rows.start, rows.stop), (columns.start, columns.stop))
        values = self._dataset.read(self._band, window=window)
        missing = self._dataset.read_masks(self._band, window=window) == 0
        return values, missing if self.nodata is None else missing | equals(values, self.nodata)


def equals(values: NDArray[Any], number: float) -> Mask:
    """Compares at the precision of the values, in which a number such as -9999.9 was stored."""
    with np.errstate(over="ignore"):
        return np.asarray(values == number)


@contextmanager
def open_raster(file: Path, *, band: int | None = None, crs: str | None = None) -> Iterator[Raster]:
    """`crs` is for a file that has none of its own."""
    options = _DRIVERS.get(file.suffix.lower())
    if options is None:
        raise ScenarioError(f"{file.name} is not a GeoTIFF (.tif) or an ESRI ASCII grid (.asc); convert it")
    require_rasterio()
    import rasterio
    from rasterio._err import CPLE_BaseError

    try:
        with rasterio.Env(GDAL_CACHEMAX=_CACHE_BYTES, GTIFF_REPORT_COMPD_CS=True), warnings.catch_warnings():
            warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
            for mask in (beside for beside in with_sidecars(file) if beside.suffix.lower() == ".msk"):
                rasterio.open(mask, driver="GTiff").close()  # GDAL itself would open it with any driver
            with without_byte_order_mark(file) as plain, rasterio.open(plain, **options) as dataset:
                yield Raster(dataset, _band(dataset, band, file), _crs(dataset, crs, file))
    except (rasterio.errors.RasterioError, rasterio.errors.CRSError, CPLE_BaseError) as error:
        kind = "an ESRI ASCII grid" if options is _ASCII else "a GeoTIFF"
        cause = str(error.__cause__ or error).replace(str(file), file.name)
        raise ScenarioError(f"{file.name} cannot be read as {kind}: {cause}") from None


def _band(dataset: Any, band: int | None, file: Path) -> int:
    with_data = sum(colour.name != "alpha" for colour in dataset.colorinterp)
    if band is None and with_data > 1:
        raise ScenarioError(
            f"{file.name} has {dataset.count} bands; unless it is only a picture, choose one with 'band'"
        )
    if (band := band or 1) > dataset.count:
        raise ScenarioError(f"{file.name} has no band {band}, only {dataset.count}")
    if "complex" in dataset.dtypes[band - 1]:
        raise ScenarioError(f"{file.name} holds complex numbers")
    return band


def _crs(dataset: Any, named: str | None, file: Path) -> str | None:
    own = dataset.crs if dataset.crs and (dataset.crs.is_geographic or dataset.crs.is_projected) else None
    if named is None:
        return str(own.to_wkt()) if own else None
    wkt = named_crs(named)
    if own and own != own.from_wkt(wkt) and own.to_epsg() != own.from_wkt(wkt).to_epsg():
        raise ScenarioError(
            f"{file.name} declares another CRS than {named}; 'crs' is for a file that has none"
        )
    return wkt
