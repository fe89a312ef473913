"""Finds and reads the files that people hand in."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...core.errors import ScenarioError
from ..outputs.csv_files import is_table
from ..outputs.output_kinds import CERTIFICATE, RESULT
from ..outputs.result_files import is_same_file
from ..scenarios.sources import MAX_MEGABYTES, STDIN, read_source
from ..tables.spreadsheets import table_text
from .solution_files import SOLUTION

CLUTTER = (".", "__MACOSX")  # how the names begin of what nobody meant to hand in
_DRIVERS_SHEET = ("truck", "truck_name", "trip")
_MEGABYTES_OF_A_RESULT = 100  # holds the largest parking plan, or the solution of a large model


def plan_paths(paths: Iterable[str], *, scenario_path: str) -> list[str]:
    """Each path itself or, for a folder, the files below it but for hidden ones and the scenario."""
    found = []
    for path in paths:
        inside = sorted(_files_below(path)) if path != STDIN and os.path.isdir(path) else []
        found += [file for file in inside if not is_same_file(file, scenario_path)] or [path]
    return found


def read_plan_text(path: str) -> str:
    """Messages leave the path to the caller."""
    if path != STDIN and not os.path.exists(path):
        raise ScenarioError("no such file")
    if path != STDIN and os.path.isdir(path):
        raise ScenarioError("this folder holds no plan, or cannot be read")
    is_readable = os.path.isfile(path) and os.access(path, os.R_OK)
    if is_table(path, _DRIVERS_SHEET) and os.path.getsize(path) <= _MEGABYTES_OF_A_RESULT * 2**20:
        return table_text(Path(path).read_bytes())
    is_result = is_readable and any(kind.recognises(Path(path)) for kind in (RESULT, CERTIFICATE, SOLUTION))
    text = read_source(path, _MEGABYTES_OF_A_RESULT if is_result else MAX_MEGABYTES).text
    if "\0" in text or text.startswith((r"{\rtf", "%PDF")):
        raise ScenarioError("this is not plain text; save the plan as a .txt file")
    return text


def _files_below(top: str) -> Iterator[str]:
    locked: list[OSError] = []
    for folder, subfolders, names in os.walk(top, onerror=locked.append):
        subfolders[:] = [name for name in subfolders if not name.startswith(CLUTTER)]
        files = (os.path.join(folder, name) for name in names if not name.startswith("."))
        # Opening a pipe could wait for ever. A broken link gets its row.
        yield from (file for file in files if os.path.isfile(file) or not os.path.exists(file))
    yield from (error.filename for error in locked)
