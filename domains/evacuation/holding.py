"""Does a plan hold? Every breach, or else the delay and the faster fire that it can stand."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count

from ...core.breaches import Breach, Holding, Tolerance, foreign
from ...core.budget import Budget, OutOfBudgetError
from ...core.errors import IllegalPlanError
from .driving import road_map_of
from .referee import Days, Stops, replay
from .rules import MAX_SECONDS, MILLISECONDS, EvacuationProblem
from .timetable import minutes_of
from .what_if import Case, Fires

_STEPS = 1_000  # of a speed, in a factor of 1
_PLAIN_KEYS = {"group", "shelter", "turn", "way"}


def examine(
    problem: EvacuationProblem, plan: Sequence[Stops], horizon: int | None, budget: Budget
) -> Holding:
    case, fires, holding = Case(problem, road_map_of(problem)), Fires.of(problem), Holding()
    breaches: list[Breach] = []
    try:
        days = _Trial(plan, horizon, budget).replay(case, breaches)
        holding = Holding(breaches=tuple(breaches))
        if finding := _lost_ways(plan, breaches):
            return foreign(finding)
        if any(stop.keys() - _PLAIN_KEYS for stops in plan for stop in stops):
            return holding  # some of it has been driven already, and no delay or fire changes that
        # Another start or fire moves the turns, so the plan is not held to those that it states.
        untimed = [[{key: stop[key] for key in stop if key != "turn"} for stop in stops] for stops in plan]
        trial = _Trial(untimed, horizon, budget)
        if not breaches:
            holding = Holding(tolerance=trial.tolerance(case, fires, days))
        for fire in fires.each() if fires and len(fires.threats) > 1 else ():
            holding = replace(holding, fires=(*holding.fires, trial.under(fire)))
    except IllegalPlanError as unknown:
        return foreign(unknown)
    except OutOfBudgetError as stop:
        missing = (
            "later breaches are not listed"
            if breaches and not holding.breaches
            else "some figures are missing"
        )
        return replace(
            holding, breaches=tuple(breaches), unfinished=f"the replays stopped, so {missing}: {stop}"
        )
    return holding


def _lost_ways(plan: Sequence[Stops], breaches: Sequence[Breach]) -> str | None:
    """An edited map loses a few of a plan's ways, and another town most."""
    lost = [breach for breach in breaches if breach.rule == "unknown-way"]
    named = sum("way" in stop for stops in plan for stop in stops)
    if len(lost) < 2 or 2 * len(lost) <= named:
        return None
    return f"{len(lost):,} of its {named:,} ways do not fit, and first of all {lost[0].message}"


class _Trial:
    def __init__(self, plan: Sequence[Stops], horizon: int | None, budget: Budget) -> None:
        self._plan, self._horizon, self._budget = plan, horizon, budget

    def replay(self, case: Case, breaches: list[Breach]) -> Days:
        def note(breach: Breach) -> None:
            breaches.append(breach)
            self._budget.check()

        return replay(case.problem, self._plan, self._horizon, on_breach=note, roads=case.roads)

    def under(self, fire: Fires) -> Holding:
        self._budget.check()
        breaches: list[Breach] = []
        days = self.replay(case := fire.faster(1), breaches)
        tolerance = None if breaches else self.tolerance(case, fire, days)
        return Holding(name=fire.threats[0].fire.name, breaches=tuple(breaches), tolerance=tolerance)

    def tolerance(self, case: Case, fires: Fires | None, days: Days) -> Tolerance:
        delay, limit = self._furthest(
            0, days, case.delayed, lambda late, days: late + self._spare(case, days)
        )
        minutes = None if delay is None else minutes_of(case.problem, delay)
        tolerance = Tolerance(
            delay=delay, delay_minutes=minutes, delay_limit=limit, has_fire=fires is not None
        )
        if fires is None:
            return tolerance
        steps, limit = self._furthest(
            _STEPS,
            days,
            lambda steps: fires.faster(steps / _STEPS),
            lambda _, days: fires.fastest_for(days) * _STEPS,
        )
        if steps is None:
            return tolerance
        keys = {round(one.fire.speed * steps / _STEPS, 9) for one in fires.threats}
        key = keys.pop() if len(keys) == 1 else None
        return replace(tolerance, speed=steps / _STEPS, speed_key=key, speed_limit=limit)

    def _spare(self, case: Case, days: Days) -> float:
        """The turns by which these very drives and stops may all be later."""
        calls, groups = [call for day in days for call in day], case.problem.groups
        late = max((case.roads.lateness(one) for call in calls for one in call.way), default=-math.inf)
        deadlines = [(groups[call.group].deadline, call.ends) for call in calls if call.group is not None]
        deadlines += [(self._horizon, call.ends) for call in calls]
        on_roads = math.inf if -late > 2 * MAX_SECONDS * MILLISECONDS else -late // case.tick
        return min([on_roads, *(last - ends for last, ends in deadlines if last is not None)])

    def _furthest(
        self, holds: int, days: Days, case_at: Callable[[int], Case], reach: Callable[[int, Days], float]
    ) -> tuple[int | None, Breach | None]:
        """The last figure at which the plan is legal, and the worst breach at the next.

        Legality is monotone. `reach` says how far a legal replay's own ways hold, which mostly is the answer;
        where trucks find other ways, every second try gallops or bisects.
        """
        fails, breaches, stride = math.inf, list[Breach](), 1
        reached = reach(holds, days)
        for attempt in count():
            if reached == math.inf:
                return None, None
            holds = max(holds, math.floor(reached))
            if holds + 1 >= fails:
                break
            self._budget.check()
            stride *= 2
            figure = holds + 1 if attempt % 2 == 0 else int(min(holds + stride, (holds + fails) / 2))
            found: list[Breach] = []
            driven = self.replay(case_at(figure), found)
            if found:
                fails, breaches = figure, found
            else:
                holds, reached = figure, reach(figure, driven)
        return holds, max(breaches, key=lambda breach: breach.minutes or 0)
