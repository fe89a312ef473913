"""The stages that both kinds share: a good plan, a bound from prices, and CP-SAT's choice of routes."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from ....certificate.network import Network
from ....core.budget import Budget, OutOfBudgetError, TooLargeError
from ....core.claims import Claim, Options
from ....models.partition import NO_TRUCK, Partition, Route
from ...routing.columns import STRAIGHT, Column, Stop
from ...routing.model import RoutingModel
from ...routing.suggestions import Prices, Suggestions
from ..bounds import Bounds, PlanT, Reachability, Value
from ..engine import Engine, Minimum
from ..tuning import LINEAR_TUNING
from .goal import Goal
from .prices import PriceBound, rising_bounds

SolutionT = TypeVar("SolutionT")

_SLOW_CHOICE, _SECONDS_PER_POLL = 2.0, 0.3  # seconds, after which plans are sought beside CP-SAT's thread


class Stages(ABC, Generic[PlanT]):
    """A kind says how its trucks travel, how routes become a plan, and what more its proof takes."""

    def __init__(self, reach: Reachability[PlanT], options: Options, budget: Budget) -> None:
        self._options, self._budget, self._bounds = options, budget, Bounds(reach, budget)
        self._engine = Engine(options, budget, self._poll)
        self._idle_from = math.inf
        self._priced: PriceBound | None = None  # the last and best
        slopes = (slope for person in reach.everybody for slope in person.cost.slopes)
        self._least_slope = min(slopes, default=1)
        self._suggested: list[Column] = []
        self._choices = 0  # that the last target left
        self._longest_route = 0  # in any model

    @cached_property
    @abstractmethod
    def _network(self) -> Network:
        """For the proof. A person's deadline is their last possible pickup, or 0."""

    @cached_property
    @abstractmethod
    def _model(self) -> RoutingModel:
        """For the suggestions, with the same classes of trucks."""

    @abstractmethod
    def _drive(self, routes: Sequence[Column]) -> None:
        """Offer a plan along these routes."""

    @abstractmethod
    def _prove(self) -> None:
        """It ends with the best plan proved, or with none."""

    @abstractmethod
    def _proved_claim(self) -> Claim[PlanT]: ...

    def claim(self) -> Claim[PlanT]:
        try:
            self._prove()
        except OutOfBudgetError as stop:
            with suppress(OutOfBudgetError):
                if self._suggested:
                    self._improve_for(self._budget.remaining)
            if not self._bounds.is_proved:
                return self._bounds.unproved_claim(str(stop), self._engine.largest_model)
        return self._proved_claim()

    @cached_property
    def _suggestions(self) -> Suggestions:
        return Suggestions(self._model, self._options, self._budget)

    def _find_a_good_plan(self, hints: Sequence[Column] = ()) -> None:
        self._bounds.enter("looking for a good plan")
        self._suggested = self._suggestions.good_routes(hints)
        self._drive(self._suggested)

    def _improve_for(self, seconds: float) -> None:
        """Or less long, if the search runs dry: on a small task, or where there is no time limit."""
        until = self._budget.elapsed + seconds
        self._budget.check()
        for routes in self._suggestions.ever_better_routes():
            if routes:
                self._suggested = routes
                self._drive(routes)
            if self._budget.elapsed >= until or self._bounds.is_proved:
                return

    def _bound_lost(self) -> None:
        """Where many routes tie on the weight lost their list is too long, and this proves only so much."""
        bounds = self._bounds
        if bounds.lost_is_proved:
            return
        turns = [turn for column in self._suggested for _, turn in column.stops]
        until = 2 * max(turns + [self._network.earliest[p] for p in Goal(self._network, None).people])
        ceiling = bounds.upper.lost - 1 if bounds.upper else bounds.reach.most_lost
        with suppress(TooLargeError):
            prices = self._suggestions.prices_for_lost(until)
            goal = Goal(self._network, None, until=until, allowed=self._options.horizon)
            if routes := self._settle(goal, prices, ceiling, bounds.raise_to):
                self._find_a_good_plan(self._columns_of(routes))  # which also fetches those who can wait

    def _settle_routes(self) -> list[Route] | None:
        """Raise the bound to the best value that routes can have. Returns them, unless the best plan has it.

        What `_bound_lost` left open is bisected, as the cost of routes keeps their lists short.
        """
        bounds = self._bounds
        most_lost, enough = bounds.lower.lost, bounds.reach.most_lost + 1
        while not bounds.is_proved and bounds.lower.lost <= bounds.reach.most_lost:
            goal = Goal(self._network, most_lost, allowed=self._options.horizon)
            routes = self._least_cost(goal, most_lost)
            value = min(filter(None, (bounds.upper, goal.value_of(routes) if routes else None)), default=None)
            if value is None or value.lost > most_lost:
                bounds.raise_to(most_lost + 1)
            elif most_lost == bounds.lower.lost:
                return self._least_length(goal, value) or routes
            enough = min(enough, value.lost) if value else enough
            most_lost = max(bounds.lower.lost, (bounds.lower.lost + enough - 1) // 2)
        return None

    def _least_length(self, goal: Goal, cheapest: Value) -> list[Route] | None:
        """Routes of that cost that are shorter, and the shortest."""
        bounds, routes = self._bounds, None
        bounds.raise_to(cheapest.lost, cheapest.cost)
        if cheapest.length > bounds.lower.length:
            bounds.enter("least length, among the routes that the prices leave")
            shorter = Goal(self._network, cheapest.lost, horizon=cheapest.length - 1)
            suggestions = Suggestions(
                self._model, replace(self._options, horizon=shorter.horizon), self._budget
            )
            suggested = suggestions.prices_for_distress(cheapest.lost, cheapest.cost)
            *_, priced = rising_bounds(shorter, suggested, cheapest.cost, self._budget)
            if priced.value <= cheapest.cost:
                routes = self._driven(self._choose(priced, cheapest.cost))
        bounds.raise_to(*(goal.value_of(routes) if routes else cheapest))
        return routes

    def _least_cost(self, goal: Goal, most_lost: int) -> list[Route] | None:
        """None if no routes lose so little, or the best plan is as cheap."""
        bounds = self._bounds
        if bounds.upper and bounds.upper.lost <= most_lost:
            most, ceiling = bounds.upper.cost, bounds.upper.cost - 1
        else:
            latest = goal.latest()
            most = ceiling = sum(self._network.people[p].curve.at(latest[p]) for p in goal.people)

        prices = self._suggestions.prices_for_distress(most_lost, most)
        return self._settle(goal, prices, ceiling, lambda cost: bounds.raise_to(bounds.lower.lost, cost))

    def _settle(
        self, goal: Goal, suggested: Iterable[Prices], ceiling: int, learn: Callable[[int], None]
    ) -> list[Route] | None:
        """The best routes within the ceiling, once driven. `learn` hears each bound on the goal."""
        bounds, is_cost = self._bounds, goal.most_lost is not None
        what = "distress" if is_cost else "weight lost"
        bounds.enter(f"bounding the {what}")
        for priced in rising_bounds(goal, suggested, ceiling, self._budget):
            self._priced = priced
            learn(priced.value)
        if priced.value <= ceiling:
            self._find_a_good_plan(priced.hints)
        if (upper := bounds.upper) and (not is_cost or upper.lost == goal.most_lost):
            ceiling = min(ceiling, upper[is_cost] - 1)
        bounds.enter(f"least {what}, among the routes that the prices leave")
        floor = bounds.reach.floor(goal.most_lost or bounds.lower.lost)
        step = self._least_slope if is_cost else min(goal.spared.values(), default=1)
        for target in self._rising_targets(max(priced.value, floor[is_cost]), ceiling, step):
            if (routes := self._driven(self._choose(priced, target))) is not None:
                learn(goal.value_of(routes)[is_cost])
                return routes
            learn(target + 1)
        return None

    def _driven(self, result: Minimum[list[Route]]) -> list[Route] | None:
        if result.solution is not None:
            self._drive(self._columns_of(result.solution))
        return self._answer(result)

    def _rising_targets(self, least: int, most: int, step: int) -> Iterator[int]:
        """A low target gives a small model, so each step aims to do no more than double `_choices`."""
        before = 0
        while least <= most:
            target = most if least + 2 * step > most + 1 else least + step - 1
            yield target
            doublings = math.log2((self._choices + 1) / (before + 1))
            step = step * 16 // round(16 * min(max(doublings, 1 / 4), 2)) + 1
            least, before = target + 1, self._choices

    def _choose(self, priced: PriceBound, target: int) -> Minimum[list[Route]]:
        """The best routes within the target, by the goal."""
        goal, fleet = priced.goal, [trucks.number for trucks in self._network.fleet]
        routes, self._choices = priced.routes_within(target)
        self._longest_route = max([self._longest_route, *(route.length for route in routes)])
        needed = {p: int(price) for p, price in priced.prices.items() if p not in goal.spared}
        rooms = [(room, int(price)) for room, price in zip(goal.rooms, priced.room_prices, strict=False)]
        choice = Partition(routes, fleet, needed, goal.spared | goal.waiting, rooms)
        if goal.most_lost is None:
            choice.lost.keep_at_most(choice.model, target - goal.out_of_reach)
            objective = choice.lost
        else:
            choice.lost.keep_at_most(choice.model, goal.most_lost - goal.out_of_reach)
            choice.extra_cost.keep_at_most(choice.model, target - choice.base_cost)
            objective = choice.extra_cost if goal.horizon is None else choice.length
        self._idle_from = self._budget.elapsed + _SLOW_CHOICE
        try:
            return self._engine.minimise(choice.model, objective, choice.read, LINEAR_TUNING)
        finally:
            self._idle_from = math.inf

    def _poll(self) -> None:
        self._bounds.report()
        if self._budget.elapsed > self._idle_from:
            idle_from, self._idle_from = self._idle_from, math.inf  # to drive routes runs CP-SAT too
            with suppress(OutOfBudgetError), self._engine.solving(None, None):
                self._improve_for(_SECONDS_PER_POLL)
            self._idle_from = idle_from

    def _answer(self, result: Minimum[SolutionT]) -> SolutionT | None:
        if not result.finished:
            raise OutOfBudgetError(self._budget.stop_reason or "CP-SAT stopped before its proof")
        return result.solution

    def _columns_of(self, routes: Iterable[Route]) -> list[Column]:
        """With where they unload, if that matters."""
        routes = [route for route in routes if route.truck != NO_TRUCK]
        columns = columns_of(routes)
        for number, (route, column) in enumerate(zip(routes, columns, strict=True)):
            if route.ways:
                *unloads, end = map(self._shelter_after, column.stops, route.ways, [*route.people[1:], None])
                columns[number] = column._replace(unloads=(STRAIGHT, *unloads), end=end)
        return columns

    def _shelter_after(self, pickup: Stop, way: int, following: int | None) -> int:
        """The stop, in the pool of that way, from which the next pickup or the end comes soonest."""
        network, (person, turn) = self._network, pickup
        if not way:
            return STRAIGHT
        stops = len(network.people) + np.array(network.pools[way - 1])
        turns = network.after(person, np.array([turn]))[0, stops]
        return int(
            stops[(turns if following is None else network.after(stops, turns)[:, following]).argmin()]
        )


def columns_of(routes: Iterable[Route]) -> list[Column]:
    return [Column(route.truck, tuple(zip(route.people, route.turns, strict=True))) for route in routes]
