"""What `replan` tells each driver."""

from collections.abc import Iterator

from ...core.replans import DriverChange, ReplanResult
from ...domains.evacuation.rules import EvacuationProblem
from ...domains.evacuation.time_words import moment, when
from ...domains.evacuation.timetable import Day, timetable
from ...domains.evacuation.titles import group_name, place_title, title
from .text import counted, printable


def change_lines(problem: EvacuationProblem, result: ReplanResult) -> Iterator[str]:
    """Each begins with a word of ours, so that `verify` takes none for a stop."""
    if result.plan is None:
        return
    yield f"Changes from {moment(problem, result.at)}"
    changes = {change.truck for change in result.drivers}
    for truck, day in enumerate(timetable(problem, result.plan)):
        who = printable(title("Truck", truck, problem.trucks[truck].name))
        fate = "broken down" if truck in result.broken else "cut off" if truck in result.cut_off else None
        about = (
            f"{fate} at {place_title(problem, day[-1].call.place)}"
            if fate
            else None
            if truck in changes
            else "no change"
        )
        yield printable(f"{who}: {about or ''}".rstrip())
        yield from (printable(f"  {line}") for line in changes_for(problem, result, truck, day))
    yield ""


def changes_for(problem: EvacuationProblem, result: ReplanResult, truck: int, day: Day) -> list[str]:
    """Empty if the truck's day is as it was."""
    own = (change for change in result.drivers if change.truck == truck)
    return [line for change in own for line in _orders(problem, result, change, day)]


def change_facts(result: ReplanResult) -> Iterator[tuple[str, str]]:
    if result.plan is not None:
        groups = f"{len(result.changed):,} of {counted(len(result.people or ()), 'group')}"
        yield "Changed", f"{groups} to another truck; the day of {counted(len(result.drivers), 'driver')}"


def _orders(
    problem: EvacuationProblem, result: ReplanResult, change: DriverChange, day: Day
) -> Iterator[str]:
    onward = [entry for entry in day if entry.call.ends > result.at and not entry.call.halt]
    if change.turned_at:
        yield f"gives up the leg under way, at {place_title(problem, change.turned_at)}"
    for entry in onward:
        if entry.call.group in change.gains:
            where = "" if entry.call.source is None else f", at {place_title(problem, entry.call.place)}"
            yield f"now fetches {entry.title} {when(problem, entry.call.ends)}{where}"
    for group in change.loses:
        truck = (result.people or ())[group]["truck"]
        fate = (
            "is left behind"
            if truck is None
            else f"goes with {title('truck', truck, problem.trucks[truck].name)}"
        )
        yield f"no longer takes {title('group', group, group_name(problem.groups[group]))}, which {fate}"
    if change.other_stops and not (change.gains or change.loses) and onward:
        yield "has the same groups, in another order or with other calls at shelters"
    if change.other_times or change.other_roads:
        differences = ["at other times"] * change.other_times + ["by other roads"] * change.other_roads
        yield f"has the same stops, {' and '.join(differences)}"
    if onward and onward[0].call.arrives < result.at:
        yield f"finishes its stop at {onward[0].title} {when(problem, onward[0].call.ends)}"
    elif onward:
        yield f"next stop: {onward[0].title}, {when(problem, onward[0].call.arrives)}"
