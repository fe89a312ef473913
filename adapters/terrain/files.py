"""The files that a scenario names, which must be local, and the optional library that reads most of them."""

import os
import re
import reprlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...core.errors import FieldError, ScenarioError
from ..extras import missing_extra

# A URL or a GDAL connection string (one letter is a drive), a GDAL virtual path, a network share, or XML.
_NOT_LOCAL = re.compile(r"[a-z][\w+.-]+:|[/\\]vsi|[/\\]{2}|<", re.IGNORECASE)
_SIDECAR_SUFFIXES = (".prj", ".tfw", ".tifw", ".wld")


def local_file(folder: Path, name: str) -> Path:
    if "\0" in name or _NOT_LOCAL.match(name.strip()) or _NOT_LOCAL.match(os.path.realpath(folder / name)):
        raise ScenarioError(f"a scenario names local files only, and {reprlib.repr(name)} is not one")
    file = (folder / name).absolute()
    if not os.path.isfile(file):
        fault = "is not a file" if os.path.exists(file) else "does not exist"
        raise ScenarioError(f"{name} {fault}; a path is relative to the scenario's folder")
    if not os.access(file, os.R_OK):
        raise ScenarioError(f"{name} cannot be read: permission denied")
    return file


def with_sidecars(file: Path) -> list[Path]:
    """A raster, and the files beside it that give its place, its nodata or its mask."""
    names = [file.stem + suffix for suffix in _SIDECAR_SUFFIXES] + [
        f"{file.name}.aux.xml",
        f"{file.name}.msk",
    ]
    wanted = {name.lower() for name in names}
    return [file, *sorted(beside for beside in file.parent.iterdir() if beside.name.lower() in wanted)]


def sidecar(file: Path, ending: str) -> Path | None:
    return next((beside for beside in with_sidecars(file)[1:] if beside.name.lower().endswith(ending)), None)


def require_rasterio() -> None:
    try:
        import rasterio  # noqa: F401
    except ImportError:
        raise missing_extra("rasters and map projections need rasterio", "geo") from None


@contextmanager
def blaming(key: str, *positions: int | str) -> Iterator[None]:
    """Lay any bad input that has no place yet at this key of the scenario."""
    try:
        yield
    except FieldError:
        raise
    except ScenarioError as error:
        label = key + "".join(f"[{position}]" for position in positions)
        raise FieldError(f"'{label}': {error}", (key, *positions)) from None
