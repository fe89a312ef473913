"""The one file that the editor may read and write: the one named on its command line."""

import codecs
import hashlib
import json
import os
import threading
from pathlib import Path
from typing import NamedTuple

from ...adapters.outputs.result_files import write_bytes
from ...adapters.scenarios.bundled import examples
from ...adapters.scenarios.sources import STDIN, Source, label_of, read_source
from ...core.errors import ScenarioError
from ...core.scenario import Scenario
from . import drafts, rewriting

ABSENT = "absent"  # the version of a file that does not exist

_MARKS = {  # UTF-32's come first, as one begins with UTF-16's
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


class ConflictError(ScenarioError):
    """A save did not start from what the file now holds."""

    def __init__(self, cause: str, message: str) -> None:
        super().__init__(f"nothing was saved: {message}")
        self.cause = cause


class Contents(NamedTuple):
    version: str
    source: Source | None = None  # None, as is the scenario, for a new or empty file
    scenario: Scenario | None = None


class NamedFile:
    """A bundled name and standard input can be opened but not saved. A new file can be saved."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._file = Path(path).resolve()
        self._lock = threading.Lock()
        self.name = Path(label_of(path)).name
        self.identity = hashlib.sha256(os.fsencode(self._file)).hexdigest()  # the same after a restart
        self.is_savable = path != STDIN and (os.path.exists(path) or path not in examples())
        self._first = self._read()  # standard input can be read only once
        if self._first.version == ABSENT and not self._file.parent.is_dir():
            raise ScenarioError(f"{path}: there is no folder {Path(path).parent}")

    def contents(self) -> Contents:
        """As they are on the disk now."""
        return self._read() if self.is_savable else self._first

    def save(self, scenario: Scenario, identity: str, version: str, origin: Source | None = None) -> str:
        """Returns the new version. A new file takes the comments and the layout of `origin`."""
        if identity != self.identity:
            raise ConflictError("other-file", f"the editor was restarted on another file, {self._file}")
        with self._lock:
            data = self._bytes_at(version)
            _, source, before = self._read()
            if source is None or before is None:
                text = rewriting.exported(scenario, self.name, origin)
            elif before.kind != scenario.kind:
                raise ScenarioError(f"the file holds a {before.kind} scenario; download this one instead")
            else:
                text = rewriting.rewritten(source, scenario)
            if (encoded := _encoded_like(data, text)) != data:
                self._bytes_at(version)  # a large map takes a while to rewrite
                write_bytes(self._file, encoded)
            return hashlib.sha256(encoded).hexdigest()

    def _read(self) -> Contents:
        if self.is_savable and not self._file.exists():
            return Contents(ABSENT)
        try:
            read = read_source(str(self._file) if self.is_savable else self._path)
            source = Source(read.text, Path(self.name if self.is_savable else read.file.name))
            if not source.text.strip():
                return Contents(read.sha256)
            return Contents(read.sha256, source, drafts.from_source(source))
        except ScenarioError as error:
            raise ScenarioError(f"{label_of(self._path)}: {error}") from None

    def _bytes_at(self, version: str) -> bytes:
        try:
            data = self._file.read_bytes()
        except FileNotFoundError:
            if version == ABSENT:
                return b""
            raise ConflictError("deleted", f"{self.name} has been deleted or moved") from None
        except OSError as error:
            raise ScenarioError(f"{self.name}: cannot be read: {error.strerror}") from None
        if hashlib.sha256(data).hexdigest() != version:
            raise ConflictError("changed", f"another program or another tab has changed {self.name}")
        return data


def _encoded_like(data: bytes, text: str) -> bytes:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return mark + text.encode(encoding, "backslashreplace")
    return text.encode(json.detect_encoding(data), "backslashreplace")
