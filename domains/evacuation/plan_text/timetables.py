"""The printed timetable and the drivers' sheet as they would be typed, with the way to each stop."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from ....core.errors import ScenarioError
from ...answers.tokens import Line
from ..calls import HALTS
from ..driving import road_map_of
from ..road_records import directions_by
from ..rules import EvacuationProblem, Stop
from ..sheet_cells import roads_in, text_under
from ..ways import Directions, Streets, Way
from .grammar import GRAMMAR, Entry

PRINTED_TRUCK = re.compile(r"(truck \d+) starts at ")
SHEET_HEADING = re.compile(r'\W{0,2}truck"?([,;\t])"?truck_name\b')
_STOP = re.compile(r"(\d+) +[\d:]+ +[\d:]+ +((?:group|shelter) \d+|halt|breakdown)")
_FROM_TRUCK = re.compile(r", from truck (\d{1,9})$")
_REPLANNED = re.compile(r"^Status: .*, given what stands on turn (\d{1,9})")
_STREETS = re.compile(r"(?:via|\.\.\.) (.*)")


def printed_entries(problem: EvacuationProblem, lines: Sequence[Line]) -> Iterator[Entry]:
    streets = ""
    done = next(({"done": int(found[1])} for line in lines if (found := _REPLANNED.match(line.raw))), {})
    is_summary = False  # whose wrapped lines may begin like a stop
    for line in lines:
        is_summary |= line.text.startswith("scenario:")
        if truck := PRINTED_TRUCK.match(line.text):
            yield Entry(Line(line.number, truck[1]))
        elif more := _STREETS.match(line.raw):  # a street's name may look like a comment
            streets += more[1]
        elif stop := _STOP.match(line.text):
            names, streets = re.sub(r"; ?tightest:.*", "", streets), ""
            way = Way([Streets(road_map_of(problem), names, ",")], f"type the stops alone: {GRAMMAR.advice}")
            if stop[2] in HALTS:
                place = re.split(" {2,}", line.raw)[-1]
                place = place if place in problem.places else place.partition(" (")[0]  # its streets follow
                yield Entry(Line(line.number, ""), way, {stop[2]: place, "turn": int(stop[1])} | done)
            else:
                source = {"from": int(found[1])} if done and (found := _FROM_TRUCK.search(line.raw)) else {}
                yield Entry(Line(line.number, f"{stop[2]} turn {stop[1]}"), way, source | done)
        elif not is_summary and re.match(r"[\d: ]*(group|shelter) \d+(?!.* is left behind: )", line.text):
            raise line.error("a row of the timetable begins with its turn and two times")


def sheet_entries(problem: EvacuationProblem, text: str, delimiter: str) -> Iterator[Entry]:
    reader = csv.DictReader(io.StringIO(text, newline=""), delimiter=delimiter)
    try:
        rows = [(reader.line_num, row) for row in reader]
    except csv.Error as error:
        raise ScenarioError(f"line {reader.line_num}: this is not valid CSV: {error}") from None
    names_streets = any(text_under("streets", row) for _, row in rows)
    for at, row in rows:
        truck, stop, number, turn = (
            text_under(key, row).lower() for key in ("truck", "stop", "number", "turn")
        )
        if stop == "start":
            yield Entry(Line(at, f"truck {truck}"))
        elif truck and stop in HALTS:
            line = Line(at, f"truck {truck}")
            keys = {stop: _place_named(problem, text_under("place", row))} | _numbers(
                line, row, "turn", "done"
            )
            yield Entry(line, _way(problem, line, row, names_streets), keys)
        elif truck and stop:
            line = Line(at, f"truck {truck}: {stop} {number}" + (turn and f", turn {turn}"))
            yield Entry(
                line, _way(problem, line, row, names_streets), _numbers(line, row, "from_truck", "done")
            )
        elif truck or stop or number:
            raise Line(at, "").error("a row needs its truck, stop and number")


def _numbers(line: Line, row: dict[str, str], *columns: str) -> Stop:
    cells = {column: text for column in columns if (text := text_under(column, row))}
    if wrong := [column for column, text in cells.items() if not re.fullmatch(r"\d{1,9}", text)]:
        raise line.error(f"'{wrong[0]}' must be a whole number")
    return {column.removesuffix("_truck"): int(text) for column, text in cells.items()}


def _place_named(problem: EvacuationProblem, cell: str) -> str:
    """An export puts an apostrophe before what looks like a formula."""
    return cell if cell in problem.places else cell.removeprefix("'")


def _way(problem: EvacuationProblem, line: Line, row: dict[str, str], names_streets: bool) -> Way | None:
    """Drivers read `streets`, so those must hold even beside `roads`."""
    roads, streets, listed = road_map_of(problem), text_under("streets", row), text_under("roads", row)
    cells = "turn, streets and roads" if "roads" in row else "turn and streets"
    remedy = f"empty the cells {cells} on line {line.number}"
    if "?" in streets and not listed:
        remedy += " (a '?' there may be a letter that a spreadsheet lost; save the sheet as UTF-8)"
    try:
        directions: list[Directions] = [directions_by(roads, roads_in(listed))] if listed else []
    except ScenarioError as error:
        raise line.error(f"{error}; {remedy}") from None
    # Where a sheet has only streets, an untouched row with none was driven on unnamed roads.
    if streets or (names_streets and "roads" not in row and text_under("turn", row)):
        directions.append(Streets(roads, streets, ">", is_rough=bool(listed)))
    return Way(directions, remedy) if directions else None
