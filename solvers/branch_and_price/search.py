"""The whole method: a first plan, then the least lost, the least cost at that, and the least length."""

import math
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from fractions import Fraction
from typing import Generic

from ...core.budget import Budget, OutOfBudgetError, Progress, TooLargeError
from ...core.claims import Claim, Options, Outcome, Score
from ..routing.column_generation import Effort
from ..routing.cuts import Cut
from ..routing.diving import is_worth_diving
from ..routing.improving import Improver
from .incumbent import Incumbent, TablesTooShortError
from .large_towns import bound_cost, bound_lost
from .problem import Plan, Problem
from .proof import Branch, ProofWriter
from .single_tour import is_single_tour, is_timeless, prove_tour
from .stages import LeastCost, LeastLost, first_put_off
from .tree import Tree

_GRACE = 1.0  # seconds for the lemmas of a run that has no time left
_SHARE_FOR_LOST = 0.5  # of the time, in a large town, before the cost is bounded
_AN_HOUR = 3600
_SLOW_PRICING, _HOPELESS_PRICING = 12_000_000, 120_000_000  # people x people x turns
_FEW_PEOPLE = 100  # with fewer, a stop is no quicker to label
_LONG_TOUR = 10  # people
_LARGE_TABLES = 40_000  # people x turns, from which a tree is slow to prove a single tour


class BranchAndPrice(Generic[Plan]):
    def __init__(self, problem: Problem[Plan], options: Options, budget: Budget) -> None:
        self._problem, self._horizon, self._budget = problem, options.horizon, budget
        self._options, self._certifies = options, options.certify
        self._best = Incumbent(problem, options.horizon, options.enough)
        self._effort = Effort()
        self._cuts: list[Cut] = []  # that hold in every stage
        self._cost_bound = 0  # in grains, for the plans that lose no more than the best
        self._tour_bound = 0  # two more, which no tree stands behind
        self._coarse_bound: Callable[[int], int] = lambda lost: 0
        self._lost_proof: Branch | None = None  # the trees that gave those bounds
        self._cost_proof: Branch | None = None
        self._bound_cost_by = 0.0  # the second at which the first tree makes way for that
        self._begun: tuple[LeastCost[Plan], Tree[Plan]] | None = None

    def run(self) -> Claim[Plan]:
        problem = self._problem
        try:
            with closing(Improver(problem, problem.annealer, self._options, self._budget)) as improver:
                if problem.may_leave_behind or not self._best.lost_bound:
                    self._search(improver)
            claim = self._proved()
        except OutOfBudgetError as stop:
            has_time = isinstance(stop, TooLargeError) and not self._options.has_successor
            self._best.finish(has_time=has_time, report=lambda: self._report("improving a plan"))
            claim = self._stopped(str(stop))
        if not self._certifies:
            return claim
        optimum = claim.score if claim.outcome is Outcome.OPTIMAL else None
        writer = ProofWriter(self._problem, optimum, self._budget.share(max(self._budget.remaining, _GRACE)))
        enough = int(optimum.cost * self._problem.scale) + 1 if optimum else self._cost_bound
        return replace(claim, certificate=writer.proof(self._lost_proof, self._cost_proof, enough))

    def _search(self, improver: Improver) -> None:
        self._best.run_heuristic()
        dives = is_worth_diving(self._problem) and self._pricing_steps() <= _HOPELESS_PRICING
        self._best.improve_with(improver, dives=dives)
        if not self._proves_tour():
            self._bound_coarsely()
            self._grow_trees(dives)
        elif self._certifies:  # only the trees can be written down
            with suppress(OutOfBudgetError):
                self._grow_trees(dives)

    def _proves_tour(self) -> bool:
        problem, best = self._problem, self._best
        is_fine = len(problem.people) * first_put_off(problem, best) > _LARGE_TABLES
        is_long = is_fine or len(problem.people) >= _LONG_TOUR
        if self._options.enough or not (is_single_tour(problem, best) and is_long):
            return False

        def on_bound(bound: int) -> None:
            self._tour_bound = max(self._tour_bound, bound)
            self._report("searching tours")

        return prove_tour(problem, best, on_bound, self._budget, persists=is_fine or is_timeless(problem))

    def _pricing_steps(self) -> int:
        people = len(self._problem.people)
        return people * max(people, _FEW_PEOPLE) * first_put_off(self._problem, self._best)

    def _bound_coarsely(self) -> None:
        problem, best = self._problem, self._best
        steps, until = self._pricing_steps(), first_put_off(problem, best)
        if problem.trucks_meet or not best.score or steps < _SLOW_PRICING:
            return

        def on_bound(bound: Callable[[int], int]) -> None:
            self._coarse_bound = bound
            self._report("bounding the distress")

        if not self._options.enough:
            bound_cost(problem, best, until, on_bound, self._budget)
        if not (self._loses_least() or self._certifies):
            bound_lost(problem, best, until, self._budget)
        if steps > _HOPELESS_PRICING and len(problem.people) > _FEW_PEOPLE:
            raise TooLargeError("the town is too large for a proof")

    def _grow_trees(self, dives: bool) -> None:
        problem, best = self._problem, self._best
        self._bound_cost_by = (
            dives * _SHARE_FOR_LOST * min(self._budget.elapsed + self._budget.remaining, _AN_HOUR)
        )
        if self._options.enough:
            self._bound_cost_by = math.inf
        best.is_pressed = lambda: self._budget.elapsed >= self._bound_cost_by
        put_off = first_put_off(problem, best)
        while not self._loses_least() and not self._minimise_lost(put_off):
            put_off *= 2
        self._bound_cost_by = math.inf
        if score := best.score:
            self._best.lost_bound, put_off = score.lost, first_put_off(problem, best)
            best.stop_if_enough()
            begun = self._begun
            begun = begun if begun and begun[0].lost == score.lost else self._cost_tree(score, put_off)
            while not self._minimise_cost(*begun):
                best.horizon = self._horizon
                begun = self._cost_tree(best.score, 2 * begun[0].objective.put_off)

    def _minimise_lost(self, put_off: int) -> bool:
        """False if the tables were too short."""
        stage = LeastLost(self._problem, self._best, put_off)
        proof = Branch(stage, is_kept=self._certifies)

        def on_bound(bound: int) -> None:
            lost, score = stage.least_lost(bound), self._best.score
            lost = min(lost, score.lost) if score else lost
            if self._problem.may_leave_behind and lost > self._best.lost_bound:
                self._best.lost_bound, self._lost_proof = lost, proof
                self._best.stop_if_enough()
            self._report("choosing whom to save" if score else "looking for a first plan")

        tree = Tree(self._problem, self._best, proof, self._cuts, self._effort, self._budget, on_bound)
        try:
            while tree.least_bound is not None and not self._loses_least():
                if self._best.is_pressed():
                    self._bound_cost()
                else:
                    self._process(tree)
        except TablesTooShortError:
            return False
        finally:
            self._cuts = tree.lasting_cuts
        self._lost_proof = self._lost_proof if self._loses_least() else proof
        return True

    def _bound_cost(self) -> None:
        """The root of the second tree, so that a run that is stopped in the first has a bound on cost too."""
        best, self._bound_cost_by = self._best, math.inf
        if best.score:
            with suppress(TablesTooShortError):
                stage, tree = self._cost_tree(best.score, first_put_off(self._problem, best))
                self._process(tree)
                self._begun = stage, tree

    def _loses_least(self) -> bool:
        return self._best.score is not None and self._best.score.lost <= self._best.lost_bound

    def _cost_tree(self, score: Score, put_off: int) -> tuple[LeastCost[Plan], Tree[Plan]]:
        stage = LeastCost(self._problem, self._best, score, put_off)
        proof = Branch(stage, is_kept=self._certifies)

        def on_bound(bound: int) -> None:
            if (cost := min(bound, stage.cost)) > self._cost_bound:
                self._cost_bound, self._cost_proof = cost, proof
            self._report("searching timetables")

        return stage, Tree(self._problem, self._best, proof, self._cuts, self._effort, self._budget, on_bound)

    def _minimise_cost(self, stage: LeastCost[Plan], tree: Tree[Plan]) -> bool:
        """False if the tables were too short."""
        best = self._best
        while best.score and (bound := tree.least_bound) is not None and bound <= stage.cost:
            if bound == stage.cost:  # the cost is proved: only a shorter plan can be better
                best.horizon = best.score.length - 1
                if best.horizon < self._problem.least_length([]):
                    break
            try:
                self._process(tree)
            except TablesTooShortError:
                return False
        self._cost_proof = tree.proof
        return True

    def _process(self, tree: Tree[Plan]) -> None:
        self._budget.check()
        tree.process_next()

    def _report(self, stage: str) -> None:
        score = self._best.score
        grains = max(self._cost_bound, self._tour_bound, self._coarse_bound(score.lost) if score else 0)
        bound = min(Fraction(grains, self._problem.scale), score.cost) if score else None
        self._budget.report(Progress(stage, score.cost if score else None, bound))

    def _stopped(self, reason: str) -> Claim[Plan]:
        problem, score = self._problem, self._best.score
        everybody = sum(person.weight for person in problem.people)
        lost = score.lost if score else everybody * problem.may_leave_behind
        sure_cost = sum(problem.least_costs(self._horizon, lost))
        if not self._certifies:  # the checker finds no more than that by itself
            sure_cost = problem.least_total(self._horizon, lost)
        grains = max(self._cost_bound, self._tour_bound, self._coarse_bound(lost), sure_cost)
        bound = Fraction(grains, problem.scale)
        return Claim(
            Outcome.FEASIBLE if score else Outcome.UNKNOWN,
            self._best.plan,
            score,
            min(bound, score.cost) if score else bound,
            lost_bound=self._best.lost_bound,
            nodes=self._effort.nodes,
            columns=self._effort.columns,
            reason=reason,
        )

    def _proved(self) -> Claim[Plan]:
        score, nodes, columns = self._best.score, self._effort.nodes, self._effort.columns
        if score is None:
            proof = "No timetable of pickups can be driven."
            return Claim(Outcome.INFEASIBLE, nodes=nodes, columns=columns, proof=proof)
        return Claim(
            Outcome.OPTIMAL,
            self._best.plan,
            score,
            score.cost,
            lost_bound=score.lost,
            nodes=nodes,
            columns=columns,
            proof="Bounds from dual prices rule out every better timetable of pickups.",
        )
