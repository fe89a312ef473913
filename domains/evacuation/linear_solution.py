"""From a solution of the exported MPS or LP model to a plan."""

import re
from collections import defaultdict
from collections.abc import Callable

from ...adapters.submissions.solution_files import nonzero_variables
from ...core.errors import ScenarioError
from ...core.model_files import Subject
from ..answers.submissions import Submission
from .compiler import CompiledEvacuation
from .rules import Plan
from .task import Visit

_DRIVE = re.compile(r"drive\d+_c([\dx]+)_l[\dx]+_s(\d{1,9})_t(\d{1,9})_s(\d{1,9})_t(\d{1,9})")


def read(text: str, subject: Callable[[], Subject]) -> Submission[Plan] | None:
    """Loads are not read: trucks meet only where they are empty, and there any may take any drive."""
    names = nonzero_variables(text, subject)
    if names is None:
        return None
    compiled: CompiledEvacuation = subject().compiled
    onward: dict[tuple[str, Visit], list[Visit]] = defaultdict(list)
    for drive in filter(None, map(_DRIVE.fullmatch, names)):
        origin, departure, stop, arrival = map(int, drive.groups()[1:])
        if stop < compiled.task.shelters.stop:
            onward[drive[1], (origin, departure)].append((stop, arrival))
    tours = []
    for truck in compiled.task.trucks:
        capacity, visits = "x".join(map(str, truck.capacity)), [(truck.start, truck.ready)]
        while drives := onward.get((capacity, visits[-1])):
            visits.append(drives.pop())
        tours.append(tuple(visits[1:]))
    if any(onward.values()):
        raise ScenarioError("these values do not solve the model: they have drives that no truck makes")
    return Submission(compiled.plan_of(tuple(tours)))
