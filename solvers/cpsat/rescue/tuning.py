"""CP-SAT's parameters for each sort of model.

A long presolve costs more here than it saves. One worker with the right linear relaxation beats CP-SAT's
portfolio for two, and gives the same plan on every run.
"""

import math

from ....domains.rescue.task import RescueTask

_LIGHT = "cp_model_probing_level: 0 symmetry_level: 0 max_presolve_iterations: 1 num_workers: 1"
ROUTE_TUNING = f"{_LIGHT} linearization_level: 2"
PARTITION_TUNING = f"{ROUTE_TUNING} cp_model_presolve: false add_lp_constraints_lazily: false"
TOUR_TUNING = f"{ROUTE_TUNING} max_deterministic_time: 2"
DRIVE_TUNING = f"{_LIGHT} linearization_level: 0"

_NODES_PER_PAIR_OF_TRUCKS = 30  # with no more room than this, queues decide the score


def traffic_tuning(task: RescueTask, nodes: int) -> str:
    """Level 1 relaxes the routes alone. Level 2 adds the traffic: slow, but it can count a long queue."""
    is_crowded = nodes <= _NODES_PER_PAIR_OF_TRUCKS * math.comb(len(task.starts), 2)
    return f"{_LIGHT} linearization_level: {2 if is_crowded else 1} hint_conflict_limit: 1000"
