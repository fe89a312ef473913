"""What `staged` gives where it cannot finish: a true bound, and a plan that goes on improving."""

import threading

import pytest
from evacuation_scenarios import scenario_of
from evacuation_truth import best_score, random_fleet_town, random_town

import emberplan
from emberplan.core.budget import Budget
from emberplan.core.claims import Options, Outcome
from emberplan.domains.evacuation.compiler import compile_evacuation
from emberplan.solvers.cpsat.evacuation import lone_tour, staged
from emberplan.solvers.cpsat.evacuation.reach import Reach
from emberplan.solvers.cpsat.staged import prices
from emberplan.solvers.routing.suggestions import Suggestions


@pytest.mark.parametrize("most_steps", [10**6, 150])
def test_a_lone_tours_bound_is_true_and_often_met(most_steps, monkeypatch):
    monkeypatch.setattr(lone_tour, "_MOST_STEPS", most_steps)
    monkeypatch.setattr(lone_tour, "_ROUNDS", 30)
    pairs = []
    for seed in range(90):
        town = (random_town if seed % 3 else random_fleet_town)(seed)
        town |= {"trucks": town["trucks"][:1], "leave_behind": True}
        try:
            task = compile_evacuation(scenario_of(town).problem).task
        except emberplan.ScenarioError:  # a group that only another truck could hold
            continue
        reach, best = Reach(task, town.get("horizon"), Budget()), best_score(town)
        if len(reach.first_pickup) > 2 and best and best[0] == reach.out_of_reach:
            pairs.append((max(lone_tour.rising_bounds(reach, best[1], Budget()), default=0), best[1]))
    assert all(bound <= best for bound, best in pairs)
    assert sum(bound == best for bound, best in pairs) >= 2


def test_plans_are_sought_until_the_time_is_up(monkeypatch):
    stop, search = threading.Event(), Suggestions.good_routes
    budget, best = Budget(600, interrupt=stop), emberplan.solve("ridge")

    def slow_to_find_anything(suggestions):
        yield from [None] * 1000
        yield search(suggestions)
        stop.set()
        budget.check()

    monkeypatch.setattr(Suggestions, "good_routes", lambda *given: search(*given)[:1])
    monkeypatch.setattr(Suggestions, "ever_better_routes", slow_to_find_anything)
    monkeypatch.setattr(staged, "greedy_tours", lambda reach: None)
    monkeypatch.setattr(prices, "_MAX_TURNS", 0)
    claim = staged.solve(compile_evacuation(emberplan.load("ridge").problem).task, Options(), budget)
    assert (claim.outcome, claim.score.cost, stop.is_set()) == (Outcome.FEASIBLE, best.cost, True)
    assert "would not fit" in claim.reason
