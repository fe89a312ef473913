"""Lists the ways to read a typed plan, by truck or by turn and from 0 or 1, and settles on one."""

from collections.abc import Sequence
from typing import NamedTuple

from ....core.errors import IllegalPlanError, ScenarioError
from ...answers.lines import Line
from ..referee import score
from ..rulebook import Rulebook
from ..rules import MOVES, Plan
from .cells import Place, are_starts, cells_by_truck, cells_by_turn, place_of
from .layouts import BY_TRUCK, BY_TURN, layouts
from .letters import letters_by_truck, letters_by_turn
from .words import Groups, Item, Row, read_rows, refuse_repeat_counts

_MAX_CHARACTERS = 200_000


class _Reading(NamedTuple):
    layout: str
    groups: Groups
    origin: int | None = None  # None for letters

    def __str__(self) -> str:
        return self.layout if self.origin is None else f"{self.layout} from {self.origin}"

    def first_places(self, rules: Rulebook) -> list[Place]:
        firsts = self.groups[0] if self.layout == BY_TURN else [track[0] for track in self.groups if track]
        return [place_of(rules, item, self.origin or 0) for item in firsts]

    def plan(self, rules: Rulebook) -> Plan:
        if self.origin is None:
            return (letters_by_turn if self.layout == BY_TURN else letters_by_truck)(rules, self.groups)
        return (cells_by_turn if self.layout == BY_TURN else cells_by_truck)(rules, self.groups, self.origin)


def read_typed(rules: Rulebook, lines: Sequence[Line], origin: int | None) -> Plan:
    if sum(len(line.text) for line in lines) > _MAX_CHARACTERS:
        raise ScenarioError(
            f"a typed plan is limited to {_MAX_CHARACTERS:,} characters; use JSON for a longer one"
        )
    try:
        return _read(rules, lines, origin)
    except (ScenarioError, IllegalPlanError):
        refuse_repeat_counts(lines)
        raise


def _read(rules: Rulebook, lines: Sequence[Line], origin: int | None) -> Plan:
    trucks = len(rules.problem.trucks)
    if not trucks and any(line.text.startswith("status:") for line in lines):
        return ()
    rows = read_rows(lines, trucks)
    if not rows:
        raise ScenarioError(
            "there are no moves or cells in it; if the map cannot be solved, write just 'no plan'"
        )
    items = [item for row in rows for item in row.items]
    letters = "".join(str(item.value) for item in items if item.value in MOVES)
    cells = [item for item in items if isinstance(item.value, tuple)]
    if not cells:
        return _settle(rules, [_Reading(*layout) for layout in layouts(rows, trucks).items()])
    if letters and len(cells) <= trucks:
        return _letters_after_starts(rules, layouts(rows, trucks).get(BY_TRUCK, []), cells, origin)
    for row in rows:
        row.items = [item for item in row.items if item.value not in MOVES]
    plan = _cells(rules, [row for row in rows if row.items], origin)
    if letters and not _tell_the_same(rules, letters, plan):
        raise ScenarioError("it has both moves and cells, and they tell different plans")
    return plan


def _tell_the_same(rules: Rulebook, letters: str, plan: Plan) -> bool:
    """The letters beside cells may stand in any order, and may leave out those that exit."""
    checked = set(MOVES)
    for (row, column), moves in zip(rules.problem.trucks, (moves[:-1] for moves in plan), strict=True):
        end = row + moves.count("D") - moves.count("U"), column + moves.count("R") - moves.count("L")
        checked -= set(rules.exit_letters(end))
    return all(letters.count(letter) == "".join(plan).count(letter) for letter in checked)


def _letters_after_starts(rules: Rulebook, tracks: Groups, cells: list[Item], origin: int | None) -> Plan:
    """As in "(3, 0): RRL", where the cell says which truck is meant."""
    starts = rules.problem.trucks
    for base in (0, 1) if origin is None else (origin,):
        if are_starts(rules, firsts := _Reading(BY_TRUCK, tracks, base).first_places(rules)):
            return letters_by_truck(rules, [tracks[firsts.index(start)][1:] for start in starts])
    stray = next((item for item in cells if place_of(rules, item, origin or 0) not in starts), cells[0])
    raise stray.line.error(
        f"the numbers {stray.value} read as a cell among the moves, and the cells are not the trucks' starts"
    )


def _cells(rules: Rulebook, rows: list[Row], origin: int | None) -> Plan:
    """Readings that begin on the starts rule out the others."""
    grouped = layouts(rows, len(rules.problem.trucks))
    every = [_Reading(layout, groups, base) for layout, groups in grouped.items() for base in (0, 1)]
    from_starts = [reading for reading in every if are_starts(rules, reading.first_places(rules))]
    if from_starts and rows[0].says_turn and rows[0].turn == 1:
        raise rows[0].line.error(
            "turn 1 has every truck on its start, which may be the start or a wait; call the start turn 0"
        )
    readings = [reading for reading in from_starts or every if origin in (None, reading.origin)]
    if not readings:
        raise ScenarioError(
            f"its starts count from {from_starts[0].origin}, but the origin is set to {origin}"
        )
    try:
        return _settle(rules, readings)
    except (ScenarioError, IllegalPlanError):
        turned = ([cell and cell[::-1] for cell in reading.first_places(rules)] for reading in every)
        if not from_starts and any(are_starts(rules, places) for places in turned):
            raise ScenarioError("its starts are written (column, row); write the row first") from None
        raise


def _settle(rules: Rulebook, readings: list[_Reading]) -> Plan:
    """The only reading that is a legal plan. Legal readings that score alike count as one."""
    if len(readings) == 1:
        return readings[0].plan(rules)
    legal, illegal, unreadable = {}, {}, []
    for reading in readings:
        try:
            plan = reading.plan(rules)
            legal[score(rules.problem, plan)] = str(reading), plan
        except IllegalPlanError as broken:
            illegal[str(broken)] = str(reading)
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
