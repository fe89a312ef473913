"""Looks for the dual prices that make the bound greatest. Whatever it finds, the bound is true."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...adapters.kernel import Floats
from ...core.budget import Budget
from .bounds import Bound, DualPrices, LagrangianBound
from .columns import NO_TRUCK, Column, MasterSolution, Stop
from .cuts import Cut
from .master import MasterProblem
from .objective import UNITS, Objective
from .pricing import Pricing
from .rooms import Rooms
from .subset_rows import SubsetRow, violated_subset_rows
from .windows import Windows

_ASCENT_ROUNDS_PER_PERSON = 2
_MOST_ASCENT_ROUNDS, _MOST_ASCENT_ROUNDS_WITH_TRIPS = 200, 60
_COLUMNS_PER_ROUND = 12
_FIRST_REACH = 2.0  # how far a price may move from the centre of its box
_BRANCHING_REACH = 4.0
_CANDIDATES = 8  # for strong branching
_NEAR_ENOUGH = 0.08  # of the gap: column generation may stop so far short
_WORTHWHILE = 0.03  # of the gap: ng-sets and subset rows are added for as long as that closes so much
_CONVERGED = 1e-5
_PEOPLE_PER_COLUMN = 32
_ROUGHLY_CONVERGED, _ROUGH_REACH, _ROUGH_COLUMNS = 0.008, 0.3, 8  # of the value; of a price; by class

IsEnough = Callable[[Bound], bool]  # hears each better bound, and may call off the search for more


@dataclass
class Relaxation:
    """A node's linear relaxation, as far as it was solved."""

    duals: DualPrices
    columns: list[Column]  # worth trying again in narrower windows
    bound: int = 0  # in UNITS
    windows: Windows | None = None  # if they were narrowed on the way
    solution: MasterSolution | None = None  # if column generation converged
    parting: Stop | None = None  # where to branch, if its columns differ


@dataclass
class Effort:
    nodes: int = 0
    columns: int = 0


class ColumnGeneration:
    def __init__(
        self,
        pricing: Pricing,
        fleet: Sequence[int],
        rooms: Rooms,
        objective: Objective,
        effort: Effort,
        budget: Budget,
    ) -> None:
        self._pricing, self._budget, self._rooms = pricing, budget, rooms
        self._fleet, self._objective, self._effort = fleet, objective, effort
        self.bound = LagrangianBound(pricing, fleet, objective, rooms)

    def ascend(
        self, windows: Windows, cuts: Sequence[Cut], known: Sequence[Column], ceiling: int
    ) -> Relaxation:
        """Rough first prices, by subgradients: raise those whom no truck fetches, and lower the contested."""
        people = len(windows.sizes)
        rounds = min(
            _ASCENT_ROUNDS_PER_PERSON * people,
            _MOST_ASCENT_ROUNDS_WITH_TRIPS if self._rooms.legs.shelters else _MOST_ASCENT_ROUNDS,
        )
        turns = np.array(windows.last_turns, np.int64)
        for person, turn in (stop for column in known for stop in column.stops):
            turns[person] = min(turn, turns[person])
        prices = self._objective.table[np.arange(people), turns] / UNITS + 3 * np.array(self._objective.rates)
        penalties = first_penalties(prices, cuts)
        if self.bound.at(windows, DualPrices(prices, penalties), roughly=True).value < 0:
            prices = self._level_prices(windows, penalties)
        best = Relaxation(DualPrices(prices, penalties), list(known))
        direction, boldness, failures = np.zeros(people), 0.1, 0
        found: dict[Column, None] = {}
        for done in range(rounds):
            bound = self.bound.at(windows, DualPrices(prices, penalties), roughly=True)
            chosen = list(bound.routes.columns(1))
            if done > 0.7 * rounds:
                found |= dict.fromkeys(chosen)
            if not done or bound.value > best.bound:
                best.duals, best.bound, failures = DualPrices(bound.prices / UNITS, penalties), bound.value, 0
                boldness *= 1.1
                if best.bound >= ceiling:
                    break
            elif (failures := failures + 1) % 10 == 0:
                boldness *= 0.66
            visited = [p for route in chosen for p, _ in route.stops * self._fleet[route.truck]]
            is_absent = np.minimum.reduce(list(bound.absences.values())) == 0
            visits = np.maximum(np.bincount(visited, minlength=people), is_absent)
            direction += (0.1 if done else 1.0) * (1 - visits - direction)
            gap = min(ceiling - best.bound, 0.2 * abs(best.bound) + UNITS) / UNITS
            prices = best.duals.people + boldness * gap * direction / max(float(direction @ direction), 0.1)
        best.columns += found
        self._effort.columns += len(found)
        return best

    def _level_prices(self, windows: Windows, penalties: dict[Cut, float]) -> Floats:
        """What everybody would cost on one turn, the last that raises the bound: a start that is safe."""
        best, prices, turn = -np.inf, np.zeros(len(windows.sizes)), 1.0
        while turn < windows.turns:
            trial = turn * np.array(self._objective.rates)
            value = self.bound.at(windows, DualPrices(trial, penalties), roughly=True).value
            if value <= best:
                break
            best, prices, turn = value, trial, 1.2 * turn + 1
        return prices

    def solve(
        self,
        windows: Windows,
        cuts: Sequence[Cut],
        start: Relaxation,
        ceiling: int,
        is_enough: IsEnough,
        on_solution: Callable[[MasterSolution], int],
        narrowed: Callable[[Windows, DualPrices], Windows],
    ) -> Relaxation:
        """Solve the master problem, price at its duals, add the cheap columns, and repeat.

        `on_solution` hears each solution that has converged, and returns the ceiling, which it may lower.
        """
        # Without a cut that no longer binds, a price that leant on it would leave the master unbounded.
        cuts = [cut for cut in cuts if cut.can_bind(windows.allowed)]
        penalties = {cut: amount for cut, amount in start.duals.cuts.items() if cut.can_bind(windows.allowed)}
        first = self.bound.at(windows, DualPrices(start.duals.people, penalties))
        best = Relaxation(DualPrices(first.prices / UNITS, penalties), start.columns, first.value)
        if is_enough(first):
            return best
        master = self._master(windows, [*cuts, *_subset_rows(start.duals)], start.columns, ceiling)
        before, tried = None, set[object]()
        while self._converge(master, best, windows, ceiling, is_enough):
            solution = master.solution()
            ceiling = on_solution(solution)
            columns = [*solution.routes, *master.most_promising()]
            has_stalled = before is not None and best.bound - before < _WORTHWHILE * (ceiling - before)
            has_grown = not has_stalled and self._pricing.forbid_cycles(solution.routes)
            rows = [] if has_stalled else violated_subset_rows(solution, forgets=not self._pricing.is_listed)
            # Rows with no price are dropped, so among solutions that tie the same ones could return for ever.
            untried = {(row.trio, row.memory) for row in rows} - tried
            rows, tried = rows if untried else [], tried | untried
            if not (has_grown or rows):
                best.solution, best.columns = solution, columns
                best.parting = self._best_parting(master, solution, best)
                break
            before = best.bound
            windows = narrowed(windows, best.duals)
            if not windows.sizes.all():
                break
            if rows:
                master = self._master(
                    windows, [*cuts, *_subset_rows(master.duals()), *rows], columns, ceiling
                )
            else:
                master.ban(windows.admit)
                master.ban(self._pricing.allow)
        best.windows = windows
        return best

    def without_subset_rows(
        self, windows: Windows, cuts: Sequence[Cut], start: Relaxation, ceiling: int
    ) -> Iterator[Relaxation]:
        """The relaxation each time that it converges, for as long as ng-sets grow and that pays."""
        best = Relaxation(start.duals, start.columns, self.bound.at(windows, start.duals).value)
        master, before, goes_on = self._master(windows, cuts, start.columns, ceiling), -ceiling, True
        while goes_on:
            goes_on = self._converge(master, best, windows, ceiling, lambda at: at.value > ceiling)
            best.solution = master.solution()
            best.columns = [*best.solution.routes, *master.most_promising()]
            yield best
            goes_on &= best.bound - before >= _WORTHWHILE * (ceiling - best.bound)
            goes_on, before = goes_on and self._pricing.forbid_cycles(best.solution.routes), best.bound
            master.ban(self._pricing.allow)

    def approach(self, windows: Windows, cuts: Sequence[Cut], start: Relaxation, ceiling: int) -> Relaxation:
        """From the prices of another objective, which exact pricing would take long to leave."""
        cuts = [cut for cut in cuts if cut.can_bind(windows.allowed)]
        penalties = {cut: amount for cut, amount in start.duals.cuts.items() if cut.can_bind(windows.allowed)}
        prices = (
            self.bound.at(windows, DualPrices(start.duals.people, penalties), roughly=True).prices / UNITS
        )
        return self.estimate(windows, cuts, Relaxation(DualPrices(prices, penalties), start.columns), ceiling)

    def estimate(self, windows: Windows, cuts: Sequence[Cut], start: Relaxation, ceiling: int) -> Relaxation:
        """Column generation with rough pricing alone. Its `bound` is the master's value, and no bound."""
        master = self._master(windows, cuts, start.columns, ceiling)
        centre, penalties, estimate = start.duals.people, start.duals.cuts, -np.inf
        reach = _FIRST_REACH + _ROUGH_REACH * centre.sum() / max(np.count_nonzero(centre), 1)
        master.hold_prices(centre, reach)
        while duals := master.solve():
            value = master.value() * UNITS
            bound = self.bound.at(windows, duals, roughly=True, afresh=True)
            is_near = value - bound.value <= _ROUGHLY_CONVERGED * abs(value) + _CONVERGED * UNITS
            added = (
                0
                if is_near
                else master.add(c for c in bound.routes.columns(_ROUGH_COLUMNS) if self._fleet[c.truck])
            )
            self._effort.columns += added
            if bound.value > estimate or not added:
                centre, penalties, estimate = duals.people, duals.cuts, bound.value
            if not added:
                if not master.is_exact() and reach <= 16 * (ceiling / UNITS + 1):
                    reach *= 2
                elif self._pricing.forbid_cycles(master.solution().routes):
                    master.ban(self._pricing.allow)
                    estimate = -np.inf
                else:
                    break
            master.hold_prices(centre, reach)
        solution = master.solution()
        columns = [*solution.routes, *master.most_promising()]
        return Relaxation(
            DualPrices(centre, penalties), columns, int(master.value() * UNITS), solution=solution
        )

    def is_cramped(self, solution: MasterSolution) -> bool:
        """Whether it puts somebody off, where cost is all that counts."""
        return not self._objective.has_charges and solution.has_turn(self._objective.put_off)

    def _master(
        self, windows: Windows, cuts: Sequence[Cut], columns: Sequence[Column], ceiling: int
    ) -> MasterProblem:
        cuts = [*cuts, *self._rooms.rows]
        master = MasterProblem(self._objective, self._fleet, cuts, 16 * (ceiling / UNITS + 1), self._budget)
        for turn in self.bound.absent_turns(windows):
            people = windows.allowed[:, turn].nonzero()[0].tolist()
            master.add(column for person in people for column in self._rooms.without_truck((person, turn)))
        routes = (column for column in columns if column.truck != NO_TRUCK and windows.admit(column))
        master.add(self._rooms.ended(filter(self._pricing.allow, routes)))
        return master

    def _converge(
        self, master: MasterProblem, best: Relaxation, windows: Windows, ceiling: int, is_enough: IsEnough
    ) -> bool:
        """Price roughly for as long as that finds columns. False if the bound is enough, or on failure."""
        each = max(
            2, _COLUMNS_PER_ROUND // max(len(self._fleet), 1), len(windows.sizes) // _PEOPLE_PER_COLUMN
        )
        centre, estimate, reach, near = best.duals.people, best.bound, _FIRST_REACH, _NEAR_ENOUGH
        master.hold_prices(centre, reach)
        # A box that has no feasible prices leaves the master unbounded. To branch with no solution is blind,
        # and would wander among the timetables that tie.
        while not master.solve() and reach < np.abs(centre).max(initial=0):
            master.hold_prices(centre, reach := 16 * reach)
        while duals := master.solve():
            value = master.value() * UNITS
            tolerance = max(_CONVERGED * UNITS, near * min(ceiling - value, value / 100))
            added = 0
            bound = self.bound.at(windows, duals, roughly=True)
            if value - bound.value > tolerance and bound.value <= ceiling:
                added = master.add(bound.routes.columns(each))
            # While the box still binds, the rough bound is good enough to move it.
            if not added and (master.is_exact() or bound.value > ceiling or reach > 16 * _FIRST_REACH):
                bound = self.bound.at(windows, duals)
                estimate = min(estimate, int(value))
                if bound.value > best.bound:
                    best.duals, best.bound = duals, bound.value
                    if is_enough(bound):
                        return False
                if value - bound.value > tolerance:
                    added = master.add(bound.routes.columns(each))
            self._effort.columns += added
            if bound.value > estimate or not added:
                centre, estimate = duals.people, bound.value
            if not added and near and self.is_cramped(master.solution()):
                near = 0.0  # somebody of low priority may be put off merely because it costs so little
            elif not added:
                if master.is_exact() or reach > 16 * (ceiling / UNITS + 1):
                    return True
                reach *= 2
            master.hold_prices(centre, reach)
        return False

    def _best_parting(self, master: MasterProblem, solution: MasterSolution, best: Relaxation) -> Stop | None:
        """Strong branching: the split that lifts the master problem most, in both branches."""
        partings = solution.most_disputed(self._objective.rates, _CANDIDATES)
        if len(partings) < 2:
            return partings[0] if partings else None
        master.hold_prices(best.duals.people, _BRANCHING_REACH)
        scores = [max(later, 1e-3) * max(sooner, 1e-3) for later, sooner in master.rises(partings)]
        return partings[scores.index(max(scores))]


def first_penalties(prices: Floats, cuts: Sequence[Cut]) -> dict[Cut, float]:
    """Leaving somebody behind must not look cheap."""
    return {cut: 2 * float((prices / cut.weights).max()) for cut in cuts if cut.weights}


def _subset_rows(duals: DualPrices) -> list[SubsetRow]:
    """Those with a penalty. The others are dropped, as they are easily found again."""
    return [cut for cut in duals.cuts if isinstance(cut, SubsetRow)]
