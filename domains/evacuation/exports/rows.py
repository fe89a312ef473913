"""What every export says of a truck's stops."""

from collections.abc import Iterator
from typing import Any

from ....core.results import Result
from ...ground.antimeridian import PLACES
from ..driving import road_map_of
from ..geography import Position
from ..rules import EvacuationProblem
from ..time_words import time_of_day
from ..timetable import Day, Entry, minutes_of
from ..titles import road_title
from ..used_keys import UsedKeys

Row = dict[str, Any]

# By the key that calls for them, after all others. A feature has those that apply to it.
_OPTIONAL_COLUMNS = {
    "clock": ("arrive_time", "leave_time"),
    "wheelchairs": ("wheelchairs", "wheelchair_load"),
    "capacity": ("received", "capacity"),
    "fires": ("fire", "road_fire"),
}
BETWEEN_SENTENCES = " | "


def optional_columns(problem: EvacuationProblem) -> list[str]:
    used = UsedKeys.of(problem)
    return [column for key, columns in _OPTIONAL_COLUMNS.items() if getattr(used, key) for column in columns]


def optional_cells(problem: EvacuationProblem, **cells: object) -> Row:
    return {column: cells[column] for column in optional_columns(problem) if column in cells}


def stop_rows(
    problem: EvacuationProblem, result: Result, truck: int, day: Day
) -> Iterator[tuple[Row, Position | None]]:
    """The truck's start comes first."""
    whose = {"truck": truck, "truck_name": problem.trucks[truck].name}
    position = problem.geography.trucks[truck] if problem.geography else None
    place, ready = problem.trucks[truck].at, problem.trucks[truck].ready
    start: Row = {
        "stop": "start",
        "place": place,
        "leave_min": minutes_of(problem, ready),
        "turn": ready,
        "load": 0,
    }
    start |= optional_cells(problem, leave_time=time_of_day(problem, ready), wheelchair_load=0)
    start["stranded"] = not day and truck in road_map_of(problem).stranded_trucks
    yield whose | start | moved_cell(position), position
    for entry in day:
        shelter = result.shelters[entry.number] if entry.noun == "shelter" and result.shelters else {}
        optional = optional_cells(
            problem,
            arrive_time=time_of_day(problem, entry.call.arrives),
            leave_time=time_of_day(problem, entry.call.ends),
            wheelchairs=entry.wheelchairs,
            wheelchair_load=entry.call.wheelchairs,
            received=shelter.get("received"),
            capacity=shelter.get("capacity"),
            fire=entry.fire,
            road_fire=entry.road_fire,
        )
        replanned = {"from_truck": entry.call.source, "done": entry.call.done}
        optional |= {column: cell for column, cell in replanned.items() if cell is not None}
        yield whose | _stop(problem, entry) | moved_cell(entry.position) | optional, entry.position


def _stop(problem: EvacuationProblem, entry: Entry) -> Row:
    return {
        "trip": entry.trip,
        "stop": entry.noun,
        "number": entry.number if entry.number >= 0 else None,
        "name": entry.name,
        "place": entry.call.place,
        "arrive_min": minutes_of(problem, entry.call.arrives),
        "leave_min": minutes_of(problem, entry.call.ends),
        "turn": entry.call.ends,
        "people": entry.people,
        "load": entry.call.load,
        "spare_min": entry.spare_minutes,
        "road_spare_min": entry.road_spare_minutes,
        "tightest_road": entry.tightest_road and road_title(entry.tightest_road),
        "streets": " > ".join(entry.streets) or None,
    }


def moved_cell(position: Position | None) -> Row:
    return {} if position is None else {"moved_m": round(float(position.moved_metres), 1)}


def coordinates_of(position: Position) -> list[float]:
    return [round(float(value), PLACES) for value in position.point]
