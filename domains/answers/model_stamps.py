"""The word by which MiniZinc's output and a PDDL plan name the model that they solve."""

import re

from ...core.model_files import Subject

_STAMP = re.compile(r"\bemberplan-([0-9a-f]{8})(?:-horizon-(\d{1,9}))?\b")


def stamp_of(subject: Subject) -> str:
    horizon = "" if subject.horizon is None else f"-horizon-{subject.horizon}"
    return f"emberplan-{subject.fingerprint}{horizon}"


def stamps_in(text: str) -> set[tuple[str, int | None]]:
    """Each as a fingerprint and a horizon."""
    return {(found[1], int(found[2]) if found[2] else None) for found in _STAMP.finditer(text)}
