"""A solver's progress, in one line."""

from ..problems.budget import Progress
from .text import counted, decimal, solver_title


def progress_line(solver: str, progress: Progress) -> str:
    parts = [f"{solver_title(solver)}: {progress.stage}"]
    if progress.cost is not None:
        parts.append(f"best {decimal(progress.cost)}")
    if progress.lower_bound is not None:
        parts.append(f"bound {decimal(progress.lower_bound)}")
    if progress.expanded:
        parts.append(counted(progress.expanded, "node"))
    return ", ".join(parts)
