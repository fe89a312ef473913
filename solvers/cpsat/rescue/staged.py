"""The method `staged` for a rescue: find the best routes, try to drive them, and close any gap."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, partial

import numpy as np

from ....certificate.network import Network, Trucks
from ....core.budget import Budget, TooLargeError
from ....core.claims import Claim, Options
from ....domains.rescue import distance_table
from ....domains.rescue.task import Paths, RescueTask
from ....models.partition import Route
from ...routing.columns import Column
from ...routing.rescue.model import RescueModel
from ..engine import Minimum, require_room
from ..staged.goal import legs_of, people_of
from ..staged.prices import PriceBound
from ..staged.stages import Stages, columns_of
from .claims import claim_from_table, infeasible_claim
from .corridors import Legs
from .distances import FAR
from .driving import Driver
from .gates import GatedTable
from .horizons import HorizonSearch
from .legs import legs_within
from .restricted_models import RestrictedModels
from .schedules import routes_of, routes_on

_LONGEST_DELAY = 4  # in lengths of a plan. If the gap would pay for more, prices rule out too little


def solve(task: RescueTask, options: Options, budget: Budget) -> Claim[Paths]:
    """Minimise lost, cost and then length, among the plans within `options.horizon`."""
    build = partial(GatedTable, task, options.horizon, budget)
    return claim_from_table(build, lambda table: _Rescue(table, options, budget).claim(), budget)


class _Rescue(Stages[Paths]):
    def __init__(self, table: GatedTable, options: Options, budget: Budget) -> None:
        super().__init__(table, options, budget)
        self._table, self._models = table, RestrictedModels(table, self._engine, budget)
        self._whole = HorizonSearch(table, self._bounds, self._engine, budget)
        self._routes_are_few, self._collisions_matter = True, False

    @cached_property
    def _network(self) -> Network:
        table, travel = self._table, self._table.travel
        lasts = [last * (person in table.reachable) for person, last in enumerate(table.last_pickup)]
        legs = [legs_of(np.arange(len(travel)), travel[:, person], FAR) for person in table.people]
        legs.append(legs_of(np.arange(1), np.full_like(travel[:1, 0], FAR), FAR))  # nobody comes back in
        fleet = [Trucks(truck + 1) for truck in table.trucks]
        legs += [legs_of(np.arange(1), travel[:1, truck], FAR) for truck in table.trucks]
        least_length = max(table.out_by(truck, 0) for truck in table.trucks)
        return Network(people_of(table.task.people, lasts), fleet, legs, (), least_length)

    @cached_property
    def _model(self) -> RescueModel:
        table, budget = self._table, self._budget
        queued = table.between(0)[len(table.people) :]
        return RescueModel(distance_table.DistanceTable(table.task, budget), budget, queued)

    @cached_property
    def _driver(self) -> Driver:
        return Driver(self._table, self._model, self._bounds, self._engine, self._budget)

    def _drive(self, routes: Sequence[Column]) -> None:
        self._driver.simply(routes)

    def _prove(self) -> None:
        table, bounds = self._table, self._bounds
        if table.reachable:
            self._find_a_good_plan()
            self._bound_lost()
        else:
            self._drive([])
        # A rising target must end: at a plan that loses least, or at everybody's last turn.
        has_ceiling = table.most_turns != FAR and not table.most_lost
        if bounds.lower.lost > table.most_lost or not (
            bounds.lost_is_proved or has_ceiling or self._settle_lost()
        ):
            return
        if table.reachable and (routes := self._settle_routes()):
            self._driver.with_delays(columns_of(routes), lambda: bounds.is_proved)
        if not bounds.is_proved and bounds.lower.lost <= table.most_lost:
            self._collisions_matter = True
            try:
                self._solve_traffic()
            except TooLargeError:
                self._whole.solve_whole(lambda: bounds.is_proved)
                self._models.longest_horizon = max(self._models.longest_horizon, self._whole.horizon)

    def _settle_lost(self) -> bool:
        """Find a plan that loses least on the open-ended model, and say whether there is one."""
        bounds = self._bounds
        bounds.enter("least lost, collisions ignored")
        if found := self._whole.solve_routes(lost_only=True):
            bounds.raise_to(found[0])
            self._drive(routes := columns_of(routes_of(self._table, found[1])))
            self._driver.with_delays(routes, lambda: bounds.lost_is_proved)
            if not bounds.lost_is_proved:
                self._collisions_matter = True
                self._whole.solve_whole(lambda: bounds.lost_is_proved)
        self._models.longest_horizon = self._whole.horizon
        return bounds.lost_is_proved

    def _choose(self, priced: PriceBound, target: int) -> Minimum[list[Route]]:
        """Whole routes have a far tighter linear relaxation. Once they are too many, it uses legs."""
        if priced.goal.most_lost is None:
            return super()._choose(priced, target)
        if self._routes_are_few:
            with suppress(TooLargeError):
                return super()._choose(priced, target)
            self._routes_are_few = False
        legs = legs_within(priced, target, priced.goal.horizon, 0, self._budget)
        self._choices = len(legs)
        return self._models.best_routes(legs, self._bounds.lower._replace(cost=target), priced.goal.horizon)

    def _solve_traffic(self) -> None:
        """First with no duty to exit, which needs no horizon. Where that hides a cost, again with it."""
        bounds = self._bounds
        for must_exit in (False, True):
            bounds.enter("least distress, with collisions")
            if not self._cheapen(must_exit) and not bounds.upper:
                return
            bounds.enter("least length, with collisions")
            self._shorten()
            if bounds.is_proved:
                return
            bounds.raise_to(bounds.lower.lost, bounds.lower.cost + 1)

    def _cheapen(self, must_exit: bool) -> bool:
        """Raise the bound on cost until some paths meet it, or the best plan does. Say whether paths do."""
        table, bounds = self._table, self._bounds
        lasts = zip(table.task.people, table.last_pickup, strict=True)
        ceiling = bounds.upper.cost - 1 if bounds.upper else sum(person.cost(turn) for person, turn in lasts)
        for target in self._rising_targets(bounds.lower.cost, ceiling, self._least_slope):
            legs, limit = self._legs(target), bounds.lower._replace(cost=target)
            result = self._models.cheapest_paths(legs, limit, self._all_out_by(legs) if must_exit else None)
            self._choices = self._engine.last_model.variables
            bounds.offer(result.solution)
            bounds.raise_to(
                limit.lost, target + 1 if result.finished and result.value is None else result.bound
            )
            if (paths := self._answer(result)) is not None:
                if table.reachable and not must_exit:
                    self._drive(routes := columns_of(routes_on(table, paths)))
                    self._driver.with_delays(routes, lambda: bounds.cost_is_proved)
                return True
        return False

    def _shorten(self) -> None:
        """Grow the horizon until it holds a plan of the least cost, if any does, and find the shortest."""
        bounds, step = self._bounds, 1
        enough = FAR if bounds.cost_is_proved else self._all_out_by(self._legs(bounds.lower.cost))
        while not bounds.is_proved and (least := bounds.lower).length <= enough:
            if bounds.upper and bounds.cost_is_proved:
                horizon = bounds.upper.length - 1
            else:
                horizon = min(least.length + step - 1, enough)
            result = self._models.shortest_paths(self._legs(least.cost, horizon), least, horizon)
            bounds.offer(result.solution)
            self._answer(result)
            bounds.raise_to(least.lost, least.cost, horizon + 1 if result.value is None else result.value)
            step *= 2

    def _all_out_by(self, legs: Legs) -> int:
        """A plan on these legs can keep its pickups and end by this turn.

        After the last pickup and the last closing, the trucks can leave one at a time by shortest ways.
        """
        table = self._table
        cleared = max([table.last_closing, *legs.values()]) + len(table.trucks) * table.longest_way_out
        return min(cleared, int(table.latest.max(initial=-1)) + 1)

    def _legs(self, cost: int, horizon: int | None = None) -> Legs:
        """Of the plans within this cost and horizon, whose trucks may wait."""
        if (priced := self._priced) is None:  # there is nobody to fetch
            return {}
        # Waiting adds to the cost of the same routes driven with no delay.
        delay = (cost - priced.value) // self._least_slope
        if horizon is None:
            usual = _LONGEST_DELAY * (self._bounds.upper or self._bounds.lower).length
            require_room("its waits", min(delay, self._table.most_turns), "turns", usual)
        return legs_within(priced, cost, horizon, delay, self._budget)

    def _proved_claim(self) -> Claim[Paths]:
        table, upper, size = self._table, self._bounds.upper, self._engine.largest_model
        horizon = max(self._longest_route, self._models.longest_horizon, upper.length if upper else 0)
        ignored = "all collisions but the queues at gates" if table.queues else "collisions"
        if upper is None:
            proof = f"Even with {ignored} ignored, no routes fetch everybody and exit in time."
            proof = "The cell-by-turn model has no solution." if self._collisions_matter else proof
            return infeasible_claim(
                table, proof, horizon if table.most_turns == FAR else table.most_turns, size
            )
        among = "" if table.most_turns == FAR else " that fits the horizon"
        proof = f"A lower bound on distress rules out a better plan of over {horizon} turn(s){among}."
        if horizon >= table.most_turns:
            proof = f"The models span the whole horizon of {table.most_turns} turn(s)."
        if self._collisions_matter:
            proof += " The cell-by-turn model then proved that collisions allow nothing better."
        else:
            proof += f" The cell-by-turn plan meets the best score that is possible with {ignored} ignored."
        return self._bounds.proved_claim(proof, horizon, size)
