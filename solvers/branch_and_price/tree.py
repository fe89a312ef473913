"""The branch-and-bound tree. A node gives each person a window of turns, and a branch splits one window.

The node of least bound comes first. Once its columns agree on a whole timetable, that is settled.
"""

import heapq
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Generic

from ...core.budget import Budget, TooLargeError
from ..routing.bounds import Bound, DualPrices, LagrangianBound
from ..routing.column_generation import ColumnGeneration, Effort, Relaxation
from ..routing.columns import LEFT_BEHIND, NO_TRUCK, Column, MasterSolution, Stop, Timetable, stops_of
from ..routing.cuts import Counted, Cut
from ..routing.ends import overfill
from ..routing.inspection import ListedPricing
from ..routing.listing import can_list, list_routes
from ..routing.reduced_costs import FORBIDDEN
from ..routing.rooms import Placing, Rooms
from ..routing.subset_rows import SubsetRow
from ..routing.windows import Windows
from .incumbent import Incumbent, TablesTooShortError
from .problem import Plan, Problem
from .proof import Branch

_MAX_FRONTIER_BYTES = 1_000_000_000
_BYTES_PER_COLUMN = 300
_MOST_BEGINNINGS = 1_500_000  # of routes, in one attempt to list them
_WARIER, _BOLDER = (
    0.75,
    1.02,
)  # the gap worth an attempt: after a failure, and after each node without
_TIMETABLES_TO_CUT = 30  # that lack room, before it pays to branch on shelters instead
_WIDEST_SPREAD = 1 << 12  # of the weights in a row that the master problem can be trusted with


@dataclass(order=True)
class _Node:
    bound: int
    newest_first: int
    windows: Windows = field(compare=False)
    rooms: Rooms = field(compare=False)
    start: Relaxation | None = field(compare=False)  # the parent's
    branch: Branch = field(compare=False)
    listed: ListedPricing | None = field(compare=False)

    @property
    def size(self) -> int:
        columns = len(self.start.columns if self.start else ())
        return (
            self.windows.allowed.nbytes
            + _BYTES_PER_COLUMN * columns
            + (self.listed.size if self.listed else 0)
        )


class Tree(Generic[Plan]):
    def __init__(
        self,
        problem: Problem[Plan],
        best: Incumbent[Plan],
        proof: Branch,
        cuts: Sequence[Cut],
        effort: Effort,
        budget: Budget,
        on_bound: Callable[[int], None],
    ) -> None:
        """`on_bound` hears values that no timetable of interest is below."""
        self.proof, stage = proof, proof.stage
        self._problem, self._best, self._stage = problem, best, stage
        self._effort, self._on_bound = effort, on_bound
        self._budget = budget
        self._frontier: list[_Node] = []
        self._frontier_bytes = 0
        self._arrival = count()
        self._settled: dict[Timetable, Cut] = {}
        self._refutation: Cut | None = None  # a cut that no plan obeys
        self._cuts = list(filter(self._is_lasting, cuts))
        # A certificate cannot follow a list, and a gap in the weight lost admits nearly every route.
        lists = can_list(problem) and not (proof.is_kept or stage.objective.has_charges)
        self._listable_gap = FORBIDDEN // 2 if lists else -1  # in UNITS, by the attempts so far
        self._push(stage.objective.least(stage.root), stage.root, problem.rooms, None, proof)

    @property
    def least_bound(self) -> int | None:
        """Among the open nodes; None when there are none."""
        return self._frontier[0].bound if self._frontier else None

    @property
    def lasting_cuts(self) -> list[Cut]:
        """Those that hold in other trees too."""
        return list(filter(self._is_lasting, self._cuts))

    def process_next(self) -> None:
        node = heapq.heappop(self._frontier)
        self._frontier_bytes -= node.size
        self._effort.nodes += 1
        self._on_bound(node.bound)
        stage = self._stage
        windows, rows = stage.restricted(node.windows.until(self._problem.latest(self._best.horizon)))
        if not windows.sizes.all():
            return
        if max(node.bound, stage.objective.least(windows)) > stage.ceiling(stage.root):
            return
        if (windows.sizes == 1).all():
            node.branch.close(self._settle(windows.first_turns, None))
        else:
            self._bound_and_branch(node, windows, rows)
        while self._refutation and self._frontier:
            self._frontier.pop().branch.close(self._refutation)

    def _bound_and_branch(self, node: _Node, windows: Windows, rows: list[Cut]) -> None:
        problem, objective, horizon = self._problem, self._stage.objective, self._best.horizon
        rooms = node.rooms.within(horizon)
        listed = copy(node.listed)
        generation = ColumnGeneration(
            listed or problem.pricing, problem.fleet, rooms, objective, self._effort, self._budget
        )
        least, step, ceiling = objective.least(windows), objective.step(windows), self._stage.ceiling(windows)
        own = least  # the bound from this node's prices: only that may close it for its narrow windows

        def is_enough(priced: Bound) -> bool:
            nonlocal own
            if (rounded := objective.round_up(priced.value, least, step)) > own:
                own = rounded
                node.branch.price(priced, horizon)
            bound = max(own, node.bound)
            self._on_bound(min(bound, self._frontier[0].bound) if self._frontier else bound)
            return own > ceiling

        def on_solution(solution: MasterSolution) -> int:
            nonlocal ceiling
            self._best.take_hint(solution)
            ceiling = self._stage.ceiling(windows)
            if generation.is_cramped(solution) and not (self._frontier or own > ceiling):
                raise TablesTooShortError
            return objective.in_units(ceiling)

        def narrowed(wider: Windows, duals: DualPrices) -> Windows:
            narrower, priced = generation.bound.narrowed(wider, duals, objective.in_units(ceiling))
            if (narrower.sizes < wider.sizes).any():
                node.branch.price(priced, horizon, (wider, narrower))
            return narrower

        cuts, units = [*rows, *self._cuts], objective.in_units(ceiling)
        if node.start:
            start = _with_rows(node.start, rows)
        elif diver := self._best.diver:
            start = generation.approach(windows, cuts, diver.start_for(objective, cuts), units)
        else:
            start = generation.ascend(windows, cuts, self._best.routes, units)
        relaxation = generation.solve(windows, cuts, start, units, is_enough, on_solution, narrowed)
        windows = relaxation.windows or windows
        if own > ceiling or not windows.sizes.all():
            return
        bound, units = max(own, node.bound), objective.in_units(ceiling)
        if not listed and (listing := self._listed(generation.bound, windows, relaxation.duals, units)):
            self._push(bound, windows, rooms, listing[1], node.branch, listing[0])
            return
        windows = narrowed(windows, relaxation.duals)
        heavy = _heavy_parting(rows, windows, relaxation.solution)
        solution = None if heavy else relaxation.solution
        has_cuts = solution and self._add_cuts(solution)
        if solution and (placing := self._disputed_shelter(rooms, solution)):
            for left, branch in zip(rooms.split(placing), node.branch.place(placing, bound), strict=True):
                self._push(bound, windows, left, relaxation, branch)
        elif has_cuts:
            self._push(bound, windows, rooms, relaxation, node.branch, listed)
        elif windows.sizes.all():
            stop = heavy or relaxation.parting or windows.middle_of_widest()
            for part, branch in zip(windows.split(stop), node.branch.split(stop, bound), strict=True):
                self._push(bound, part, rooms, relaxation, branch, listed)

    def _listed(
        self, bounds: LagrangianBound, windows: Windows, duals: DualPrices, ceiling: int
    ) -> tuple[ListedPricing, Relaxation] | None:
        """The routes that a node has left, if they are few, and where its column generation starts again."""
        score = self._best.score
        if self._listable_gap < 0 or (score and score.lost > self._best.lost_bound):
            return None  # in the second case this tree may yet be given up
        problem, priced = self._problem, bounds.exactly_at(windows, duals)
        gap = max(ceiling - priced.value, 0)
        if gap > self._listable_gap:
            self._listable_gap = min(int(self._listable_gap * _BOLDER), FORBIDDEN // 2)
            return None
        costs = bounds.reduced(windows, priced.prices, priced.penalties, gap + 1)
        after = problem.pricing.chains_from_everywhere(costs)
        routes = list_routes(problem, costs, after, priced.routes.least, gap, _MOST_BEGINNINGS, self._budget)
        if routes is None:
            self._listable_gap = int(gap * _WARIER)
            return None
        cuts = {
            cut.forgetting_nobody(len(problem.people)) if isinstance(cut, SubsetRow) else cut: amount
            for cut, amount in duals.cuts.items()
        }
        return ListedPricing(routes, self._budget), Relaxation(DualPrices(duals.people, cuts), [])

    def _add_cuts(self, solution: MasterSolution) -> bool:
        """Whether there are new cuts that the solution violates."""
        known = len(self._cuts)
        if (timetable := solution.timetable()) is not None:
            self._settle(timetable, solution)
        elif (
            self._best.needs_cuts
            and not self._frontier  # separation is costly, so only before the search branches
            and not any(cut.is_violated_by(solution) for cut in self._cuts)
        ):
            self._cuts += self._problem.separate(solution, self._best.horizon, ())
        return len(self._cuts) > known

    def _disputed_shelter(self, rooms: Rooms, solution: MasterSolution) -> Placing | None:
        """If the solution fails for want of room, as it then would with very many other turns."""
        if not rooms.rows:
            return None
        is_short = overfill(rooms, solution.surely_saved())
        if (
            not is_short
            and len(self._settled) > _TIMETABLES_TO_CUT
            and (timetable := solution.timetable()) is not None
        ):
            stops = [stop for stop in stops_of(timetable) if stop[1] < self._stage.objective.put_off]
            is_short = self._problem.lacks_room(stops, rooms.horizon)
        return rooms.most_disputed(solution) if is_short else None

    def _settle(self, timetable: Timetable, solution: MasterSolution | None) -> Cut:
        if timetable not in self._settled:
            cuts = self._best.settle(timetable, solution, self._stage.objective.put_off)
            self._settled[timetable] = cuts[0]
            self._refutation = None if cuts[0].stops else cuts[0]
            self._cuts += cuts
        return self._settled[timetable]

    def _is_lasting(self, cut: Cut) -> bool:
        turns = range(LEFT_BEHIND + 1, self._stage.objective.put_off)
        return cut.counted is not Counted.STOPS or all(turn in turns for _, turn in cut.stops)

    def _push(
        self,
        bound: int,
        windows: Windows,
        rooms: Rooms,
        start: Relaxation | None,
        branch: Branch,
        listed: ListedPricing | None = None,
    ) -> None:
        if not windows.sizes.all():
            return
        node = _Node(bound, -next(self._arrival), windows, rooms, start, branch, listed)
        self._frontier_bytes += node.size
        if self._frontier_bytes > _MAX_FRONTIER_BYTES:
            raise TooLargeError("the search reached its memory limit")
        heapq.heappush(self._frontier, node)


def _with_rows(start: Relaxation, rows: list[Cut]) -> Relaxation:
    """The node's own row on lost weight, if it has one, takes over the penalty of its parent's."""
    cuts = {
        own: amount for cut, amount in start.duals.cuts.items() for own in (rows if cut.weights else [cut])
    }
    return replace(start, duals=DualPrices(start.duals.people, cuts))


def _heavy_parting(rows: list[Cut], windows: Windows, solution: MasterSolution | None) -> Stop | None:
    """A sliver of a great weight pays for many small ones, so those of great weight are decided first."""
    weights = {p: row.weights[p] for row in rows for p, _ in row.stops if row.weights}
    too_heavy, shares = _WIDEST_SPREAD * min(weights.values(), default=0), solution.shares if solution else {}
    is_undecided = windows.may_be_left & (windows.sizes > 1)
    stops = [(p, LEFT_BEHIND) for p in sorted(weights) if weights[p] > too_heavy and is_undecided[p]]
    return max(stops, key=lambda stop: shares.get(Column(NO_TRUCK, (stop,)), 0.0), default=None)
