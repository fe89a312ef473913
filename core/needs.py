"""What an evacuation needs: the fewest trucks and the latest start, and what is lost with less."""

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from . import display
from .display import Shown
from .results import Status
from .scenario import Scenario

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, kw_only=True)
class NeedsPoint:
    """With at most `size` trucks, each `delay` turns late. What tells of a plan is None if none is known."""

    size: int
    delay: int
    start_time: str | None  # with a clock: when the first of the whole fleet is then ready
    lost: int | None  # the weight that the best plan found leaves behind
    lost_bound: int | None  # no plan loses less; None if there is proved to be none
    proved: bool
    people: int | None  # the heads that this plan leaves behind
    trucks: tuple[int, ...] | None  # its fleet
    length: int | None  # not the least, as only `lost` was minimised


@dataclass(frozen=True, kw_only=True)
class Needs(Shown):
    """Both answers lose no more than `lost`. Where the whole fleet has no plan, they are None."""

    name: str
    path: str
    status: Status  # of the whole fleet's `lost` alone
    reason: str | None = None  # why there is no plan, or no proof
    proved: bool = False
    lost: int | None = None
    lost_bound: int | None = None
    fewest_trucks: list[int] | None = None
    fewest_trucks_bound: int | None = None  # no smaller part of the fleet will do
    fewest_trucks_proved: bool = False
    latest_start: int | None = None  # every delay up to it will do; None if any will
    latest_start_bound: int | None = None  # one turn more will not do; None if no such delay is known
    latest_start_proved: bool = False
    by_trucks: tuple[NeedsPoint, ...] = ()
    by_start: tuple[NeedsPoint, ...] = ()
    warnings: tuple[str, ...] = ()
    seconds: float = 0.0
    scenario: Scenario | None = field(default=None, repr=False, compare=False)

    def rows(self) -> list[dict[str, Any]]:
        """The rows of `needs --csv`, ready for `pandas.DataFrame`."""
        return display.presenter().rows(self)

    def plot(self) -> "Figure":
        """The picture that `needs --plot` saves, as a Matplotlib figure."""
        return display.presenter().figure(self)

    def to_dict(self) -> dict[str, Any]:
        """The object that `needs --json` prints, ready for `json.dumps`."""
        return {key: value for key, value in vars(self).items() if key != "scenario"} | {
            "status": self.status.value,
            "by_trucks": [*map(_as_dict, self.by_trucks)],
            "by_start": [*map(_as_dict, self.by_start)],
            "warnings": list(self.warnings),
            "seconds": round(self.seconds, 4),
        }


def _as_dict(point: NeedsPoint) -> dict[str, Any]:
    return asdict(point) | {"trucks": None if point.trucks is None else list(point.trucks)}
