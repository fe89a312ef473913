"""Whether an evacuation plan holds: the rules that it breaks, or else what it can stand."""

from dataclasses import dataclass
from typing import Literal

Rule = Literal[
    "deadline",
    "closed-road",
    "no-open-way",
    "unknown-way",
    "seats",
    "wheelchairs",
    "capacity",
    "unusable-shelter",
    "no-shelter",
    "horizon",
    "fetched-twice",
    "left-behind",
    "stated-turn",
    "other-scenario",
]


@dataclass(frozen=True, kw_only=True)
class Breach:
    """One place at which a plan breaks a rule. What does not apply is None."""

    rule: Rule
    message: str
    truck: int | None = None
    truck_name: str | None = None
    group: int | None = None
    group_name: str | None = None
    shelter: int | None = None
    shelter_name: str | None = None
    place: str | None = None  # of that group or shelter
    road: str | None = None  # on the way there
    turn: int | None = None  # on which the stop ends, or the truck reaches the road's end
    time: str | None = None  # of day, on that turn
    minutes: float | None = None  # too late, rounded up to a hundredth
    people: int | None = None  # too many, or else those whom it concerns
