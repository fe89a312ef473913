"""Lists the ways to read a typed plan, by truck or by turn and from 0 or 1, and settles on one."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby, pairwise
from operator import attrgetter

from ....core.errors import IllegalPlanError, ScenarioError
from ...submissions import Line
from ..referee import score
from ..rules import EXIT_MOVE, MOVES, Plan, RescueProblem
from .cells import are_starts, cells_by_truck, cells_by_turn, place_of
from .letters import letters_by_truck, letters_by_turn
from .words import BLANK, Item, Row, read_rows, refuse_repeat_counts

MAX_CHARACTERS = 200_000
_BY_TRUCK, _BY_TURN = "truck by truck", "turn by turn"

Groups = list[list[Item]]
Readings = dict[str, Callable[[], Plan]]


def read_typed(problem: RescueProblem, lines: Sequence[Line], origin: int | None) -> Plan:
    if sum(len(line.text) for line in lines) > MAX_CHARACTERS:
        raise ScenarioError(
            f"a typed plan is limited to {MAX_CHARACTERS:,} characters; use JSON for a longer one"
        )
    try:
        return _read(problem, lines, origin)
    except (ScenarioError, IllegalPlanError):
        refuse_repeat_counts(lines)
        raise


def _read(problem: RescueProblem, lines: Sequence[Line], origin: int | None) -> Plan:
    rows = [row for row in read_rows(lines, len(problem.trucks)) if any(i.value != BLANK for i in row.items)]
    if not rows:
        if not problem.trucks and any(line.text.startswith("status:") for line in lines):
            return ()
        raise ScenarioError(
            "there are no moves or cells in it; if the map cannot be solved, write just 'no plan'"
        )
    items = [item for row in rows for item in row.items]
    letters = [str(item.value) for item in items if item.value in MOVES]
    if not any(map(_is_cell, items)):
        return _settle(problem, _letter_readings(problem, _layouts(problem, rows)))
    if letters and sum(map(_is_cell, items)) <= len(problem.trucks):
        return _letters_after_starts(problem, _layouts(problem, rows), origin)
    for row in rows:
        row.items = [item for item in row.items if item.value not in MOVES]
    plan = _settle(problem, _cell_readings(problem, [row for row in rows if row.items], origin))
    if letters and sorted("".join(letters).replace(EXIT_MOVE, "")) != sorted(
        "".join(plan).replace(EXIT_MOVE, "")
    ):
        raise ScenarioError("it has both moves and cells, and they tell different plans")
    return plan


def _is_cell(item: Item) -> bool:
    return isinstance(item.value, tuple)


def _layouts(problem: RescueProblem, rows: list[Row]) -> dict[str, Groups]:
    trucks = len(problem.trucks)
    items = [item for row in rows for item in row.items]
    if any(item.truck is not None for item in items):
        return {_BY_TRUCK: _labelled_tracks(items, trucks)}
    numbers = [row.number if row.turn is None else row.turn for row in rows]
    if any(row.turn is not None for row in rows):
        _require_consecutive(rows, numbers)
        return {_BY_TURN: [row.items for row in rows]}
    if trucks == 1:
        return {_BY_TRUCK: [items]}
    groups = [row.items for row in rows] if len(rows) > 1 else _split_line(items)
    if len(groups) != trucks:
        _require_consecutive(rows, numbers)
        if len(groups[0]) > trucks:
            raise ScenarioError(f"it has moves for {len(groups)} truck(s), but the map has {trucks}")
        return {_BY_TURN: groups}
    tracks = groups
    if len(rows) > 1 and None not in numbers:
        tracks = [row.items for row in sorted(rows, key=attrgetter("number"))]
    could_be_turns = max(map(len, groups)) <= trucks
    return {_BY_TRUCK: tracks, _BY_TURN: groups} if could_be_turns else {_BY_TRUCK: tracks}


def _split_line(items: list[Item]) -> Groups:
    """A plan on one line falls apart at its brackets and bars or, without those, into its words."""
    key = attrgetter("group" if items[0].group != items[-1].group else "word")
    return [list(group) for _, group in groupby(items, key)]


def _require_consecutive(rows: list[Row], numbers: list[int | None]) -> None:
    for row, (before, number) in zip(rows[1:], pairwise(numbers), strict=True):
        if before is not None and number is not None and number != before + 1:
            raise row.line.error(f"turn {number} follows turn {before}; list each turn once, in order")


def _labelled_tracks(items: list[Item], trucks: int) -> Groups:
    first = 0 if any(item.truck == 0 for item in items) else 1
    first_turn = min((item.turn for item in items if item.turn is not None), default=0)
    tracks: Groups = [[] for _ in range(trucks)]
    for item in items:
        if item.truck is None:
            raise item.line.error("this names no truck, though other lines do")
        if item.truck - first >= trucks:
            raise item.line.error(f"there is a truck {item.truck} here, but the map has {trucks} truck(s)")
        track = tracks[item.truck - first]
        if item.turn is not None and item.turn - first_turn > len(track) and item.value != BLANK:
            raise item.line.error(f"truck {item.truck} has nothing for an earlier turn; write its waits too")
        track.append(item)
    return tracks


def _letter_readings(problem: RescueProblem, layouts: dict[str, Groups]) -> Readings:
    readers = {_BY_TRUCK: letters_by_truck, _BY_TURN: letters_by_turn}
    return {layout: partial(readers[layout], problem, groups) for layout, groups in layouts.items()}


def _letters_after_starts(problem: RescueProblem, layouts: dict[str, Groups], origin: int | None) -> Plan:
    """As in "(3, 0): RRL", where the cell says which truck is meant."""
    tracks = layouts.get(_BY_TRUCK, [])
    for base in (0, 1) if origin is None else (origin,):
        starts = [place_of(track[0], base) for track in tracks if track]
        if are_starts(problem, starts):
            return letters_by_truck(problem, [tracks[starts.index(start)][1:] for start in problem.trucks])
    cells = [item for groups in layouts.values() for group in groups for item in group if _is_cell(item)]
    stray = next((item for item in cells if place_of(item, origin or 0) not in problem.trucks), cells[0])
    raise stray.line.error(
        f"the numbers {stray.value} read as a cell among the moves, and the cells are not the trucks' starts"
    )


def _cell_readings(problem: RescueProblem, rows: list[Row], origin: int | None) -> Readings:
    layouts = _layouts(problem, rows)
    ways = [(layout, base) for layout in layouts for base in (0, 1)]
    firsts = {
        layout: groups[0] if layout == _BY_TURN else [track[0] for track in groups if track]
        for layout, groups in layouts.items()
    }
    places = {(layout, base): [place_of(item, base) for item in firsts[layout]] for layout, base in ways}
    if from_starts := [way for way in ways if are_starts(problem, places[way])]:
        if rows[0].says_turn and rows[0].turn == 1:
            raise rows[0].line.error(
                "turn 1 has every truck on its start, which may be the start or a wait; call the start turn 0"
            )
        if origin is not None and all(base != origin for _, base in from_starts):
            raise ScenarioError(f"its starts count from {1 - origin}, but the origin is set to {origin}")
        ways = from_starts
    elif any(are_starts(problem, [cell and cell[::-1] for cell in places[way]]) for way in ways):
        try:
            _settle(problem, _readings_of(problem, layouts, ways, origin))
        except (ScenarioError, IllegalPlanError):
            raise ScenarioError("its starts are written (column, row); write the row first") from None
    return _readings_of(problem, layouts, ways, origin)


def _readings_of(
    problem: RescueProblem, layouts: dict[str, Groups], ways: list[tuple[str, int]], origin: int | None
) -> Readings:
    readers = {_BY_TRUCK: cells_by_truck, _BY_TURN: cells_by_turn}
    return {
        f"{layout} from {base}": partial(readers[layout], problem, layouts[layout], base)
        for layout, base in ways
        if origin in (None, base)
    }


def _settle(problem: RescueProblem, readings: Readings) -> Plan:
    """The only reading that is a legal plan. Legal readings that score alike count as one."""
    legal, illegal, unreadable = {}, {}, []
    for name, read in readings.items():
        try:
            plan = read()
            if len(readings) == 1:
                return plan
            legal[score(problem, plan)] = name, plan
        except IllegalPlanError as broken:
            illegal[str(broken)] = name
        except ScenarioError as error:
            unreadable.append(error)
    if len(legal) > 1:
        names = " and ".join(name for name, _ in legal.values())
        raise ScenarioError(
            f"ambiguous: it is legal read {names}; label its lines, or give the starts or --origin"
        )
    if legal:
        return legal.popitem()[1][1]
    if len(illegal) > 1:
        raise IllegalPlanError("; ".join(f"read {name}, {broken}" for broken, name in illegal.items()))
    raise IllegalPlanError(*illegal) if illegal else unreadable[0]
