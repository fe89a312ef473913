"""Everything that happened in one run. Cells are the terrain's own, and agent 0 is the first leader."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...core.terrain import Cell

Minutes = NDArray[np.float64]  # by cell; infinite for "never"


@dataclass(frozen=True, kw_only=True)
class Message:
    minute: float
    sender: int
    receiver: int
    kind: str  # POS, GOTO, FORM, UNREACHABLE, and so on
    cell: Cell | None = None
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class AgentRecord:
    number: int
    router: str | None  # None for the first leader
    track: tuple[tuple[float, Cell], ...]  # each cell that it entered, with the minute; the start comes first
    health: float  # at the end, from 0 to 1
    arrived: float | None  # the minute of its first arrival where it was sent
    died: float | None
    led_from: float | None  # the minute at which it became the leader


@dataclass(frozen=True, eq=False, kw_only=True)
class Record:
    contained: bool  # every fire stopped inside the map
    ending: str  # in words: contained, burned out, reached the edge, still spreading, stopped early
    minutes: float  # when the run ended
    stopped_early: bool  # by the time limit or Ctrl-C
    arrival: Minutes
    burned_out: Minutes
    line_built: Minutes
    unfought_arrival: Minutes  # the same fire left alone for the scenario's whole `minutes`
    agents: tuple[AgentRecord, ...]
    messages: tuple[Message, ...]
