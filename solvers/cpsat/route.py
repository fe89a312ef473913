"""Crew routes by CP-SAT: the least cost of a flow, and then the fewest steps at that cost."""

from collections import deque
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import numpy as np
from ortools.sat.python.cp_model import CpModel

from ...core.budget import Budget, OutOfBudgetError, Progress, TooLargeError
from ...core.claims import Claim, Options, Outcome, Score
from ...core.terrain import Cell
from ...domains.route.rules import MICRO, Plan, RouteProblem
from ...models.route import Flow, Step
from .engine import Engine, require_room

# The time grows with the square of the cells. This many take about a minute.
MAX_OPEN_CELLS = 20_000

# Without a horizon the relaxation of a flow is exact, so solve all of it at once and do little else.
_TUNING = (
    "num_workers:1 cp_model_presolve:false cp_model_probing_level:0 symmetry_level:0 cut_level:0 "
    "add_lp_constraints_lazily:false root_lp_iterations:1000000 search_branching:LP_SEARCH"
)


def solve(problem: RouteProblem, options: Options, budget: Budget) -> Claim[Plan]:
    budget.report(Progress("building the model"))
    try:
        model, flow, costs = _build(problem, options.horizon, budget)
    except OutOfBudgetError as stop:
        return Claim(Outcome.UNKNOWN, reason=str(stop))
    engine = Engine(options, budget)

    def score(route: list[Cell]) -> Score:
        return Score(Fraction(sum(costs[step] for step in pairwise(route)), MICRO), len(route) - 1)

    budget.report(Progress("proving the least cost"))
    total_cost = flow.total(costs)
    cheapest = engine.minimise(model, total_cost, flow.route, _TUNING)
    unproved: Claim[Plan] = Claim(Outcome.UNKNOWN, reason=budget.stop_reason, model_size=engine.largest_model)
    if cheapest.solution is None:
        if not cheapest.finished:
            return unproved
        return replace(unproved, outcome=Outcome.INFEASIBLE, reason=None, proof="no flow reaches the goal")

    route, bound = cheapest.solution, Fraction(cheapest.bound, MICRO)
    is_proved = cheapest.finished
    if is_proved and len(route) - 1 > _fewest_steps(problem.start, problem.goal):
        budget.report(Progress("proving the fewest steps", cost=bound, lower_bound=bound))
        if total_cost.excess_bits:  # the engine has ruled out this cost, in proving that none is lower
            model, flow = _flow_model(problem, costs, options.horizon, Budget())
        # A millionth of cost outweighs all the steps that could be saved. This keeps the model a pure flow,
        # which is quicker than a limit on the cost, but the weights do not always fit.
        objective = flow.total({step: cost * len(route) + 1 for step, cost in costs.items()})
        if objective.excess_bits:
            flow.total(costs).keep_at_most(model, cheapest.bound)
            objective = flow.total(dict.fromkeys(costs, 1))
        shortest = engine.minimise(model, objective, flow.route, _TUNING)
        if shortest.finished and shortest.solution is None:
            raise RuntimeError("CP-SAT found no flow at a cost that it had just reached")
        route, is_proved = min(route, shortest.solution or route, key=score), shortest.finished
    return Claim(
        Outcome.OPTIMAL if is_proved else Outcome.FEASIBLE,
        problem.plan_through(route),
        score(route),
        lower_bound=bound,
        proof="no flow costs less, and none of that cost has fewer steps" if is_proved else None,
        reason=None if is_proved else budget.stop_reason,
        model_size=engine.largest_model,
    )


def plain_model(problem: RouteProblem, horizon: int | None) -> CpModel:
    """The model of `solve`'s first stage. Raises TooLargeError."""
    model, flow, costs = _build(problem, horizon, Budget())
    total_cost = flow.total(costs)
    model.minimize(total_cost.rounded())
    scale = f", divided by 2^{total_cost.excess_bits} and rounded down" if total_cost.excess_bits else ""
    model.name = f"route: the cost in millionths of 1 {problem.costs.unit}{scale}"
    return model


def is_too_large(problem: RouteProblem, horizon: int | None) -> bool:
    return _open_cells(problem, horizon) > MAX_OPEN_CELLS


def _open_cells(problem: RouteProblem, horizon: int | None) -> int:
    """How many there are within the horizon of both the start and the goal."""
    closed = problem.closed
    if horizon is not None:
        rows, columns = (
            slice(max(0, max(ends) - horizon), min(ends) + horizon + 1)
            for ends in zip(problem.start, problem.goal, strict=True)
        )
        closed = closed[rows, columns]
    return closed.size - int(np.count_nonzero(closed))


def _build(
    problem: RouteProblem, horizon: int | None, budget: Budget
) -> tuple[CpModel, Flow, dict[Step, int]]:
    try:
        require_room("the terrain", _open_cells(problem, horizon), "open cells", MAX_OPEN_CELLS)
    except TooLargeError as refusal:
        raise TooLargeError(f"{refusal}; crop it with `window` or coarsen it with `resample`") from None
    costs = _usable_steps(problem, horizon, budget)
    return *_flow_model(problem, costs, horizon, budget), costs


def _flow_model(
    problem: RouteProblem, costs: dict[Step, int], horizon: int | None, budget: Budget
) -> tuple[CpModel, Flow]:
    model = CpModel()
    return model, Flow(model, costs, problem.start, problem.goal, horizon, budget.check)


def _usable_steps(problem: RouteProblem, horizon: int | None, budget: Budget) -> dict[Step, int]:
    """The cost of each step that a route could take. No step is left out for what it costs."""
    costs = {}
    steps_to = {problem.start: 0}
    waiting = deque([problem.start])
    while waiting:
        budget.check()
        if (cell := waiting.popleft()) == problem.goal:
            continue
        steps = steps_to[cell] + 1
        for beside, cost in problem.steps_from(cell):
            can_fit = horizon is None or steps + _fewest_steps(beside, problem.goal) <= horizon
            if can_fit and beside != problem.start:
                costs[cell, beside] = cost
                if beside not in steps_to:
                    steps_to[beside] = steps
                    waiting.append(beside)
    return costs


def _fewest_steps(cell: Cell, other: Cell) -> int:
    return max(abs(cell[0] - other[0]), abs(cell[1] - other[1]))
