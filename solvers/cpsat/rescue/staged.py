"""The method `staged`: bound the score with collisions ignored, try to meet that, and close any gap."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from ....core.budget import Budget, OutOfBudgetError
from ....core.claims import Claim, Options
from ....domains.rescue.task import Paths, RescueTask
from ..engine import Engine, Minimum
from .bounds import Bounds, Value, claim_from_table
from .column_generation import rising_bounds
from .corridors import Legs
from .distances import FAR
from .driving import Driver
from .dual_prices import PriceBound, RoundedCosts
from .first_guess import annealed_schedule, greedy_schedule
from .gates import GatedTable
from .grounds import Grounds
from .horizons import HorizonSearch
from .restricted_models import RestrictedModels
from .schedules import Schedule, schedule_length, schedule_of
from .scheduling import Scheduler

SolutionT = TypeVar("SolutionT")


def solve(task: RescueTask, options: Options, budget: Budget) -> Claim[Paths]:
    """Minimise lost, cost and then length, among the plans within `options.horizon`."""
    build = partial(GatedTable, task, options.horizon, budget)
    return claim_from_table(build, lambda table: _Proof(table, options, budget).run(), budget)


class _Proof:
    def __init__(self, table: GatedTable, options: Options, budget: Budget) -> None:
        self._table, self._budget, self._horizon = table, budget, options.horizon
        self._bounds = Bounds(table, budget)
        self._engine = Engine(options, budget, self._bounds.report)
        self._models = RestrictedModels(table, self._engine, budget)
        self._drive = Driver(table, self._bounds, self._models, budget)
        self._prices: PriceBound | None = None
        self._collisions_matter = False

    def run(self) -> Claim[Paths]:
        try:
            self._prove()
        except OutOfBudgetError as stop:
            if not self._bounds.is_proved:
                return self._bounds.unproved_claim(str(stop), self._engine.largest_model)
        grounds = Grounds(self._table, self._models.longest_horizon, self._collisions_matter)
        return grounds.claim(self._bounds, self._engine.largest_model)

    def _prove(self) -> None:
        table, bounds = self._table, self._bounds
        bounds.enter("finding a first plan")
        first = greedy_schedule(table)
        self._drive.along_one_way(first, only_queueing=True)
        if not bounds.is_proved:
            first = annealed_schedule(table, first, self._budget)
            self._drive.along_one_way(first)
        # A rising limit on cost must end: at a plan that loses least, or at everybody's last turn.
        has_ceiling = self._horizon is not None and not table.task.may_leave_behind
        if not (bounds.lost_is_proved or has_ceiling or self._settle_lost()):
            return
        is_in_doubt = has_ceiling and table.people and not bounds.upper
        if is_in_doubt and not self._models.tours_may_end_by(table.most_turns):
            return
        if table.reachable and not bounds.is_proved:
            self._prices = self._price_people(first)
            if not self._solve_routes(Scheduler(self._prices, self._models, self._budget)):
                return
        if not bounds.is_proved:
            self._collisions_matter = True
            self._solve_traffic()

    def _settle_lost(self) -> bool:
        """Find a plan that loses least, and say whether there is one."""
        bounds = self._bounds
        bounds.enter("least lost, collisions ignored")
        search = HorizonSearch(self._table, bounds, self._engine, self._budget)
        routes = search.solve_routes(lost_only=True)
        if routes is not None:
            lost, schedule = routes
            bounds.raise_to(lost)
            self._drive.along_one_way(schedule)
            if not bounds.lost_is_proved:
                self._drive.along_any_way(schedule)
            if not bounds.lost_is_proved:
                self._collisions_matter = True
                search.solve_whole(lambda: bounds.lost_is_proved)
        self._models.longest_horizon = search.horizon
        return bounds.lost_is_proved

    def _price_people(self, start: Schedule) -> PriceBound:
        table, bounds = self._table, self._bounds
        bounds.enter("bounding distress")
        costs = RoundedCosts(table, bounds.lower.lost - bounds.out_of_reach)
        turns = [leg.arrival for leg in start if leg.arrival < FAR]
        usual_turns = max(turns + [table.first_pickup[person] for person in table.reachable])
        for prices in rising_bounds(costs, usual_turns, self._budget):
            self._raise_cost(prices.grains)
            if bounds.cost_is_proved:
                break
        return prices

    def _solve_routes(self, scheduler: Scheduler) -> bool:
        """Find the best schedule and drive it. Say whether there is one."""
        bounds = self._bounds
        bounds.enter("least distress, collisions ignored")
        schedule = self._cheapest(scheduler.best, lambda: scheduler.choices)
        if schedule is None:
            if bounds.plan is None:
                return False
            schedule = schedule_of(self._table, bounds.plan)  # no other is cheaper
        self._drive.along_one_way(schedule)

        bounds.enter("least length, collisions ignored")
        least, length = bounds.lower, schedule_length(self._table, schedule)
        if bounds.upper and bounds.cost_is_proved:
            length = min(length, bounds.upper.length)
        if length > least.length:
            shorter = self._answer(scheduler.best(least, length - 1))
            if shorter is not None:
                schedule, length = shorter, schedule_length(self._table, shorter)
                self._drive.along_one_way(schedule)
            bounds.raise_to(least.lost, least.cost, length)
        self._drive.along_any_way(schedule)
        return True

    def _solve_traffic(self) -> None:
        """First with no duty to exit, which needs no horizon. Where that hides a cost, again with it."""
        bounds = self._bounds
        for must_exit in (False, True):
            bounds.enter("least distress, with collisions")
            solve_within = partial(self._cheapest_paths, must_exit)
            paths = self._cheapest(solve_within, lambda: self._engine.last_model.variables)
            if paths is None and not bounds.upper:
                return
            bounds.enter("least length, with collisions")
            self._shorten()
            if bounds.is_proved:
                return
            self._raise_cost(bounds.lower.cost + 1)

    @property
    def _ceiling(self) -> int:
        """The highest cost at which a plan would be news."""
        if self._bounds.upper:
            return self._bounds.upper.cost - 1
        last_turns = zip(self._table.task.people, self._table.last_pickup, strict=True)
        return sum(person.cost(turn) for person, turn in last_turns)

    def _cheapest(
        self, solve_within: Callable[[Value], Minimum[SolutionT]], last_size: Callable[[], int]
    ) -> SolutionT | None:
        """Raise a limit on cost until the model has a solution, whose cost is then the new bound.

        A low limit gives a small model, so it rises fast only while the model hardly grows.
        """
        bounds, people, highest = self._bounds, self._table.task.people, self._ceiling
        step, size_before = min((min(person.cost.slopes) for person in people), default=1), 0
        while bounds.lower.cost <= highest:
            limit = highest if bounds.lower.cost + 2 * step > highest else bounds.lower.cost + step
            result = solve_within(bounds.lower._replace(cost=limit))
            self._raise_cost(limit + 1 if result.finished and result.value is None else result.bound)
            if (solution := self._answer(result)) is not None:
                return solution
            size = last_size()
            step = 4 * step if size < 1.1 * size_before else step + step // 2 + 1
            size_before = size
        return None

    def _cheapest_paths(self, must_exit: bool, limit: Value) -> Minimum[Paths]:
        legs = self._legs(limit.cost, None, may_wait=True)
        result = self._models.cheapest_paths(legs, limit, self._all_out_by(legs) if must_exit else None)
        self._bounds.offer(result.solution)
        if result.solution is not None and result.finished and not must_exit:
            self._drive.along_one_way(schedule_of(self._table, result.solution))
        return result

    def _shorten(self) -> None:
        """Grow the horizon until it holds a plan of the least cost, if any does, and find the shortest."""
        bounds, step = self._bounds, 1
        enough = self._all_out_by(self._legs(bounds.lower.cost, None, may_wait=True))
        while not bounds.is_proved and (least := bounds.lower).length <= enough:
            if bounds.upper and bounds.cost_is_proved:
                horizon = bounds.upper.length - 1
            else:
                horizon = min(least.length + step - 1, enough)
            result = self._models.shortest_paths(
                self._legs(least.cost, horizon, may_wait=True), least, horizon
            )
            bounds.offer(result.solution)
            self._answer(result)
            bounds.raise_to(least.lost, least.cost, horizon + 1 if result.value is None else result.value)
            step *= 2

    def _all_out_by(self, legs: Legs) -> int:
        """A plan on these legs can keep its pickups and end by this turn.

        After the last pickup and the last closing, the trucks can leave one at a time by shortest ways.
        """
        table = self._table
        settled = max([table.last_closing, *legs.values()])
        cleared = settled + len(table.trucks) * table.longest_way_out
        return min(cleared, int(table.latest.max(initial=-1)) + 1)

    def _raise_cost(self, cost: int) -> None:
        self._bounds.raise_to(self._bounds.lower.lost, cost)

    def _legs(self, most_cost: int, horizon: int | None, *, may_wait: bool) -> Legs:
        if self._prices is None:  # there is nobody to fetch
            return {}
        return self._prices.legs_within(most_cost, horizon, may_wait=may_wait)

    def _answer(self, result: Minimum[SolutionT]) -> SolutionT | None:
        if not result.finished:
            raise OutOfBudgetError(self._budget.stop_reason or "CP-SAT stopped before its proof")
        return result.solution
