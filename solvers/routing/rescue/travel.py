"""Lower bounds on a lone truck's drives between starts, people and the way out, by the turn it sets out."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ....adapters.kernel import Flags, Ints, Kernel, SmallInts
from ....core.budget import Budget, Progress
from ....domains.legs import FAR as NO_WAY
from ....domains.legs import Legs
from ....domains.pickups import NEVER
from ....domains.rescue.distance_table import FAR, DistanceTable
from ....domains.rescue.task import NO_PLACE

_MOST_PIECES = 32
_MOST_LABELS = 150_000_000  # in all the searches together, if every place were reached
_WORTH_A_THREAD = 1_000_000  # labels


def lone_legs(distances: DistanceTable, origins: Ints, budget: Budget, first_drives: SmallInts | int) -> Legs:
    """By truck and person, `first_drives` may say that a queue makes them longer."""
    people = len(distances.task.people)
    if (distances.task.closes < NEVER).any():
        durations, set_out_by = _under_closings(distances, origins, budget)
    else:
        columns = (distances.to_person[:, origins].T, distances.to_exit[origins])
        durations = np.column_stack(columns).astype(np.int64)[:, np.newaxis]
        set_out_by = np.full_like(durations, NEVER)
    durations[people:, 0, :-1] = np.maximum(durations[people:, 0, :-1], first_drives)
    durations[durations >= FAR] = NO_WAY
    return Legs.of(zip(durations, set_out_by, strict=True))


def _under_closings(distances: DistanceTable, origins: Ints, budget: Budget) -> tuple[Ints, Ints]:
    task, safe, people = distances.task, distances.last_safe_turn, len(distances.task.people)
    durations = np.full((len(origins), _MOST_PIECES + 1, people + 1), FAR, np.int64)
    set_out_by = np.full_like(durations, NEVER)
    goal_at = np.full(task.places, -1, np.int64)
    goal_at[origins[:people]] = np.arange(people)
    work = task.places * len(origins)
    most_labels = max(1, _MOST_LABELS // max(work, 1))

    def search_from(origin: int) -> None:
        budget.check()
        place = origins.item(origin)
        first = int(distances.from_starts[place])
        last = min(task.people[origin].last_turn, safe.item(place)) if origin < people else 0
        _pareto_search.sized(16 * work, budget)(
            task.successors, task.exits, safe, goal_at, place, first, last, most_labels,
            durations[origin], set_out_by[origin],
        )  # fmt: skip

    # Compiled kernels release the GIL. The first search runs alone, as it may have to compile one.
    numbers = range(len(origins))
    with ThreadPoolExecutor(2) as pool:
        run = pool.map if work > _WORTH_A_THREAD else map
        for batch in (numbers[:1], numbers[1:]):
            for _ in run(search_from, batch):
                budget.report(Progress("measuring distances"))
    pieces = int((durations < FAR).sum(axis=1).max(initial=0)) + 1
    return durations[:, :pieces], set_out_by[:, :pieces]


@Kernel
def _pareto_search(
    successors: SmallInts,
    exits: Flags,
    safe_until: Ints,
    goal_at: Ints,
    origin: int,
    first: int,
    last: int,
    most_labels: int,
    durations: Ints,
    set_out_by: Ints,
) -> None:
    """Breadth first, meeting a place again whenever a longer way there allows a later start.

    Starts are from turn `first` to `last`. A place out of labels, or a goal out of pieces, errs on the
    hopeful side.
    """
    places, way_out = len(successors), durations.shape[1] - 1
    latest = np.full(places, first - 1, np.int64)  # by place: the latest start that gets there so far
    labels, met_after = np.zeros(places, np.int64), np.zeros(places, np.int64)
    layer, layer_starts, following = (
        np.empty(places, np.int64),
        np.empty(places, np.int64),
        np.empty_like(labels),
    )
    pieces = np.zeros(way_out + 1, np.int64)
    latest[origin], following[0], size, turns = last, origin, int(first <= last), 0
    while size:
        count, size = size, 0
        for index in range(count):
            layer[index], layer_starts[index] = following[index], latest[following[index]]
        for index in range(count):
            place, start = layer[index], layer_starts[index]
            for is_exit in range(1 + int(exits[place])):
                goal = way_out if is_exit else goal_at[place]
                if goal >= 0 and (pieces[goal] == 0 or set_out_by[pieces[goal] - 1, goal] < start):
                    if pieces[goal] < len(durations) - 1:
                        durations[pieces[goal], goal] = turns + is_exit
                        pieces[goal] += 1
                    set_out_by[pieces[goal] - 1, goal] = start
            for move in range(successors.shape[1]):
                beside = successors[place, move]
                if beside == NO_PLACE:
                    break
                hopeful = min(last, NEVER if safe_until[beside] == NEVER else safe_until[beside] - turns - 1)
                if min(start, hopeful) > latest[beside]:
                    if met_after[beside] != turns + 1:
                        met_after[beside], following[size] = turns + 1, beside
                        labels[beside] += 1
                        size += 1
                    latest[beside] = hopeful if labels[beside] >= most_labels else min(start, hopeful)
        turns += 1
