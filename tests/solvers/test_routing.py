"""The one pricing and the one annealer, on made-up models with two resources, against brute force."""

import random
from itertools import pairwise, product

import numpy as np
import pytest
from evacuation_scenarios import scenario_of
from evacuation_truth import best_score, random_town
from task_truth import problem_of

from emberplan.core.budget import Budget
from emberplan.core.claims import Options, Outcome
from emberplan.domains.evacuation.compiler import compile_evacuation
from emberplan.domains.legs import Legs
from emberplan.domains.loads import Packing
from emberplan.domains.pickups import NEVER, CostCurve, Person
from emberplan.domains.rescue.compiler import compile_rescue
from emberplan.solvers.branch_and_price.rescue import solve
from emberplan.solvers.cpsat.evacuation import staged
from emberplan.solvers.cpsat.evacuation.reach import Reach
from emberplan.solvers.cpsat.staged.goal import Goal
from emberplan.solvers.cpsat.staged.prices import PriceBound
from emberplan.solvers.routing import ng_sets, pricing
from emberplan.solvers.routing.annealing import Annealer
from emberplan.solvers.routing.columns import STRAIGHT
from emberplan.solvers.routing.evacuation.model import EvacuationModel
from emberplan.solvers.routing.model import RoutingModel, TruckClass
from emberplan.solvers.routing.reduced_costs import FORBIDDEN, ReducedCosts
from emberplan.solvers.routing.suggestions import Suggestions

PEOPLE, TURNS = 5, 13


class Plain(RoutingModel):
    """Points in a plane. From a turn on, a bridge is down, and legs that cross it take longer."""

    least_length = None

    def __init__(self, seed, has_shelters):
        dice, self.trucks_meet = random.Random(seed), not has_shelters
        points = dice.sample(list(product(range(3), range(3))), PEOPLE + 4)
        self.takes = lambda one, turn, other: (
            max(1, abs(points[one][0] - points[other][0]) + abs(points[one][1] - points[other][1]))
            + (turn > 4 and (points[one][0] > 0) != (points[other][0] > 0))
        )
        tables = [
            [[self.takes(one, turn, goal) for goal in range(PEOPLE + 2)] for turn in (4, 5)]
            for one in range(len(points))
        ]
        legs = Legs.of((np.array(table), np.array([[4], [NEVER]])) for table in tables)
        self.amounts = [(dice.randint(0, 2), dice.randint(0, 1)) for _ in range(PEOPLE)]
        classes = [
            TruckClass(PEOPLE + 2 + k, 1, (dice.randint(2, 4), dice.randint(0, 2)), 2 * k) for k in (0, 1)
        ]
        curves = (CostCurve((1, 4), (2, 8), (2, dice.randint(1, 5))) for _ in range(PEOPLE))
        people = [Person(place=0, weight=1, last_turn=dice.randint(5, TURNS - 1), cost=one) for one in curves]
        super().__init__(people, self.amounts, classes, legs._replace(shelters=2 * has_shelters))

    def latest(self, horizon):
        return np.array([person.last_turn for person in self.people])


def all_routes(model, truck, may_visit, waits=False):
    """Every (stops, unloads) of a truck. `may_visit` hears the stops so far and one more."""
    start, _, capacity, ready = model.classes[truck]
    routes = [((), (), (0, 0))]
    for stops, unloads, load in routes:
        at, turn = stops[-1] if stops else (start, ready)
        for person, shelter in product(range(PEOPLE), (STRAIGHT, *(model.shelters if stops else ()))):
            via, leaves = (
                (at, turn) if shelter == STRAIGHT else (shelter, turn + model.takes(at, turn, shelter))
            )
            aboard = [
                own + had * (shelter == STRAIGHT)
                for own, had in zip(model.amounts[person], load, strict=True)
            ]
            soonest = leaves + model.takes(via, leaves, person)
            for pickup in range(soonest, TURNS if waits else min(soonest + 1, TURNS)):
                if aboard[0] <= capacity[0] and aboard[1] <= capacity[1] and may_visit(stops, person, pickup):
                    routes.append(((*stops, (person, pickup)), (*unloads, shelter), aboard))
    return [route[:2] for route in routes]


def test_packed_loads_add_and_compare_as_their_counts_do():
    dice, most = random.Random(0), 10_000
    packing = Packing([(most, most)] * 1000)
    for _ in range(300):
        one, other, room = ([dice.choice([0, 1, 2, 500 * most]) for _ in "ab"] for _ in range(3))
        is_room = all(a + b <= c for a, b, c in zip(one, other, room, strict=True))
        assert packing.fits(packing.pack(one) + packing.pack(other), packing.pack(room)) == is_room


@pytest.mark.parametrize("is_crowded", [False, True])
@pytest.mark.parametrize(("has_shelters", "waits"), [(False, True), (True, True), (True, False)])
def test_pricing_finds_the_cheapest_ng_route_and_bounds_each_stop(
    has_shelters, waits, is_crowded, monkeypatch
):
    monkeypatch.setattr(ng_sets, "_FIRST_SIZE", 3)
    monkeypatch.setattr(pricing, "_CROWDED", -1 if is_crowded else 1000)
    monkeypatch.setattr(pricing.NgRoutePricing, "_waits", lambda *_: waits)
    for seed in range(6):
        model, dice = Plain(seed, has_shelters), np.random.default_rng(seed)
        pricer = pricing.NgRoutePricing(model, 1, Budget())
        stops = np.arange(TURNS) - dice.integers(3, 11, (PEOPLE, 1))
        stops[dice.random(stops.shape) < 0.2] = FORBIDDEN
        nothing, idle, memory = np.zeros_like(stops), np.zeros(2, np.int64), pricer.ng_sets.memory()
        costs = ReducedCosts(stops, nothing, nothing, nothing, idle[:0], idle)

        def may_visit(made, person, turn, stops=stops, memory=memory):
            people = [one for one, _ in made]
            since = (
                [*people[len(people) - people[::-1].index(person) - 1 :], person] if person in people else []
            )
            is_remembered = since and all(
                a == b or sorted((a, b)) in memory[person] for a, b in pairwise(since)
            )
            return stops[person, turn] < (0 if waits else FORBIDDEN) and not is_remembered

        pricer.cheapest(costs)  # which finds out whether labels crowd
        priced = pricer.cheapest(costs)
        columns, excess = list(priced.columns(2)), pricer.excess(costs, priced.least)
        assert columns
        for truck, least in enumerate(priced.least):
            routes = {
                route: sum(map(stops.item, route[0])) for route in all_routes(model, truck, may_visit, waits)
            }
            if all(
                own < sum(all_own)
                for own, *all_own in zip(model.classes[truck].capacity, *model.amounts, strict=True)
            ):
                assert least == min(routes.values())
            for (made, _), cost in routes.items():
                assert cost - least >= max([0, *map(excess.item, made)])
            for column in columns:
                if column.truck == truck and len(dict(column.stops)) == len(column.stops):
                    assert (column.stops, column.unloads or (STRAIGHT,) * len(column.stops)) in routes


@pytest.mark.parametrize("has_shelters", [False, True])
def test_annealed_routes_can_be_driven_and_are_the_best(has_shelters):
    for seed in range(6):
        model = Plain(seed, has_shelters)

        def may_visit(made, person, turn, model=model):
            return person not in dict(made) and turn <= model.people[person].last_turn

        def score(stops, model=model):
            return -len(stops), sum(model.people[person].cost(turn) for person, turn in stops)

        routes = [all_routes(model, truck, may_visit) for truck in (0, 1)]
        cheapest = [
            {frozenset(dict(one)): one for one in sorted(dict(own), key=score, reverse=True)}
            for own in routes
        ]
        best = min(score(cheapest[0][a] + cheapest[1][b]) for a, b in product(*cheapest) if not a & b)
        annealer = Annealer(model, Options(), Budget())
        found = [annealer.good_routes() for _ in range(3)][-1]
        for route in found:
            assert (route.stops, route.unloads or (STRAIGHT,) * len(route.stops)) in routes[route.truck]
        assert score([stop for route in found for stop in route.stops]) == best


def test_with_no_time_left_there_are_still_routes():
    assert Annealer(Plain(0, True), Options(), Budget(0)).good_routes()


def test_suggested_prices_come_near_the_least_distress_from_below():
    estimates = optima = 0
    for seed in range(15):
        town = random_town(seed)
        scenario, best = scenario_of(town), best_score(town)
        if best:
            task, options = compile_evacuation(scenario.problem).task, Options(horizon=scenario.horizon)
            suggestions = Suggestions(EvacuationModel(task, Budget()), options, Budget())
            *_, prices = suggestions.prices_for_distress(best[0], 2 * best[1])
            network = staged._Evacuation(Reach(task, options.horizon, Budget()), options, Budget())._network
            bound = PriceBound(Goal(network, best[0]), prices, 2 * best[1], Budget()).value
            assert bound <= best[1]
            estimates, optima = estimates + bound, optima + best[1]
    assert estimates > 0.9 * optima


@pytest.mark.parametrize("row", ["...", ".P.", ".T."])
def test_a_rescue_without_trucks_or_people_is_solved(row):
    task = compile_rescue(problem_of({"map": [row], "leave_behind": True})).task
    claim = solve(task, Options(), Budget())
    assert (claim.outcome, claim.score.lost) == (Outcome.OPTIMAL, row.count("P"))
