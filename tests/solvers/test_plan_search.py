"""The searches that only find plans: their moves against replays, and their plans against brute force."""

import random
import threading
from collections import deque
from itertools import islice, permutations, product

import numpy as np
import pytest
from evacuation_scenarios import scenario_of
from evacuation_truth import best_score, random_fleet_town, random_town

import emberplan
from emberplan.core.budget import Budget, TooLargeError
from emberplan.core.claims import Options, Outcome
from emberplan.domains.evacuation.compiler import compile_evacuation
from emberplan.domains.legs import Legs
from emberplan.domains.pickups import NEVER, CostCurve, Person
from emberplan.solvers.branch_and_price import evacuation as branch_and_price
from emberplan.solvers.branch_and_price.tree import Tree
from emberplan.solvers.routing import diving, improving, route_graph, trading
from emberplan.solvers.routing.annealing import Annealer
from emberplan.solvers.routing.diving import Diver
from emberplan.solvers.routing.evacuation.model import EvacuationModel
from emberplan.solvers.routing.improving import Improver
from emberplan.solvers.routing.model import RoutingModel, TruckClass
from emberplan.solvers.routing.trading import Orders


class OneWay(RoutingModel):
    """Weighted people, and legs that differ by direction and never change."""

    least_length, trucks_meet = None, False

    def __init__(self, seed, people, trucks, last_turn=NEVER):
        dice, self.last_turn = np.random.default_rng(seed), last_turn
        self.takes, self.rates = (
            dice.integers(5, 10, (people + trucks, people + 1)),
            dice.integers(1, 5, people),
        )
        pieces = np.column_stack((self.takes.ravel(), np.full((self.takes.size, 2), 2**31 - 1)))
        curves = (CostCurve((1,), (rate,), (rate,)) for rate in self.rates.tolist())
        super().__init__(
            [Person(place=0, weight=1, last_turn=last_turn, cost=curve) for curve in curves],
            [()] * people,
            [TruckClass(people + truck, 1, ready=3 * truck) for truck in range(trucks)],
            Legs(pieces.astype(np.int32), people + trucks, people + 1),
        )
        self.instance = Annealer(self, Options(), Budget()).instance

    def latest(self, horizon):
        return np.full(len(self.people), self.last_turn)

    def orders(self, tours):
        stops = np.zeros((len(tours), len(self.people) + 2), np.int64)
        for truck, tour in enumerate(tours):
            stops[truck, : len(tour) + 1] = [self.classes[truck].start, *tour]
        return Orders(stops, np.array(list(map(len, tours))), np.array([one.ready for one in self.classes]))

    def cost(self, tours):
        total = 0
        for (at, _, _, turn), tour in zip(self.classes, tours, strict=True):
            for person in tour:
                at, turn = person, turn + self.takes[at, person]
                total += self.rates[person] * turn if turn <= self.last_turn else np.inf
        return total


def test_joining_values_every_trade_as_a_replay_does():
    model, tours = OneWay(0, 7, 2), [[3, 0, 6, 1], [5, 2, 4]]
    orders = model.orders(tours)
    known = trading.summed(model.instance, orders)
    stretches = [
        (truck, begin, end, is_reversed)
        for truck, tour in enumerate(tours)
        for begin in range(1, len(tour) + 2)
        for end in range(begin, len(tour) + 2)
        for is_reversed in (0, 1)
    ]
    for one, other in product(stretches, repeat=2):
        if one[0] < other[0] or (one[0] == other[0] and one[2] <= other[1]):
            traded = [list(tour) for tour in tours]
            for (truck, begin, end, _), (giver, first, last, is_reversed) in ((other, one), (one, other)):
                traded[truck][begin - 1 : end - 1] = tours[giver][first - 1 : last - 1][
                    :: -1 if is_reversed else 1
                ]
            change = (model.cost(traded) - model.cost(tours)) / model.instance.unit
            assert trading.change_by(model.instance, orders, known, one, other) == pytest.approx(change)
            assert trading.change_by(model.instance, orders, known, other, one) == pytest.approx(change)


@pytest.mark.parametrize(("trucks", "last_turn"), [(1, NEVER), (2, NEVER), (2, 30)])
def test_iterated_trades_find_the_best_tours(trucks, last_turn):
    for seed in range(3):
        model = OneWay(seed, 6, trucks, last_turn)
        splits = [[order[:cut], order[cut:]] for order in permutations(range(6)) for cut in range(7)]
        plans = splits if trucks == 2 else [[order] for order in permutations(range(6))]
        orders = tuple(model.orders([range(truck, 6, trucks) for truck in range(trucks)]) for _ in range(3))
        trading.trade_and_kick.sized(10**9, Budget())(model.instance, orders, 100, 5.0, np.array([1]))
        found = [stops[1 : count + 1] for stops, count in zip(*orders[2][:2], strict=True)]
        assert sorted(np.concatenate(found)) == list(range(6))
        assert model.cost(found) == min(map(model.cost, plans))


@pytest.mark.parametrize("spans", [128, 4], ids=["by turn", "in spans of turns"])
@pytest.mark.parametrize("has_root", [True, False])
def test_dives_give_legal_plans_that_are_mostly_the_best(spans, has_root, monkeypatch):
    monkeypatch.setattr(route_graph, "_SPANS", spans)
    monkeypatch.setattr(route_graph, "_SPANS_OF_ALL", 0)
    monkeypatch.setattr(diving, "_MOST_PEOPLE_AT_ONCE", 100 * has_root)
    towns = best = 0
    for seed, make in product(range(12), (random_town, random_fleet_town)):
        town = {**make(seed), "leave_behind": True}
        scenario, truth = scenario_of(town), best_score(town)
        if truth is None:
            continue
        model = EvacuationModel(compile_evacuation(scenario.problem).task, Budget())
        options = Options(horizon=scenario.horizon)
        diver = Diver(model, Annealer(model, options, Budget()).instance, options, Budget())
        deque(diver.begin([]))
        for _ in range(3):
            deque(diver.dive())
            assert min(model.rooms.after(diver.routes).free) >= 0
            score = model.task.score(model.plan_along(diver.routes))
            assert truth[:2] <= (score.lost, score.cost)
            assert scenario.horizon is None or score.length <= scenario.horizon
        towns, best = towns + 1, best + (truth[:2] == (score.lost, score.cost))
    assert best >= (0.7 if spans > 4 else 0.4) * towns > 0


def village(groups=24):
    dice, names = random.Random(0), [f"n{number}" for number in range(groups)]
    roads = [
        {"from": name, "to": dice.choice(["hall", *names[:number]]), "seconds": dice.randint(60, 200)}
        for number, name in enumerate(names)
    ]
    people = [{"at": name, "count": dice.randint(1, 3)} for name in names]
    trucks = [{"at": "hall", "seats": 6}] * 3
    town = {"roads": roads, "shelters": ["hall"], "trucks": trucks, "people": people}
    return scenario_of({"kind": "evacuation", **town})


@pytest.mark.parametrize("cores", [1, 2])
def test_a_search_that_cannot_prove_improves_until_its_time_is_up(cores, monkeypatch):
    budget = Budget(60)

    def give_up(_):
        budget._started -= budget.remaining - 0.2  # however long the machine took to get here
        raise TooLargeError("too large")

    monkeypatch.setattr(Tree, "process_next", give_up)
    monkeypatch.setattr(Annealer, "good_routes", lambda *_: [])
    task, threads = compile_evacuation(village().problem).task, threading.active_count()
    claim = branch_and_price.solve(task, Options(cores=cores), budget)
    assert (claim.outcome, claim.reason, claim.score.lost) == (Outcome.FEASIBLE, "too large", 0)
    assert 0 < claim.lower_bound < claim.score.cost
    assert (budget.remaining, threading.active_count()) == (0, threads)


def test_on_one_core_the_search_goes_alike_in_every_run():
    model = EvacuationModel(compile_evacuation(village().problem).task, Budget())
    found = []
    for _ in range(2):
        improver = Improver(model, Annealer(model, Options(), Budget()), Options(cores=1), Budget())
        improver.start()
        improver.keep_pace(0.6)
        found.append(improver.routes)
    assert found[0] == found[1] != ()


def test_a_search_beside_the_proof_changes_no_answer(monkeypatch):
    monkeypatch.setattr(improving, "_HEAD_START", 1e-6)
    monkeypatch.setattr(improving, "_FEWEST_PEOPLE", 1)
    monkeypatch.setattr(improving, "usable_cores", lambda: 2)
    monkeypatch.setattr(Annealer, "good_routes", lambda *_: [])
    for town in islice(filter(best_score, map(random_fleet_town, range(50))), 10):
        result = emberplan.solve(scenario_of(town), method="branch-and-price")
        assert result.status.startswith("optimal")
        assert (result.lost, result.cost, result.length) == best_score(town)


def test_what_the_other_core_found_counts_when_the_time_is_up():
    model = EvacuationModel(compile_evacuation(village().problem).task, Budget())
    late, timely = (Annealer(model, Options(), budget) for budget in (Budget(1e-9), Budget()))
    late.good_routes()
    better = timely.good_routes()
    assert timely.record < late.record
    late.adopt(better)
    assert late.record == timely.record
