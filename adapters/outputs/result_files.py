"""Writes the files that the user names, and loses none that is there."""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ...core.errors import ScenarioError
from ...core.scenario import Scenario
from ..scenarios.bundled import SCENARIO_SUFFIXES
from .output_kinds import OutputKind, kind_by_suffix

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel


def check_outputs(
    outputs: Sequence[tuple[Path, OutputKind | None]],
    scenarios: Iterable[Scenario] = (),
    inputs: Iterable[str | Path] = (),
) -> None:
    """Refuse now what would fail, or do harm, after the work. With no kind, the suffix gives it.

    An output replaces only an earlier one of its kind, and never an input. `scenarios` may be lazy:
    it is read only if there is a file to replace.
    """
    for at, (file, _) in enumerate(outputs):
        _check_place(file)
        others = (other for other, _ in outputs[:at])
        if not _is_stream(file) and os.path.realpath(file) in map(os.path.realpath, others):
            raise ScenarioError(f"{file}: two outputs need different names")
    existing = [(file, kind) for file, kind in outputs if os.path.isfile(file)]
    for path, role in _roles(scenarios, inputs) if existing else ():
        for file, _ in existing:
            if is_same_file(file, path):
                raise ScenarioError(f"{file}: {role}; write to another file")
    for file, kind in existing:
        if not _is_stream(file):
            _check_kind(file, kind or kind_by_suffix(file))


def is_same_file(one: str | Path, other: str | Path) -> bool:
    return os.path.exists(one) and os.path.exists(other) and os.path.samefile(one, other)


def write_text(file: Path, text: str) -> None:
    # A file's name need not be valid UTF-8, and may be part of the text.
    write_bytes(file, text.encode(errors="backslashreplace"))


def write_bytes(file: Path, data: bytes) -> None:
    """A failure leaves the earlier file whole."""
    _check_place(file)
    with _failures_named(file):
        if _is_stream(file):
            descriptor = _standard_descriptor(file)  # opened anew, it would write over what is printed
            with open(os.dup(descriptor), "wb") if descriptor else file.open("ab") as stream:
                stream.write(data)
        elif os.access(_folder_of(file), os.W_OK):
            with replacing(file) as draft:
                draft.write_bytes(data)
        else:  # a writable file in a locked folder, where no draft can stand
            file.write_bytes(data)


def write_model(file: Path, model: "CpModel") -> None:
    """As text if the suffix ends in txt. OR-Tools gives no cause for a failure, so it gets a scratch file."""
    from tempfile import TemporaryDirectory

    with _failures_named(file), TemporaryDirectory() as folder:
        scratch = Path(folder, f"model{file.suffix.lower()}")
        if not model.export_to_file(str(scratch)):
            raise ScenarioError(f"{file}: cannot be written: OR-Tools could not save the model in {folder}")
        write_bytes(file, scratch.read_bytes())


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """A draft to write, which then takes the file's place at once. Nobody sees half a file, or loses one."""
    from tempfile import TemporaryDirectory

    target = Path(os.path.realpath(file))
    with TemporaryDirectory(dir=target.parent, prefix=".emberplan-") as scratch:
        draft = Path(scratch, file.name)
        yield draft
        with suppress(FileNotFoundError, PermissionError):  # a new file, or a disk without permissions
            shutil.copymode(target, draft)
        draft.replace(target)


def _roles(scenarios: Iterable[Scenario], inputs: Iterable[str | Path]) -> Iterator[tuple[str | Path, str]]:
    for scenario in scenarios:
        yield scenario.path, "this is the scenario itself"
        yield from ((file, "the scenario reads this file") for file in scenario.named_files)
    yield from ((path, "the command reads this file") for path in inputs)


def _check_place(file: Path) -> None:
    exists, folder = os.path.exists(file), _folder_of(file)
    if os.path.isdir(file):
        raise ScenarioError(f"{file}: cannot be written: this is a folder")
    if not exists and not os.path.isdir(folder):
        raise ScenarioError(f"{file}: cannot be written: there is no folder {folder}")
    if not exists and os.path.islink(os.path.realpath(file)):
        raise ScenarioError(f"{file}: cannot be written: this link leads in a circle")
    if not _standard_descriptor(file) and not os.access(file if exists else folder, os.W_OK):
        raise ScenarioError(f"{file}: cannot be written: Permission denied")


def _check_kind(file: Path, kind: OutputKind) -> None:
    with _failures_named(file):
        if kind.recognises(file):
            return
    if file.suffix.lower() in SCENARIO_SUFFIXES:
        raise ScenarioError(f"{file}: this may be a scenario or a plan; write to another file")
    raise ScenarioError(f"{file}: this exists and is no earlier {kind.name}; write to another file")


def _folder_of(file: Path) -> Path:
    return Path(os.path.realpath(file)).parent if os.path.islink(file) else file.parent


def _is_stream(file: Path) -> bool:
    """A device, a pipe or a file that the shell has opened. It is added to, and never replaced."""
    return os.path.exists(file) and (
        not os.path.isfile(file) or file.parent == Path("/dev/fd") or bool(_standard_descriptor(file))
    )


def _standard_descriptor(file: Path) -> int | None:
    for descriptor in (1, 2):
        with suppress(OSError):
            status = os.fstat(descriptor)  # on Windows no device or pipe has a number
            if status.st_ino and os.path.samestat(os.stat(file), status):
                return descriptor
    return None


@contextmanager
def _failures_named(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ScenarioError(f"{file}: cannot be written: {error.strerror}") from None
