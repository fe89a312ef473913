"""The result of planning an evacuation anew in mid-course."""

from dataclasses import asdict, dataclass
from typing import Any

from .results import Result


@dataclass(frozen=True, kw_only=True)
class DriverChange:
    """What one truck now does differently."""

    truck: int
    gains: list[int]  # groups that it now takes to a shelter
    loses: list[int]  # and those that it no longer does
    turned_at: str | None  # the junction at which it gives up the leg under way
    other_stops: bool  # or the same ones in another order
    other_times: bool
    other_roads: bool


@dataclass(frozen=True, kw_only=True)
class ReplanResult(Result):
    """Its plan is whole, from turn 0. Its status and bounds hold given what stands on the turn `at`."""

    at: int
    broken: tuple[int, ...] = ()  # trucks, with those that broke down earlier
    cut_off: tuple[int, ...] = ()  # trucks that can reach no shelter any more
    changed: tuple[int, ...] = ()  # groups that now go with another truck
    drivers: tuple[DriverChange, ...] = ()  # those whose day changes

    def to_dict(self) -> dict[str, Any]:
        """The object that `replan --json` prints, ready for `json.dumps`."""
        trucks = {"broken": list(self.broken), "cut_off": list(self.cut_off)}
        return super().to_dict() | {
            "changed": list(self.changed),
            "replanned": {"at": self.at, **trucks, "drivers": [asdict(one) for one in self.drivers]},
        }


def done_until(result: Result) -> int:
    """The turn up to which its plan has been carried out. It is -1 for one that was not replanned."""
    return result.at if isinstance(result, ReplanResult) else -1
