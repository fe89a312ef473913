"""A greedy plan and a plain bound, from few searches of the roads and no table of legs."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ....adapters.kernel import Flags, Ints
from ....core.budget import Budget, Progress
from ....core.claims import Claim, Outcome
from ....domains.evacuation.task import EvacuationTask, Tours, Visit
from ....domains.legs import FAR
from ....domains.pickups import NEVER

_NEAREST = 6  # places among which a truck chooses
_URGENT_SHARES = (1.0, 0.0, 0.5, 0.75, 0.25)  # of the groups that have deadlines; a plan is made for each
_SHARE_FOR_THE_BOUND = 0.25


def hurried_claim(task: EvacuationTask, horizon: int | None, budget: Budget) -> Claim[Tours] | None:
    """The best of a few greedy plans. When time is up, the one in hand leaves the remaining groups behind."""
    budget.report(Progress("making a greedy plan"))
    last_turn = FAR - 1 if horizon is None else horizon
    deadlines = np.array([min(person.last_turn, NEVER) for person in task.people], np.int64)
    earliest = _earliest_pickups(task, budget.share(_SHARE_FOR_THE_BOUND * budget.remaining))
    is_in_reach = earliest <= np.minimum(deadlines, last_turn)
    threatened, plans = np.sort(deadlines[is_in_reach & (deadlines < NEVER)]), []
    urgent = np.append(-1, threatened)[[round(share * len(threatened)) for share in _URGENT_SHARES]]
    for urgent_until in dict.fromkeys(urgent.tolist()):
        tours = _Greedy(task, last_turn, deadlines, is_in_reach.copy()).tours(
            deadlines <= urgent_until, budget
        )
        if tours is not None and (task.may_leave_behind or not task.score(tours).lost):
            plans.append(tours)
        if budget.stop_reason:
            break
    if not plans:
        return None
    best, weights = min(plans, key=task.score), np.array([person.weight for person in task.people], np.int64)
    score, order = task.score(best), np.flatnonzero(is_in_reach)[np.argsort(earliest[is_in_reach])]
    # At best the weight that is saved is that of the nearest groups, and each is fetched at once.
    saved = np.diff(np.minimum(np.cumsum(weights[order]), weights.sum() - score.lost), prepend=0)
    distress = sum(
        weight * turn for weight, turn in zip(saved.tolist(), earliest[order].tolist(), strict=True)
    )
    return Claim(
        Outcome.FEASIBLE, best, score, Fraction(distress), lost_bound=int(weights[~is_in_reach].sum())
    )


def _earliest_pickups(task: EvacuationTask, budget: Budget) -> Ints:
    """By group: no pickup is sooner. From a start that there is no time to search, any may take one turn."""
    groups = np.arange(len(task.people))
    earliest = np.full(len(groups), NEVER + 1)
    for start, ready in dict.fromkeys((truck.start, truck.ready) for truck in task.trucks):
        if budget.stop_reason or not len(groups):
            np.minimum(earliest, ready + 1, out=earliest)
        else:
            for group, turn in task.soonest(start, ready, groups, len(groups)):
                earliest[group] = min(earliest[group], turn)
    return earliest


@dataclass
class _Truck:
    day: list[Visit]  # from its start
    capacity: Ints
    free: Ints
    booked: Visit  # where it unloads, if it fetches nobody else first
    is_too_late: Flags  # by group
    aboard: int = 0


class _Greedy:
    """The truck that is free first fetches the most weight for a turn, and unloads when nobody else fits."""

    def __init__(self, task: EvacuationTask, last_turn: int, deadlines: Ints, is_waiting: Flags) -> None:
        self._task, self._last_turn, self._is_waiting = task, last_turn, is_waiting
        self._deadlines, self._heads = np.minimum(deadlines, last_turn), np.array(task.heads, np.int64)
        self._demands = np.array(task.demands, np.int64)
        self._rooms = np.array([FAR if room is None else room for room in task.rooms], np.int64)

    def tours(self, is_urgent: Flags, budget: Budget) -> Tours | None:
        """A truck takes other groups only once it can save no urgent one. None if one cannot get out."""
        task, trucks = self._task, []
        exits = {
            (start, ready): (start, ready) if start in task.shelters else self._way_out((start, ready), 0)
            for start, ready in {(truck.start, truck.ready) for truck in task.trucks}
        }
        for start, capacity, ready in task.trucks:
            if (booked := exits[start, ready]) is None:
                return None
            places = np.array(capacity, np.int64)
            trucks.append(_Truck([(start, ready)], places, places, booked, np.zeros_like(is_urgent)))
        working = list(trucks)
        while working:
            truck = working.pop(min(range(len(working)), key=lambda number: working[number].day[-1][1]))
            self._rooms[truck.booked[0] - task.shelters.start] += truck.aboard
            goes_on = any(self._fetches(truck, among, budget) for among in (is_urgent, ~is_urgent))
            self._rooms[truck.booked[0] - task.shelters.start] -= truck.aboard
            if not goes_on:
                if truck.day[-1][0] in task.shelters:
                    continue
                truck.day.append(truck.booked)
                truck.free, truck.aboard = truck.capacity, 0
            working.append(truck)
        return tuple(tuple(truck.day[1:]) for truck in trucks)

    def _fetches(self, truck: _Truck, among: Flags, budget: Budget) -> bool:
        task, (stop, now), most = self._task, truck.day[-1], _NEAREST
        is_open = among & self._is_waiting & ~truck.is_too_late & (self._deadlines > now)
        is_open &= (self._demands <= truck.free).all(axis=1) & (
            self._heads + truck.aboard <= self._rooms.max()
        )
        while is_open.any() and not budget.stop_reason:
            offers = task.soonest(stop, now, np.flatnonzero(is_open), most)
            if not offers:
                truck.is_too_late |= is_open
                break
            for group, turn in sorted(offers, key=lambda one: (one[1] - now) / task.people[one[0]].weight):
                heads, is_in_time = truck.aboard + task.heads[group], turn <= self._deadlines[group]
                if is_in_time and not budget.stop_reason and (booked := self._way_out((group, turn), heads)):
                    truck.day.append((group, turn))
                    truck.free, truck.aboard, truck.booked = truck.free - self._demands[group], heads, booked
                    self._is_waiting[group] = False
                    return True
                is_open[group] = False
                # With fewer aboard, a shelter that is in reach may yet have room.
                truck.is_too_late[group] = not (is_in_time and truck.aboard and heads > self._rooms.min())
            most *= 4
        return False

    def _way_out(self, visit: Visit, heads: int) -> Visit | None:
        shelters = self._task.shelters.start + np.flatnonzero(self._rooms >= heads)
        return next(
            (end for end in self._task.soonest(*visit, shelters, 1) if end[1] <= self._last_turn), None
        )
