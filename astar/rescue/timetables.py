"""The default A*. A state gives each person a window of turns; a goal gives each a turn that trucks can keep."""

import heapq
import math
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from itertools import count

import numpy as np

from ...problems.budget import Budget, OutOfBudgetError, Progress
from ...problems.claims import Claim, Options, Outcome
from ...problems.rescue.rules import Plan
from ..kernel import Flags
from .incumbent import Incumbent, timed
from .limits import Counted, Limit, Route
from .price_bound import UNITS, Tariff
from .pricing import Appraisal, Pricing
from .roads import Roads
from .tours import TourImprover


@dataclass
class Node:
    bound: Fraction
    windows: Flags
    appraisal: Appraisal


class TimetableSearch:
    def __init__(self, roads: Roads, options: Options, budget: Budget) -> None:
        self._roads = roads
        self._budget = budget
        self._best = Incumbent(roads, options.horizon, budget)
        self._tours = TourImprover(roads, options.horizon, options.seed, budget)
        self._pricing = Pricing(roads, budget)
        self._frontier = []
        self._arrival = count()
        self._limits = []
        self._settled = set()
        self._expanded = 0
        self._unavoidable = roads.distress([1] * roads.people)
        self._bound = roads.distress(roads.earliest)

    def run(self) -> Claim[Plan]:
        reason = None
        try:
            self._search()
        except OutOfBudgetError as stop:
            reason = str(stop)
        best = self._best
        expanded = self._expanded + best.expanded
        DEBUG.update(nodes=self._expanded, limits=len(self._limits))
        if best.drive is None:
            if reason:
                return Claim(Outcome.UNKNOWN, lower_bound=self._bound, expanded=expanded, reason=reason)
            return Claim(Outcome.INFEASIBLE, expanded=expanded)
        plan = self._roads.spell(best.drive.paths)
        if reason:
            return Claim(Outcome.FEASIBLE, plan, best.score, min(self._bound, best.score.cost), expanded, reason=reason)
        return Claim(Outcome.OPTIMAL, plan, best.score, best.score.cost, expanded)

    def _search(self):
        roads = self._roads
        tours = self._tours.improve(min(roads.people**3 // 4 + 1, 200_000))
        self._best.try_tours(tours)
        routes = timed(roads, tours)
        DEBUG.update(ls=float(self._best.score.cost) if self._best.score else None, t_ls=round(self._budget.elapsed,2))
        prices = np.zeros(roads.people)
        for route in routes:
            for person, turn in route.stops:
                prices[person] = roads.rates[person] * (turn + 2)
        if self._best.score:
            latest = roads.earliest + (float(self._best.score.cost - self._bound) / roads.rates).astype(int) + 1
        else:
            latest = self._best.horizon - roads.way_out[:roads.people]
        turns = np.arange(latest.max(initial=0) + 1)
        windows = (turns >= roads.earliest[:, None]) & (turns <= latest[:, None])
        windows = self._clip(windows)
        appraisal = Appraisal(Tariff(prices, {}), routes)
        if roads.people > 8:
            appraisal = self._pricing.ascend(windows, appraisal, self._ceiling(windows), lambda b: self._raise(self._exact(b, windows)))
        DEBUG.update(asc=appraisal.bound/UNITS, t_asc=round(self._budget.elapsed,2))
        self._push(Node(self._bound, windows, appraisal))
        while self._frontier:
            node = heapq.heappop(self._frontier)[-1]
            self._bound = max(self._bound, node.bound)
            if self._best.score and node.bound > self._best.score.cost:
                break
            if self._best.score and node.bound == self._best.score.cost:
                self._best.horizon = self._best.score.length - 1
                if self._best.horizon < roads.least_length():
                    break
            self._budget.check()
            self._expand(node)

    def _raise(self, bound):
        self._bound = max(self._bound, bound)

    def _clip(self, windows):
        if self._best.horizon is not None:
            windows = windows & (np.arange(windows.shape[1]) <= self._best.horizon - self._roads.way_out[:self._roads.people, None])
        return windows[:, :np.flatnonzero(windows.any(axis=0)).max(initial=0) + 1]

    def _ceiling(self, windows):
        latest = windows.shape[1] - 1 - windows[:, ::-1].argmax(axis=1)
        cost = self._roads.distress(latest)
        if self._best.score:
            cost = min(cost, self._best.score.cost)
        return math.floor((cost - self._unavoidable) * UNITS)

    def _exact(self, units, windows):
        return self._unavoidable + Fraction(units, UNITS)

    def _push(self, node):
        heapq.heappush(self._frontier, (node.bound, -next(self._arrival), node))

    def _expand(self, node):
        roads = self._roads
        self._expanded += 1
        windows = self._clip(node.windows)
        sizes = windows.sum(axis=1)
        if not sizes.all():
            return
        if (sizes == 1).all():
            self._settle(tuple(windows.argmax(axis=1).tolist()), [])
            return
        ceiling = self._ceiling(windows)
        earliest = roads.distress(windows.argmax(axis=1))
        grain = math.lcm(*(rate.denominator for rate, size in zip(roads.problem.rates, sizes) if size > 1))
        def exact(units):
            return max(node.bound, earliest + Fraction(max(0, math.ceil((self._unavoidable + Fraction(units, UNITS) - earliest) * grain)), grain))
        top = self._unavoidable + Fraction(ceiling + 1, UNITS)
        def enough(units):
            if not self._frontier:
                self._raise(exact(units))
            return units > ceiling or exact(units) >= top
        limits = [l for l in self._limits if l.counted is not Counted.EVERY or windows[l.cells_within(windows.shape[1])].sum() > l.most]
        appraisal = self._pricing.appraise(windows, limits, node.appraisal, ceiling, enough)
        if self._expanded == 1:
            DEBUG.update(root=appraisal.bound/UNITS, t_root=round(self._budget.elapsed,2))
        if enough(appraisal.bound):
            return
        bound = exact(appraisal.bound)
        narrowed = self._pricing.heuristic.narrowed(windows, appraisal.tariff, ceiling)
        spread = [defaultdict(float) for _ in range(roads.people)]
        for route, share in appraisal.shares.items():
            for person, turn in route.stops:
                spread[person][turn] += share
        if all(len(turns) == 1 for turns in spread):
            timetable = tuple(next(iter(turns)) for turns in spread)
            routes = list(appraisal.shares) if len(appraisal.shares) == roads.trucks and sum(len(r.stops) for r in appraisal.shares) == roads.people else []
            if self._settle(timetable, routes):
                self._push(Node(bound, narrowed, appraisal))
                return
        best_score, choice = 0, None
        for person, turns in enumerate(spread):
            if len(turns) > 1:
                mean = sum(t * s for t, s in turns.items()) / sum(turns.values())
                score = roads.rates[person] * sum(abs(t - mean) * s for t, s in turns.items())
                if score > best_score:
                    best_score, choice = score, (person, min(max(math.floor(mean), min(turns)), max(turns) - 1))
        if choice is None:
            person = int(sizes.argmax())
            choice = person, int(np.flatnonzero(windows[person])[(sizes[person] - 1) // 2])
        person, turn = choice
        for part in (slice(turn + 1, None), slice(None, turn + 1))[::-1]:
            child = narrowed.copy()
            child[person, part] = False
            self._push(Node(bound, child, appraisal))

    def _settle(self, timetable, routes):
        if timetable in self._settled:
            return False
        self._settled.add(timetable)
        self._limits += self._best.settle(timetable, routes)
        return True
DEBUG={}
