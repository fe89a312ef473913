"""What min-conflicts keeps of a run for --trace."""

from dataclasses import dataclass, field

from .rules import Plan

LARGEST_DRAWN = 30  # a larger board does not fit a screen, so its rows are not kept
LARGEST_PLAYED = 1_000


@dataclass(frozen=True, kw_only=True)
class Start:
    method: str
    conflicts: int
    board: Plan | None


@dataclass(frozen=True, kw_only=True)
class Repair:
    row: int
    old_column: int
    new_column: int
    conflicts: int  # on the whole board, afterwards
    conflicts_by_column: tuple[int, ...] | None  # what the CCV would meet in each column of its row


@dataclass
class Trace:
    limit: int
    events: list[Start | Repair] = field(default_factory=list)

    @property
    def has_room(self) -> bool:
        return len(self.events) < self.limit
