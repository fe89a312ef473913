"""What a sweep over a scenario's keys gives back."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ...core import display
from ...core.display import Shown
from ...core.results import JSON_FORMAT, Result, Status, is_proved
from ...domains.wildfire.outcome import SimulationResult

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, kw_only=True)
class WhatIfPoint:
    """One combination of values, and what came of it."""

    number: int  # its place among the combinations, from 0
    varied: dict[str, Any]
    result: Result | SimulationResult | None = None
    error: str | None = None  # why there is no result: a solver crashed, or its worker died
    reused: bool = False  # from an earlier run's log

    @property
    def status(self) -> str:
        """A result's status, `finished` or `cut_short` for a simulation, or `error`."""
        if isinstance(self.result, SimulationResult):
            return "cut_short" if self.result.reason else "finished"
        return self.result.status.value if self.result else "error"

    @property
    def is_settled(self) -> bool:
        """Whether more time would change nothing."""
        return is_proved(self.result) if isinstance(self.result, Result) else self.status == "finished"

    @property
    def is_answered(self) -> bool:
        return self.is_settled or self.status == Status.FEASIBLE


@dataclass(frozen=True, kw_only=True)
class WhatIf(Shown):
    """One scenario under each combination of values."""

    name: str
    kind: str
    keys: tuple[str, ...]
    points: tuple[WhatIfPoint, ...]  # the last key changes fastest

    def rows(self) -> list[dict[str, Any]]:
        """The rows of `sweep --csv`, ready for `pandas.DataFrame`."""
        return display.presenter().rows(self)

    def summary(self) -> list[dict[str, Any]]:
        """The mean and spread over the seeds: a row for each combination of the other keys."""
        return display.presenter().summary(self)

    def plot(self) -> "Figure":
        """The picture that `sweep --plot` saves, as a Matplotlib figure."""
        return display.presenter().figure(self)

    def to_dicts(self) -> list[dict[str, Any]]:
        """The objects that `sweep --json` prints, each ready for `json.dumps`."""
        failed = {"format": JSON_FORMAT, "name": self.name, "kind": self.kind, "status": "error"}
        return [
            (point.result.to_dict() if point.result else failed | {"reason": point.error})
            | {"varied": point.varied}
            for point in self.points
        ]
