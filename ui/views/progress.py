"""A solver's progress, in one line."""

from ...core.budget import Progress
from .text import counted, decimal, method_title

_BAR_WIDTH = 20


def progress_line(solver: str, progress: Progress) -> str:
    parts = [f"{method_title(solver)}: {progress.stage}"]
    if progress.share_done is not None:
        parts[0] += (
            f" [{'#' * int(progress.share_done * _BAR_WIDTH):.<{_BAR_WIDTH}}] {progress.share_done:.0%}"
        )
    if progress.cost is not None:
        parts.append(f"best {decimal(progress.cost)}")
    if progress.lower_bound is not None:
        parts.append(f"bound {decimal(progress.lower_bound)}")
    if progress.expanded:
        parts.append(counted(progress.expanded, "node"))
    return ", ".join(parts)
