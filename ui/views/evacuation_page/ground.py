"""The page's map, in whole units from the top left of its frame. Lines are SVG path data."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ....adapters.kernel import Floats
from ....domains.evacuation.rules import MILLISECONDS, EvacuationProblem
from ....domains.evacuation.timetable import Day, minutes_of
from ..pace import current_pace
from ..plots.town_frame import TownFrame
from ..text import printable
from .schedule import closing_turn, name_of

_WIDTH = 20_000
_MOST_ROADS = 60_000  # those nearest the middle
_MOST_FRONTS = 16


def ground(problem: EvacuationProblem, days: Sequence[Day], last_turn: int) -> dict[str, Any] | None:
    if (sheet := _Sheet.around(problem, days)) is None:
        return None
    near = sheet.close_up()
    return {
        "size": [_WIDTH, round(_WIDTH * sheet.height_over_width)],
        "metres": sheet.size[0] / _WIDTH if problem.geography else None,  # in a unit
        "close_up": near and [*sheet.corner_of(near), *(near.size * sheet.scale).tolist()],
        "roads": sheet.roads(last_turn),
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


class _Sheet(TownFrame):
    @property
    def scale(self) -> float:
        return _WIDTH / float(self.size[0])

    def corner_of(self, frame: TownFrame) -> list[float]:
        return [*map(float, self._in_units(frame.centre + frame.size * (-0.5, 0.5)))]

    def spot(self, place: str) -> list[int]:
        return [*map(int, self._units(self.geography.places[place]))]

    def roads(self, last_turn: int) -> list[tuple[int | None, str]]:
        """Those that close on one turn make one path."""
        lines, by_turn = self.geography.lines, defaultdict(list)
        starts = self.on_page(np.array([line[0] for line in lines]).reshape(-1, 2))
        for number in np.argsort(np.abs(starts - self.centre).max(axis=1))[:_MOST_ROADS]:
            closes = self._problem.roads[number].closes
            turn = None if closes is None else closing_turn(self._problem, closes)
            by_turn[None if turn is None or turn > last_turn else turn].append(lines[number])
        return [(turn, self._path(together)) for turn, together in by_turn.items()]

    def fronts(self, last_turn: int) -> list[tuple[int, str]]:
        fronts: list[tuple[int, str]] = []
        if fire := self.geography.fire:
            for turn in sorted(set(np.linspace(0, last_turn, _MOST_FRONTS).round().astype(int).tolist())):
                current_pace().stop_if_interrupted()
                polygons = fire.burnt_by(self.geography.start + minutes_of(self._problem, turn))
                fronts.append((turn, self._path(ring for polygon in polygons for ring in polygon)))
        return fronts

    def track(self, truck: int, day: Day) -> list[list[float]]:
        """Rows of turn, x and y. Along one road a truck keeps one speed."""
        start, ready = self.spot(self._problem.trucks[truck].at), self._problem.trucks[truck].ready
        rows = [np.array([[turn, *start] for turn in sorted({0, ready})])]
        for call in (entry.call for entry in day):
            time = float(call.leaves)
            for stretch in call.way:
                points = self._units(self.geography.lines[stretch.road][:: -1 if stretch.is_reversed else 1])
                along = np.hypot(*np.diff(points, axis=0).T).cumsum() + 1e-9
                arrives = stretch.arrives / MILLISECONDS / self._problem.turn_seconds
                rows.append(np.column_stack([time + (arrives - time) * along / along[-1], points[1:]]))
                time = arrives
            rows.append(np.array([[call.ends, *self.spot(call.place)]]))
        return [[round(turn, 3), int(x), int(y)] for turn, x, y in np.vstack(rows).tolist()]

    def labels(self) -> list[list[Any]]:
        """Rows of x, y, text and kind. A one-way road's arrow has its heading for text."""
        labels = [[*self.spot(place), printable(place), "place"] for place in self.geography.places]
        for road, line, spot, label in self.road_labels():
            labels.append([*self._in_units(spot).round(), label, "minutes"])
            if road.one_way:
                east, north = line[-3] - line[-4]
                labels.append(
                    [*self._in_units(line[-4]).round(), np.degrees(np.arctan2(-north, east)), "arrow"]
                )
        return labels

    def _path(self, lines: Iterable[Floats]) -> str:
        """Steps are shorter to write than points."""
        parts = []
        for points in map(self._units, lines):
            steps = np.diff(points, axis=0)
            if moves := steps[steps.any(axis=1)].ravel().tolist():
                parts.append(f"M{points[0, 0]} {points[0, 1]}l{' '.join(map(str, moves))}")
        return "".join(parts).replace(" -", "-")

    def _units(self, points: Any) -> Any:
        return self._in_units(self.on_page(points)).round().astype(int)

    def _in_units(self, metres: Floats) -> Floats:
        units: Floats = ((metres - self.centre) * (1, -1) + self.size / 2) * self.scale
        return units
