"""Improves a plan by ruin and recreate, under simulated annealing. It proves nothing.

A truck's day is a row of calls: twice the group's number, plus 1 if the truck unloads first.
"""

from collections.abc import Iterator

import numpy as np

from ....adapters.kernel import Floats, Ints, Kernel, SmallInts
from ....core.budget import Budget
from ....domains.evacuation.task import Tours
from .reach import Call, Reach

_TEMPERATURES = 40
_HOTTEST, _COLDEST = 15.0, 0.2  # in mean legs, for a group of mean weight
_LOSS_COST = 8.0  # of a unit of weight, in lengths of the plan
_STEPS_PER_SLICE = 10_000_000
_MAX_STEPS = 400_000_000
_MOST_REMOVED = 10


def annealed(reach: Reach, tours: Tours, moves: int, seed: int, budget: Budget) -> Iterator[Tours]:
    """Cool once. The best plan so far is yielded often, so that a stop loses little."""
    task, random, groups = reach.task, np.random.default_rng(seed), len(reach.groups)
    days = np.full((len(tours), groups + 1), -1)  # each ends at its first -1
    for day, calls in zip(days, map(reach.calls_of, tours), strict=True):
        day[: len(calls)] = [2 * group + unloads_first for group, unloads_first in calls]
    weights, savable = np.array(reach.weights, np.float64), np.array(list(reach.first_pickup))
    town = (
        reach.legs.row_of,
        reach.legs.rows,
        np.array(reach.last_pickup, np.int64),
        np.array(task.sizes, np.int64),
        weights,
        np.array(task.trucks, np.int64),
        savable[np.argsort(reach.first_legs[np.ix_(savable, savable)], axis=1, kind="stable")],
    )
    loss_turns = _LOSS_COST * max(task.score(tours).length, *reach.first_pickup.values())
    mean_leg = sum(tour[-1][1] for tour in tours if tour) / max(1, sum(map(len, tours)))
    steps = min(groups, _MOST_REMOVED) * sum((len(tour) + 2) ** 2 for tour in tours) * len(task.shelters)
    if steps > _MAX_STEPS:  # one move could not be stopped in time
        return
    moves = min(moves, _MAX_STEPS // steps)
    per_slice = max(1, min(moves // _TEMPERATURES, _STEPS_PER_SLICE // steps))
    slices = max(1, moves // per_slice)
    heats = np.geomspace(_HOTTEST, _COLDEST, slices) * mean_leg * weights.mean()
    best, best_days = np.full(2, np.inf), days.copy()
    for heat in heats.tolist():
        budget.check()
        chances, before = random.random((per_slice, 4 + 4 * _MOST_REMOVED)), best.tolist()
        _anneal.sized(per_slice * steps, budget)(*town, loss_turns, heat, chances, days, best, best_days)
        if best.tolist() != before:
            found = ([Call(call // 2, call % 2 == 1) for call in day[day >= 0].tolist()] for day in best_days)
            yield tuple(map(reach.drive, task.trucks, found))


@Kernel
def _anneal(
    row_of: SmallInts,
    rows: SmallInts,
    last_pickup: Ints,
    sizes: Ints,
    weights: Floats,
    trucks: Ints,
    nearest: Ints,
    loss_turns: float,
    heat: float,
    chances: Floats,
    days: Ints,
    best: Floats,
    best_days: Ints,
) -> None:
    """Try a move for each row of `chances`. `best` holds the least lost and distress that were seen."""
    groups, savable, settled = len(sizes), len(nearest), row_of.shape[1] - 1
    most_removed = (chances.shape[1] - 4) // 4
    trial, counts, costs = days.copy(), np.zeros(len(trucks), np.int64), np.zeros(len(trucks))
    is_out, is_served = np.zeros(groups, np.bool_), np.zeros(groups, np.bool_)
    queue = np.zeros(2 * most_removed, np.int64)

    def distress_with(truck: int, at: int, added: int, then_unloads: int) -> float:
        """With a call added at this place in the day, or none if that is past its end."""
        stop, turn, load, distress = trucks[truck, 0], 0, 0, 0.0
        for place in range(counts[truck] + (at <= counts[truck])):
            call = added if place == at else trial[truck, place - (place > at)]
            group, unloads = call // 2, then_unloads if place == at + 1 else call % 2
            row = row_of[stop, min(turn, settled)]
            pickup, aboard = turn + rows[row, group], load + sizes[group]
            if load and (unloads or aboard > trucks[truck, 1]):
                pickup, aboard = last_pickup[group] + 1, sizes[group]
                for shelter in range(groups, rows.shape[1]):
                    empty = turn + rows[row, shelter]
                    pickup = min(pickup, empty + rows[row_of[shelter, min(empty, settled)], group])
            if pickup > last_pickup[group] or aboard > trucks[truck, 1]:
                return np.inf
            stop, turn, load, distress = group, pickup, aboard, distress + weights[group] * pickup
        return distress

    current = np.inf
    for move in range(-1, len(chances)):  # the first only measures the plan as it is
        chance, removed = chances[move], 0
        centre = int(chance[0] * savable)
        for number in range(0 if move < 0 else 1 + int(chance[1] * most_removed)):
            among = savable if chance[2] < 0.3 else min(savable, 2 * most_removed)
            is_out[nearest[centre, int(chance[4 + number] * among)]] = True
        for group in range(groups):
            is_served[group] = False
        for truck in range(len(trucks)):
            counts[truck] = place = 0
            while days[truck, place] >= 0:
                call, place = days[truck, place], place + 1
                if is_out[call // 2]:
                    queue[removed], removed = call // 2, removed + 1
                else:
                    trial[truck, counts[truck]], is_served[call // 2] = call, True
                    counts[truck] += 1
            costs[truck] = distress_with(truck, groups + 1, 0, 0)
        waiting = removed
        for group in nearest[centre]:
            if not is_served[group] and waiting < removed + most_removed // 2 and move >= 0:
                is_new = True
                for number in range(removed):
                    is_new = is_new and queue[number] != group
                if is_new:
                    queue[waiting], waiting = group, waiting + 1
            is_out[group] = False

        while waiting and costs.sum() < np.inf:
            drawn = int(chance[-waiting] * waiting)
            group, waiting = queue[drawn], waiting - 1
            queue[drawn] = queue[waiting]
            least, own, own_place, own_way = np.inf, -1, 0, 0
            for truck in range(len(trucks)):
                for at in range(counts[truck] + 1):
                    for way in range(4):  # whether to unload before it, and whether after it
                        if (way % 2 and at == 0) or (way > 1 and at == counts[truck]):
                            continue
                        extra = distress_with(truck, at, 2 * group + way % 2, way // 2) - costs[truck]
                        if extra < least:
                            least, own, own_place, own_way = extra, truck, at, way
            if own >= 0:
                for place in range(counts[own], own_place, -1):
                    trial[own, place] = trial[own, place - 1]
                trial[own, own_place], is_served[group] = 2 * group + own_way % 2, True
                if own_place < counts[own]:
                    trial[own, own_place + 1] = trial[own, own_place + 1] // 2 * 2 + own_way // 2
                counts[own] += 1
                costs[own] += least

        lost, distress = 0.0, costs.sum()
        for group in range(groups):
            lost += 0.0 if is_served[group] else weights[group]
        is_best = distress < np.inf and (lost < best[0] or (lost == best[0] and distress < best[1]))
        if is_best:
            best[0], best[1] = lost, distress
        if is_best or loss_turns * lost + distress <= current - heat * np.log(1 - chance[3]):
            current = loss_turns * lost + distress
            for truck in range(len(trucks)):
                for place in range(groups + 1 if is_best else counts[truck] + 1):
                    days[truck, place] = trial[truck, place] if place < counts[truck] else -1
                    if is_best:
                        best_days[truck, place] = days[truck, place]
