"""A JSON Lines file that only grows, and that a run may be killed while writing."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from ...core.errors import ScenarioError

Record = dict[str, Any]

FORMAT = 1


@contextmanager
def open_log(file: Path, command: str = "check") -> Iterator["ResultsLog"]:
    if os.path.exists(file) and not os.path.isfile(file):
        raise ScenarioError(f"{file}: cannot hold results: this is a folder or a device")
    if not os.path.isdir(file.parent):
        raise ScenarioError(f"{file}: cannot be written: there is no folder {file.parent}")
    with _blamed_on(file):
        stream = file.open("a+b")
    try:
        yield ResultsLog(file, stream, command)
    finally:
        with _blamed_on(file):
            stream.close()


class ResultsLog:
    def __init__(self, file: Path, stream: BinaryIO, command: str) -> None:
        self._file = file
        self._stream = stream
        self._command = command
        self._mark = {"log": f"emberplan {command}"}
        with _blamed_on(file):
            self._refuse_other_files()
            self._mend_last_line()

    def records(self) -> Iterator[tuple[int, Record]]:
        """Each record with its offset. Damaged lines and other formats are passed over."""
        for offset, line in self._lines():
            if (record := self._parse(line)) and record.get("format") == FORMAT:
                yield offset, record

    def record_at(self, offset: int) -> Record:
        self._stream.seek(offset)
        return self._parse(self._stream.readline()) or {}

    def append(self, record: Record) -> None:
        with _blamed_on(self._file):
            self._stream.write(json.dumps({**self._mark, "format": FORMAT, **record}).encode() + b"\n")
            self._stream.flush()

    def _lines(self) -> Iterator[tuple[int, bytes]]:
        offset = self._stream.seek(0)
        for line in self._stream:
            yield offset, line
            offset += len(line)

    def _refuse_other_files(self) -> None:
        first = next((line for _, line in self._lines() if line.strip()), b"")
        opening = json.dumps(self._mark).encode()[:-1]  # of every line that we write
        if not (self._parse(first) or opening.startswith(first[: len(opening)])):
            raise ScenarioError(
                f"{self._file}: this file was not written by '{self._command} --out', so it is left alone; "
                "name another file"
            )

    def _mend_last_line(self) -> None:
        """Cut off a record that was torn. Anything else that lacks its newline gets one."""
        offset, line = max(self._lines(), default=(0, b"\n"))
        if line.endswith(b"\n"):
            return
        if line.startswith((b"{", b"\0")) and not self._parse(line):
            self._stream.truncate(offset)
        else:
            self._stream.write(b"\n")
            self._stream.flush()

    def _parse(self, line: bytes) -> Record | None:
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            return None
        return record if isinstance(record, dict) and self._mark.items() <= record.items() else None


@contextmanager
def _blamed_on(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ScenarioError(f"{file}: cannot be written: {error.strerror}") from None
