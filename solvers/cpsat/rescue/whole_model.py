"""The method `whole-model`: CP-SAT on the model of every plan.

It trusts a lone truck's distances, which `DistanceTable` works out outside the model. They limit the nodes,
the pickup turns and the legs, give the first bounds, and may alone show that there is no plan. An entry that
is too great can give a false proof, which only the other solver would expose.
"""

import math
from functools import partial

from ....core.budget import Budget, OutOfBudgetError
from ....core.claims import Claim, Options
from ....domains.rescue.task import Paths, RescueTask
from ..bounds import Bounds
from ..engine import Engine
from .claims import claim_from_table, infeasible_claim
from .distances import DistanceTable
from .horizons import HorizonSearch
from .time_expanded import require_room_for_traffic

_MAX_PLACES = 1000
_MAX_PEOPLE = 14
_MAX_PEOPLE_PER_TRUCK = 8  # the routes' linear relaxation is weak on long tours
_MAX_NODES = 25_000
_EFFORT = 2.0  # CP-SAT's deterministic seconds, after which the next method is the better hope


def fits(task: RescueTask, horizon: int | None) -> bool:
    """Whether the proof can be expected within some seconds. It is only an estimate."""
    most_people = min(_MAX_PEOPLE, _MAX_PEOPLE_PER_TRUCK * max(1, len(task.starts)))
    if task.places > _MAX_PLACES or len(task.people) > most_people:
        return False
    table = DistanceTable(task, horizon, Budget())
    turns = min(3 * table.least_length(table.reachable) // 2 + len(task.starts), table.most_turns)
    return table.rules_out_every_plan or task.places * turns <= _MAX_NODES


def solve(task: RescueTask, options: Options, budget: Budget) -> Claim[Paths]:
    """Minimise lost, cost and then length, among the plans within `options.horizon`."""
    build = partial(DistanceTable, task, options.horizon, budget)
    return claim_from_table(build, lambda table: _prove(table, options, budget), budget)


def _prove(table: DistanceTable, options: Options, budget: Budget) -> Claim[Paths]:
    bounds = Bounds(table, budget)
    may_hand_over = options.has_successor and not table.task.constraints  # staged proves none that binds
    engine = Engine(options, budget, bounds.report, _EFFORT if may_hand_over else math.inf)
    search = HorizonSearch(table, bounds, engine, budget, options)
    try:
        require_room_for_traffic(table, search.horizon)
        if options.first_horizon is None:
            bounds.enter("solving the routes layer")
            search.solve_routes()
        has_plan = search.solve_whole(lambda: bounds.is_proved)
    except OutOfBudgetError as stop:
        return bounds.unproved_claim(str(stop), engine.largest_model)

    horizon = max(search.horizon, bounds.upper.length if bounds.upper else 0)
    if horizon == options.horizon:
        model = f"The time-expanded model of every plan within the horizon of {horizon} turn(s)"
    else:
        model = (
            f"The time-expanded model of {horizon} turn(s), which also holds the start of every longer plan,"
        )
    under = " under the constraints" if table.task.constraints else ""
    if not has_plan:
        return infeasible_claim(table, f"{model} has no solution{under}.", horizon, engine.largest_model)
    return bounds.proved_claim(f"{model} has no better solution{under}.", horizon, engine.largest_model)
