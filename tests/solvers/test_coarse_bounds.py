"""The bounds from a coarse town, against a brute force."""

from functools import cache

import numpy as np
import pytest
from evacuation_scenarios import scenario_of
from evacuation_truth import best_score, random_fleet_town, random_town

import emberplan
from emberplan.core.budget import Budget
from emberplan.domains.evacuation.compiler import compile_evacuation
from emberplan.solvers.branch_and_price import search
from emberplan.solvers.branch_and_price.incumbent import Incumbent
from emberplan.solvers.routing.coarse import ascent, bound
from emberplan.solvers.routing.coarse import town as coarse_town
from emberplan.solvers.routing.evacuation.model import EvacuationModel


@cache
def solved_towns():
    towns = [random_town(seed) if seed % 3 else random_fleet_town(seed, most_groups=4) for seed in range(45)]
    return [
        (
            EvacuationModel(compile_evacuation(scenario_of(town).problem).task, Budget()),
            town.get("horizon"),
            best,
        )
        for town in towns
        if (best := best_score(town))
    ]


@pytest.mark.parametrize(
    ("ticks", "districts", "loads", "until"), [(600, 128, 16, 30), (7, 2, 2, 12), (600, 1, 1, 5)]
)
def test_no_prices_lift_a_bound_above_the_best_plan(monkeypatch, ticks, districts, loads, until):
    monkeypatch.setattr(coarse_town, "_MOST_TICKS", ticks)
    monkeypatch.setattr(coarse_town, "_MOST_DISTRICTS", districts)
    monkeypatch.setattr(bound, "_MOST_LOADS", loads)
    monkeypatch.setattr(ascent, "_ROUNDS", 6)
    dice, shares = np.random.default_rng(0), []
    for model, horizon, (lost, cost, _) in solved_towns():
        spare = lost - model.surely_lost(horizon)
        assert model.least_total(horizon, lost) <= cost
        for counts_loss, truth, left in ((False, cost, spare), (True, spare, 0)):
            coarse = bound.CoarseBound(model, horizon, until, Budget(), counts_loss=counts_loss)
            if coarse.losses:
                tried = [*ascent.ascend(coarse, 2 * truth + 1, left, Budget())]
                tried.append(coarse.at(coarse.dearest * dice.uniform(-0.5, 2, len(coarse.losses)), 1e6)[0])
                highest = max(priced.value(left) for priced in tried)
                assert highest <= truth
                shares += [highest / truth] if truth else []
    assert max(shares) > 0.8


def test_a_town_too_large_for_a_tree_gets_both_bounds(monkeypatch):
    """The truck has time for three trips with two people each."""
    monkeypatch.setattr(search, "_SLOW_PRICING", 0)
    monkeypatch.setattr(search, "_HOPELESS_PRICING", 0)
    monkeypatch.setattr(search, "_FEW_PEOPLE", 0)
    monkeypatch.setattr(Incumbent, "finish", lambda *_, **__: None)  # it would use all the time that is left
    town = {
        "kind": "evacuation",
        "roads": [{"from": "a", "to": "b", "seconds": 120}],
        "people": [{"at": "b", "deadline": 18}] * 12,
        "trucks": [{"at": "a", "seats": 2}],
        "shelters": ["a"],
    }
    result = emberplan.solve(scenario_of(town), method="branch-and-price")
    assert (result.nodes, result.lost, result.lost_bound) == (0, 6, 6)
    assert 0.8 * result.cost < result.lower_bound <= result.cost
