"""Keeps one-off costs out of the seconds that an experiment reports."""

import sys
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from ..checking.settings import Watcher
from ..core.budget import Progress
from ..core.clock import SOLVER_CLOCK

OutcomeT = TypeVar("OutcomeT")

_SECONDS_THAT_DWARF_IMPORTS = 5.0


def run_warm(
    run: Callable[[Watcher], OutcomeT],
    watcher: Watcher,
    *,
    label: str | None,
    failed: Callable[[OutcomeT], bool],
) -> OutcomeT:
    """Unless it failed, repeat a run that paid for tables, or a short one that imported.

    `label` goes in front of each stage of its progress.
    """
    stages: set[str] = set()

    def hear(solver: str, progress: Progress) -> None:
        stages.add(progress.stage)
        watcher.on_progress(
            solver, replace(progress, stage=f"{label}, {progress.stage}") if label else progress
        )

    listener = replace(watcher, on_progress=hear)
    modules, started = len(sys.modules), SOLVER_CLOCK.now()
    cold = run(listener)
    imported = len(sys.modules) > modules and SOLVER_CLOCK.now() - started < _SECONDS_THAT_DWARF_IMPORTS
    built = any(stage.startswith("building pattern") for stage in stages)
    if failed(cold) or not (built or imported):
        return cold
    warm = run(listener)
    return cold if watcher.interrupt.is_set() and not failed(warm) else warm
