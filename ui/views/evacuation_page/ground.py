"""The page's map, in whole units from the top left of its frame. Lines are SVG path data."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ....adapters.kernel import Floats, Ints
from ....domains.evacuation.calls import Call
from ....domains.evacuation.rules import MILLISECONDS, EvacuationProblem
from ....domains.evacuation.timetable import Day, minutes_of
from ..pace import current_pace
from ..plots.town_frame import TownFrame
from ..text import printable
from .schedule import closing_turn, driven_roads, name_of

WIDTH = 20_000
_MOST_ROADS = 60_000  # those nearest the middle
_MOST_FRONTS = 16
_AMBER_SECONDS = 600  # before a road closes


def ground(problem: EvacuationProblem, days: Sequence[Day], last_turn: int) -> dict[str, Any] | None:
    if (sheet := Canvas.around(problem, days)) is None:
        return None
    near, amber_turns = sheet.close_up(), max(1, _AMBER_SECONDS // problem.turn_seconds)
    return {
        "size": [WIDTH, round(WIDTH * sheet.height_over_width)],
        "metres": sheet.size[0] / WIDTH if problem.geography else None,  # in a unit
        "close_up": near and [*sheet.corner_of(near), *(near.size * sheet.scale).tolist()],
        "roads": sheet.roads(last_turn + amber_turns, driven_roads(days)),
        "amber_turns": amber_turns,
        "has_all_roads": len(problem.roads) <= _MOST_ROADS,
        "fronts": sheet.fronts(last_turn),
        "tracks": [sheet.track(truck, days[truck] if days else ()) for truck in range(len(problem.trucks))],
        "groups": [sheet.spot(group.at) for group in problem.groups],
        "shelters": [
            [*sheet.spot(shelter.at), name_of("Shelter", number, shelter.name), shelter.usable]
            for number, shelter in enumerate(problem.shelters)
        ],
        "labels": sheet.labels() if sheet.is_labelled else [],
    }


class Canvas(TownFrame):
    @property
    def scale(self) -> float:
        return WIDTH / float(self.size[0])

    def corner_of(self, frame: TownFrame) -> list[float]:
        return [*map(float, self._in_units(frame.centre + frame.size * (-0.5, 0.5)))]

    def spot(self, place: str) -> list[int]:
        return [*map(int, self.units(self.geography.places[place]))]

    def roads(self, last_turn: int, driven: set[int]) -> list[tuple[int | None, bool, str]]:
        """Those that close on one turn make two paths: of those that the plan drives, and of the rest."""
        lines, by_turn = self.geography.lines, defaultdict(list)
        starts = self.on_page(np.array([line[0] for line in lines]).reshape(-1, 2))
        for number in np.argsort(np.abs(starts - self.centre).max(axis=1))[:_MOST_ROADS].tolist():
            closes = self._problem.roads[number].closes
            turn = None if closes is None else closing_turn(self._problem, closes)
            key = (None, False) if turn is None or turn > last_turn else (turn, number in driven)
            by_turn[key].append(lines[number])
        return [(turn, is_driven, self.path(own)) for (turn, is_driven), own in by_turn.items()]

    def fronts(self, last_turn: int) -> list[tuple[int, str]]:
        fronts: list[tuple[int, str]] = []
        if fire := self.geography.fire:
            for turn in sorted(set(np.linspace(0, last_turn, _MOST_FRONTS).round().astype(int).tolist())):
                current_pace().stop_if_interrupted()
                polygons = fire.burnt_by(self.geography.start + minutes_of(self._problem, turn))
                fronts.append((turn, self.path([ring for polygon in polygons for ring in polygon])))
        return fronts

    def track(self, truck: int, day: Day) -> list[list[float]]:
        """Rows of turn, x and y. Along one road a truck keeps one speed."""
        start, ready = self.spot(self._problem.trucks[truck].at), self._problem.trucks[truck].ready
        rows = [np.array([[turn, *start] for turn in sorted({0, ready})])]
        for call in (entry.call for entry in day):
            if call.way:
                rows.append(self._drive(call))
            rows.append(np.array([[call.ends, *self.spot(call.place)]]))
        turns, x, y = np.vstack(rows).T
        return [*map(list, zip(turns.round(3).tolist(), *np.array([x, y], int).tolist(), strict=True))]

    def _drive(self, call: Call) -> Floats:
        """A row for each point of each road, but its first."""
        lines = [self.geography.lines[one.road][:: -1 if one.is_reversed else 1] for one in call.way]
        points, firsts, roads = self._together(lines)
        along = np.append(0, np.hypot(*np.diff(points, axis=0).T)).cumsum()
        along = along - along[firsts][roads] + 1e-9
        shares = along / np.maximum.reduceat(along, firsts)[roads]
        arrivals = np.array([one.arrives for one in call.way]) / MILLISECONDS / self._problem.turn_seconds
        turns = np.interp(roads + shares, np.arange(len(lines) + 1), np.append(call.leaves, arrivals))
        return np.delete(np.column_stack([turns, points]), firsts, axis=0)

    def labels(self) -> list[list[Any]]:
        """Rows of x, y, text and kind. A one-way road's arrow has its heading for text."""
        labels: list[list[Any]] = []
        for road, line, spot, label in self.road_labels():
            labels.append([*self._in_units(spot).round(), label, "minutes"])
            if road.one_way:
                east, north = line[-3] - line[-4]
                labels.append(
                    [*self._in_units(line[-4]).round(), np.degrees(np.arctan2(-north, east)), "arrow"]
                )
        return labels + [[*self.spot(place), printable(place), "place"] for place in self.geography.places]

    def path(self, lines: Sequence[Floats]) -> str:
        """Steps are shorter to write than points."""
        if not lines:
            return ""
        points, firsts, owners = self._together(lines)
        steps = np.diff(points, axis=0)
        is_drawn = steps.any(axis=1) & (np.diff(owners) == 0)
        moves = list(map(str, steps[is_drawn].ravel().tolist()))
        ends = 2 * np.bincount(owners[1:][is_drawn], minlength=len(lines)).cumsum()
        spans = zip(points[firsts].tolist(), pairwise([0, *ends.tolist()]), strict=True)
        parts = (f"M{x} {y}l{' '.join(moves[begin:end])}" for (x, y), (begin, end) in spans if begin < end)
        return "".join(parts).replace(" -", "-")

    def _together(self, lines: Sequence[Floats]) -> tuple[Ints, Ints, Ints]:
        """All their points in units, where each line's begin, and the line of each."""
        counts = np.array([len(line) for line in lines])
        return (
            self.units(np.concatenate(lines)),
            counts.cumsum() - counts,
            np.arange(len(lines)).repeat(counts),
        )

    def units(self, points: Any) -> Any:
        return self._in_units(self.on_page(points)).round().astype(int)

    def _in_units(self, metres: Floats) -> Floats:
        units: Floats = ((metres - self.centre) * (1, -1) + self.size / 2) * self.scale
        return units
