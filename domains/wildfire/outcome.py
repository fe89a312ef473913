"""A finished simulation, as users and their scripts see it. Cells count in the whole raster."""

from dataclasses import InitVar, dataclass, field, fields
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from ...core import display
from ...core.display import Shown
from ...core.errors import ScenarioError
from ...core.results import JSON_FORMAT

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from .record import Minutes, Record
    from .rules import WildfireProblem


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


class PlaceReport(TypedDict):
    name: str
    cell: list[int]
    has_fuel: bool  # if not, the fire has arrived when a cell beside it ignites
    arrival: float | None
    unfought_arrival: float | None


class Run(NamedTuple):
    problem: "WildfireProblem"
    record: "Record"


@dataclass(frozen=True, kw_only=True)
class SimulationResult(Shown):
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
    places: list[PlaceReport] = field(default_factory=list, repr=False, hash=False)
    run: InitVar[Run | None] = None  # not public, and no field, so that `asdict` does not copy its grids

    def __post_init__(self, run: Run | None) -> None:
        object.__setattr__(self, "run", run)

    @property
    def arrival(self) -> "Minutes":
        """The minute at which each cell of the simulated grid ignited; infinite if it had not by the end."""
        return _until(self.require_run().record.arrival, self.require_run().record.minutes)

    @property
    def unfought_arrival(self) -> "Minutes":
        """The same for the fire left alone, up to `unfought_minutes`."""
        return _until(self.require_run().record.unfought_arrival, self.unfought_minutes)

    def plot(self) -> "Figure":
        """The map that `simulate --plot` saves, as a Matplotlib figure."""
        return display.presenter().figure(self)

    def require_run(self) -> Run:
        run: Run | None = vars(self)["run"]
        if run is None:
            raise ScenarioError(f"{self.name}: this result has no grids; simulate it again")
        return run

    def to_dict(self) -> dict[str, Any]:
        """The object that `simulate --json` prints, ready for `json.dumps`."""
        return {"format": JSON_FORMAT, **{one.name: getattr(self, one.name) for one in fields(self)}}


def _until(arrival: "Minutes", minute: float) -> "Minutes":
    copy = arrival.copy()
    copy[copy > minute] = float("inf")
    return copy
