"""Fixes the whole model's variables to some schedules: to try one, or as no good plan has another."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from ortools.sat.python.cp_model import CpModel

from ....core.budget import Budget
from ....models.rescue.routes import Leg
from ..bounds import Value
from ..engine import Engine
from .corridors import Trip, nodes_on, trips_of
from .distances import DistanceTable
from .schedules import routes_of
from .time_expanded import TimeExpandedModel
from .tuning import ROUTE_TUNING

Delays = Mapping[tuple[Leg, ...], int]  # schedules, and the turns that a truck may lose on each

_MOST_SCHEDULES = 8


def schedules_within(
    value: Value, table: DistanceTable, horizon: int, engine: Engine, budget: Budget
) -> Delays | None:
    """Of every plan that loses just so much and costs no more. None if they are many, or pass the horizon.

    A plan without its lost time is a solution of the routes layer, and each turn that it loses adds cost.
    """
    built = TimeExpandedModel(table, horizon, budget)
    routes, pickups, delays = built.add_routes(may_wait=False), built.pickups, dict[tuple[Leg, ...], int]()
    pickups.lost.keep_at_most(built.cp_model, value.lost)
    pickups.cost.keep_at_most(built.cp_model, value.cost)
    least_slope = min((min(person.cost.slopes) for person in table.task.people), default=1)
    with engine.solving(None, None):
        while len(delays) <= _MOST_SCHEDULES:
            found = engine.minimise(
                built.cp_model.clone(),
                pickups.cost,
                lambda s: (routes.read(s), pickups.read(s)),
                ROUTE_TUNING,
            )
            if not found.finished or found.solution is None:
                return delays if found.finished else None
            schedule, turns = found.solution
            delays[tuple(schedule)] = delay = (value.cost - found.bound) // least_slope
            if any(turn and turn + delay > horizon for turn in turns):
                return None
            others = (pickups.left_behind[person] for person, turn in enumerate(turns) if turn is None)
            built.cp_model.add_bool_or(
                [*(~routes.driven[leg] for leg in schedule), *(~left for left in others)]
            )
    return None


def keep_to(
    delays: Delays,
    model: CpModel,
    built: TimeExpandedModel,
    table: DistanceTable,
    budget: Budget,
    *,
    hurries_out: bool,
) -> None:
    """`model` is `built`'s, or a clone. Unless it `hurries_out`, a truck that is done may go anywhere."""
    assert built.traffic
    trips, windows, anywhere = list[Trip](), defaultdict[int, set[int]](set), np.zeros_like(table.to_exit)
    for schedule, delay in delays.items():
        for trip in trips_of(table, routes_of(table, list(schedule)), delay):
            is_free = trip.to_target is table.to_exit and not hurries_out
            trips.append(trip._replace(to_target=anywhere, deadline=built.horizon) if is_free else trip)
        for _, _, person, arrival in schedule:
            windows[person].update(range(arrival, arrival + delay + 1))
    near = set(nodes_on(table, trips, budget))
    model.add_bool_and(~on for node, on in built.traffic.occupied.items() if node not in near)
    for person, pickups in enumerate(built.pickups.in_time):
        model.add_bool_and(~on for turn, on in pickups.items() if turn not in windows[person])
        if all(any(leg.person == person for leg in schedule) for schedule in delays):
            model.add_bool_or(pickups.values())
