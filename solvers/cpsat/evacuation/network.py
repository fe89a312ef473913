"""The nodes and arcs of the time-expanded model, cut down by reachability alone."""

import heapq
from functools import cache
from operator import le

from ....core.budget import Budget
from ....domains.evacuation.task import Load
from ....models.evacuation.flow import Network, Node
from ..engine import MAX_VARIABLES, require_room
from .reach import Reach


def network_until(reach: Reach, horizon: int, budget: Budget, most_arcs: int = MAX_VARIABLES) -> Network:
    """Every plan up to its last pickup by `horizon`, less calls at one shelter straight after another.

    The arcs are counted as they are found, so a model that would be too large is never begun.
    """
    task = reach.task
    trucks = {Node.start_of(truck): len(numbers) for truck, numbers in task.fleet.items()}
    everybody = tuple(map(sum, zip(*task.demands, strict=True)))
    too_many = max((room + 1 for room in task.rooms if room is not None), default=0)  # for any that can fill
    # Over all ways to a node: a bit for each group that every one has fetched, and the fewest pickups.
    history = dict.fromkeys(trucks, (0, 0))
    waiting = sorted(trucks)
    arcs: list[tuple[Node, Node]] = []
    may_be_late: set[int] = set()

    @cache
    def with_group(capacity: Load, load: Load, group: int) -> Load | None:
        """None if it does not fit. What a truck has enough of for everybody is not counted."""
        resources = zip(capacity, load, task.demands[group], everybody, strict=True)
        more = tuple(taken + wanted if has < total else 0 for has, taken, wanted, total in resources)
        return more if all(map(le, more, capacity)) else None

    def join(tail: Node, head: Node, fetched: int, pickups: int) -> None:
        arcs.append((tail, head))
        if head not in history:
            heapq.heappush(waiting, head)
        fetched_otherwise, pickups_otherwise = history.get(head, (fetched, pickups))
        history[head] = fetched & fetched_otherwise, min(pickups, pickups_otherwise)

    while waiting:
        budget.check()
        require_room("its flow", len(arcs), limit=most_arcs)
        tail = heapq.heappop(waiting)
        fetched, pickups = history[tail]
        if tail.stop not in task.shelters:
            empty = (0,) * len(tail.load)
            for shelter, turn in reach.unloadings_after(tail.stop, tail.turn, tail.heads) * trucks.get(
                tail, 1
            ):
                join(tail, Node(turn, shelter, tail.capacity, empty), fetched, pickups)
        if pickups == len(reach.first_pickup):
            continue
        onward = reach.pickups_after(tail.stop, tail.turn, tail.capacity)
        onward = [(group, turn) for group, turn in onward if not fetched >> group & 1]
        for group, turn in onward:
            if turn <= horizon and (load := with_group(tail.capacity, tail.load, group)):
                heads = min(tail.heads + task.heads[group], too_many)
                if not heads or reach.unloadings_after(group, turn, heads):
                    join(
                        tail, Node(turn, group, tail.capacity, load, heads), fetched | 1 << group, pickups + 1
                    )
        if any(turn > horizon for _, turn in onward):
            may_be_late.update(group for group, _ in onward if reach.last_pickup[group] > horizon)
    late = {
        group: [shelter for shelter, _ in reach.unloadings_after(group, horizon + 1, task.heads[group])]
        for group in sorted(may_be_late)
    }
    return Network(arcs, horizon, late)
