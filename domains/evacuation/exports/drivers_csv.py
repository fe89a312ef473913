"""The timetable as a table for the drivers, which `verify` reads back."""

from pathlib import Path

from ....adapters.outputs.csv_files import Lines, write_csv
from ....adapters.outputs.output_kinds import DETAIL_PREFIX
from ....core.results import Result
from ..rules import EvacuationProblem
from ..sheet_cells import cells_of, road_cells
from ..timetable import timetable, whereabouts
from ..titles import title
from .rows import BETWEEN_SENTENCES, Row, coordinates_of, optional_columns, stop_rows

COLUMNS = (
    *("truck", "truck_name", "trip", "stop", "number", "name", "place", "arrive_min", "leave_min", "turn"),
    *("people", "load", "spare_min", "road_spare_min", "tightest_road", "streets", "moved_m"),
)
_LATER_COLUMNS = ("stranded", "left_behind", "warnings", "roads")  # after the coordinates


def write_timetable(file: Path, problem: EvacuationProblem, result: Result) -> None:
    axes = () if problem.geography is None else problem.geography.axes
    rows, days = [], timetable(problem, result.plan)
    for truck, day in enumerate(days):
        ways: list[list[Row]] = [[], *(result.trucks or ())[truck]["ways"]]
        streets = [(), *(entry.streets for entry in day)]
        stops = stop_rows(problem, result, truck, day)
        for (row, position), way, names in zip(stops, ways, streets, strict=True):
            row |= zip(axes, coordinates_of(position) if position else (), strict=True)
            row["stranded"] = "yes" if row.get("stranded") else None
            row |= _details(problem, row["number"]) if row["stop"] == "group" else {}
            rows.append(row | cells_of("streets", names) | road_cells(way))
    found = whereabouts(problem, days)
    left = (
        f"{title('group', number, group['name'])} at {found[number][0]}, count {group['count']}"
        + (f", wheelchairs {group['wheelchairs']}" if group.get("wheelchairs") else "")
        + f": {group['reason']}"
        for number, group in enumerate(result.people or ())
        if group["truck"] is None
    )
    rows[0] |= cells_of("left_behind", left, BETWEEN_SENTENCES)
    rows[0] |= cells_of("warnings", result.warnings or (), BETWEEN_SENTENCES)
    replanned = [column for column in ("from_truck", "done") if any(column in row for row in rows)]
    fixed = [
        *COLUMNS,
        *axes,
        *_LATER_COLUMNS,
        *optional_columns(problem),
        *replanned,
        *_detail_columns(problem),
    ]
    columns = [*dict.fromkeys([*fixed, *(key for row in rows for key in row)])]
    write_csv(file, columns, ([*map(row.get, columns)] for row in rows))


def _details(problem: EvacuationProblem, group: int) -> Row:
    return {DETAIL_PREFIX + key: Lines(text) for key, text in problem.groups[group].details.filled.items()}


def _detail_columns(problem: EvacuationProblem) -> list[str]:
    """Those in which any group has something, in the table's order."""
    filled = {heading for group in problem.groups for heading in group.details.filled}
    headings = dict.fromkeys(heading for group in problem.groups for heading in group.details.cells)
    return [DETAIL_PREFIX + heading for heading in headings if heading in filled]
