"""Which of the optional keys a scenario uses. Outputs say nothing of the others."""

from functools import lru_cache
from typing import NamedTuple

from .rules import EvacuationProblem


class UsedKeys(NamedTuple):
    wheelchairs: bool
    boarding: bool
    parts: bool
    ready: bool
    capacity: bool
    clock: bool
    fires: bool  # several

    @staticmethod
    @lru_cache(maxsize=1)
    def of(problem: EvacuationProblem) -> "UsedKeys":
        groups, trucks = problem.groups, problem.trucks
        return UsedKeys(
            wheelchairs=any(one.wheelchairs for one in groups) or any(one.wheelchairs for one in trucks),
            boarding=any(group.boarding is not None for group in groups),
            parts=any(group.part for group in groups),
            ready=any(truck.ready for truck in trucks),
            capacity=any(shelter.capacity is not None for shelter in problem.shelters),
            clock=problem.clock is not None,
            fires=problem.binding is not None,
        )
