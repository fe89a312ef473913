"""Unpacks map files into a folder of our own, where they face the same checks as any other."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO

from ...core.errors import ScenarioError
from . import files

_MOST_MEMBERS = 1_000
_DAMAGED = (OSError, EOFError, RuntimeError, UnicodeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)

Members = dict[PurePosixPath, Path]  # by its name in the archive, where each file now lies


@contextmanager
def unpacked(file: Path, suffixes: Collection[str], wanted: str | None = None) -> Iterator[Members]:
    """The files with these suffixes, or only the one with the wanted stem. A plain file stands for itself."""
    files.require_small(file)
    if (packing := file.suffix.lower()) not in (".zip", ".kmz", ".gz", ".bz2"):
        yield {PurePosixPath(file.name): file}
        return
    with TemporaryDirectory(prefix="emberplan-") as folder:
        try:
            if packing in (".zip", ".kmz"):
                members = _unzip(file, Path(folder), suffixes, wanted)
            else:
                members = _decompress(file, Path(folder), suffixes)
        except _DAMAGED as error:
            cause = "it needs a password" if "password" in str(error) else error
            raise ScenarioError(f"cannot be unpacked: {cause}") from None
        if not members:
            raise ScenarioError(f"it holds no file that ends in {', '.join(suffixes)}")
        yield members


def _decompress(file: Path, folder: Path, suffixes: Collection[str]) -> Members:
    name = PurePosixPath(file.stem)
    if name.suffix.lower() not in suffixes:
        return {}
    target = folder / f"0{name.suffix.lower()}"
    with gzip.open(file) if file.suffix.lower() == ".gz" else bz2.open(file) as stream:
        _copy(stream, target)
    return {name: target}


def _unzip(file: Path, folder: Path, suffixes: Collection[str], wanted: str | None) -> Members:
    with zipfile.ZipFile(file) as archive:
        stored = {PurePosixPath(one.filename.replace("\\", "/")): one for one in archive.infolist()}
        names = [
            name
            for name, one in stored.items()
            if name.suffix.lower() in suffixes
            and not (one.is_dir() or name.name.startswith(".") or "__MACOSX" in name.parts)
        ]
        names = [name for name in names if name.suffix.lower() != ".json"] or names  # else it is metadata
        names = [name for name in names if name.stem == wanted and name.suffix.lower() != ".kml"] or names
        if len(names) > _MOST_MEMBERS:
            raise ScenarioError(f"it holds more than the limit of {_MOST_MEMBERS:,} layers")
        # The archive's own names never become paths.
        members = {name: folder / f"{number}{name.suffix.lower()}" for number, name in enumerate(names)}
        copies = {target: stored[name] for name, target in members.items()}
        in_any_case = {str(name).lower(): one for name, one in stored.items()}
        for name, target in members.items():
            for part in files.SHAPEFILE_PARTS if target.suffix == ".shp" else ():
                if beside := in_any_case.get(str(name.with_suffix(part)).lower()):
                    copies[target.with_suffix(part)] = beside
        _require_room(sum(one.file_size for one in copies.values()))  # zipfile reads no more than is stated
        for target, one in copies.items():
            with archive.open(one) as stream:
                _copy(stream, target)
    return members


def _copy(stream: IO[bytes] | BufferedIOBase, target: Path) -> None:
    with target.open("wb") as copy:
        while block := stream.read(2**20):
            _require_room(copy.tell() + len(block))
            copy.write(block)


def _require_room(size: int) -> None:
    if size > files.MAX_MEGABYTES * 2**20:
        raise ScenarioError(
            f"it unpacks to more than the limit of {files.MAX_MEGABYTES} MB; cut it to the town"
        )
