"""CP-SAT's parameters for each sort of model.

A long presolve costs more here than it saves. One worker with the right linear relaxation beats CP-SAT's
portfolio for two, and gives the same plan on every run.
"""

from ....domains.rescue.task import RescueTask

_LIGHT = "cp_model_probing_level: 0 symmetry_level: 0 max_presolve_iterations: 1 num_workers: 1"
ROUTE_TUNING = f"{_LIGHT} linearization_level: 2"
DRIVE_TUNING = f"{_LIGHT} linearization_level: 0"

_CROWD = 7  # trucks
_MAX_RELAXED_NODES = 3000


def traffic_tuning(task: RescueTask, nodes: int) -> str:
    """Level 1 relaxes the routes alone. Level 2 adds the traffic: slow, but it can count a long queue."""
    is_crowded = len(task.starts) >= _CROWD and nodes <= _MAX_RELAXED_NODES
    return f"{_LIGHT} linearization_level: {2 if is_crowded else 1} hint_conflict_limit: 1000"
