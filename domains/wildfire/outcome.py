"""A finished simulation, as users and their scripts see it. Cells count in the whole raster."""

from dataclasses import dataclass, field
from typing import Any, TypedDict

from ...core.results import JSON_FORMAT


class AgentReport(TypedDict):
    number: int
    router: str | None
    arrived: float | None
    died: float | None
    led_from: float | None
    health: float
    route: list[list[int]]


class MessageReport(TypedDict):
    minute: float
    sender: int
    receiver: int
    kind: str
    cell: list[int] | None
    note: str


@dataclass(frozen=True, kw_only=True)
class SimulationResult:
    """What the fire and the team did. It holds no clock time, so that a seed always gives an equal result."""

    name: str
    kind: str
    seed: int
    tactic: str | None  # None without a team
    contained: bool
    ending: str
    minutes: float
    reason: str | None  # why the run was cut short, if it was
    burned_hectares: float
    unfought_hectares: float
    unfought_minutes: float  # how long the fire was left alone for that comparison
    casualties: int
    line_metres: float
    line: list[list[int]] = field(repr=False, hash=False)  # in the order of building
    agents: list[AgentReport] = field(repr=False, hash=False)
    messages: list[MessageReport] = field(repr=False, hash=False)

    def to_dict(self) -> dict[str, Any]:
        """The object that `simulate --json` prints, ready for `json.dumps`."""
        return {"format": JSON_FORMAT, **vars(self)}
