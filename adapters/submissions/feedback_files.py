"""Students' feedback files. Each ends in a checksum, so that an edited one is never replaced."""

import os
import zlib
from collections.abc import Iterable
from pathlib import Path

from ...core.errors import ScenarioError
from ..outputs.output_kinds import OutputKind
from ..outputs.result_files import check_outputs, write_bytes
from ..scenarios.sources import MAX_MEGABYTES

_SIGNATURE = b"\nWritten by emberplan grade, "


def check_feedback_folder(folder: Path) -> None:
    """Refuse before the work a folder that can be neither used nor made."""
    nearest = next(place for place in (folder, *folder.absolute().parents) if os.path.lexists(place))
    if not os.path.isdir(nearest):
        raise ScenarioError(f"{folder}: cannot be written: {nearest} is not a folder")
    if not os.access(nearest, os.W_OK):
        raise ScenarioError(f"{folder}: cannot be written: Permission denied")


def write_feedback(file: Path, lines: Iterable[str]) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ScenarioError(f"{file.parent}: cannot be written: {error.strerror}") from None
    if os.path.islink(file) or (os.path.exists(file) and not os.path.isfile(file)):
        raise ScenarioError(f"{file}: this exists and is no plain file, so it is left as it is")
    if is_feedback(file) and not _is_unedited(file):
        raise ScenarioError(f"{file}: this feedback was edited, so it is left as it is")
    check_outputs([(file, OutputKind("feedback", _is_unedited))])
    write_bytes(file, _signed("".join(f"{line}\n" for line in lines).encode(errors="backslashreplace")))


def is_feedback(file: str | Path) -> bool:
    """Edited or not."""
    return _SIGNATURE in _start_of(file)


def _is_unedited(file: Path) -> bool:
    data = _start_of(file)
    return data == _signed(data.rpartition(_SIGNATURE)[0])


def _signed(text: bytes) -> bytes:
    return b"%s%schecksum %08x\n" % (text, _SIGNATURE, zlib.crc32(text))


def _start_of(file: str | Path) -> bytes:
    if not os.path.isfile(file):
        return b""
    try:
        with open(file, "rb") as stream:
            return stream.read(MAX_MEGABYTES * 2**20)
    except OSError:
        return b""
