"""One fire as the leader knows it: where to look, which line to build, and who builds which stretch."""

import math
from collections.abc import Collection
from functools import partial

import numpy as np

from ....core.budget import Budget
from ....core.terrain import Cell
from ...route.rules import DIRECTIONS
from ..rules import HAND_CREW_FLAME_LIMIT, Team, WildfireProblem
from .forecast import forecast
from .knowledge import BLACK, LINE, FireMap
from .lines import CAUTION, STRETCH_MINUTES, Crew, Line, across_the_wind, ring
from .windows import Window, beside, steps_between

_WALK = 55.0  # metres a minute as the crow flies, for the leader's estimates
_SOONEST_REVIEW = 3  # minutes between drawing one line and the next, when the first is spoiled
_USUAL_REVIEW = 20  # and when it is sound, but does not close
_MEETING_ROOM = 12  # cells around a meeting place in which to find open ground


class Incident:
    def __init__(self, block: Window, problem: WildfireProblem, team: Team, known: FireMap) -> None:
        self.box = block  # it holds all that is known of this fire
        self._problem, self._team, self._known = problem, team, known
        self._size = np.array([problem.terrain.cell_height, problem.cell_width])
        self._downwind = np.array(problem.weather.downwind)
        self._unsearched = np.argwhere(np.ones_like(known.marks[block])) + block.first
        self._is_found = False
        self._line: Line | None = None
        self._drawn_at, self._drawn_for = -math.inf, 0
        self._is_spoiled = self._has_faced_the_head = False
        self._shunned: set[Cell] = set()

    @property
    def is_held(self) -> bool:
        """A closed line is finished, or a search has found nothing."""
        if not self._is_found:
            return not len(self._unsearched)
        return bool(self._line and self._line.closes and not self._line.work and not self._is_spoiled)

    def note_fire(self, cells: list[Cell]) -> None:
        self._is_found, self.box = True, Window.holding(self.box.first, self.box.last, *cells)
        self._is_spoiled |= bool(self._line and any(map(self._line.is_passed_at, cells)))

    def note_look_from(self, cell: Cell) -> None:
        if not self._is_found:
            metres = np.hypot(*((self._unsearched - cell) * self._size).T)
            self._unsearched = self._unsearched[metres > self._team.sight]

    def absorb(self, other: "Incident") -> None:
        self.box = Window.holding(self.box.first, self.box.last, other.box.first, other.box.last)
        self._unsearched = np.concatenate((self._unsearched, other._unsearched))
        self._is_found |= other._is_found
        self._is_spoiled = True

    def shun(self, cell: Cell) -> None:
        self._shunned.add(cell)
        self._unsearched = self._unsearched[(self._unsearched != cell).any(axis=1)]
        self._is_spoiled |= bool(self._line and cell in self._line.work)

    def review(self, now: float, workers: Collection[Cell], budget: Budget) -> None:
        """Strike off what is built, and draw a new line if the old one no longer serves."""
        self._downwind = np.array(self._problem.weather.at(now).downwind)
        line, age = self._line, now - self._drawn_at
        if line:
            for cell in [cell for cell in line.work if self._known.marks.item(cell) >= LINE]:
                del line.work[cell]
                self._has_faced_the_head |= not line.work and not self._is_spoiled
        if not (self._is_found and workers) or self.is_held:
            return
        is_urgent = self._is_spoiled or len(workers) != self._drawn_for
        is_stale = line is not None and not line.closes and (self._team.tactic == "flanks" or not line.work)
        # A large fire takes longer to size up.
        delay = _SOONEST_REVIEW + steps_between(self.box.first, self.box.last) / 8
        if (is_urgent and age >= delay) or (is_stale and age >= max(delay, _USUAL_REVIEW)):
            self._line = self._draw(now, workers, budget)
            self._drawn_at, self._drawn_for, self._is_spoiled = now, len(workers), False

    def meeting_place(self, refused: Collection[Cell]) -> Cell | None:
        """The centre of the formation: where the line begins, or beside the fire until one is drawn."""
        if self._line and self._line.work:
            place = next(iter(self._line.work))
        else:
            half = np.hypot(*(np.subtract(self.box.last, self.box.first) + 2) * self._size) / 2
            metres = -half if self._team.tactic == "flanks" else half + self._team.sight / 2
            aim = np.rint(self.box.middle + metres * self._downwind / self._size).astype(int)
            place = tuple(aim.clip(0, np.array(self._known.marks.shape) - 1).tolist())
        window = Window.around(place, _MEETING_ROOM, self._problem.terrain)
        # Each refusal rules out more ground around it, so that the next choice is really another.
        is_open, (rows, columns) = ~self._known.closed(window), np.ogrid[window.rows, window.columns]
        for row, column in refused:
            is_open &= np.maximum(abs(rows - row), abs(columns - column)) > len(refused)
        return min(window.cells(is_open), key=partial(math.dist, place), default=None)

    def place_to_search(self, worker: int) -> Cell | None:
        """None once the fire is found. Workers fan out over what is left of the reported block."""
        if self._is_found or not len(self._unsearched):
            return None
        row, column = self._unsearched[int(worker * 0.618 % 1 * len(self._unsearched))].tolist()
        return row, column

    def stretch_for(self, worker: Cell, taken: Collection[Cell], now: float) -> tuple[Cell, ...]:
        """Some neighbouring cells of the line, both urgent and near."""
        if not (line := self._line):
            return ()
        free = {cell: minutes for cell, minutes in line.work.items() if cell not in taken}
        top, left = line.window.first
        if free and self._team.tactic == "flanks":
            unsafe = self._known.closed(line.window)
            free = {
                cell: minutes for cell, minutes in free.items() if not unsafe[cell[0] - top, cell[1] - left]
            }
        # An open line is not worth being overrun for.
        is_hurried = self._team.tactic == "flanks" and not line.closes
        delays, queue = {}, 0.0
        for cell, minutes in list(free.items()):
            walk = self._minutes_between(worker, cell)
            done = now + walk + CAUTION * max(minutes, STRETCH_MINUTES)
            if is_hurried and done > self._drawn_at + line.due.item(cell[0] - top, cell[1] - left):
                del free[cell]
            else:
                delays[cell] = queue + 2 * walk
                queue += minutes / self._drawn_for
        if not delays:
            return ()
        stretch = [min(delays, key=delays.__getitem__)]
        minutes_left = min(STRETCH_MINUTES, queue) - free.pop(stretch[0])
        while onward := next(filter(_neighbours(stretch[-1]).__contains__, free), None):
            minutes_left -= free.pop(onward)
            if minutes_left < 0:
                break
            stretch.append(onward)
        return tuple(stretch)

    def _draw(self, now: float, workers: Collection[Cell], budget: Budget) -> Line:
        expected = forecast(self._problem, self._known, self.box, now, budget)
        front = expected.window.cells(expected.burned & beside(~expected.burned & ~expected.holds))
        hottest = max(front, key=self._heat, default=self.box.middle)
        walks = sorted(self._minutes_between(cell, self.box.middle) for cell in workers)
        is_wary = self._team.tactic == "flanks"
        crew = Crew(
            workers=len(workers),
            walk=walks[len(walks) // 2],
            flame_limit=HAND_CREW_FLAME_LIMIT if is_wary else math.inf,
            shunned=frozenset(self._shunned),
        )
        if is_wary:
            return ring(expected, crew, anchor=-expected.heading)
        across = across_the_wind(expected, crew, hottest, self._downwind, self._team.sight)
        if front and across.work and not self._has_faced_the_head:
            return across
        # A straight line encloses nothing, so once one stands, the crew works back from it around the fire.
        around = ring(expected, crew, anchor=self._downwind)
        return around if around.closes or not across.work else across

    def _heat(self, cell: Cell) -> tuple[bool, float, float]:
        """Live flames count first, then their length, then how far downwind they are."""
        is_alight = bool(self._known.marks[cell] > BLACK)
        return is_alight, round(self._known.flames.item(cell), 2), float(self._downwind @ cell)

    def _minutes_between(self, one: Cell, other: Cell) -> float:
        height, width = self._problem.terrain.cell_height, self._problem.cell_width
        return math.hypot((one[0] - other[0]) * height, (one[1] - other[1]) * width) / _WALK


def _neighbours(cell: Cell) -> set[Cell]:
    return {(cell[0] + down, cell[1] + right) for down, right in DIRECTIONS}
