"""Keeps one-off costs out of the seconds that an experiment reports."""

import sys
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from ..checking.settings import Watcher
from ..core.budget import Progress

OutcomeT = TypeVar("OutcomeT")

_SECONDS_THAT_DWARF_IMPORTS = 5.0


def run_warm(
    run: Callable[[Watcher], OutcomeT],
    watcher: Watcher,
    *,
    label: str | None,
    failed: Callable[[OutcomeT], bool],
) -> OutcomeT:
    """Unless it failed, repeat a run that paid for a compile or tables, or a short one that imported.

    `label` goes in front of each stage of its progress.
    """
    stages: set[str] = set()

    def hear(solver: str, progress: Progress) -> None:
        stages.add(progress.stage)
        watcher.on_progress(
            solver, replace(progress, stage=f"{label}, {progress.stage}") if label else progress
        )

    listener = replace(watcher, on_progress=hear)
    modules, started = len(sys.modules), time.monotonic()
    cold = run(listener)
    imported = len(sys.modules) > modules and time.monotonic() - started < _SECONDS_THAT_DWARF_IMPORTS
    compiled = any(stage.startswith(("compiling", "building pattern")) for stage in stages)
    if failed(cold) or not (compiled or imported):
        return cold
    warm = run(listener)
    return cold if watcher.interrupt.is_set() and not failed(warm) else warm
