"""The cross-check at one horizon after another. A solver is told the horizon, and nothing else."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from ...checking.checking import check_scenario
from ...checking.constraints import constrained
from ...checking.loading import ScenarioLike, as_scenario
from ...checking.reasons import cost_in_full
from ...checking.settings import (
    DEFAULT_TIME_LIMIT,
    ConstraintLike,
    Settings,
    Watcher,
    require_whole_number,
)
from ...core.claims import Score
from ...core.errors import ScenarioError
from ...core.experiments import HorizonPoint, Sweep
from ...core.results import PROVED_BEST, PROVED_IMPOSSIBLE, Status, Verdict, best_of, score_of
from ...core.scenario import MAX_HORIZON, Scenario
from ...kinds import KINDS
from ..timing import run_warm
from .open_ended import open_horizons

_GRAVEST_FIRST = (Verdict.DISAGREE, Verdict.ERROR, Verdict.INCONCLUSIVE, Verdict.AGREE)
_PROVED = PROVED_BEST | PROVED_IMPOSSIBLE


def sweep_horizon(
    scenario: ScenarioLike,
    *,
    first: int | None = None,
    last: int | None = None,
    method: str | Iterable[str] | None = None,
    constraints: Sequence[ConstraintLike] = (),
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    seed: int = 0,
) -> Sweep:
    """Cross-check a scenario at each horizon from `first` to `last`, whatever horizon it has itself.

    By default `first` is just below the first feasible horizon, and `last` is the first optimal one.
    The time limit holds for each solver run. Raises ScenarioError on bad input.
    """
    require_range(first, last)
    settings = Settings(method=method, constraints=constraints, time_limit=time_limit, seed=seed)
    return sweep_scenario(as_scenario(scenario), first, last, settings, Watcher())


def require_range(first: int | None, last: int | None) -> None:
    for name, value in (("first horizon", first), ("last horizon", last)):
        if value is not None:
            require_whole_number(name, value, MAX_HORIZON)
    if first is not None and last is not None and first > last:
        raise ScenarioError(f"the first horizon, {first}, is greater than the last, {last}")


def sweep_scenario(
    scenario: Scenario, first: int | None, last: int | None, settings: Settings, watcher: Watcher
) -> Sweep:
    scenario = constrained(scenario, settings)
    sweep = Sweep(name=scenario.name, path=scenario.path, kind=scenario.kind, verdict=Verdict.SKIPPED)
    planning = KINDS[scenario.kind].planning
    if planning is None or not planning.plans_have_length:
        return replace(sweep, reason=f"a {scenario.kind} scenario has no horizon")

    points = [_point(scenario, None, settings, watcher)]
    for horizon in _horizons(first, last, points[0].length):
        if watcher.interrupt.is_set():
            break
        points.append(_point(scenario, horizon, settings, watcher))
        if first is None and points[-1].cost is None:
            break

    plans = {score for point in points if (score := score_of(best_of(point.results)))}
    unlimited, *limited = points = [_held_against(plans, point) for point in points]
    verdict, reason = _overall_verdict(points)
    if verdict is Verdict.AGREE and watcher.interrupt.is_set():
        verdict, reason = Verdict.INCONCLUSIVE, "interrupted"
    limited.sort(key=lambda point: point.horizon or 0)
    sweep = replace(sweep, verdict=verdict, reason=reason, points=tuple(limited), unlimited=unlimited)
    if verdict is Verdict.DISAGREE:
        return sweep
    found = replace(
        sweep,
        first_feasible=_first_feasible(points),
        first_optimal=unlimited.length if unlimited.verdict is Verdict.AGREE else None,
        proof_horizon=unlimited.results[1].proof_horizon,
    )
    opened = open_horizons(found, scenario, planning, (first, last), settings, watcher)
    if opened.fault:
        return replace(sweep, verdict=Verdict.DISAGREE, reason=opened.fault)
    return replace(found, open_models=opened.models, first_proving=opened.first_proving)


def _horizons(first: int | None, last: int | None, best_length: int | None) -> Iterator[int]:
    """Without a first horizon they fall, and the caller stops at the first that has no plan."""
    if last is None and best_length is not None:
        last = min(best_length, MAX_HORIZON)
    if first is not None:
        yield from range(first, max(first, last or 0) + 1)
    elif last is not None:
        yield from range(last, -1, -1)


def _point(scenario: Scenario, horizon: int | None, settings: Settings, watcher: Watcher) -> HorizonPoint:
    checked = run_warm(
        partial(check_scenario, replace(scenario, horizon=horizon), settings, may_certify=False),
        watcher,
        label=_where(horizon),
        failed=lambda done: done.verdict in (Verdict.DISAGREE, Verdict.ERROR),
    )
    best = best_of(checked.results)
    point = HorizonPoint(
        horizon=horizon,
        status=best.status,
        lost=best.lost,
        cost=best.cost,
        length=best.length,
        verdict=checked.verdict,
        reason=checked.reason,
        results=checked.results,
        without_presolve=checked.without_presolve,
    )
    return _disputed(point, str(checked.reason)) if checked.verdict is Verdict.DISAGREE else point


def _disputed(point: HorizonPoint, reason: str) -> HorizonPoint:
    """Only the plan, which the referee has passed, still stands."""
    status = Status.UNKNOWN if point.cost is None else Status.FEASIBLE
    return replace(point, status=status, verdict=Verdict.DISAGREE, reason=reason)


def _held_against(plans: Collection[Score], point: HorizonPoint) -> HorizonPoint:
    """A plan is legal at every horizon that it fits, so it can refute even a proof that both solvers gave."""
    fitting = (plan for plan in plans if point.horizon is None or plan.length <= point.horizon)
    best = min(fitting, default=None)
    if best is None or point.status not in _PROVED or best == score_of(best_of(point.results)):
        return point
    lost = f"lost {best.lost}, " if best.lost or point.lost else ""
    worth = f"{lost}cost {cost_in_full(best.cost, point.results[0])} and length {best.length}"
    return _disputed(point, f"a better plan that fits, found at another horizon, has {worth}")


def _overall_verdict(points: Sequence[HorizonPoint]) -> tuple[Verdict, str | None]:
    gravest = min(points, key=lambda point: _GRAVEST_FIRST.index(point.verdict))
    return gravest.verdict, gravest.reason and f"{_where(gravest.horizon)}: {gravest.reason}"


def _first_feasible(points: Sequence[HorizonPoint]) -> int | None:
    """The length of the shortest plan seen, if both solvers prove that none fits one less."""
    shortest = min((point.length for point in points if point.length is not None), default=None)
    ruled_out = {point.horizon for point in points if point.verdict is Verdict.AGREE and point.cost is None}
    return shortest if shortest is not None and shortest - 1 in {-1, *ruled_out} else None


def _where(horizon: int | None) -> str:
    return "no horizon" if horizon is None else f"horizon {horizon}"
