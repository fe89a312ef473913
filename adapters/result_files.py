"""Writes results to the files that the user names."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import ScenarioError
from .bundled import SCENARIO_SUFFIXES

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel

_START_OF_OUTPUT = re.compile(rb'\{"format": |name: "\w+: ')  # a result, or a model as text


def check_writable(file: Path, *, scenario_path: str) -> None:
    """Refuse now what would fail, or do harm, after a long solve."""
    if os.path.isdir(file):
        raise ScenarioError(f"{file}: cannot be written: this is a folder")
    if not os.path.isdir(file.parent):
        raise ScenarioError(f"{file}: cannot be written: there is no folder {file.parent}")
    if os.path.exists(file) and os.path.exists(scenario_path) and file.samefile(scenario_path):
        raise ScenarioError(f"{file}: this is the scenario itself; write the result to another file")
    if os.path.isfile(file) and file.suffix.lower() in SCENARIO_SUFFIXES and not is_earlier_output(file):
        raise ScenarioError(f"{file}: this may be a scenario or a plan; write the result to another file")
    if not os.access(file if os.path.exists(file) else file.parent, os.W_OK):
        raise ScenarioError(f"{file}: cannot be written: Permission denied")


def is_earlier_output(file: Path) -> bool:
    with _failures_named(file), file.open("rb") as stream:
        start = stream.read(100)
    return not start or _START_OF_OUTPUT.match(start) is not None


def write_text(file: Path, text: str) -> None:
    with _failures_named(file):
        # A file's name need not be valid UTF-8, and may be part of the text.
        file.write_text(text, encoding="utf-8", errors="backslashreplace")


def write_bytes(file: Path, data: bytes) -> None:
    with _failures_named(file):
        file.write_bytes(data)


def write_model(file: Path, model: "CpModel") -> None:
    """As text if the suffix ends in txt. OR-Tools gives no cause for a failure, so it gets a scratch file."""
    from tempfile import TemporaryDirectory

    with _failures_named(file), TemporaryDirectory() as folder:
        scratch = Path(folder, f"model{file.suffix.lower()}")
        if not model.export_to_file(str(scratch)):
            raise ScenarioError(f"{file}: cannot be written: OR-Tools could not save the model in {folder}")
        file.write_bytes(scratch.read_bytes())


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """A draft to write, which then takes the file's place at once. Nobody sees half a file, or loses one."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(dir=file.parent) as scratch:
        draft = Path(scratch, file.name)
        yield draft
        draft.replace(file)


@contextmanager
def _failures_named(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ScenarioError(f"{file}: cannot be written: {error.strerror}") from None
