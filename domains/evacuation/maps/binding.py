"""Which of several fires binds where."""

from collections.abc import Iterator, Sequence

import numpy as np

from ....adapters.kernel import Floats
from ..geography import Threats
from ..rules import BindingFires, EvacuationProblem

MISSES = "misses the town: it never comes within 'clearance' of a road or place"


def binding_fires(problem: EvacuationProblem, by_fire: Sequence[Threats], margin: float) -> BindingFires:
    """The problem's deadlines are still the stated ones. A tie goes to the fire that is listed first."""
    names = tuple(one.fire.name for one in by_fire)
    starts = np.array([[one.fire.start] for one in by_fire])

    def first(minutes: Sequence[Floats], before: Floats | float = np.inf) -> tuple[str | None, ...]:
        after_start = np.array(minutes) - starts
        binds = after_start.min(axis=0) < before
        return tuple(
            names[at] if holds else None for at, holds in zip(after_start.argmin(axis=0), binds, strict=True)
        )

    stated = np.array([np.inf if group.deadline is None else group.deadline for group in problem.groups])
    return BindingFires(
        names,
        groups=first([one.groups for one in by_fire], (stated + 1) * problem.turn_seconds / 60 + margin),
        shelters=first([one.shelters for one in by_fire]),
        roads=first([one.roads for one in by_fire]),
    )


def binding_notes(binding: BindingFires, by_fire: Sequence[Threats]) -> Iterator[str]:
    parts = {"group": binding.groups, "shelter": binding.shelters, "road": binding.roads}
    for name, own in zip(binding.names, by_fire, strict=True):
        counts = [
            f"{count:,} {noun}{'s' * (count != 1)}"
            for noun, fires in parts.items()
            if (count := fires.count(name))
        ]
        if counts:
            listed = " and ".join(", ".join(counts).rsplit(", ", 1))
            yield f"the fire '{name}' comes first to {listed}"
        elif np.isinf(np.concatenate([own.groups, own.shelters, own.roads])).all():
            yield f"the fire '{name}' {MISSES}"
        else:
            yield f"the fire '{name}' comes first nowhere, so it changes nothing"
