"""The default A*. A state gives each person a window of turns, and a successor narrows one window.

The state of least f is expanded first. Once the heuristic's routes agree on a whole timetable, the lower
level either drives it or learns why trucks cannot.
"""

import heapq
import math
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count

import numpy as np

from ...astar.rescue.roads import Roads
from ...core.budget import Budget, OutOfBudgetError, Progress
from ...core.claims import Claim, Options, Outcome
from ...domains.rescue.rules import Plan
from .incumbent import Incumbent
from .price_bound import UNITS
from .pricing import Appraisal, IsEnough, Pricing
from .routes import Limit, Mix
from .tours import TourImprover
from .windows import Windows

_MAX_FRONTIER_BYTES = 1_200_000_000
_BYTES_PER_ROUTE = 300
_FIRST_REANNEAL = 64  # expansions; again whenever their number has doubled


@dataclass(order=True)
class _Node:
    f: Fraction
    newest_first: int
    windows: Windows = field(compare=False)
    appraisal: Appraisal = field(compare=False)  # the parent's, to start from

    @property
    def size(self) -> int:
        return self.windows.allowed.nbytes + _BYTES_PER_ROUTE * len(self.appraisal.routes)


class TimetableSearch:
    def __init__(self, roads: Roads, options: Options, budget: Budget) -> None:
        self._roads = roads
        self._budget = budget
        self._best = Incumbent(roads, options.horizon, budget)
        self._tours = TourImprover(roads, options.horizon, options.seed, budget)
        self._pricing = Pricing(roads, budget)
        self._frontier: list[_Node] = []
        self._frontier_bytes = 0
        self._arrival = count()
        self._limits: list[Limit] = []
        self._settled: set[tuple[int, ...]] = set()
        self._expanded = 0
        self._unavoidable = roads.distress([1] * roads.people)  # which the heuristic leaves out
        self._bound = roads.distress(roads.earliest)

    def run(self) -> Claim[Plan]:
        try:
            self._push_start()
            while self._frontier and (node := self._pop_useful()):
                self._expand(node)
        except OutOfBudgetError as stop:
            return self._claim(str(stop))
        return self._claim(None)

    def _push_start(self) -> None:
        roads, best = self._roads, self._best
        known = Mix.of(roads, self._tours.improve())
        best.try_driving(known)
        if best.score:  # nobody's extra wait can cost more than this plan's whole excess
            excess = best.score.cost - self._bound
            latest = roads.earliest + np.array([excess // rate for rate in roads.problem.rates], np.int64)
        else:
            latest = np.full(roads.people, best.horizon)
        windows = Windows.until(roads, latest).within(best.horizon)
        rough = self._pricing.ascend(
            windows.allowed, known, self._in_units(self._ceiling(windows)), self._listener(windows)
        )
        self._push(self._bound, windows, rough)

    def _pop_useful(self) -> _Node | None:
        """The node of least f, unless the best plan is now proved."""
        node, best = heapq.heappop(self._frontier), self._best
        self._frontier_bytes -= node.size
        self._bound = max(self._bound, node.f)
        if best.score and node.f >= best.score.cost:
            best.horizon = best.score.length - 1  # the distress is proved: only a shorter plan can be better
            if node.f > best.score.cost or best.horizon < self._roads.least_length():
                return None
        return node

    def _expand(self, node: _Node) -> None:
        self._budget.check()
        self._expanded += 1
        if self._expanded >= _FIRST_REANNEAL and self._expanded.bit_count() == 1:
            self._best.try_driving(Mix.of(self._roads, self._tours.improve()))
        windows = node.windows.within(self._best.horizon)
        if not windows.sizes.all():
            return
        if (windows.sizes == 1).all():
            self._settle(windows.first_turns, None)
            return

        ceiling = self._ceiling(windows)
        appraisal = self._pricing.appraise(
            windows.allowed, self._limits, node.appraisal, self._in_units(ceiling), self._listener(windows)
        )
        f = max(node.f, self._f(windows, appraisal.bound))
        if f > ceiling:
            return
        allowed = self._pricing.heuristic.narrowed(windows.allowed, appraisal.tariff, self._in_units(ceiling))
        narrowed, mix = Windows(self._roads, allowed), appraisal.mix
        if mix and self._learn_from(mix):
            self._push(f, narrowed, appraisal)
            return
        for successor in narrowed.split((mix and mix.most_disputed()) or windows.middle_of_widest()):
            self._push(f, successor, appraisal)

    def _learn_from(self, mix: Mix) -> bool:
        """Whether the lower level found new limits that the mix breaks."""
        known = len(self._limits)
        if (timetable := mix.timetable()) is not None:
            self._settle(timetable, mix)
        elif self._best.has_met_jams and not self._frontier and not any(map(mix.breaks, self._limits)):
            self._limits += self._best.bottlenecks(mix)  # costly, so only before the search branches
        return len(self._limits) > known

    def _settle(self, timetable: tuple[int, ...], mix: Mix | None) -> None:
        if timetable not in self._settled:
            self._settled.add(timetable)
            self._limits += self._best.settle(timetable, mix)

    def _push(self, f: Fraction, windows: Windows, appraisal: Appraisal) -> None:
        node = _Node(f, -next(self._arrival), windows, appraisal)
        self._frontier_bytes += node.size
        if self._frontier_bytes > _MAX_FRONTIER_BYTES:
            raise OutOfBudgetError("the search reached its memory limit")
        heapq.heappush(self._frontier, node)

    def _ceiling(self, windows: Windows) -> Fraction:
        """No plan of interest in these windows costs more."""
        return (
            min(windows.most_distress, self._best.score.cost) if self._best.score else windows.most_distress
        )

    def _f(self, windows: Windows, bound: int) -> Fraction:
        return windows.round_up(self._unavoidable + Fraction(bound, UNITS))

    def _in_units(self, distress: Fraction) -> int:
        return math.floor((distress - self._unavoidable) * UNITS)

    def _listener(self, windows: Windows) -> IsEnough:
        """Publishes the bounds of the node in hand, and calls a halt once they rule it out."""
        ceiling = self._ceiling(windows)

        def is_enough(bound: int) -> bool:
            f = self._f(windows, bound)
            self._bound = max(self._bound, min(f, self._frontier[0].f) if self._frontier else f)
            cost = self._best.score.cost if self._best.score else None
            self._budget.report(Progress("searching timetables", cost, self._lower_bound(), self._nodes()))
            return f > ceiling

        return is_enough

    def _lower_bound(self) -> Fraction:
        return min(self._bound, self._best.score.cost) if self._best.score else self._bound

    def _nodes(self) -> int:
        return self._expanded + self._best.expanded

    def _claim(self, stop_reason: str | None) -> Claim[Plan]:
        drive, score = self._best.drive, self._best.score
        plan = self._roads.spell(drive.paths) if drive else None
        if stop_reason:
            outcome = Outcome.FEASIBLE if score else Outcome.UNKNOWN
            return Claim(outcome, plan, score, self._lower_bound(), self._nodes(), reason=stop_reason)
        nodes = (
            f"Of the nodes, {self._expanded:,} chose pickup turns and {self._best.expanded:,} chose moves."
        )
        if score is None:
            proof = f"No timetable of pickups can be driven in time. {nodes}"
            return Claim(Outcome.INFEASIBLE, expanded=self._nodes(), proof=proof)
        proof = f"An admissible heuristic rules out every better plan. {nodes}"
        return Claim(Outcome.OPTIMAL, plan, score, score.cost, self._nodes(), proof=proof)
