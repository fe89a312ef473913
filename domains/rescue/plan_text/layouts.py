"""Groups the items of a typed plan by truck or by turn."""

from itertools import groupby, pairwise
from operator import attrgetter

from ....core.errors import IllegalPlanError, ScenarioError
from .words import BLANK, Groups, Item, Row

BY_TRUCK, BY_TURN = "truck by truck", "turn by turn"


def layouts(rows: list[Row], trucks: int) -> dict[str, Groups]:
    """Both, where neither labels nor counts decide."""
    items = [item for row in rows for item in row.items]
    if any(item.truck is not None for item in items):
        return {BY_TRUCK: _labelled_tracks(items, trucks)}
    numbers = [row.number if row.turn is None else row.turn for row in rows]
    if any(row.turn is not None for row in rows):
        _require_consecutive(rows, numbers)
        return {BY_TURN: [row.items for row in rows]}
    if trucks == 1:
        return {BY_TRUCK: [items]}
    groups = [row.items for row in rows] if len(rows) > 1 else _split_line(items)
    if len(groups) != trucks:
        _require_consecutive(rows, numbers)
        if len(groups) < trucks and len(groups[0]) != trucks:
            raise missing_trucks(len(groups), trucks)
        if len(groups[0]) > trucks:
            raise ScenarioError(f"it has moves for {len(groups)} truck(s), but the map has {trucks}")
        return {BY_TURN: groups}
    tracks = groups
    if len(rows) > 1 and None not in numbers:
        tracks = [row.items for row in sorted(rows, key=attrgetter("number"))]
    could_be_turns = max(map(len, groups)) <= trucks
    return {BY_TRUCK: tracks, BY_TURN: groups} if could_be_turns else {BY_TRUCK: tracks}


def missing_trucks(listed: int, trucks: int) -> IllegalPlanError:
    return IllegalPlanError(
        f"it has moves for {listed} truck(s), but the map has {trucks}, and each must exit"
    )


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
