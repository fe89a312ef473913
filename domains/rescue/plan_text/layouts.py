"""Groups the steps of a typed plan by truck or by turn."""

from itertools import groupby, pairwise
from operator import attrgetter

from ....core.errors import IllegalPlanError, ScenarioError
from .grammar import BLANK, Step

BY_TRUCK, BY_TURN = "truck by truck", "turn by turn"
Groups = list[list[Step]]


def layouts(steps: list[Step], trucks: int) -> dict[str, Groups]:
    """Both, where neither labels nor counts decide."""
    if any(step.truck is not None for step in steps):
        return {BY_TRUCK: _labelled_tracks([step for step in steps if step.move != BLANK], trucks)}
    for before, step in pairwise(steps):
        last, label = (one.number if one.turn is None else one.turn for one in (before, step))
        goes_on = label == last and (step.turn is not None or step.line == before.line)
        if last is not None and label not in (None, last + 1) and not goes_on:
            raise step.line.error(f"turn {label} follows turn {last}; list each turn once, in order")
    if any(step.turn is not None for step in steps):
        return {BY_TURN: _split(steps, "turn")}
    if trucks == 1:
        return {BY_TRUCK: [steps]}
    groups = next(
        (found for by in ("line", "bracket", "word") if len(found := _split(steps, by)) > 1), [steps]
    )
    if len(groups) == trucks:
        return {BY_TRUCK: groups} | ({BY_TURN: groups} if max(map(len, groups)) <= trucks else {})
    miscount = f"it has moves for {len(groups)} truck(s), but the map has {trucks}"
    if len(groups) < trucks != len(groups[0]):
        raise IllegalPlanError(f"{miscount}, and each must exit")
    if len(groups[0]) > trucks:
        raise ScenarioError(miscount)
    return {BY_TURN: groups}


def _split(steps: list[Step], by: str) -> Groups:
    groups = (list(group) for _, group in groupby(steps, attrgetter(by)))
    return [group for group in groups if any(step.move != BLANK for step in group)]


def _labelled_tracks(steps: list[Step], trucks: int) -> Groups:
    first = 0 if any(step.truck == 0 for step in steps) else 1
    first_turn = min((step.turn for step in steps if step.turn is not None), default=0)
    tracks: Groups = [[] for _ in range(trucks)]
    for step in steps:
        if step.truck is None:
            raise step.line.error("this names no truck, though other lines do")
        if step.truck - first >= trucks:
            raise step.line.error(f"there is a truck {step.truck} here, but the map has {trucks} truck(s)")
        track = tracks[step.truck - first]
        if step.turn is not None and step.turn - first_turn > len(track):
            raise step.line.error(f"truck {step.truck} has nothing for an earlier turn; write its waits too")
        track.append(step)
    return tracks
