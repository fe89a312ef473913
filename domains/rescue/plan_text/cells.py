"""Plans from the cells that the trucks stand on. Trucks are alike, so they may be listed in any order."""

from collections.abc import Sequence
from itertools import islice, zip_longest
from typing import NoReturn

from ....core.errors import IllegalPlanError, ScenarioError
from ..referee import replay
from ..rules import Cell, Plan, RescueProblem, spell_moves
from .words import BLANK, Item

Place = Cell | None  # None: off the map


def place_of(item: Item, origin: int) -> Place:
    if isinstance(item.value, str) or item.value[1] - origin == -1 or item.value == (-1, -1):
        return None
    return item.value[0] - origin, item.value[1] - origin


def are_starts(problem: RescueProblem, places: Sequence[Place]) -> bool:
    return len(places) == len(problem.trucks) and set(places) == set(problem.trucks)


def cells_by_truck(problem: RescueProblem, tracks: Sequence[Sequence[Item]], origin: int) -> Plan:
    paths = [[place_of(item, origin) for item in track if item.value != BLANK] or [None] for track in tracks]
    firsts = [path[0] for path in paths]
    if are_starts(problem, firsts):
        paths = [paths[firsts.index(start)][1:] for start in problem.trucks]
    else:
        paths = [paths[index] for index in _first_step(problem, firsts)]
    return _spell(problem, list(zip_longest(*paths)))


def cells_by_turn(problem: RescueProblem, turns: Sequence[Sequence[Item]], origin: int) -> Plan:
    listed = [[place_of(item, origin) for item in items] for items in turns]
    if are_starts(problem, [place for place in listed[0] if place]):
        turns, listed = turns[1:], listed[1:]
    else:
        _first_step(problem, _padded([place for place in listed[0] if place], len(problem.trucks)))
    states: list[Sequence[Place]] = [problem.trucks]
    for items, places in zip(turns, listed, strict=True):
        after = _padded([place for place in places if place], len(problem.trucks))
        if len(after) > len(problem.trucks):
            raise items[0].line.error(
                f"as a turn, this has {len(after)} cells for {len(problem.trucks)} truck(s)"
            )
        order = _pair_up(states[-1], after)
        spare = (place for index, place in enumerate(after) if index not in order)
        states.append([next(spare) if index is None else after[index] for index in order])
    return _spell(problem, states[1:])


def _padded(places: Sequence[Place], count: int) -> list[Place]:
    return [*places, *[None] * (count - len(places))]


def _first_step(problem: RescueProblem, places: Sequence[Place]) -> list[int]:
    order = [index for index in _pair_up(problem.trucks, places) if index is not None]
    if not len(order) == len(places) == len(problem.trucks):
        raise ScenarioError("the first cells are neither the trucks' starts nor one move from them")
    return order


def _is_move(before: Place, after: Place) -> bool:
    if before is None or after is None:
        return after is None and (before is None or before[1] == 0)
    return abs(before[0] - after[0]) + abs(before[1] - after[1]) <= 1


def _pair_up(before: Sequence[Place], after: Sequence[Place]) -> list[int | None]:
    """For each truck its index in `after`, by a largest matching of legal moves."""
    holders: dict[int, int] = {}

    def seat(truck: int, tried: set[int]) -> bool:
        options = [index for index, place in enumerate(after) if _is_move(before[truck], place)]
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


def _spell(problem: RescueProblem, states: Sequence[Sequence[Place]]) -> Plan:
    """The letters for each truck's place after each turn. A truck that ends on column 0 then exits."""
    paths = [[start] for start in problem.trucks]
    before: Sequence[Place] = problem.trucks
    for turn, after in enumerate([*states, [None] * len(paths)], start=1):
        for truck, (old, new) in enumerate(zip(before, after, strict=True)):
            if not _is_move(old, new):
                _refuse(problem, paths, turn, f"truck {truck + 1} {_fault(old, new)}")
            if new is not None:
                paths[truck].append(new)
        before = after
    return tuple(map(spell_moves, paths))


def _fault(old: Place, new: Place) -> str:
    if old is None:
        return f"is on {new} after its exit, but a truck never returns"
    if new is None:
        return f"ends on {old}, but must exit, and the only exit is left from column 0"
    return f"jumps from {old} to {new}, but a move is one cell up, down, left or right"


def _refuse(problem: RescueProblem, paths: Sequence[Sequence[Cell]], turn: int, fault: str) -> NoReturn:
    """The referee goes first, in case an earlier turn broke a rule."""
    list(islice(replay(problem, tuple(map(spell_moves, paths))), turn))
    raise IllegalPlanError(f"turn {turn}: {fault}")
