"""Plans from the cells that the trucks stand on. Trucks are alike, so they may be listed in any order."""

from collections.abc import Sequence
from itertools import zip_longest

from ....core.errors import IllegalPlanError, ScenarioError
from ..referee import exits_in_words, require_legal_moves
from ..rulebook import Rulebook
from ..rules import MOVES, Cell, Plan, spell_moves
from .layouts import missing_trucks
from .words import BLANK, Groups, Item

Place = Cell | None  # None: out


def place_of(rules: Rulebook, item: Item, origin: int) -> Place:
    """A cell just beyond an exit means that the truck is out, and so does (-1, -1)."""
    if isinstance(item.value, str) or item.value == (-1, -1):
        return None
    row, column = item.value[0] - origin, item.value[1] - origin
    nearest = min(max(row, 0), rules.problem.height - 1), min(max(column, 0), rules.problem.width - 1)
    ways_out = (MOVES[letter] for letter in rules.exit_letters(nearest))
    is_out = any(down * (row - nearest[0]) + right * (column - nearest[1]) == 1 for down, right in ways_out)
    return None if is_out else (row, column)


def are_starts(rules: Rulebook, places: Sequence[Place]) -> bool:
    return len(places) == len(rules.problem.trucks) and set(places) == set(rules.problem.trucks)


def cells_by_truck(rules: Rulebook, tracks: Groups, origin: int) -> Plan:
    paths = [
        [place_of(rules, item, origin) for item in track if item.value != BLANK] or [None] for track in tracks
    ]
    firsts = [path[0] for path in paths]
    if are_starts(rules, firsts):
        paths = [paths[firsts.index(start)][1:] for start in rules.problem.trucks]
    else:
        paths = [paths[index] for index in _first_step(rules, firsts)]
    return _spell(rules, list(zip_longest(*paths)))


def cells_by_turn(rules: Rulebook, turns: Groups, origin: int) -> Plan:
    starts = rules.problem.trucks
    listed = [[place for item in items if (place := place_of(rules, item, origin))] for items in turns]
    if are_starts(rules, listed[0]):
        turns, listed = turns[1:], listed[1:]
    else:
        _first_step(rules, _padded(listed[0], len(starts)))
    states: list[Sequence[Place]] = [starts]
    for items, cells in zip(turns, listed, strict=True):
        if len(cells) > len(starts):
            raise items[0].line.error(f"as a turn, this has {len(cells)} cells for {len(starts)} truck(s)")
        after = _padded(cells, len(starts))
        order = _pair_up(rules, states[-1], after)
        spare = (place for index, place in enumerate(after) if index not in order)
        states.append([next(spare) if index is None else after[index] for index in order])
    return _spell(rules, states[1:])


def _padded(places: Sequence[Place], count: int) -> list[Place]:
    return [*places, *[None] * (count - len(places))]


def _first_step(rules: Rulebook, places: Sequence[Place]) -> list[int]:
    order = [index for index in _pair_up(rules, rules.problem.trucks, places) if index is not None]
    listed = sum(place is not None for place in places)
    if len(order) == listed and 0 < listed < len(rules.problem.trucks):
        raise missing_trucks(listed, len(rules.problem.trucks))
    if not len(order) == len(places) == len(rules.problem.trucks):
        raise ScenarioError("the first cells are neither the trucks' starts nor one move from them")
    return order


def _is_move(rules: Rulebook, before: Place, after: Place) -> bool:
    if before is None or after is None:
        return after is None and (before is None or bool(rules.exit_letters(before)))
    return abs(before[0] - after[0]) + abs(before[1] - after[1]) <= 1


def _pair_up(rules: Rulebook, before: Sequence[Place], after: Sequence[Place]) -> list[int | None]:
    """For each truck its index in `after`, by a largest matching of legal moves."""
    holders: dict[int, int] = {}

    def seat(truck: int, tried: set[int]) -> bool:
        options = [index for index, place in enumerate(after) if _is_move(rules, before[truck], place)]
        for index in sorted(options, key=lambda index: index in holders):
            if index not in tried:
                tried.add(index)
                if index not in holders or seat(holders[index], tried):
                    holders[index] = truck
                    return True
        return False

    for truck in sorted(range(len(before)), key=lambda truck: before[truck] is not None):
        seat(truck, set())
    seats = {truck: index for index, truck in holders.items()}
    return [seats.get(truck) for truck in range(len(before))]


def _spell(rules: Rulebook, states: Sequence[Sequence[Place]]) -> Plan:
    """The letters for each truck's place after each turn. A truck that ends at an exit then takes it."""
    paths = [[start] for start in rules.problem.trucks]
    before: Sequence[Place] = rules.problem.trucks
    for turn, after in enumerate([*states, [None] * len(paths)], start=1):
        for truck, (old, new) in enumerate(zip(before, after, strict=True)):
            if not _is_move(rules, old, new):
                # The referee goes first, in case an earlier turn broke a rule.
                require_legal_moves(rules.problem, _letters(rules, paths), before_turn=turn)
                raise IllegalPlanError(f"turn {turn}: truck {truck + 1} {_fault(rules, old, new)}")
            if new is not None:
                paths[truck].append(new)
        before = after
    return _letters(rules, paths)


def _letters(rules: Rulebook, paths: Sequence[Sequence[Cell]]) -> Plan:
    return tuple(spell_moves(path, rules.exit_letters(path[-1])[:1]) for path in paths)


def _fault(rules: Rulebook, old: Place, new: Place) -> str:
    if old is None:
        return f"is on {new} after its exit, but a truck never returns"
    if new is None:
        return f"ends on {old}, but must exit, and {exits_in_words(rules.problem)}"
    return f"jumps from {old} to {new}, but a move is one cell up, down, left or right"
