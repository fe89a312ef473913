"""Writes a batch of scenarios into a folder."""

import os
from collections.abc import Mapping
from pathlib import Path

from ...core.errors import ScenarioError
from .result_files import write_text

_FILE_SUFFIXES = (".yaml", ".yml", ".txt", ".json", ".map")


def write_scenarios(folder: Path, texts: Mapping[str, str], *, force: bool) -> None:
    """`texts` are by file name. Without `force`, one name that is taken stops them all."""
    taken = [] if force else [name for name in texts if os.path.lexists(folder / name)]
    if taken:
        others = f", like {len(taken) - 1:,} more" if len(taken) > 1 else ""
        raise ScenarioError(
            f"{folder / taken[0]}: exists already{others}, so nothing was written; --force replaces files"
        )
    if folder.is_file():
        raise ScenarioError(f"{folder}: this is a file, but the scenarios need a folder")
    if folder.suffix.lower() in _FILE_SUFFIXES and not folder.is_dir():
        raise ScenarioError(
            f"{folder}: this is named like a file, but --out takes a folder; "
            "for one file, leave --out off and redirect the output with >"
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ScenarioError(f"{error.filename or folder}: cannot be written: {error.strerror}") from None
    for name, text in texts.items():
        write_text(folder / name, text)
