"""Plans an evacuation anew in mid-course. What remains is solved as any other scenario is."""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import fields, replace
from fractions import Fraction
from typing import Any

from ..adapters.scenarios.sources import STDIN, label_of
from ..adapters.submissions.plan_files import read_plan_text
from ..checking.compiling import compiled_of
from ..checking.loading import ScenarioLike
from ..checking.methods import chain_to_solve
from ..checking.settings import DEFAULT_TIME_LIMIT, Settings, Watcher
from ..checking.solving import require_planning, solve_scenario
from ..checking.timed_loading import load_in_time
from ..core.budget import Budget, OutOfBudgetError, TimeLeft
from ..core.claims import Score
from ..core.errors import IllegalPlanError, ScenarioError, SolverError
from ..core.replans import ReplanResult
from ..core.results import PROVED_IMPOSSIBLE, Result, Status, is_proved, score_of
from ..core.scenario import Scenario
from ..domains.evacuation import figures, referee
from ..domains.evacuation.assumptions import warnings_of
from ..domains.evacuation.replanning import changes
from ..domains.evacuation.replanning.history import History
from ..domains.evacuation.replanning.mending import mended
from ..domains.evacuation.replanning.remainder import Remainder
from ..domains.evacuation.replanning.request import Request, read_request
from ..domains.evacuation.replanning.routes import Driver
from ..domains.evacuation.replanning.steadying import Steadying
from ..domains.evacuation.replanning.why import why_left, why_no_plan
from ..domains.evacuation.rules import Plan
from .marking.held_plans import PlanLike, as_json

_SHARE_OF_SOLVER = 0.9  # of the time left; the rest is for undoing changes, and for the referee
_LEAST_SECONDS_TO_STEADY = 0.5
_FURTHER_REPLAYS = 2  # than in a solve: of the remainder's plan, and of carrying on


def replan(
    scenario: ScenarioLike,
    plan: PlanLike,
    *,
    at: int | str,
    broken: int | str | Iterable[int | str] = (),
    solver: str | None = None,
    method: str | None = None,
    horizon: int | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    seed: int = 0,
) -> ReplanResult:
    """Plan an evacuation anew from the turn or time of day `at`, keeping what `plan` has done by then.

    `scenario` is as it is now; `plan` is a file, a result or {"plan": plan}; `broken` has trucks' numbers
    or names. Raises ScenarioError on bad input.
    """
    settings = Settings(method=method, horizon=horizon, time_limit=time_limit, seed=seed)
    loaded, settings = load_in_time(scenario, settings)
    trucks = broken if isinstance(broken, Iterable) and not isinstance(broken, str) else [broken]
    return Replanning(loaded, plan, at, list(trucks), settings).run(solver, Watcher())


class Replanning:
    """Making one reads the plan, and refuses bad input."""

    def __init__(
        self, scenario: Scenario, plan: PlanLike, at: object, broken: Collection[object], settings: Settings
    ) -> None:
        if scenario.kind != "evacuation":
            raise ScenarioError(
                f"{scenario.path}: replan is for an evacuation, not a {scenario.kind} scenario"
            )
        path = os.fspath(plan) if isinstance(plan, str | os.PathLike) else None
        if path == scenario.path == STDIN:
            raise ScenarioError("standard input (-) can be read only once")
        self._clock, self._settings = Budget(settings.time_limit), settings
        label, self._horizon = label_of(path or "<plan>"), settings.options_for(scenario).horizon
        request = Request.of(scenario, at, broken)
        try:
            text = read_plan_text(path) if path is not None else as_json(plan)  # type: ignore[arg-type]
            problem, self._earlier = read_request(scenario.problem, text, request)
            self._history = History(problem, self._earlier, *request, keeps_legs=True)
        except IllegalPlanError as error:
            raise ScenarioError(f"{label}: the plan does not fit this scenario: {error}") from None
        except ScenarioError as error:
            raise ScenarioError(f"{label}: {error}") from None
        self._request, self.scenario = request, replace(scenario, problem=problem)

    def run(self, solver: str | None, watcher: Watcher) -> ReplanResult:
        rest = Remainder(self._history)
        found = self._solved(rest, solver, watcher)
        if found.status in PROVED_IMPOSSIBLE and rest.history.has_legs_under_way:
            rest = Remainder(History(self.scenario.problem, self._earlier, *self._request, keeps_legs=False))
            found = self._solved(rest, solver, watcher)
        history = rest.history
        kept: dict[str, Any] = {field.name: getattr(found, field.name) for field in fields(Result)}
        kept |= {"people": None, "trucks": None, "shelters": None, "seconds": self._clock.elapsed}
        result = ReplanResult(
            **kept,
            scenario=self.scenario,
            at=history.at,
            broken=tuple(number for number, truck in enumerate(history.trucks) if truck.is_broken),
            cut_off=tuple(
                number
                for number, truck in enumerate(history.trucks)
                if truck.is_cut_off and not history.is_stranded(number)
            ),
        )
        if found.plan is not None:
            result = self._whole(rest, found, result)
        moved = [number for number, truck in enumerate(history.trucks) if truck.stops]
        warnings = (*changes.mishaps(history), *warnings_of(history.problem, result.length, moved))
        return replace(result, warnings=warnings)

    def _solved(self, rest: Remainder, solver: str | None, watcher: Watcher) -> Result:
        """Of `rest.problem`. Its plan, if it has one, takes every load."""
        scenario = replace(self.scenario, problem=rest.problem)
        method = chain_to_solve(require_planning(scenario), solver, self._settings)[0]
        blank = Result(
            name=scenario.name,
            kind=scenario.kind,
            solver=method.solver,
            method=method.name,
            status=Status.INFEASIBLE if self._horizon is None else Status.INFEASIBLE_WITHIN_HORIZON,
            horizon=self._horizon,
        )
        if reason := why_no_plan(rest, self._horizon, is_proved=False):
            return replace(blank, reason=reason)
        if not rest.trucks:
            status = Status.OPTIMAL if self._horizon is None else Status.OPTIMAL_WITHIN_HORIZON
            lost, proof = rest.weight, "No truck is left."
            blank = replace(blank, status=status, plan=(), lost=lost, lost_bound=lost, proof=proof)
            return replace(blank, cost=Fraction(0), lower_bound=Fraction(0), length=0)
        found = solve_scenario(scenario, solver, self._settings_for_solver(), watcher)
        if found.status in PROVED_IMPOSSIBLE or (found.lost_bound or 0) > rest.weight:
            return replace(
                blank, method=found.method, reason=why_no_plan(rest, self._horizon, is_proved=True)
            )
        return self._with_few_changes(rest, found, watcher)

    def _settings_for_solver(self) -> Settings:
        if not (limit := self._settings.time_limit):
            return self._settings
        seconds = _SHARE_OF_SOLVER * self._clock.remaining
        left = TimeLeft(
            max(seconds - _FURTHER_REPLAYS * self.scenario.problem.replay_seconds, seconds / 2, 1e-3)
        )
        left.whole = limit.whole if isinstance(limit, TimeLeft) else limit
        return replace(self._settings, time_limit=left)

    def _with_few_changes(self, rest: Remainder, found: Result, watcher: Watcher) -> Result:
        """The best of the solver's plan, carrying on, and the earlier plan mended, with few changes."""
        earlier = rest.earlier_plan()
        solved = [found.plan] if found.plan is not None and (found.lost or 0) <= rest.weight else []
        try:
            carried_on = [rest.timed(earlier, self._horizon)]
        except IllegalPlanError:
            carried_on = []
        plans = [*solved, *carried_on]
        clock = Budget(max(self._clock.remaining / 2, _LEAST_SECONDS_TO_STEADY), interrupt=watcher.interrupt)
        with suppress(OutOfBudgetError):
            compiled = compiled_of(require_planning(self.scenario), rest.problem)
            driver = Driver(compiled, rest.history.length, self._horizon, clock)
            own = mended(driver, earlier, clock)
            if own and rest.score_of(own).lost <= (rest.weight if rest.problem.leave_behind else 0):
                plans.append(own)
            plans = [*map(Steadying(driver, earlier, clock).steadied, sorted(plans, key=rest.score_of))]
        if not plans:
            nothing: dict[str, Any] = dict.fromkeys(("plan", "lost", "cost", "length", "lower_bound"))
            return replace(found, status=Status.UNKNOWN, **nothing)

        def rank(plan: Plan) -> tuple[Score, int]:
            score, trucks = rest.score_of(plan), changes.trucks_of(plan)
            moved = sum(trucks.get(group) != truck for group, truck in changes.trucks_of(earlier).items())
            return replace(score, length=max(score.length, rest.history.length)), moved

        plan = min([*carried_on, *plans], key=rank)
        score, solvers = rest.score_of(plan), score_of(found)
        if is_proved(found) and solvers and score < solvers:
            raise SolverError(f"a legal plan refutes the proof by {found.method}")
        # A bound on the cost holds for the plans that lose no more than the solver's.
        bound = found.lower_bound if solvers and score.lost <= solvers.lost else None
        found = replace(found, plan=plan, lost=score.lost, cost=score.cost, length=score.length)
        return replace(found, lower_bound=bound, status=found.status if solvers else Status.FEASIBLE)

    def _whole(self, rest: Remainder, found: Result, result: ReplanResult) -> ReplanResult:
        """From turn 0, as the referee finds it in the scenario itself."""
        problem, settled, plan = self.scenario.problem, rest.settled, rest.whole_plan(found.plan)
        reasons = why_left(rest, found)
        try:
            score = referee.score(problem, plan, self._horizon)
        except IllegalPlanError as broken:
            raise SolverError(f"replan gave an illegal plan: {broken}") from None
        added = settled.cost - rest.cost_of_loads
        if (score.lost, score.cost) != (settled.lost + (found.lost or 0), added + (found.cost or 0)):
            raise SolverError("the referee scores the whole plan differently from its two parts")
        result = replace(result, plan=plan, lost=score.lost, cost=score.cost, length=score.length)
        result = replace(
            result,
            lost_bound=settled.lost + (found.lost_bound or 0),
            lower_bound=max(settled.cost, added + (found.lower_bound or 0)),
            changed=changes.changed_groups(self._earlier, plan),
            drivers=(
                *changes.driver_changes(rest.history, self._earlier, plan, referee.replay(problem, plan)),
            ),
        )
        return figures.with_people(problem, result, reasons.__getitem__)
