"""Shares one time limit among the two questions and their tables, and says what has been found."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from ...checking.loading import ScenarioLike
from ...checking.settings import DEFAULT_TIME_LIMIT, Settings, Watcher
from ...checking.solving import require_planning
from ...checking.timed_loading import LoadingTooLongError, load_in_time
from ...core.budget import Budget
from ...core.claims import Enough
from ...core.errors import ScenarioError
from ...core.needs import Needs, NeedsPoint
from ...core.results import Status
from ...core.scenario import Scenario
from ...domains.evacuation.time_words import time_of_day
from .cases import NO_PLAN, Case, Cases, Trial
from .delays import Delays
from .fleets import Fleets

_SHARE_FOR_THE_WHOLE, _SHARE_FOR_ANSWERS = 0.25, 0.7  # of the time left; the tables get the rest
_FIRST_SECONDS, _GROWTH, _ROUNDS = 1.5, 3, 16  # of a trial, which starts afresh in each round
_FIRST_TRIALS, _LEAST_SECONDS = 30, 0.1  # a short limit shortens the first round, so that so many fit
_REPLAYS_FOR_A_PLAN = 3  # in a large town, a first plan takes as long as so many replays
_DIVIDED_AFRESH = "in some rows a large group is divided afresh, to fit the trucks that can then fetch it"

Question = Callable[[int], Iterator[Trial]]  # the trials of a round; each may depend on how the last went


def needs(
    scenario: ScenarioLike,
    *,
    horizon: int | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    seed: int = 0,
) -> Needs:
    """Find the fewest trucks, and the latest start, with which an evacuation loses no more than it must.

    The time limit holds for the whole. Raises ScenarioError on bad input, and for any other kind.
    """
    settings = Settings(horizon=horizon, time_limit=time_limit, seed=seed)
    try:
        loaded, settings = load_in_time(scenario, settings)
    except LoadingTooLongError as error:
        return unread(error)
    return needs_of(loaded, settings, Watcher())


def unread(error: LoadingTooLongError) -> Needs:
    checked = error.as_check()
    return Needs(name=checked.name, path=checked.path, status=Status.UNKNOWN, reason=checked.reason)


def require_evacuation(scenario: Scenario) -> None:
    if scenario.kind != "evacuation":
        raise ScenarioError(
            f"{scenario.path}: 'needs' is for an evacuation, and this is a {scenario.kind} scenario; "
            "'sweep' varies the keys of any kind"
        )


def needs_of(scenario: Scenario, settings: Settings, watcher: Watcher) -> Needs:
    require_evacuation(scenario)
    budget = Budget(settings.time_limit, interrupt=watcher.interrupt)
    cases = Cases(scenario, require_planning(scenario), settings, watcher)
    whole = cases.whole

    def least_lost(round_: int) -> Iterator[Trial]:
        yield Trial.exact(whole)

    def any_plan(round_: int) -> Iterator[Trial]:
        most = NO_PLAN - 1 if cases.problem.leave_behind else 0
        yield Trial(whole, Enough(most, most + 1))

    seconds = _SHARE_FOR_THE_WHOLE * min(budget.remaining, 10 * DEFAULT_TIME_LIMIT)
    cases.run(Trial.exact(whole), budget.share(seconds))
    _work(cases, [any_plan], budget)
    if not whole.witness or (whole.lost and not cases.problem.leave_behind):
        return _without_plan(scenario, cases, budget)
    fleets, delays = Fleets(cases), Delays(cases)
    answers = [least_lost, fleets.decisions, delays.decisions]
    _work(cases, answers, budget.share(_SHARE_FOR_ANSWERS * budget.remaining))
    tables = [fleets.table, delays.table]
    _work(cases, tables, budget, rounds=1)
    _work(cases, answers + tables, budget)
    return _answer(scenario, cases, fleets, delays, budget)


def _work(cases: Cases, questions: Sequence[Question], budget: Budget, rounds: int = _ROUNDS) -> None:
    """In each round the question that has had the least time goes next."""
    first = min(_FIRST_SECONDS, max(budget.remaining / _FIRST_TRIALS, _LEAST_SECONDS))
    first += _REPLAYS_FOR_A_PLAN * cases.problem.replay_seconds
    for round_ in range(rounds):
        seconds = first * _GROWTH**round_
        spent = {question(round_): 0.0 for question in questions}
        while spent and not budget.stop_reason:
            trials, began = min(spent, key=spent.__getitem__), budget.elapsed
            if (trial := next(trials, None)) is None:
                del spent[trials]
                continue
            allowed = min(seconds, budget.remaining)
            if not trial.is_settled and allowed > trial.case.seconds_in_vain:
                cases.run(trial, budget.share(allowed))
            spent[trials] += budget.elapsed - began


def _without_plan(scenario: Scenario, cases: Cases, budget: Budget) -> Needs:
    whole, planning, problem = cases.whole, require_planning(scenario), cases.problem
    status, reason = Status.UNKNOWN, _why_stopped(budget)
    if whole.bound >= (NO_PLAN if problem.leave_behind else 1):
        status = Status.INFEASIBLE if cases.horizon is None else Status.INFEASIBLE_WITHIN_HORIZON
        reason = planning.explain_no_plan(problem, cases.horizon) or (
            "every plan leaves somebody behind, but leave_behind is false"
        )
    return Needs(
        name=scenario.name,
        path=scenario.path,
        status=status,
        reason=reason,
        warnings=planning.warnings(problem, None) or (),
        seconds=budget.elapsed,
        scenario=scenario,
    )


def _answer(scenario: Scenario, cases: Cases, fleets: Fleets, delays: Delays, budget: Budget) -> Needs:
    """Until the whole fleet's `lost` is proved, only that fleet on time is sure to lose no more."""
    whole, fewest, latest, failure = cases.whole, fleets.fewest, delays.latest, delays.first_failure
    is_least, is_any, fewest_bound = whole.lost == whole.bound, latest >= delays.last, fleets.fewest_bound
    fewest_proved = len(fewest.fleet) == fewest_bound and (is_least or fewest is whole)
    latest_proved = (is_any or failure == latest + 1) and (is_least or not latest)
    best = Status.OPTIMAL if cases.horizon is None else Status.OPTIMAL_WITHIN_HORIZON
    length = max(case.witness.length for case in (fewest, delays.at(latest)) if case.witness)
    warnings = require_planning(scenario).warnings(cases.problem, length) or ()
    shown = filter(None, [*map(fleets.best, fleets.sizes), *delays.rows])
    if any(case.problem.groups != whole.problem.groups for case in shown):
        warnings = (_DIVIDED_AFRESH, *warnings)
    found = Needs(
        name=scenario.name,
        path=scenario.path,
        status=best if is_least else Status.FEASIBLE,
        proved=fewest_proved and latest_proved,
        lost=whole.lost,
        lost_bound=whole.bound,
        fewest_trucks=list(fewest.fleet),
        fewest_trucks_bound=fewest_bound,
        fewest_trucks_proved=fewest_proved,
        latest_start=None if is_any else latest,
        latest_start_bound=None if failure is None else failure - 1,
        latest_start_proved=latest_proved,
        by_trucks=tuple(
            _point(cases, size, 0, fleets.best(size), fleets.bound(size)) for size in fleets.sizes
        ),
        by_start=tuple(_point(cases, len(whole.fleet), one.delay, one, one.bound) for one in delays.rows),
        warnings=warnings,
        seconds=budget.elapsed,
        scenario=scenario,
    )
    is_complete = found.proved and all(point.proved for point in (*found.by_trucks, *found.by_start))
    return found if is_complete else replace(found, reason=_why_stopped(budget))


def _point(cases: Cases, size: int, delay: int, case: Case | None, bound: int) -> NeedsPoint:
    if case and size and not case.fleet and bound < case.lost:  # to send no truck says nothing of this size
        case = None
    witness, first = case and case.witness, min(truck.ready for truck in cases.problem.trucks)
    return NeedsPoint(
        size=size,
        delay=delay,
        start_time=time_of_day(cases.problem, first + delay),
        lost=witness.lost if witness else None,
        lost_bound=None if bound == NO_PLAN else bound,
        proved=bound == (witness.lost if witness else NO_PLAN),
        people=witness.people if witness else None,
        trucks=case.fleet if case and witness else None,
        length=witness.length if witness else None,
    )


def _why_stopped(budget: Budget) -> str:
    return budget.stop_reason or "the time limit left no room for a longer try"
