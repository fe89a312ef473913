"""A plan in a form that any kind can fill, and that a player can show without knowing the kind."""

from dataclasses import dataclass
from typing import Literal

Cell = tuple[int, int]


@dataclass(frozen=True)
class Actor:
    """On frame f it stands on `cells[f - first]`, or on the last of them, until frame `last`."""

    shape: Literal["truck", "person", "ccv", "crew", "goal"]
    label: str
    cells: tuple[Cell, ...]
    first: int = 0
    last: int | None = None  # None: to the end
    leaves_by: Cell = (0, 0)  # the step that takes it off the map after frame `last`
    note: str = ""  # a few letters, shown above it
    is_left_behind: bool = False
    why_left: str = ""
    seats: int | None = None  # if they are limited, its load stands in place of the note
    boardings: tuple[int, ...] = ()  # the frames on which its load grows

    def note_on(self, frame: int) -> str:
        load = sum(boarding <= frame for boarding in self.boardings)
        return self.note if self.seats is None else f"{load}/{self.seats}"

    def cell_on(self, frame: int) -> Cell | None:
        if frame < self.first or (self.last is not None and frame > self.last):
            return None
        return self.cells[min(frame - self.first, len(self.cells) - 1)]


@dataclass(frozen=True)
class Zone:
    """Cells on which a rule holds, from frame `first` to frame `last`."""

    shape: Literal["closed", "limited"]
    cells: tuple[Cell, ...]
    outline: tuple[tuple[Cell, Cell], ...]  # lines between the top left corners of cells
    first: int = 0
    last: int | None = None


@dataclass(frozen=True)
class Meter:
    """A quantity that grows on each frame, up to frame `until`."""

    label: str
    rates: tuple[tuple[int, float], ...]  # in order: a frame, and the growth on each frame from it
    until: int
    ends_on: int  # the frame from which `ending` is shown
    ending: str


@dataclass(frozen=True, kw_only=True)
class Film:
    rows: int
    columns: int
    frame_name: str  # what one frame is called: a turn, a move
    captions: tuple[str, ...]  # one for each frame; frame 0 is the start
    actors: tuple[Actor, ...]
    fires: tuple[Cell, ...] = ()
    later_fires: tuple[tuple[int, int, int], ...] = ()  # row, column, and the frame from which it burns
    walls: tuple[Cell, ...] = ()
    exits: tuple[tuple[str, int | None], ...] = ()  # a side, and its one row or column, or None for all
    zones: tuple[Zone, ...] = ()
    signs: tuple[tuple[int, int, str], ...] = ()  # row, column, and a few letters on that cell's zones
    orders: tuple[tuple[Cell, Cell], ...] = ()  # an arrow, for as long as a person waits on its first cell
    conflicts: tuple[tuple[tuple[int, int], ...], ...] = ()  # for each frame, pairs of actors
    rules: tuple[str, ...] = ()  # a sentence each
    goal: tuple[tuple[str, ...], ...] = ()  # by row and column, the label of the actor that belongs there
    has_paths: bool = False  # the trucks' are drawn
    outlines_moves: bool = False  # one actor moves on a frame, and is outlined
    no_plan: str = ""  # a heading, and on the next line the reason
    faults: tuple[Cell, ...] = ()  # those that the reason is about
    opens_at_end: bool = False  # where the last frame is the answer, and the first is blank
    meters_title: str = ""
    meters: tuple[Meter, ...] = ()
    backdrop: str | None = None  # a picture of the ground, as a data URL, in place of the grid
    cell_aspect: float = 1.0  # height over width
