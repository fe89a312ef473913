"""The keys `fuel` and `fuel_codes`: a model for each cell, from a name, a mix, rows or a raster."""

import re
import reprlib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field, model_validator

from ...adapters.terrain.files import blaming, local_file, with_sidecars
from ...adapters.terrain.grids import Mask, bands
from ...adapters.terrain.ground import Ground
from ...adapters.terrain.rasters import open_raster
from ...adapters.terrain.warping import aligned, categories
from ...core.errors import FieldError, ScenarioError
from ..schema import AsList, Section
from .fire.fuels import FUEL_MODELS
from .patches import patches
from .rules import NO_FUEL, VEGETATION

Codes = NDArray[np.int16]

Table = dict[str, int]  # from the user's own codes, each spelled as `_word` gives it

_WATER, _UNKNOWN = 98, -1
_CODES = (NO_FUEL, *FUEL_MODELS, *range(91, 100))  # LANDFIRE's 91 to 99 do not burn
_FILLERS = (-9999, -32768, -32767, 32767, 255, 65535, -128)
_NAMES = VEGETATION | {"none": NO_FUEL, "water": _WATER}
_SHORT_NAMES = {model.code.lower(): number for number, model in FUEL_MODELS.items() if model.code}
_SHORT_NAMES |= {f"nb{digit}": 90 + digit for digit in (1, 2, 3, 8, 9)}
_BY_WORD = _NAMES | _SHORT_NAMES | {str(code): code for code in _CODES}
_FILE_NAME = re.compile(r".*\.[a-z]\w*|.*[/\\].*", re.IGNORECASE)


def _word(value: object) -> str:
    word = re.sub(r"[\s_-]+(?=[a-z])", " ", str(value).strip().lower())
    return str(int(float(word))) if re.fullmatch(r"-?\d{1,15}(\.0*)?", word) else word


def _code(value: object, known: Table = _BY_WORD) -> int:
    if (word := _word(value)) in known:
        return known[word]
    if re.fullmatch(r"-?[\d.]{1,25}", word):
        raise ScenarioError(
            f"{word} is not a fuel model: 1 to 13 and Scott and Burgan's 40 (101 to 204) burn, and 0 and "
            "91 to 99 do not; 'fuel_codes' maps the other codes of a raster or of rows"
        )
    raise ScenarioError(
        f"{reprlib.repr(value)} is not a model from 1 to 13, a code such as GR2, "
        f"or one of {', '.join(_NAMES)}"
    )


def read_table(value: object) -> Table:
    """Every code that a cell may hold. The user's own come before the standard ones."""
    if value is None:
        return _BY_WORD
    if not isinstance(value, dict):
        raise FieldError("'fuel_codes': expected a model for each code, as in {14: GR2}", ("fuel_codes",))
    table: Table = {}
    for own, model in value.items():
        with blaming("fuel_codes", str(own)):
            if table.setdefault(_word(own), code := _code(model)) != code:
                raise ScenarioError("this code is given two models")
    return _BY_WORD | table


class Source(Section):
    mix: (
        Annotated[
            list[Annotated[int, BeforeValidator(lambda value: _code(value))]],
            Field(min_length=1, max_length=100),
            AsList,
        ]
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


def read_fuel(value: Any, table: Table, ground: Ground, folder: Path) -> Cover:
    codes = _fine_codes(value, table, ground, folder)
    burning = np.where(np.isin(codes, list(FUEL_MODELS)), codes, np.int16(NO_FUEL))
    return Cover(_commonest(burning, ground.stride), codes == _WATER, codes == _UNKNOWN)


def fuel_files(value: Any, folder: Path) -> list[Path]:
    source = _source(value)
    return with_sidecars(folder / source.raster) if source and source.raster else []


def _source(value: Any) -> Source | None:
    if isinstance(value, str) and "\n" not in value and _FILE_NAME.fullmatch(value):
        return Source(raster=value)
    return Source.read(value, "fuel") if isinstance(value, dict) else None


def _fine_codes(value: Any, table: Table, ground: Ground, folder: Path) -> Codes:
    fine, source = ground.fine, _source(value)
    rows, columns = (
        range(first, first + size) for first, size in zip(fine.corner, fine.heights.shape, strict=True)
    )
    if source and source.mix:
        return patches(source.mix, source.seed, rows, columns)
    if source:
        return _from_raster(source, table, ground, folder)
    if value is None:
        raise ScenarioError("give a vegetation, a model, {mix: [...]}, rows of models, or a raster")
    if isinstance(value, list) or "\n" in value:
        return _from_rows(value, table, ground)[rows.start : rows.stop, columns.start : columns.stop]
    return np.full(fine.heights.shape, _code(value, table), np.int16)


def _from_raster(source: Source, table: Table, ground: Ground, folder: Path) -> Codes:
    with open_raster(local_file(folder, source.raster or ""), band=source.band, crs=source.crs) as raster:
        stored = categories(raster, aligned(raster, ground), missing=_FILLERS[0])
    found, table = np.unique(stored), dict.fromkeys(map(str, _FILLERS), _UNKNOWN) | table
    try:
        models = np.array([_code(code, table) for code in found.tolist()], np.int16)
    except ScenarioError as error:
        raise ScenarioError(f"in {source.raster}, {error}") from None
    codes = np.empty(stored.shape, np.int16)
    for band in bands(stored.shape[0], stored.shape[1], 1):
        codes[band] = models[np.searchsorted(found, stored[band])]
    return codes


def _from_rows(value: str | list[object], table: Table, ground: Ground) -> Codes:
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
            rows.append([table.get(str(word)) or _code(word, table) for word in words])
        except ScenarioError as error:
            raise FieldError(f"'fuel': row {len(rows)}: {error}", ("fuel", position)) from None
    if len(rows) != frame.rows:
        raise ScenarioError(f"the terrain has {frame.rows} rows, but the fuel has {len(rows)}")
    return np.array(rows, np.int16)


def _commonest(models: Codes, stride: int) -> Codes:
    """In each block. A tie goes to the lowest model that burns."""
    if stride == 1:
        return models
    order = np.array([*np.unique(models[models != NO_FUEL]), NO_FUEL], np.int16)
    lefts, parts = np.arange(0, models.shape[1], stride), []
    for band in bands(models.shape[0], models.shape[1], stride):
        tops = np.arange(0, band.stop - band.start, stride)
        across = np.add.reduceat(models[band] == order[:, None, None], lefts, axis=2, dtype=np.int32)
        parts.append(order[np.add.reduceat(across, tops, axis=1).argmax(axis=0)])
    return np.concatenate(parts)
