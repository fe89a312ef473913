"""A campaign's progress bar, and the lines that it adds to the summary of `check`."""

from collections import Counter
from collections.abc import Sequence

from ...experiments.marking.outside_answers import Finding
from .text import counted

_BAR_WIDTH = 16
_NAMES_SHOWN = 5


def progress_bar(done: int, total: int, seconds_left: float | None) -> str:
    bar = ("#" * (_BAR_WIDTH * done // total)).ljust(_BAR_WIDTH, "-")
    return f"[{bar}] {done:,}/{total:,}" + ("" if seconds_left is None else f", {_span(seconds_left)} left")


def reuse_line(log: str, fresh: int, reused: int, seconds: float) -> str:
    return f"{log}: {fresh:,} checked in {_span(seconds)}, {reused:,} already done"


def answers_line(findings: Counter[str]) -> str:
    tally = ", ".join(f"{findings[finding]:,} {finding}" for finding in Finding if findings[finding])
    return f"your answers: {tally or 'none was checked'}"


def unused_answers_message(names: Sequence[str]) -> str:
    shown = ", ".join(names[:_NAMES_SHOWN]) + (", ..." if len(names) > _NAMES_SHOWN else "")
    return f"no scenario was found for {counted(len(names), 'answer')}: {shown}"


def _span(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
