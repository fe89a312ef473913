"""The first turns of a plan in the task's terms, from which a solver can go on."""

from dataclasses import dataclass
from functools import cached_property

from .task import Paths, RescueTask


@dataclass(frozen=True)
class Opening:
    task: RescueTask
    turn: int
    paths: Paths  # up to that turn; those of the trucks that have exited are shorter

    @cached_property
    def trucks(self) -> tuple[int, ...]:
        """The places of those that are still there."""
        return tuple(path[-1] for path in self.paths if len(path) > self.turn)

    @cached_property
    def pickup_turns(self) -> list[int | None]:
        return self.task.pickup_turns(self.paths)

    def followed_by(self, rests: Paths) -> Paths:
        """Each of `rests` begins on one of `trucks`."""
        onward = {rest[0]: rest[1:] for rest in rests}
        return [[*path, *onward[path[-1]]] if len(path) > self.turn else path for path in self.paths]
