"""What agents say to each other, and the log of it."""

from dataclasses import dataclass

from ....core.terrain import Cell
from ..record import Message
from .knowledge import Sighting

# To the leader:
POS, FORM, UNREACHABLE, WITHDRAW = "POS", "FORM", "UNREACHABLE", "WITHDRAW"
# From the leader:
GOTO, PLACE, HANDOVER = "GOTO", "PLACE", "HANDOVER"
# The leader's notes to itself:
REPORT, HELD = "REPORT", "HELD"

_MINUTES_BETWEEN_LOGGED_MOVES = 15
_LOGGED_LOSS_OF_HEALTH = 0.1


@dataclass(frozen=True)
class Report:
    kind: str
    sender: int
    cell: Cell
    health: float
    sighting: Sighting | None = None


@dataclass(frozen=True)
class Order:
    kind: str
    receiver: int
    cells: tuple[Cell, ...]  # where to go, or a stretch of line to build


class Log:
    """Every message, except that POS is kept only when it has news of some size."""

    def __init__(self) -> None:
        self.messages: list[Message] = []
        self._positions: dict[int, tuple[float, Report]] = {}

    def add(self, minute: float, sender: int, receiver: int, kind: str, cell: Cell, note: str = "") -> None:
        self.messages.append(
            Message(minute=float(minute), sender=sender, receiver=receiver, kind=kind, cell=cell, note=note)
        )

    def add_report(self, minute: float, report: Report, leader: int) -> None:
        note = ""
        if report.kind == POS:
            if not self._is_news(minute, report):
                return
            self._positions[report.sender] = minute, report
            note = f"health {report.health:.0%}" if report.health else "dead"
        self.add(minute, report.sender, leader, report.kind, report.cell, note)

    def add_order(self, minute: float, order: Order, leader: int) -> None:
        note = f"{len(order.cells)} cells of line" if len(order.cells) > 1 else ""
        self.add(minute, leader, order.receiver, order.kind, order.cells[0], note)

    def _is_news(self, minute: float, report: Report) -> bool:
        if report.sender not in self._positions or not report.health:
            return True
        then, last = self._positions[report.sender]
        has_moved = report.cell != last.cell and minute - then >= _MINUTES_BETWEEN_LOGGED_MOVES
        return has_moved or last.health - report.health >= _LOGGED_LOSS_OF_HEALTH
