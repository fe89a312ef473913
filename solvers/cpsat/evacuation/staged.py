"""The method `staged`: prices rule out nearly all routes, and CP-SAT chooses among the rest."""

from contextlib import suppress
from functools import cached_property

from ....adapters.kernel import Ints
from ....core.budget import Budget, OutOfBudgetError, TooLargeError
from ....core.claims import Claim, Options, Score
from ....domains.evacuation.task import EvacuationTask, Tours
from ....models.evacuation.partition import Partition, Route
from ..engine import Engine, require_room
from ..tuning import LINEAR_TUNING
from .annealing import annealed
from .column_generation import PriceBound, price_caps, rising_bounds
from .completion import Completion, nearest_groups
from .greedy import greedy_tours
from .prices import UNITS, Goal
from .routes import Days, RouteSearch
from .sifting import sifted
from .standing import Standing, claim_of

_COOLINGS = 2
_COOLINGS_WITHOUT_A_PROOF = 6
_MAX_ROUTES = 400_000
_MAX_MODELLED_ROUTES = 50_000  # CP-SAT is slow to stop with more


def solve(task: EvacuationTask, options: Options, budget: Budget) -> Claim[Tours]:
    """Minimise lost, distress and then length, among the plans within `options.horizon`."""
    return claim_of(lambda *run: _Stages(*run).claim(), task, options, budget)


class _Stages:
    """Until the end, a plan may leave groups behind even where the rules forbid it."""

    def __init__(self, standing: Standing, options: Options, budget: Budget) -> None:
        self._standing, self._options, self._budget = standing, options, budget
        self._reach, self._task = standing.reach, standing.reach.task
        self._engine = Engine(options, budget, standing.report)
        self._plan = greedy_tours(self._reach)
        self._coolings = 0
        standing.offer(self._plan)

    @property
    def _score(self) -> Score:
        return self._task.score(self._plan)

    @cached_property
    def _neighbours(self) -> Ints:
        return nearest_groups(self._reach)

    def claim(self) -> Claim[Tours]:
        try:
            proof = self._prove()
        except OutOfBudgetError as stop:
            if isinstance(stop, TooLargeError):
                with suppress(OutOfBudgetError):
                    self._anneal(_COOLINGS_WITHOUT_A_PROOF)
            return self._standing.unproved(self._budget.stop_reason or str(stop), self._engine.largest_model)
        return self._standing.proved(proof, self._reach.last_turn, self._engine.largest_model)

    def _prove(self) -> str:
        if not self._reach.first_pickup:
            return "No group can be saved, and every truck takes its quickest way to a shelter."
        self._anneal(_COOLINGS)
        standing = self._standing
        if self._score.lost > standing.lost_bound:
            # Where many routes tie on the weight lost, only their distress can make the list short.
            with suppress(TooLargeError):
                self._settle(Goal(self._reach))
        while self._task.may_leave_behind or not standing.lost_bound:
            if self._settle(Goal(self._reach, standing.lost_bound)):
                return (
                    "No plan loses less. Prices on the groups rule out all but a list of routes, and "
                    "CP-SAT's model of that list has no better solution."
                )
            if self._score.lost <= standing.lost_bound:
                raise RuntimeError("the list of routes missed a plan that is known")
            standing.lost_bound += 1
        return (
            "Prices on the groups, and the routes that they leave, show that somebody is always left behind."
        )

    def _offer(self, plan: Tours) -> None:
        self._plan = min(self._plan, plan, key=self._task.score)
        self._standing.offer(plan)
        self._standing.report()

    def _anneal(self, coolings: int) -> None:
        self._standing.enter("looking for a good plan")
        moves = len(self._reach.first_pickup) ** 4 // 50
        for _ in range(coolings):
            self._coolings += 1
            seed = self._options.seed % 2**31 + self._coolings
            for plan in annealed(self._reach, self._plan, moves, seed, self._budget):
                self._offer(plan)

    def _record(self, goal: Goal, bound: int) -> None:
        if goal.most_lost is None:
            self._standing.lost_bound = max(self._standing.lost_bound, bound)
        else:
            self._standing.bound_distress(goal.most_lost, bound)
        self._standing.report()

    def _last_target(self, goal: Goal) -> int:
        """The highest value still of interest. Equal distress is, as it may come with less length."""
        score, reach = self._score, self._reach
        if goal.most_lost is None:
            return score.lost - 1 if self._task.may_leave_behind else min(0, score.lost - 1)
        if score.lost <= goal.most_lost:
            return int(score.cost)
        return sum(reach.weights[group] * reach.last_pickup[group] for group in reach.first_pickup)

    def _settle(self, goal: Goal) -> bool:
        """Find the best plan of interest, or say that there is none.

        Targets rise from the bound in small steps, because routes multiply with the gap.
        """
        what = "the weight lost" if goal.most_lost is None else "the distress"
        self._standing.enter(f"bounding {what}")
        for priced in rising_bounds(goal, self._plan, self._neighbours, self._budget):
            self._record(goal, priced.value)
            if priced.value > self._last_target(goal):
                return False
        bound = max(priced.value, self._reach.out_of_reach if goal.most_lost is None else 0)
        step = max(1, bound // 400)
        while bound <= self._last_target(goal):
            target = min(bound + step - 1, self._last_target(goal))
            self._standing.enter(f"choosing among the routes that keep {what} within {target}")
            if self._finds_the_best_within(target, goal, priced):
                self._record(goal, goal.value_of(self._score))
                return True
            bound, step = target + 1, step + step // 8 + 1
            self._record(goal, bound)
        return False

    def _finds_the_best_within(self, target: int, goal: Goal, priced: PriceBound) -> bool:
        """False if no plan is that good."""
        days = self._routes_within(target * UNITS - priced.units, goal, priced)
        routes = sifted(list(days), goal, price_caps(goal, self._plan), target, self._budget)
        require_room("its choice of routes", len(routes), limit=_MAX_MODELLED_ROUTES)
        choice = Partition(self._task, routes)
        if goal.most_lost is None:
            choice.lost.keep_at_most(choice.model, target)
            objective = choice.lost
        else:
            choice.lost.keep_at_most(choice.model, goal.most_lost)
            choice.distress.keep_at_most(choice.model, target)
            objective = choice.distress.then(choice.length)
        least = self._engine.minimise(choice.model, objective, choice.read, LINEAR_TUNING)
        if least.solution is not None:
            self._offer(self._tours_of(least.solution, days))
        if not least.finished:
            raise OutOfBudgetError(self._budget.stop_reason or "CP-SAT stopped")
        return least.solution is not None

    def _routes_within(self, slack: int, goal: Goal, priced: PriceBound) -> Days:
        completion = Completion(goal, priced.prices, slack, self._neighbours, self._budget)
        days: Days = {}
        for truck, least in zip(self._task.fleet, priced.least.tolist(), strict=True):
            days |= RouteSearch(completion, truck, least + slack, self._budget).routes()
            require_room("its list of routes", len(days), "routes", _MAX_ROUTES)
        return days

    def _tours_of(self, routes: list[Route], days: Days) -> Tours:
        own = {truck: [route for route in routes if route.truck == truck] for truck in self._task.fleet}
        return tuple(self._reach.drive(truck, days[own[truck].pop()]) for truck in self._task.trucks)
