"""Finds the students of a class, and in each one's folder the file that answers a map."""

import filecmp
import os
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from ...core.errors import ScenarioError
from ..outputs.result_files import is_same_file
from .feedback_files import is_feedback
from .plan_files import CLUTTER

_MOST_NAMES_LISTED = 3


class Handed(NamedTuple):
    """What a student has for one map."""

    path: str
    fault: str | None = None  # why it cannot be read
    is_missing: bool = False


def matching_name(name: str) -> str:
    """macOS spells accents differently, and students spell case and spaces differently."""
    return unicodedata.normalize("NFC", name).casefold().strip()


class StudentFolder:
    def __init__(self, path: str, map_names: Collection[str]) -> None:
        """`map_names` are matching names."""
        self.path, self.name = path, os.path.basename(path)
        self._by_map: defaultdict[str | None, list[str]] = defaultdict(list)
        self._locked: list[OSError] = []
        self.files = sorted(self._walk())
        for file in self.files:
            self._by_map[next((stem for stem in _stems(file) if stem in map_names), None)].append(file)

    def handed_for(self, name: str, map_path: str) -> Handed:
        found = self._by_map.get(matching_name(name))
        if not found:
            return self._nothing_for(name)
        ranks = {file: _rank(file, map_path) for file in found}
        first, *rivals = (file for file in found if ranks[file] == min(ranks.values()))
        if others := [file for file in rivals if not _are_alike(first, file)]:
            return Handed(first, f"different files answer this map: {self._listed([first, *others])}")
        if not os.path.exists(first):
            return Handed(first, "this link leads nowhere")
        if not Path(first).resolve().is_relative_to(Path(self.path).resolve()):
            return Handed(first, "this link leads out of the student's folder")
        if not os.path.isfile(first):  # opening a pipe could wait for ever
            return Handed(first, "this is a pipe or a device, not a file")
        if _are_alike(first, map_path):
            return Handed(first, "this is a copy of the map, not a plan")
        return Handed(first)

    def _nothing_for(self, name: str) -> Handed:
        path = os.path.join(self.path, f"{name}.txt")
        if self._locked:
            return Handed(path, f"a folder cannot be read: {self._locked[0].strerror}")
        strays = self._by_map.get(None)
        hint = f"; no map goes with {self._listed(strays)}" if strays else ""
        return Handed(path, f"there is no file {name}.txt{hint}", is_missing=True)

    def _listed(self, files: list[str]) -> str:
        names = ", ".join(os.path.relpath(file, self.path) for file in files[:_MOST_NAMES_LISTED])
        return names + f" and {len(files) - _MOST_NAMES_LISTED:,} more" * (len(files) > _MOST_NAMES_LISTED)

    def _walk(self) -> Iterator[str]:
        for folder, subfolders, names in os.walk(self.path, onerror=self._locked.append):
            subfolders[:] = [name for name in subfolders if not name.startswith(CLUTTER)]
            yield from (os.path.join(folder, name) for name in names if not name.startswith(CLUTTER))


def read_class(
    top: str, map_names: Collection[str], other_folders: Collection[str | Path]
) -> tuple[list[StudentFolder], list[str]]:
    """The students, and the loose files beside them. `other_folders` are known to be no student's."""
    try:
        paths = [os.path.join(top, name) for name in sorted(os.listdir(top)) if not name.startswith(CLUTTER)]
    except OSError as error:
        raise ScenarioError(f"{top}: cannot be read as the class's folder: {error.strerror}") from None
    folders = [path for path in paths if os.path.isdir(path)]
    students = [
        StudentFolder(path, map_names)
        for path in folders
        if not any(is_same_file(path, other) for other in other_folders)
    ]
    students = [one for one in students if not _holds_feedback(one)]
    if not students:
        raise ScenarioError(f"{top}: there is no student's folder in it; plans belong in STUDENT/MAP.txt")
    return students, [path for path in paths if not os.path.isdir(path) and not is_feedback(path)]


def _holds_feedback(folder: StudentFolder) -> bool:
    """On others: a student's folder may hold nothing but that student's own."""
    is_own = [Path(file).stem for file in folder.files] == [folder.name]
    return bool(folder.files) and not is_own and all(map(is_feedback, folder.files))


def _stems(file: str) -> Iterator[str]:
    """The name, and then the same with one suffix fewer each time."""
    name = matching_name(os.path.basename(file))
    while name:
        yield name
        name = name.rpartition(".")[0].strip()


def _rank(file: str, map_path: str) -> tuple[bool, bool, int]:
    """Least for the file that was most likely meant: no copy of the map, a .txt, and near the top."""
    return _are_alike(file, map_path), not file.lower().endswith(".txt"), file.count(os.sep)


def _are_alike(one: str, other: str) -> bool:
    try:
        return filecmp.cmp(one, other, shallow=False)  # which opens only regular files
    except OSError:
        return False
