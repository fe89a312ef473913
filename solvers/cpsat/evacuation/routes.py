"""Lists one truck's routes of low reduced cost, growing all of them a pickup at a time."""

from typing import Any, NamedTuple

import numpy as np

from ....adapters.kernel import Flags, Floats, Ints
from ....core.budget import Budget
from ....domains.evacuation.task import Vehicle
from ....models.evacuation.partition import Route
from ..engine import require_room
from .completion import Completion
from .reach import Call

MAX_LABELS = 2_000_000
_MAX_ROUTES = 300_000
_PAIRS_PER_SLICE = 400_000
_RIVALS = 8  # how many of the cheapest labels of its groups and stop may dominate a label
_WORD = 62

Days = dict[Route, tuple[Call, ...]]


class _Labels(NamedTuple):
    """The beginnings of routes, each up to a pickup."""

    stop: Ints
    turn: Ints
    load: Ints
    fetched: Ints  # [label, word], a bit for each group
    reduced: Floats
    estimate: Floats  # no route that begins so has a lower reduced cost
    parent: Ints
    unloads_first: Flags

    def at(self, chosen: Ints) -> "_Labels":
        return _Labels(*(column[chosen] for column in self))  # type: ignore[arg-type]


class RouteSearch:
    """Finds the routes with a reduced cost of at most `limit`. A `width` makes it a beam search."""

    def __init__(
        self, completion: Completion, truck: Vehicle, limit: float, budget: Budget, width: int | None = None
    ) -> None:
        self._completion, self._truck, self._limit, self._budget = completion, truck, limit, budget
        self._reach = completion.goal.reach
        self._only_gains = width is not None  # the least route has no pickup that costs more than it earns
        zero, words = np.zeros(1, np.int64), np.zeros((1, len(self._reach.groups) // _WORD + 1), np.int64)
        labels = _Labels(zero + truck.start, zero, zero, words, np.zeros(1), np.zeros(1), zero, zero > 0)
        self._levels: list[_Labels] = []
        self.is_complete = True
        self.least = limit + 1  # no route has a lower reduced cost, even if the beam missed it
        while len(labels.stop):
            self._levels.append(labels)
            self.least = min(self.least, float(labels.reduced.min()))
            labels = self._extended(labels)
            if width is not None and len(labels.stop) > width:
                ranked = np.argpartition(labels.estimate, width)
                self.least = min(self.least, float(labels.estimate[ranked[width]]))
                labels, self.is_complete = labels.at(ranked[:width]), False

    def routes(self, most: int | None = None) -> Days:
        """For each set of groups, the route of least distress and then length. `most` keeps the cheapest."""
        ends = [self._ends(labels) for labels in self._levels]
        require_room("its list of routes", sum(len(chosen) for chosen, _ in ends), "routes", _MAX_ROUTES)
        levels = np.repeat(np.arange(len(ends)), [len(chosen) for chosen, _ in ends])
        reduced = np.concatenate([one.reduced[end[0]] for one, end in zip(self._levels, ends, strict=True)])
        is_kept = np.zeros(len(levels), np.bool_)
        is_kept[np.argsort(reduced, kind="stable")[:most]] = True
        days: Days = {}
        for level, (chosen, lengths) in enumerate(ends):
            self._budget.check()
            kept = is_kept[levels == level]
            days |= self._traced(level, chosen[kept], lengths[kept])
        return days

    def _ends(self, labels: _Labels) -> tuple[Ints, Ints]:
        """The labels that end the best route of each set, and those routes' lengths."""
        self._budget.check()
        shelters, chosen = self._reach.task.shelters, np.flatnonzero(labels.reduced <= self._limit)
        ends = labels.at(chosen)
        ways_out = self._reach.legs.rows[self._rows(ends.stop, ends.turn), shelters.start :].min(axis=1)
        lengths = np.where(np.isin(ends.stop, shelters), 0, ends.turn + ways_out)
        order = np.lexsort((lengths, ends.reduced, *ends.fetched.T))
        is_first = np.ones(len(order), np.bool_)
        is_first[1:] = np.diff(ends.fetched[order], axis=0).any(axis=1)
        return chosen[order[is_first]], lengths[order[is_first]]

    def _traced(self, level: int, chosen: Ints, lengths: Ints) -> Days:
        groups, turns, unloads = np.zeros((3, len(chosen), level), np.int64)
        for place in reversed(range(level)):
            labels = self._levels[place + 1].at(chosen)
            groups[:, place], turns[:, place], unloads[:, place] = (
                labels.stop,
                labels.turn,
                labels.unloads_first,
            )
            chosen = labels.parent
        distresses = (np.array(self._reach.weights)[groups] * turns).sum(axis=1)
        columns = groups.tolist(), distresses.tolist(), lengths.tolist(), (unloads > 0).tolist()
        calls = {(group, flag): Call(group, flag) for group in self._reach.groups for flag in (False, True)}
        return {
            Route(self._truck, tuple(own), distress, length): tuple(
                map(calls.__getitem__, zip(own, flags, strict=True))
            )
            for own, distress, length, flags in zip(*columns, strict=True)
        }

    def _rows(self, stops: Ints | int, turns: Ints) -> Ints:
        row_of = self._reach.legs.row_of
        return np.array(row_of[stops, np.minimum(turns, row_of.shape[1] - 1)], np.int64)

    def _extended(self, labels: _Labels) -> _Labels:
        at_once = max(1, _PAIRS_PER_SLICE // self._reach.legs.rows.shape[1])
        parts, count = [], 0
        for begin in range(0, len(labels.stop), at_once):
            self._budget.check()
            parts += self._children(labels, np.arange(begin, min(begin + at_once, len(labels.stop))))
            count += len(parts[-1].stop) + len(parts[-2].stop)
            require_room("its list of routes", count, "labels", MAX_LABELS // labels.fetched.shape[1])
        return _undominated(_Labels(*map(np.concatenate, zip(*parts, strict=True))))

    def _children(self, labels: _Labels, parents: Ints) -> list[_Labels]:
        """Those that drive straight to the next group, and those that unload on the way."""
        completion, task, rows = self._completion, self._reach.task, self._reach.legs.rows
        own, groups, sizes = labels.at(parents), np.arange(len(task.sizes)), np.array(task.sizes)
        has_fetched = own.fetched[:, groups // _WORD] >> groups % _WORD & 1
        ends = own.turn[:, None] + rows[self._rows(own.stop, own.turn)]
        direct = ends[:, : len(groups)]
        emptied = np.full_like(direct, self._reach.last_turn + 1)
        for shelter in task.shelters:
            onward = rows[self._rows(shelter, ends[:, shelter]), : len(groups)]
            np.minimum(emptied, ends[:, shelter, None] + onward, out=emptied)
        children = []
        for unloads, pickups, aboard in ((False, direct, own.load), (True, emptied, 0 * own.load)):
            may_go = (pickups <= completion.last_pickup) & (aboard[:, None] + sizes <= self._truck.seats)
            if unloads:
                may_go &= own.load[:, None] > 0
            if self._only_gains:
                may_go &= pickups * completion.turn_costs < completion.prices.groups
            parent, group = np.nonzero(may_go & (has_fetched == 0))
            turn, load = pickups[parent, group], aboard[parent] + sizes[group]
            if self._reach.has_room_for_all(self._truck):
                load[:] = 0
            memory = np.zeros_like(group)
            for bit, neighbour in enumerate(completion.neighbours.T):
                memory |= has_fetched[parent, neighbour[group]] << bit
            reduced = (
                own.reduced[parent] + turn * completion.turn_costs[group] - completion.prices.groups[group]
            )
            estimate = reduced + completion.after(self._truck.seats, turn, group, memory, load)
            kept = np.flatnonzero(estimate <= self._limit)
            parent, group = parent[kept], group[kept]
            fetched = own.fetched[parent]
            fetched[np.arange(len(kept)), group // _WORD] |= 1 << group % _WORD
            flags = np.full(len(kept), unloads)
            children.append(
                _Labels(
                    group,
                    turn[kept],
                    load[kept],
                    fetched,
                    reduced[kept],
                    estimate[kept],
                    parents[parent],
                    flags,
                )
            )
        return children


def _undominated(labels: _Labels) -> _Labels:
    """Drop labels where one with the same groups and stop is no dearer, no later and no fuller."""
    keys: list[Any] = [labels.reduced, labels.stop.astype(np.int16), *labels.fetched.T]
    order = np.lexsort(keys)
    turn, load = labels.turn[order], labels.load[order]
    is_new = np.ones(len(order), np.bool_)
    is_new[1:] = np.diff(labels.fetched[order], axis=0).any(axis=1) | (np.diff(labels.stop[order]) != 0)
    kin, is_dominated = np.cumsum(is_new), np.zeros(len(order), np.bool_)
    first = np.flatnonzero(is_new)[kin - 1]
    for rank in range(_RIVALS):
        later = np.flatnonzero((np.arange(len(order)) > first + rank) & ~is_dominated)
        rival = first[later] + rank
        is_dominated[later] = (turn[rival] <= turn[later]) & (load[rival] <= load[later])
    return labels.at(order[~is_dominated])
