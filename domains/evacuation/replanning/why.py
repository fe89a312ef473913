"""Why a replanned plan leaves a group behind, or why there is none."""

from ....core.results import Result
from ..driving import road_map_of
from ..figures import reasons
from ..obstacles import PARTS_HINT, Obstacles
from ..referee import replay, sheltered
from ..time_words import moment, turn_and_time
from ..titles import group_name, place_title, title
from .history import as_one
from .remainder import Remainder

_NO_TRUCK = "every truck is broken or cut off"


def why_left(rest: Remainder, found: Result) -> dict[int, str]:
    """By the scenario's number of each group that `found`, a result of `rest.problem`, leaves behind."""
    history = rest.history
    why = {
        group: f"it is aboard truck {truck}, which is cut off at {_place_of(rest, truck)}"
        for group, truck in rest.cut_off.items()
    }
    fetched = {stop.get("group") for day in found.plan for stop in day}
    if fetched >= {*range(len(rest.groups))}:
        return why
    received = sheltered(rest.problem, replay(rest.problem, found.plan)) if rest.trucks else []
    reason = (
        reasons(rest.as_it_is, found, received, are_busy=history.at > 0)
        if rest.trucks
        else lambda _: _NO_TRUCK
    )
    for at, group in enumerate(rest.groups):
        if at in fetched:
            continue
        deadline, now = rest.as_it_is.groups[at].deadline, moment(history.problem, history.at)
        is_past = deadline is not None and deadline <= history.at
        why[group] = _waits(rest, group) + (
            f"its deadline has passed by {now}" if is_past else f"from {now} on, {reason(at)}"
        )
    return why


def why_no_plan(rest: Remainder, horizon: int | None, *, is_proved: bool) -> str | None:
    """Until a solver has proved that there is none, only what it could not see counts."""
    history, whole = rest.history, rest.history.problem
    if not any(shelter.usable for shelter in whole.shelters):
        return "no shelter is usable"
    if horizon is not None and history.length > horizon:
        return f"what stands already passes the horizon of {turn_and_time(whole, horizon)}"
    hint = "with leave_behind: true the others can be planned for"
    if not whole.leave_behind and rest.cut_off:
        group, number = min(rest.cut_off.items())
        return f"group {group} is aboard truck {number}, which is cut off; {hint}"
    if not whole.leave_behind and rest.groups and not rest.trucks:
        return f"{_NO_TRUCK}; {hint}"
    if not is_proved:
        return None
    obstacles = Obstacles(rest.as_it_is, horizon, are_busy=history.at > 0)
    for at, number in enumerate(rest.trucks):
        truck = history.trucks[number]
        heads, who = as_one(whole, truck.aboard).size, title("truck", number, truck.vehicle.name)
        must_move = heads or truck.place not in road_map_of(rest.as_it_is).havens
        against = obstacles.against_getting_out(truck.place, rest.as_it_is.trucks[at].ready, heads)
        if must_move and against:
            return f"{who}, with {heads} aboard, cannot get out: {against.removesuffix(PARTS_HINT)}"
    for at, group in enumerate(() if whole.leave_behind else rest.groups):
        if against := obstacles.against_group(at):
            who = title("group", group, group_name(whole.groups[group]))
            return f"{who} cannot be saved: {_waits(rest, group)}{against}; {hint}"
    within = "" if horizon is None else f" within the horizon of {turn_and_time(whole, horizon)}"
    if whole.leave_behind:
        return f"the shelters that can be reached{within} have no room for all who are aboard"
    return f"each group can be saved, but not all of them together{within}; leave_behind: true saves the most"


def _place_of(rest: Remainder, truck: int) -> str:
    return place_title(rest.history.problem, rest.history.trucks[truck].place)


def _waits(rest: Remainder, group: int) -> str:
    truck = rest.source_of(group)
    return "" if truck is None else f"it waits at {_place_of(rest, truck)}, where truck {truck} broke down; "
