"""The nodes and arcs of the time-expanded model, cut down by reachability alone."""

import heapq

from ....core.budget import Budget
from ....models.evacuation.flow import Network, Node
from ..engine import MAX_VARIABLES, require_room
from .reach import Reach


def network_until(reach: Reach, horizon: int, budget: Budget, most_arcs: int = MAX_VARIABLES) -> Network:
    """Every plan up to its last pickup by `horizon`, less calls at one shelter straight after another.

    The arcs are counted as they are found, so a model that would be too large is never begun.
    """
    task = reach.task
    trucks = {Node.start_of(truck): len(numbers) for truck, numbers in task.fleet.items()}
    roomy = {truck.capacity[0] for truck in task.fleet if reach.has_room_for_all(truck)}
    # Over all ways to a node: a bit for each group that every one has fetched, and the fewest pickups.
    history = dict.fromkeys(trucks, (0, 0))
    waiting = sorted(trucks)
    arcs: list[tuple[Node, Node]] = []
    may_be_late: set[int] = set()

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
            for shelter, turn in reach.unloadings_after(tail.stop, tail.turn) * trucks.get(tail, 1):
                if turn <= reach.last_turn:
                    join(tail, Node(turn, shelter, tail.seats, 0), fetched, pickups)
        if pickups == len(reach.first_pickup):
            continue
        onward = reach.pickups_after(tail.stop, tail.turn, tail.seats)
        onward = [(group, turn) for group, turn in onward if not fetched >> group & 1]
        for group, turn in onward:
            load = 0 if tail.seats in roomy else tail.load + task.heads[group]
            if turn <= horizon and load <= tail.seats:
                join(tail, Node(turn, group, tail.seats, load), fetched | 1 << group, pickups + 1)
        if any(turn > horizon for _, turn in onward):
            may_be_late.update(group for group, _ in onward if reach.last_pickup[group] > horizon)
    return Network(arcs, horizon, may_be_late)
