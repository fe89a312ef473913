"""Tests the two halves of a user's constraint against each other, and says where they differ."""

from collections.abc import Sequence
from functools import partial

from ..core.budget import Budget, OutOfBudgetError, TooLargeError
from ..core.claims import Outcome
from ..core.constraints import in_words, name_of
from ..core.results import Difference
from ..core.scenario import Scenario
from ..kinds import Planning
from .compiling import compiled_of
from .constraints import own_constraints, refused_by_step
from .refereeing import Attempt, solve_unconstrained
from .settings import Settings, Watcher


def find_difference(
    scenario: Scenario, planning: Planning, runs: Sequence[Attempt], settings: Settings, watcher: Watcher
) -> Difference | None:
    """Within one more time limit. Raises OutOfBudgetError if a constraint could not be tested."""
    if found := next((run.difference for run in runs if run.difference), None):
        return found
    own, rules = own_constraints(planning, scenario.problem), planning.constraints
    if not (own and rules):
        return None
    budget = Budget(
        settings.time_limit, interrupt=watcher.interrupt, on_progress=partial(watcher.on_progress, "check")
    )
    options = settings.options_for(scenario)
    relaxed = solve_unconstrained(scenario, planning, options, budget)
    plans = [plan for plan in (*(run.result.plan for run in runs), relaxed.plan) if plan]
    if not plans:
        if relaxed.outcome is Outcome.UNKNOWN:
            raise OutOfBudgetError(
                f"the halves of {in_words(own)} were not compared: no plan was found to try"
            )
        return None
    horizons = [model.horizon for run in runs for model in run.result.horizons if model.horizon]
    for number, constraint in enumerate(own):
        compiled = compiled_of(planning, rules.keeping(scenario.problem, (constraint,)))
        known = [compiled.solution_of(plan) for plan in dict.fromkeys(plans)]
        clock = budget.share(budget.remaining / (len(own) - number))
        try:
            mismatch = rules.find_mismatch(compiled.task, known, horizons, options, clock)
        except OutOfBudgetError as stop:
            why = str(stop) if isinstance(stop, TooLargeError) or budget.is_interrupted else "time ran out"
            raise OutOfBudgetError(
                f"the halves of {in_words([constraint])} were not compared: {why}"
            ) from None
        if mismatch is None:
            continue
        plan = compiled.plan_of(mismatch.plan)
        if mismatch.dead_end is None:
            return refused_by_step(planning, scenario.problem, plan, [constraint])
        planning.referee(compiled.problem, plan, options.horizon)  # no plan is shown without a replay
        why = f"the model of {mismatch.horizon} turn(s) has no solution that begins so"
        return Difference(
            constraint=name_of(constraint), forbidden_by="post", turn=mismatch.dead_end, why=why, plan=plan
        )
    return None
