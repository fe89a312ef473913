"""The native methods for an evacuation, against the reference answers and a brute force."""

from functools import cache

import pytest
from countdown import Countdown
from evacuation_scenarios import scenario_of
from evacuation_truth import best_score, load_cases, random_fleet_town, random_town
from sweeps import slow

import emberplan
from emberplan.astar import evacuation as a_star
from emberplan.core.budget import Budget
from emberplan.core.claims import Options, Outcome
from emberplan.domains.evacuation.compiler import compile_evacuation
from emberplan.domains.evacuation.referee import score
from emberplan.solvers.branch_and_price import evacuation as branch_and_price
from emberplan.solvers.routing import diving, pricing
from emberplan.solvers.routing.annealing import Annealer

CASES = load_cases()
METHODS = ["a-star", "branch-and-price"]


@cache
def seeded(seed):
    return (town := random_town(seed)), best_score(town)


def proved(town, method, **options):
    result = emberplan.solve(scenario_of(town), method=method, **options)
    assert result.status not in ("feasible", "unknown"), result.reason
    return None if result.plan is None else (result.lost, result.cost, result.length)


@pytest.fixture
def no_annealing(monkeypatch):
    """On towns this small it finds the best plan at once, which would hide a bound that is too high."""
    monkeypatch.setattr(Annealer, "good_routes", lambda *_: [])


@pytest.mark.parametrize("method", METHODS)
def test_reference_answers(method):
    found = {name: proved(town, method) for name, (town, _) in CASES.items()}
    assert found == {name: best for name, (_, best) in CASES.items()}


def test_the_brute_force_gives_the_reference_answers():
    for name, (town, best) in CASES.items():
        assert len(town["people"]) > 5 or best_score(town) == best, name


@pytest.mark.parametrize(
    ("method", "heuristic"), [("a-star", "nearest"), slow("a-star", "zero"), ("branch-and-price", None)]
)
def test_seeded_towns_match_the_brute_force(method, heuristic):
    for seed in range(60):
        town, best = seeded(seed)
        assert proved(town, method, heuristic=heuristic) == best, seed


@pytest.mark.usefixtures("no_annealing")
def test_no_proof_needs_the_annealing():
    for seed in range(50):
        town, best = seeded(seed)
        assert proved(town, "branch-and-price") == best, seed


@pytest.mark.usefixtures("no_annealing")
@pytest.mark.parametrize("waits", [False, True])
def test_pricing_is_exact_enough_with_and_without_waiting(monkeypatch, waits):
    monkeypatch.setattr(pricing.NgRoutePricing, "_waits", lambda *_: waits)
    for seed in range(40):
        town, best = seeded(seed)
        assert proved(town, "branch-and-price") == best, seed


@pytest.mark.parametrize("anneals", [True, False])
def test_real_fleets_match_the_brute_force(request, monkeypatch, anneals):
    if not anneals:
        request.getfixturevalue("no_annealing")
    monkeypatch.setattr(diving, "_FEWEST_PEOPLE", 1 if anneals else 1000)
    monkeypatch.setattr(diving, "_FEWEST_TRUCKS", 1)
    for seed in range(20):
        town = random_fleet_town(seed, most_groups=4)
        assert proved(town, "branch-and-price") == best_score(town), seed


def test_a_group_that_fits_only_the_shelters_together_is_soon_given_up():
    town = {
        "kind": "evacuation",
        "roads": [{"from": "a", "to": place, "seconds": 100} for place in "bcd"],
        "people": [{"at": "b", "count": 4}, {"at": "a"}, {"at": "b"}, {"at": "c", "count": 2}],
        "trucks": [{"at": "a"}, {"at": "d"}],
        "shelters": [{"at": "c", "capacity": 3}, {"at": "d", "capacity": 3}, {"at": "a", "capacity": 2}],
    }
    result = emberplan.solve(scenario_of(town), method="branch-and-price")
    assert (result.status, (result.lost, result.cost, result.length)) == ("optimal", best_score(town))
    assert (result.lost, result.nodes < 100) == (4, True)


def test_diving_and_threads_change_no_answer(monkeypatch):
    monkeypatch.setattr(diving, "_FEWEST_PEOPLE", 1)
    monkeypatch.setattr(diving, "_FEWEST_TRUCKS", 1)
    monkeypatch.setattr(pricing, "_WORTH_THREADS", 1)
    for seed in range(40):
        town, best = seeded(seed)
        assert proved(town, "branch-and-price") == best, seed


@pytest.mark.usefixtures("no_annealing")
@pytest.mark.parametrize("solve", [a_star.solve, branch_and_price.solve], ids=METHODS)
def test_a_run_stopped_at_any_point_has_a_legal_plan_and_true_bounds(solve):
    lost_bounds = cost_bounds = 0
    for seed in range(30):
        town, best = seeded(seed)
        scenario = scenario_of(town)
        compiled, options = compile_evacuation(scenario.problem), Options(horizon=scenario.horizon)
        compiled.task.legs(Budget())
        for checks in (0, 1, 2, 4, 7, 12, 20, 35, 60) if best else ():
            claim = solve(compiled.task, options, Countdown(checks))
            assert claim.outcome is not Outcome.INFEASIBLE, seed
            assert claim.lost_bound <= best[0], seed
            assert (claim.lower_bound or 0) <= best[1], seed
            if claim.plan is not None:
                assert score(scenario.problem, compiled.plan_of(claim.plan), scenario.horizon) == claim.score
            if claim.outcome is Outcome.OPTIMAL:
                assert (claim.score.lost, claim.score.cost, claim.score.length) == best, seed
                break
            lost_bounds, cost_bounds = (
                lost_bounds + bool(claim.lost_bound),
                cost_bounds + bool(claim.lower_bound),
            )
    assert min(lost_bounds, cost_bounds) > 5
