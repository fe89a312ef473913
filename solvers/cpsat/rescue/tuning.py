"""CP-SAT's parameters for each sort of rescue model."""

import math

from ....domains.rescue.task import RescueTask
from ..tuning import LIGHT

ROUTE_TUNING = f"{LIGHT} linearization_level: 2"
DRIVE_TUNING = f"{LIGHT} linearization_level: 0"

_NODES_PER_PAIR_OF_TRUCKS = 30  # with no more room than this, queues decide the score


def traffic_tuning(task: RescueTask, nodes: int) -> str:
    """Level 1 relaxes the routes alone. Level 2 adds the traffic: slow, but it can count a long queue."""
    is_crowded = nodes <= _NODES_PER_PAIR_OF_TRUCKS * math.comb(len(task.starts), 2)
    return f"{LIGHT} linearization_level: {2 if is_crowded else 1} hint_conflict_limit: 1000"
