"""The bounds and the search that need no table by turn, against a brute force."""

import random
from itertools import combinations, permutations

import numpy as np
import pytest
from evacuation_scenarios import scenario_of
from evacuation_truth import best_score, random_fleet_town, random_town

import emberplan
from emberplan.core.budget import Budget
from emberplan.domains.evacuation.compiler import compile_evacuation
from emberplan.solvers.branch_and_price import search, single_tour
from emberplan.solvers.routing import ng_sets
from emberplan.solvers.routing.evacuation.model import EvacuationModel
from emberplan.solvers.routing.latency import clusters, relaxation
from emberplan.solvers.routing.latency.ascent import Ascent
from emberplan.solvers.routing.latency.tours import list_tours


def model_of(town):
    return EvacuationModel(compile_evacuation(scenario_of(town).problem).task, Budget())


def lone_truck_towns(count):
    """Those in which it can fetch all who are within reach, with the model, those people and the optimum."""
    for seed in range(count):
        town = (random_town if seed % 3 else random_fleet_town)(seed)
        town |= {"trucks": town["trucks"][:1], "leave_behind": True}
        try:
            model = model_of(town)
        except emberplan.ScenarioError:  # a group that only another truck could hold
            continue
        horizon = town.get("horizon")
        people = np.flatnonzero(~model.out_of_reach(horizon))
        if len(model.people) == len(town["people"]) and len(people) > 1 and not model.rooms.rows:
            best = best_score(town)
            if best and best[0] == model.surely_lost(horizon):
                yield town, model, people, best


def cities(seed, count, fineness=1, side=6):
    """On a small grid, so that many tours tie."""
    dice = random.Random(seed)
    spots = dice.sample([(x, y) for x in range(side) for y in range(side)], count + 2)
    roads = [
        {"from": f"c{a}", "to": f"c{b}", "seconds": fineness * int(np.abs(np.subtract(one, other)).sum())}
        for (a, one), (b, other) in combinations(enumerate(spots), 2)
    ]
    people = [{"at": f"c{city}", "priority": dice.choice([1, 1, 2])} for city in range(2, count + 2)]
    keys = {"turn_seconds": 1, "trucks": [{"at": "c0"}], "shelters": ["c1"]}
    return {"kind": "evacuation", "roads": roads, "people": people, **keys}


def best_order(model):
    def score(order):
        at, turn, cost = model.classes[0].start, 0, 0
        for person in order:
            at, turn = person, model.legs.arrival(at, turn, person)
            cost += model.people[person].weight * turn
        return cost, model.nearest_end(at, turn)[1]

    return min(map(score, permutations(range(len(model.people)))))


@pytest.mark.parametrize("is_crude", [False, True])
def test_any_prices_bound_the_cost_and_the_search_finds_the_best_tour(monkeypatch, is_crude):
    if is_crude:
        monkeypatch.setattr(relaxation, "_MOST_LEVELS", 6)
        monkeypatch.setattr(relaxation, "_WIDTH", 2)
        monkeypatch.setattr(ng_sets, "_FIRST_SIZE", 2)
    monkeypatch.setattr(clusters, "_FEWEST", 2)
    monkeypatch.setattr(clusters, "_REMOTE", -1)
    dice, tried, cut_short = np.random.default_rng(0), 0, 0
    for town, model, people, (_, cost, length) in lone_truck_towns(90):
        bound, latest = relaxation.TourBound(model, people, Budget()), model.latest(town.get("horizon"))
        prices = bound.first_prices([])
        priced = bound.at((prices + 5) * dice.uniform(-0.5, 3, len(prices)))
        assert priced.value <= cost
        listed = list_tours(model, bound, priced, latest, (cost, length + 1), 1000, Budget())
        found = model.task.score(model.plan_along([listed.best]))
        assert (found.cost, found.length, listed.unseen) == (cost, length, cost + 1)
        narrow = list_tours(model, bound, priced, latest, (3 * cost, 0), 1, Budget())
        if not narrow.best or model.task.score(model.plan_along([narrow.best])) != found:
            assert narrow.unseen <= cost
            cut_short += 1
        tried += 1
    assert tried > 25
    assert cut_short


def hamlets(seed, sizes):
    """Clusters far apart."""
    dice = np.random.default_rng(seed)
    centres = np.repeat(dice.uniform(0, 1000, (len(sizes), 2)), sizes, axis=0)
    spots = np.vstack((np.full((2, 2), 500), dice.normal(centres, 20)))
    town = cities(seed, sum(sizes))
    for road, (one, other) in zip(town["roads"], combinations(spots, 2), strict=True):
        road["seconds"] = int(np.linalg.norm(one - other)) + 1
    return town


def test_the_clusters_penalties_never_lift_a_bound_above_the_best_tour(monkeypatch):
    monkeypatch.setattr(clusters, "_FEWEST", 2)
    monkeypatch.setattr(ng_sets, "_FIRST_SIZE", 2)
    dice = np.random.default_rng(0)
    for seed in range(4):
        model = model_of(hamlets(seed, (3, 2, 2)))
        bound, (cost, length) = relaxation.TourBound(model, np.arange(7), Budget()), best_order(model)
        assert len(bound.clusters.members) >= 3

        def slope_at(prices, bound=bound, model=model, cost=cost, length=length):
            priced = bound.at(prices)
            assert priced.value <= cost
            if dice.random() < 0.2:
                listed = list_tours(
                    model, bound, priced, model.latest(None), (cost, length + 1), 999, Budget()
                )
                assert model.task.score(model.plan_along([listed.best])).cost == cost
            return bound.slope(priced.route, prices)

        Ascent(bound.first_prices([]), 200).climb(slope_at, 25)


def test_the_clusters_penalties_lift_the_bound(monkeypatch):
    model = model_of(hamlets(0, (10, 10, 10)))

    def highest():
        bound, values = relaxation.TourBound(model, np.arange(30), Budget()), []

        def slope_at(prices):
            values.append((priced := bound.at(prices)).value)
            return bound.slope(priced.route, prices)

        Ascent(bound.first_prices([]), 500).climb(slope_at, 60)
        return max(values)

    with_penalties = highest()
    monkeypatch.setattr(clusters, "_FEWEST", 99)
    assert with_penalties > 1.05 * highest()


def test_tours_that_tie_are_told_apart_by_their_length_with_no_tree(monkeypatch):
    monkeypatch.setattr(search, "_LARGE_TABLES", 0)
    monkeypatch.setattr(single_tour, "_FIRST_WIDTH", 1)
    for seed in range(6):
        town = cities(seed, 6, side=3)
        result = emberplan.solve(scenario_of(town), method="branch-and-price")
        assert (result.status, result.nodes) == ("optimal", 0)
        assert (result.cost, result.length) == best_order(model_of(town))


def test_a_finer_clock_takes_no_more_labels(monkeypatch):
    at, labels = relaxation.TourBound.at, []

    def counted(*arguments, **keywords):
        priced = at(*arguments, **keywords)
        labels[-1] += priced.chains.starts[-1]
        return priced

    monkeypatch.setattr(relaxation.TourBound, "at", counted)
    for fineness in (10, 1000):
        labels.append(0)
        result = emberplan.solve(scenario_of(cities(0, 20, fineness, side=40)), method="branch-and-price")
        assert (result.status, result.nodes) == ("optimal", 0)
    assert 0 < labels[1] < 2 * labels[0]


def test_a_tour_is_still_certified_by_the_trees():
    made = emberplan.certify(scenario_of(cities(1, 10)), method="branch-and-price")
    assert made.document["claim"]["status"] == "optimal"
