"""The proof: bound the score with collisions ignored, try to meet that, and close any gap on the grid."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from ....core.budget import Budget, OutOfBudgetError, TooLargeError
from ....core.claims import Claim, Options, Outcome
from ....domains.rescue.rules import Plan, RescueProblem
from ....models.rescue.routes import Leg
from ..engine import Engine, Minimum
from .atlas import FAR, Atlas
from .first_guess import first_schedule
from .price_search import rising_pricings
from .prices import Pricing
from .questions import Questions
from .queueing import queued_paths
from .schedules import Paths, Schedule, pickup_turns, schedule_length, schedule_of
from .standing import Standing

SolutionT = TypeVar("SolutionT")

_DELAY = 3  # the turns that a truck may lose, when CP-SAT chooses who gives way


def solve(problem: RescueProblem, options: Options, budget: Budget) -> Claim[Plan]:
    """Minimise distress and then length, among the plans within `options.horizon`."""
    atlas = Atlas(problem, budget)
    if atlas.least_length >= FAR:
        proof = "No truck can reach some person, or some truck cannot reach column 0, so no horizon helps."
        return Claim(Outcome.INFEASIBLE, proof=proof)
    if options.horizon is not None and options.horizon < atlas.least_length:
        proof = f"Driving distances alone call for at least {atlas.least_length} turn(s)."
        return Claim(Outcome.INFEASIBLE, proof=proof, reason=_none_within(options.horizon))
    return _Proof(atlas, options, budget).run()


def _none_within(horizon: int | None) -> str:
    return f"no plan fits within {horizon} turn(s)"


class _Proof:
    def __init__(self, atlas: Atlas, options: Options, budget: Budget) -> None:
        self._atlas, self._budget, self._horizon = atlas, budget, options.horizon
        self._most_turns = FAR if options.horizon is None else options.horizon
        self._known = Standing(atlas, budget)
        self._engine = Engine(options, budget, self._known.report)
        self._ask = Questions(atlas, self._engine, budget)
        self._pricing: Pricing | None = None
        self._collisions_matter = False

    def run(self) -> Claim[Plan]:
        try:
            self._prove()
        except OutOfBudgetError as stop:
            if not self._known.is_proved:
                return self._unproved_claim(str(stop))
        return self._optimal_claim() if self._known.best else self._infeasible_claim()

    def _prove(self) -> None:
        self._known.enter("finding a first plan")
        first = first_schedule(self._atlas, self._most_turns, self._budget)
        self._drive(first)
        if self._atlas.people and not self._known.is_proved:
            self._price_people(first)
            if not self._solve_routes():
                return
        if not self._known.is_proved:
            self._collisions_matter = True
            self._solve_grid()

    def _price_people(self, start: Schedule) -> None:
        self._known.enter("bounding distress")
        for pricing in rising_pricings(self._atlas, start, self._horizon, self._budget):
            self._pricing = pricing
            self._known.raise_least_cost(pricing.bound)

    def _solve_routes(self) -> bool:
        """Find the best schedule and drive it. Say whether there is one."""
        known = self._known
        known.enter("least distress, collisions ignored")
        schedule = self._cheapest(self._cheapest_schedule)
        if schedule is None:
            return False
        self._drive(schedule)

        known.enter("least length, collisions ignored")
        horizon = schedule_length(self._atlas, schedule) - 1
        if horizon >= known.least_length:
            legs = self._legs(known.least_cost, horizon, may_wait=False)
            schedule = self._answer(self._ask.shortest_schedule(legs, known.least_cost, horizon)) or schedule
            known.least_length = schedule_length(self._atlas, schedule)
            if known.least_length <= horizon:
                self._drive(schedule)
        if not known.is_proved:
            self._attempt(partial(self._ask.drive, schedule, 1, self._most_turns, one_path=False))
        return True

    def _solve_grid(self) -> None:
        """First with no duty to exit, which needs no horizon. Only a tight user's horizon needs more."""
        known = self._known
        for exit_by in (None, self._horizon):
            known.enter("least distress, with collisions")
            if not known.cost_is_proved and self._cheapest(partial(self._cheapest_paths, exit_by)) is None:
                return
            known.enter("least length, with collisions")
            self._shorten()
            if known.is_proved:
                return
            known.raise_least_cost(known.least_cost + 1)

    def _cheapest(self, ask: Callable[[int], Minimum[SolutionT]]) -> SolutionT | None:
        """Raise a limit on cost until the question has an answer, whose cost is then the new bound.

        A low limit gives a small model, so it rises fast only while the model hardly grows. The last limit is
        a cost that the best plan, if any, cannot pass.
        """
        atlas, known = self._atlas, self._known
        latest_pickups = [self._most_turns - atlas.stop_to_exit[person] for person in atlas.people]
        highest = known.best.cost if known.best else atlas.cost(latest_pickups)
        step, size_before = atlas.scale, 0  # the first step is one unit of distress
        while known.least_cost <= highest:
            limit = min(known.least_cost + step, highest)
            result = ask(limit)
            known.raise_least_cost(limit + 1 if result.finished and result.value is None else result.bound)
            if (solution := self._answer(result)) is not None:
                return solution
            size = self._engine.last_model.variables
            step = 4 * step if size < 1.1 * size_before else step + step // 2 + 1
            size_before = size
        return None

    def _cheapest_schedule(self, limit: int) -> Minimum[Schedule]:
        return self._ask.cheapest_schedule(self._legs(limit, self._horizon, may_wait=False), limit)

    def _cheapest_paths(self, exit_by: int | None, limit: int) -> Minimum[Paths]:
        result = self._ask.cheapest_paths(self._legs(limit, self._horizon, may_wait=True), limit, exit_by)
        if exit_by is not None:
            self._known.offer(result.solution)
        elif result.solution is not None and result.finished:
            self._drive(schedule_of(self._atlas, result.solution))
        return result

    def _shorten(self) -> None:
        """Grow the horizon until it holds a plan of the least cost, and find the shortest."""
        known, step = self._known, 1
        while not known.is_proved and known.least_length <= self._most_turns:
            if known.best and known.cost_is_proved:
                horizon = known.best.length - 1
            else:
                horizon = min(known.least_length + step - 1, self._most_turns)
            legs = self._legs(known.least_cost, horizon, may_wait=True)
            result = self._ask.shortest_paths(legs, known.least_cost, known.least_length, horizon)
            known.offer(result.solution)
            self._answer(result)
            known.least_length = horizon + 1 if result.value is None else result.value
            step *= 2

    def _drive(self, schedule: Schedule) -> None:
        """Look for a plan that keeps to a schedule: first by queueing, then with a freer choice of waits."""
        cost, length = self._atlas.cost(pickup_turns(schedule)), schedule_length(self._atlas, schedule)
        if length > self._most_turns or self._known.matches(cost, length):
            return
        paths = queued_paths(self._atlas, schedule, self._budget)
        if max(map(len, paths), default=0) <= self._most_turns:
            self._attempt(partial(self._ask.follow, paths))
        if not self._known.matches(cost, length):
            self._attempt(partial(self._ask.drive, schedule, _DELAY, self._most_turns, one_path=True))

    def _attempt(self, ask: Callable[[], Minimum[Paths]]) -> None:
        with suppress(TooLargeError):  # no proof rests on this model, and the next may fit
            self._known.offer(ask().solution)
        self._budget.check()

    def _legs(self, most_cost: int, horizon: int | None, *, may_wait: bool) -> list[Leg]:
        if self._pricing is None:  # nobody is waiting
            return []
        return self._pricing.legs_within(most_cost, horizon, may_wait=may_wait)

    def _answer(self, result: Minimum[SolutionT]) -> SolutionT | None:
        if not result.finished:
            raise OutOfBudgetError(self._budget.stop_reason or "CP-SAT stopped before its proof")
        return result.solution

    def _optimal_claim(self) -> Claim[Plan]:
        known = self._known
        best, score = known.best, known.score
        if best is None or score is None or best[:2] != (known.least_cost, known.least_length):
            raise RuntimeError("the CP-SAT stages ended with a plan that differs from their bound")
        horizon = max(self._ask.longest_horizon, best.length)
        if self._collisions_matter:
            method = "The cell-by-turn model then proved that collisions allow nothing better."
        else:
            method = "The cell-by-turn plan meets the best score that is possible even without collisions."
        if self._horizon is not None and horizon >= self._horizon:
            reach = f"The models span the whole horizon of {self._horizon} turn(s)."
        else:
            among = "" if self._horizon is None else " that fits the horizon"
            reach = f"A lower bound on distress rules out a better plan of over {horizon} turn(s){among}."
        return Claim(
            Outcome.OPTIMAL,
            best.plan,
            score,
            lower_bound=score.cost,
            proof_horizon=horizon,
            proof=f"{reach} {method}",
            model_size=self._engine.largest_model,
        )

    def _infeasible_claim(self) -> Claim[Plan]:
        if self._horizon is None:
            raise RuntimeError("the CP-SAT stages found no plan, though nobody is cut off")
        if self._collisions_matter:
            proof = "The cell-by-turn model has no solution at this horizon."
        else:
            proof = "Even with collisions ignored, no routes fetch everybody and exit in time."
        return Claim(
            Outcome.INFEASIBLE,
            proof_horizon=self._horizon,
            proof=proof,
            model_size=self._engine.largest_model,
            reason=_none_within(self._horizon),
        )

    def _unproved_claim(self, reason: str) -> Claim[Plan]:
        best = self._known.best
        return Claim(
            Outcome.FEASIBLE if best else Outcome.UNKNOWN,
            best.plan if best else None,
            self._known.score,
            lower_bound=self._atlas.distress(self._known.least_cost),
            model_size=self._engine.largest_model,
            reason=reason,
        )
