"""Whether an evacuation plan holds: the rules that it breaks, or else what it can stand."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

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
    "transfer",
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
    stretch: str | None = None  # where that is, by the streets that cross it or the nearest stop
    turn: int | None = None  # on which the stop ends, or the truck reaches the road's end
    time: str | None = None  # of day, on that turn
    minutes: float | None = None  # too late, rounded up to a hundredth
    people: int | None = None  # too many, or else those whom it concerns


@dataclass(frozen=True, kw_only=True)
class Tolerance:
    """What a legal plan can stand. Each limit is the breach just past its figure; both are None for any."""

    delay: int | None  # turns by which all trucks may set out late
    delay_minutes: float | None
    delay_limit: Breach | None
    has_fire: bool = False
    speed: float | None = None  # the factor by which the fire may be faster, in whole thousandths
    speed_key: float | None = None  # the fire's key `speed` at that factor; None if the fires' keys differ
    speed_limit: Breach | None = None

    def to_dict(self) -> dict[str, Any]:
        keys = asdict(self)
        has_fire = keys.pop("has_fire")
        return {key: value for key, value in keys.items() if has_fire or key.startswith("delay")}


@dataclass(frozen=True, kw_only=True)
class Holding:
    """A plan under the whole scenario, or under one of its fires alone."""

    name: str | None = None  # of that fire
    breaches: tuple[Breach, ...] = ()
    tolerance: Tolerance | None = None
    fires: "tuple[Holding, ...]" = ()  # where there are several
    unfinished: str | None = None  # why some of this is missing

    def to_dict(self) -> dict[str, Any]:
        return {
            **({} if self.name is None else {"name": self.name}),
            "breaches": [asdict(breach) for breach in self.breaches],
            "tolerance": self.tolerance and self.tolerance.to_dict(),
            **({"fires": [fire.to_dict() for fire in self.fires]} if self.fires else {}),
        }


def foreign(finding: object) -> Holding:
    """For a plan that cannot be replayed, or whose replay would mean nothing."""
    message = f"this looks like a plan for another scenario: {finding}"
    return Holding(breaches=(Breach(rule="other-scenario", message=message),))
