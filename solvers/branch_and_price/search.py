"""The whole method: a first plan, then the least lost, the least cost at that, and the least length."""

from fractions import Fraction
from typing import Generic

from ...core.budget import Budget, OutOfBudgetError, Progress
from ...core.claims import Claim, Outcome, Score
from ..routing.column_generation import Effort
from ..routing.cuts import Cut
from ..routing.diving import Diver
from ..routing.problem import Plan, Problem, surely_lost
from .incumbent import Incumbent, TablesTooShortError
from .stages import LeastCost, LeastLost, sure_cost
from .tree import Tree


class BranchAndPrice(Generic[Plan]):
    def __init__(self, problem: Problem[Plan], horizon: int | None, budget: Budget) -> None:
        self._problem, self._horizon, self._budget = problem, horizon, budget
        self._best = Incumbent(problem, horizon)
        self._effort = Effort()
        self._cuts: list[Cut] = []  # that hold in every stage
        self._lost_bound = surely_lost(problem, horizon)
        self._cost_bound = 0  # in grains, for the plans that lose no more than the best

    def run(self, *, dives: bool = False) -> Claim[Plan]:
        """`dives` only where any routes can be driven together."""
        if self._lost_bound and not self._problem.may_leave_behind:
            return self._proved()
        try:
            self._best.run_heuristic()
            if dives:
                self._begin_diving()
            begun = None
            if (first := self._best.score) and first.lost > self._lost_bound:
                begun = self._cost_tree(first)
                self._process(begun[1])  # so that a run that is stopped has a bound on cost too
            self._minimise_lost()
            if score := self._best.score:
                self._lost_bound = score.lost
                self._minimise_cost(
                    *(begun if begun and begun[0].lost == score.lost else self._cost_tree(score))
                )
        except OutOfBudgetError as stop:
            return self._stopped(str(stop))
        return self._proved()

    def _begin_diving(self) -> None:
        problem, best = self._problem, self._best
        self._report("improving a plan")
        last_turn = LeastLost.first_last_turn(problem, best)
        best.diver = Diver(problem, self._horizon, last_turn, best.routes, self._effort, self._budget)
        best.dive()

    def _minimise_lost(self) -> None:
        problem = self._problem
        last_turn = LeastLost.first_last_turn(problem, self._best)
        while not self._loses_least():
            try:
                return self._search_for_less_lost(LeastLost(problem, self._best, last_turn))
            except TablesTooShortError:
                last_turn *= 2
        return None

    def _search_for_less_lost(self, stage: LeastLost[Plan]) -> None:
        def on_bound(bound: int) -> None:
            lost, score = stage.least_lost(bound), self._best.score
            if self._problem.may_leave_behind:
                self._lost_bound = max(self._lost_bound, min(lost, score.lost) if score else lost)
            self._report("choosing whom to save" if score else "looking for a first plan")

        tree = Tree(self._problem, self._best, stage, self._cuts, self._effort, self._budget, on_bound)
        try:
            while tree.least_bound is not None and not self._loses_least():
                self._process(tree)
        finally:
            self._cuts = [cut for cut in tree.cuts if not cut.left_behind]

    def _loses_least(self) -> bool:
        return self._best.score is not None and self._best.score.lost <= self._lost_bound

    def _cost_tree(self, score: Score) -> tuple[LeastCost[Plan], Tree[Plan]]:
        stage = LeastCost(self._problem, self._best, score)

        def on_bound(bound: int) -> None:
            self._cost_bound = max(self._cost_bound, min(bound, stage.cost))
            self._report("searching timetables")

        return stage, Tree(self._problem, self._best, stage, self._cuts, self._effort, self._budget, on_bound)

    def _minimise_cost(self, stage: LeastCost[Plan], tree: Tree[Plan]) -> None:
        best = self._best
        while best.score and (bound := tree.least_bound) is not None and bound <= stage.cost:
            if bound == stage.cost:  # the cost is proved: only a shorter plan can be better
                best.horizon = best.score.length - 1
                if best.horizon < self._problem.least_length([]):
                    return
            self._process(tree)

    def _process(self, tree: Tree[Plan]) -> None:
        self._budget.check()
        tree.process_next()

    def _report(self, stage: str) -> None:
        score = self._best.score
        bound = min(Fraction(self._cost_bound, self._problem.scale), score.cost) if score else None
        self._budget.report(Progress(stage, score.cost if score else None, bound))

    def _stopped(self, reason: str) -> Claim[Plan]:
        problem, score = self._problem, self._best.score
        everybody = sum(person.weight for person in problem.people)
        lost = score.lost if score else everybody * problem.may_leave_behind
        bound = Fraction(max(self._cost_bound, sure_cost(problem, self._horizon, lost)), problem.scale)
        return Claim(
            Outcome.FEASIBLE if score else Outcome.UNKNOWN,
            self._best.plan,
            score,
            min(bound, score.cost) if score else bound,
            lost_bound=self._lost_bound,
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
