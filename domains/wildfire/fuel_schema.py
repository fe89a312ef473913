"""The key `fuel`: Anderson's model for each cell, from a name, a mix, rows or a raster."""

import re
import reprlib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field, model_validator

from ...adapters.terrain.files import local_file, with_sidecars
from ...adapters.terrain.grids import Mask, bands
from ...adapters.terrain.ground import Ground
from ...adapters.terrain.rasters import open_raster
from ...adapters.terrain.warping import aligned, categories
from ...core.errors import FieldError, ScenarioError
from ..ground.avoiding import AsList
from ..schema import Section
from .patches import patches
from .rules import NO_FUEL, VEGETATION

Codes = NDArray[np.int8]

_MODELS = range(1, 14)
_WATER, _UNKNOWN = 98, -1
_CODES = (NO_FUEL, *_MODELS, *range(91, 100))  # LANDFIRE's 91 to 99 do not burn
_SCOTT_AND_BURGAN = (*range(101, 110), *range(121, 125), *range(141, 150), *range(161, 166))
_SCOTT_AND_BURGAN += (*range(181, 190), *range(201, 205))
_FILLERS = (-9999, -32768, -32767, 32767, 255, 65535, -128)
_NAMES = VEGETATION | {"none": NO_FUEL, "water": _WATER}
_BY_WORD = _NAMES | {str(code): code for code in _CODES}
_FILE_NAME = re.compile(r".*\.[a-z]\w*|.*[/\\].*", re.IGNORECASE)


def _code(value: object) -> int:
    word = re.sub(r"[\s_-]+(?=[a-z])", " ", str(value).strip().lower())
    if re.fullmatch(r"\d{1,9}(\.0*)?", word):
        _require_known([number := int(float(word))])
        return number
    if word not in _NAMES:
        raise ScenarioError(
            f"{reprlib.repr(value)} is not a model from 1 to 13, or one of {', '.join(_NAMES)}"
        )
    return _NAMES[word]


def _require_known(codes: list[int]) -> None:
    strange = [code for code in codes if code not in _CODES]
    if foreign := [code for code in strange if code not in _SCOTT_AND_BURGAN]:
        raise ScenarioError(f"{foreign[0]} is not a fuel model: 1 to 13 burn, and 0 and 91 to 99 do not")
    if strange:
        raise ScenarioError(
            f"{strange[0]} is one of Scott and Burgan's 40 fuel models (FBFM40), and only Anderson's 13 "
            "are supported; from LANDFIRE, take the layer FBFM13"
        )


class Source(Section):
    mix: (
        Annotated[list[Annotated[int, BeforeValidator(_code)]], Field(min_length=1, max_length=100), AsList]
        | None
    ) = None
    seed: int = Field(default=0, ge=0)
    raster: str | None = None
    band: int | None = Field(default=None, ge=1)
    crs: str | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.mix is None) == (self.raster is None):
            raise ValueError("give either mix or raster")
        for key, source in (("seed", "mix"), ("band", "raster"), ("crs", "raster")):
            if key in self.model_fields_set and getattr(self, source) is None:
                raise ValueError(f"'{key}' goes with {source}")
        return self


@dataclass(frozen=True, eq=False)
class Cover:
    models: Codes  # on the coarse grid
    water: Mask  # on the fine grid, like the next
    unknown: Mask


def read_fuel(value: Any, ground: Ground, folder: Path) -> Cover:
    codes = _fine_codes(value, ground, folder)
    burning = np.where((codes >= _MODELS[0]) & (codes <= _MODELS[-1]), codes, np.int8(NO_FUEL))
    return Cover(_commonest(burning, ground.stride), codes == _WATER, codes == _UNKNOWN)


def fuel_files(value: Any, folder: Path) -> list[Path]:
    source = _source(value)
    return with_sidecars(folder / source.raster) if source and source.raster else []


def _source(value: Any) -> Source | None:
    if isinstance(value, str) and "\n" not in value and _FILE_NAME.fullmatch(value):
        return Source(raster=value)
    return Source.read(value, "fuel") if isinstance(value, dict) else None


def _fine_codes(value: Any, ground: Ground, folder: Path) -> Codes:
    fine, source = ground.fine, _source(value)
    rows, columns = (
        range(first, first + size) for first, size in zip(fine.corner, fine.heights.shape, strict=True)
    )
    if source and source.mix:
        return patches(source.mix, source.seed, rows, columns)
    if source:
        return _from_raster(source, ground, folder)
    if value is None:
        raise ScenarioError("give a vegetation, a model, {mix: [...]}, rows of models, or a raster")
    if isinstance(value, list) or "\n" in value:
        return _from_rows(value, ground)[rows.start : rows.stop, columns.start : columns.stop]
    return np.full(fine.heights.shape, _code(value), np.int8)


def _from_raster(source: Source, ground: Ground, folder: Path) -> Codes:
    with open_raster(local_file(folder, source.raster or ""), band=source.band, crs=source.crs) as raster:
        stored = categories(raster, aligned(raster, ground), missing=_FILLERS[0])
    unknown = np.isin(stored, _FILLERS)
    try:
        _require_known(np.unique(stored[~unknown]).tolist())
    except ScenarioError as error:
        raise ScenarioError(f"in {source.raster}, {error}") from None
    return np.where(unknown, _UNKNOWN, stored).astype(np.int8)


def _from_rows(value: str | list[object], ground: Ground) -> Codes:
    frame = ground.frame
    rows: list[list[int]] = []
    for position, line in enumerate(value.splitlines() if isinstance(value, str) else value):
        words = line.replace(",", " ").split() if isinstance(line, str) else line
        if isinstance(line, str) and not words:
            continue
        try:
            if not isinstance(words, list) or len(words) != frame.columns:
                hint = "; for patches of several fuels, write {mix: [...]}" if isinstance(line, str) else ""
                raise ScenarioError(
                    f"expected {frame.columns} models, one for each of the terrain's columns"
                    + (hint if isinstance(value, list) else "")
                )
            rows.append([_BY_WORD.get(str(word)) or _code(word) for word in words])
        except ScenarioError as error:
            raise FieldError(f"'fuel': row {len(rows)}: {error}", ("fuel", position)) from None
    if len(rows) != frame.rows:
        raise ScenarioError(f"the terrain has {frame.rows} rows, but the fuel has {len(rows)}")
    return np.array(rows, np.int8)


def _commonest(models: Codes, stride: int) -> Codes:
    """In each block. A tie goes to the lowest model that burns."""
    if stride == 1:
        return models
    order = np.array([*_MODELS, NO_FUEL], np.int8)
    lefts, parts = np.arange(0, models.shape[1], stride), []
    for band in bands(models.shape[0], models.shape[1], stride):
        tops = np.arange(0, band.stop - band.start, stride)
        across = np.add.reduceat(models[band] == order[:, None, None], lefts, axis=2, dtype=np.int32)
        parts.append(order[np.add.reduceat(across, tops, axis=1).argmax(axis=0)])
    return np.concatenate(parts)
