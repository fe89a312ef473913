"""HiGHS on a flow of trucks through (stop, turn, free seats) nodes, with a layer for each size of truck.

One objective prices a lost person above all distress. The best plan is then shortened until that costs
more. The model is exact, and the proof is in floating point.
"""

import math
import time
from collections import defaultdict
from fractions import Fraction

import highspy
import numpy as np
from measure import Answer

import emberplan

from .town import Tours, Town

_PROVED = "lost, distress and length, in floating point"
_MOST_ARCS = 4_000_000  # HiGHS needs several GB for as many
_Status = highspy.HighsModelStatus


class _TooLargeError(Exception):
    pass


class _Flow:
    """Rows: a group is entered once at most; a node sends what it gets, or at a shelter no more than that."""

    def __init__(self, town: Town) -> None:
        self._town, task = town, town.task
        self._shape = (
            town.horizon + 1,
            town.legs.origins,
            *[1 + max(one.capacity[0] for one in task.trucks)] * 2,
        )
        self._starts = [self._node(0, start, seats, seats) for start, (seats,), _ in task.trucks]
        self._tails, self._heads = self._arcs()
        self.turns, self._stops, *_ = np.unravel_index(self._heads, self._shape)

    def _node(self, turn, stop, free, seats):
        return np.ravel_multi_index((turn, stop, free, seats), self._shape)

    def _arcs(self) -> tuple[np.ndarray, np.ndarray]:
        """Going forward in time, only from nodes that a truck reaches, to those with a way out."""
        town, tails, heads, count = self._town, [], [], 0
        due = defaultdict(set, {0: set(self._starts)})
        per_turn = math.prod(self._shape[1:])
        while due:
            for node in due.pop(min(due)):
                turn, stop, free, seats = np.unravel_index(node, self._shape)
                ends = town.ends(stop, turn)
                fits = (ends[: town.groups] <= town.last_pickups) & (town.sizes <= free)
                fits[stop : stop + 1] = False
                unloads = (ends[town.groups :] <= town.horizon) & (stop not in town.task.shelters)
                stops = np.flatnonzero(np.append(fits, unloads))
                left = np.append(free - town.sizes, np.full(len(unloads), seats))[stops]
                heads.append(self._node(ends[stops], stops, left, seats))
                tails.append(np.full(len(stops), node))
                for head in heads[-1].tolist():
                    due[head // per_turn].add(head)
                if (count := count + len(stops)) > _MOST_ARCS:
                    raise _TooLargeError
        return np.concatenate(tails), np.concatenate(heads)

    def model(self) -> highspy.HighsLp:
        town, arcs, groups = self._town, len(self._heads), self._town.groups
        nodes = np.unique(np.append(self._starts, self._heads))
        supply = np.bincount(np.searchsorted(nodes, self._starts), minlength=len(nodes)).astype(float)
        may_end = np.isin(np.unravel_index(nodes, self._shape)[1], town.task.shelters)
        is_pickup = self._stops < groups
        model = highspy.HighsLp()
        model.num_col_, model.num_row_ = arcs + groups, groups + len(nodes)
        # After the arcs, a column for each group says that it is lost.
        weights = np.append(town.weights, np.zeros(len(town.task.shelters)))
        model.col_cost_ = np.append(weights[self._stops] * self.turns, town.price_of_loss * weights[:groups])
        model.col_lower_ = np.zeros(arcs + groups)
        model.col_upper_ = np.append(
            np.where(is_pickup, 1.0, len(self._starts)), np.full(groups, float(town.task.may_leave_behind))
        )
        model.integrality_ = [highspy.HighsVarType.kInteger] * (arcs + groups)
        model.row_lower_ = np.append(np.ones(groups), np.where(may_end, -highspy.kHighsInf, supply))
        model.row_upper_ = np.append(np.ones(groups), supply)
        tail_rows, head_rows = (groups + np.searchsorted(nodes, end) for end in (self._tails, self._heads))
        is_entry = np.column_stack([is_pickup, np.ones((arcs, 2), bool)])
        rows = np.column_stack([self._stops, tail_rows, head_rows])[is_entry]
        model.a_matrix_.start_ = np.cumsum(np.concatenate([[0], 2 + is_pickup, np.ones(groups, int)]))
        model.a_matrix_.index_ = np.append(rows, np.arange(groups))
        model.a_matrix_.value_ = np.append(np.tile([1.0, 1.0, -1.0], (arcs, 1))[is_entry], np.ones(groups))
        return model

    def values_of(self, tours: Tours) -> np.ndarray:
        town = self._town
        flow, lost = np.zeros(len(self._heads)), np.ones(town.groups)
        for node, tour in zip(self._starts, tours, strict=True):
            for stop, _ in tour:
                [arc] = np.flatnonzero((self._tails == node) & (self._stops == stop))
                flow[arc], node, lost[stop : stop + 1] = flow[arc] + 1, self._heads[arc], 0
        return np.append(flow, lost)

    def tours_of(self, values: list[float]) -> Tours:
        flow, leaving = np.rint(values[: len(self._heads)]).astype(int), defaultdict(list)
        for arc in np.flatnonzero(flow):
            leaving[self._tails[arc]] += [arc] * flow[arc]
        tours: Tours = [[] for _ in self._starts]
        for node, tour in zip(self._starts, tours, strict=True):
            while leaving[node]:
                arc = leaving[node].pop()
                tour.append((int(self._stops[arc]), int(self.turns[arc])))
                node = self._heads[arc]
        return tours


def solve(scenario: emberplan.Scenario, seconds: float) -> Answer:
    deadline = time.monotonic() + seconds
    town = Town(scenario)
    first = town.greedy()
    best = first if town.is_plan(first) else None
    try:
        flow = _Flow(town)
    except _TooLargeError:
        note = f"over {_MOST_ARCS:,} arcs, so only the greedy plan"
        return town.refereed(best, "feasible", note=note) if best else Answer("unknown", note=note)

    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("mip_rel_gap", 0.0)
    highs.setOptionValue("presolve", "off")  # on this model it costs more than it saves
    highs.setOptionValue("mip_lp_solver", "ipm")  # simplex stalls on the root from ten groups on
    highs.passModel(flow.model())
    if best:
        start = highspy.HighsSolution()
        start.col_value = flow.values_of(best)
        highs.setSolution(start)

    def run() -> tuple[bool, Tours | None]:
        """Whether it finished, and its plan."""
        highs.setOptionValue("time_limit", max(0.0, deadline - time.monotonic()))
        highs.run()
        has_plan = highs.getInfo().primal_solution_status == highspy.kSolutionStatusFeasible
        is_done = highs.getModelStatus() in (_Status.kOptimal, _Status.kInfeasible)
        return is_done, flow.tours_of(highs.getSolution().col_value) if has_plan else None

    is_done, found = run()
    best, note = found or best, f"{len(flow.turns)} arcs"
    if best is None:
        return Answer("infeasible", _PROVED, note=note) if is_done else Answer("unknown", note=note)
    worth, info = town.task.score(best), highs.getInfo()
    bound, nodes = math.ceil(max(0.0, info.mip_dual_bound) - 1e-4), max(0, info.mip_node_count)
    highs.setOptionValue("objective_bound", town.price_of_loss * worth.lost + float(worth.cost) + 0.5)
    while is_done and worth.length:
        late = np.flatnonzero(flow.turns >= worth.length)
        highs.changeColsBounds(len(late), late, np.zeros(len(late)), np.zeros(len(late)))
        is_done, shorter = run()
        if shorter is None or town.task.score(shorter) >= worth:
            break
        best, worth = shorter, town.task.score(shorter)
    return town.refereed(
        best,
        *(("optimal", _PROVED) if is_done else ("feasible", "")),
        bound=Fraction(max(0, bound - town.price_of_loss * worth.lost)),
        lost_bound=bound // town.price_of_loss,
        nodes=nodes,
        note=note,
    )
