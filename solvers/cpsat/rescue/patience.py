"""When a longer horizon is unlikely to bring a proof under constraints. No proof rests on this."""

from collections.abc import Sequence

from .distances import FAR, DistanceTable
from .time_expanded import TimeExpandedModel

_LATEST_AWAITED_CHANGE = 1000  # a later turn is out of the model's reach
_LEAST_PATIENCE, _LEAST_DETOUR = 20, 40  # in turns


def is_stalled(table: DistanceTable, built: TimeExpandedModel, pickup_turns: Sequence[int | None]) -> bool:
    """Whether an optimum that is no whole plan has had ample time to become one.

    Late pickups and trucks that stay on the map can promise for ever what a constraint forbids.
    """
    if table.most_turns < FAR:  # the growth ends there, with a proof
        return False
    task, longest_leg = table.task, int(table.travel[table.travel < FAR].max(initial=0))
    detour = min(task.places, max(3 * longest_leg, _LEAST_DETOUR))
    ample = max(_LEAST_PATIENCE, detour + longest_leg + 2 * len(task.starts))
    changes = (table.last_closing, *(person.last_turn for person in task.people), *built.terms.changes)
    last_change = max(turn for turn in (0, *changes) if turn <= _LATEST_AWAITED_CHANGE)
    last_pickup = max((turn for turn in pickup_turns if turn and turn <= built.horizon), default=0)
    last_event = min(max(last_change, last_pickup), last_change + len(task.people) * ample)
    return built.horizon >= last_event + ample
