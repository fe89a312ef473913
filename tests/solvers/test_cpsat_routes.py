"""Queues at gates, lists of whole routes and tours, held against true scores on small tasks."""

from dataclasses import replace

import pytest
from task_truth import assert_proves, best_score, random_task

from emberplan.core.budget import Budget
from emberplan.core.claims import Options
from emberplan.domains.rescue.compiler import compile_rescue
from emberplan.domains.rescue.generator import generate
from emberplan.domains.rescue.rules import RescueProblem
from emberplan.solvers.cpsat.engine import Engine
from emberplan.solvers.cpsat.rescue import scheduling, sifting, staged
from emberplan.solvers.cpsat.rescue.column_generation import rising_bounds
from emberplan.solvers.cpsat.rescue.distances import DistanceTable
from emberplan.solvers.cpsat.rescue.driving import Driver
from emberplan.solvers.cpsat.rescue.dual_prices import RoundedCosts
from emberplan.solvers.cpsat.rescue.enumeration import routes_within
from emberplan.solvers.cpsat.rescue.first_guess import annealed_schedule, greedy_schedule
from emberplan.solvers.cpsat.rescue.gates import GatedTable
from emberplan.solvers.cpsat.rescue.restricted_models import RestrictedModels
from emberplan.solvers.cpsat.rescue.schedules import schedule_value

GATED = [("TF.P", "T...", "FFP."), (".TFP", "T...", ".TFP"), ("TT.P", "FFFF", "T..P"), ("TFP.", "TP.P")]


def task_of(*rows):
    return compile_rescue(RescueProblem(rows)).task


@pytest.fixture
def no_heuristic_plans(monkeypatch):
    monkeypatch.setattr(Driver, "_attempt", lambda *_: None)


@pytest.mark.parametrize(("may_follow", "turns"), [(True, [4, 5, 6]), (False, [4, 6, 8])])
def test_trucks_pass_a_gate_one_at_a_time(may_follow, turns):
    task = replace(task_of(".TFF", "T..P", ".TFF"), may_follow=may_follow)
    table = GatedTable(task, None, Budget())
    assert sorted(table.arrival(truck, 1, 0) for truck in table.trucks) == turns


def test_trucks_with_a_way_round_do_not_queue():
    assert GatedTable(task_of("T..P", ".F..", "T..P"), None, Budget()).queues == []


@pytest.mark.parametrize("rows", GATED)
@pytest.mark.parametrize("may_follow", [True, False])
def test_queues_leave_the_true_optimum(rows, may_follow, no_heuristic_plans):
    task = replace(task_of(*rows), may_follow=may_follow)
    assert GatedTable(task, None, Budget()).queues
    assert_proves(staged.solve, task, best_score(task))


@pytest.mark.parametrize("seed", range(30, 50))
@pytest.mark.parametrize("tuning", [(sifting, "_FEW_ROUTES", 0), (scheduling, "_MAX_PARTITION", -1)])
def test_sifted_routes_and_legs_each_give_the_true_answer(seed, tuning, monkeypatch, no_heuristic_plans):
    monkeypatch.setattr(*tuning)
    task = random_task(seed)
    assert_proves(staged.solve, task, best_score(task))


def partitions(routes, trucks, people, cost):
    """Every choice of a route for each truck that fetches each person once, within the cost."""
    if not trucks:
        yield from [()] * (not people)
        return
    for route in routes:
        if route.truck == trucks[0] and people.issuperset(route.people) and route.cost <= cost:
            rests = partitions(routes, trucks[1:], people - set(route.people), cost - route.cost)
            yield from ((route, *rest) for rest in rests)


@pytest.mark.parametrize("seed", range(6))
def test_sifting_drops_routes_but_none_of_a_cheap_schedule(seed, monkeypatch):
    monkeypatch.setattr(sifting, "_FEW_ROUTES", 0)
    task = compile_rescue(generate("open", seed=seed, height=9, width=9, trucks=3, people=9)).task
    table = DistanceTable(task, None, Budget())
    *_, prices = rising_bounds(RoundedCosts(table, 0), 20, Budget())
    limit = schedule_value(table, annealed_schedule(table, greedy_schedule(table), Budget())).cost
    limit += 4 * task.scale
    routes = routes_within(prices, limit, None, Budget())
    used = {
        route for choice in partitions(routes, table.trucks, set(table.people), limit) for route in choice
    }
    assert set() < used <= set(sifting.sifted(routes, prices, limit, Budget())) < set(routes)


def tours_may_end_by(task, horizon):
    budget = Budget()
    models = RestrictedModels(GatedTable(task, None, budget), Engine(Options(), budget), budget)
    return models.tours_may_end_by(horizon)


@pytest.mark.parametrize("seed", range(12))
def test_tours_never_rule_out_the_length_of_a_plan(seed):
    task = replace(random_task(seed), may_leave_behind=False)
    lengths = (turns for turns in range(1, 12) if best_score(task, turns))
    assert tours_may_end_by(task, next(lengths, 1)) or not best_score(task, 11)


def test_one_trucks_tour_gives_its_least_length():
    task = task_of("P..P", ".T..", "P..P")
    least = next(turns for turns in range(20) if best_score(task, turns))
    assert tours_may_end_by(task, least)
    assert not tours_may_end_by(task, least - 1)
