"""Writes results to the files that the user names."""

import os
from pathlib import Path

from ..problems.errors import ScenarioError


def check_writable(file: Path, *, scenario_path: str) -> None:
    """Refuse now what would fail, or do harm, after a long solve."""
    if os.path.isdir(file):
        raise ScenarioError(f"{file}: cannot be written: this is a folder")
    if not os.path.isdir(file.parent):
        raise ScenarioError(f"{file}: cannot be written: there is no folder {file.parent}")
    if os.path.exists(file) and os.path.exists(scenario_path) and file.samefile(scenario_path):
        raise ScenarioError(f"{file}: this is the scenario itself; write the result to another file")
    if os.path.exists(file) and file.suffix.lower() in (".yaml", ".yml"):
        raise ScenarioError(f"{file}: this may be a scenario; write the result to another file")


def write_text(file: Path, text: str) -> None:
    try:
        file.write_text(text, encoding="utf-8")
    except OSError as error:
        raise ScenarioError(f"{file}: cannot be written: {error.strerror}") from None
