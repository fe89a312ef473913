"""Finds and reads the text of scenarios: files, folders, bundled names and standard input."""

import hashlib
import json
import os
import re
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import NoReturn

from ...core.errors import ScenarioError
from .bundled import SCENARIO_SUFFIXES, examples

STDIN = "-"
MAX_MEGABYTES = 8


@dataclass(frozen=True)
class Source:
    text: str
    file: Path  # gives the default name, the format and the folder for relative paths
    sha256: str = ""  # of the bytes


def label_of(path: str) -> str:
    """What messages call this path."""
    return "stdin" if path == STDIN else path


def name_of(path: str) -> str:
    """The name of a scenario that does not give one."""
    file = Path(label_of(path))
    is_trip = re.fullmatch(r"\.\w+#[0-9]+", file.suffix)  # one of the many in its file
    return file.name if is_trip else file.stem or path


def read_source(path: str, megabytes: int = MAX_MEGABYTES) -> Source:
    """Read a file, or else the bundled scenario of that name. Messages leave the path to the caller."""
    file, most_bytes = Path(label_of(path)), megabytes * 2**20
    try:
        if path == STDIN:
            data = sys.stdin.buffer.read(most_bytes + 1) if sys.stdin else b""
        else:
            if not file.is_file() and (example := examples().get(path)):
                file = example.file
            with file.open("rb") as stream:
                data = stream.read(most_bytes + 1)
    except FileNotFoundError:
        raise ScenarioError(f"no such file or bundled scenario; {_suggest(path)}") from None
    except IsADirectoryError:
        raise ScenarioError("this is a folder; name one scenario in it") from None
    except OSError as error:
        raise ScenarioError(f"cannot be read: {error.strerror}") from None
    return source_of(data, file, megabytes)


def source_of(data: bytes, file: Path, megabytes: int = MAX_MEGABYTES) -> Source:
    if len(data) > megabytes * 2**20:
        raise ScenarioError(f"the file is larger than the limit of {megabytes} MB")
    return Source(decode(data), file, hashlib.sha256(data).hexdigest())


def scenario_paths(path: str, *, leaving_out: Collection[str] = ()) -> list[str]:
    """The path itself or, for a folder, every scenario file below it that is not hidden.

    `leaving_out` holds the real paths of files that are known to be something else.
    """
    if path == STDIN or not os.path.isdir(path):
        return [path]
    if found := sorted(file for file in _walk(path) if os.path.realpath(file) not in leaving_out):
        return found
    raise ScenarioError(f"{path}: the folder holds no scenario ({', '.join(SCENARIO_SUFFIXES)})")


def _suggest(path: str) -> str:
    files = [path + suffix for suffix in SCENARIO_SUFFIXES if os.path.isfile(path + suffix)]
    close = files or get_close_matches(Path(path).stem, examples(), n=1, cutoff=0.8)
    if not close or path == "start.txt":  # a missing default wants a map, not the example of that name
        return "'emberplan examples' lists those"
    return f"did you mean '{close[0]}'?"


def _walk(top: str) -> Iterator[str]:
    def refuse(error: OSError) -> NoReturn:
        raise ScenarioError(f"{error.filename}: cannot be read: {error.strerror}")

    for folder, subfolders, names in os.walk(top, onerror=refuse):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        for name in names:
            if not name.startswith(".") and name.lower().endswith(SCENARIO_SUFFIXES):
                yield os.path.join(folder, name)


def decode(data: bytes) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ScenarioError(f"line {line}: this is not UTF-8 text; save the file as UTF-8") from None
