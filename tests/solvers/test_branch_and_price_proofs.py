"""The proofs that branch-and-price writes, as the checker sees them; and priorities that lie far apart."""

import json
import random
from dataclasses import replace
from pathlib import Path

import evacuation_truth
import numpy as np
import pytest
from evacuation_scenarios import scenario_of
from task_truth import assert_proves, best_score, problem_of, random_task

import emberplan
from emberplan.core.budget import Budget, OutOfBudgetError
from emberplan.core.claims import Options
from emberplan.domains.pickups import CostCurve
from emberplan.domains.rescue.compiler import compile_rescue
from emberplan.domains.rescue.distance_table import DistanceTable
from emberplan.domains.rescue.generator import FAMILIES, generate
from emberplan.domains.rescue.generator.declaring import with_rules
from emberplan.solvers.branch_and_price import search
from emberplan.solvers.branch_and_price.proof import Branch
from emberplan.solvers.branch_and_price.rescue import solve
from emberplan.solvers.branch_and_price.rescue.problem import Rescue
from emberplan.solvers.routing import windows
from emberplan.solvers.routing.annealing import Annealer
from emberplan.solvers.routing.bounds import DualPrices
from emberplan.solvers.routing.column_generation import ColumnGeneration, Effort, Relaxation
from emberplan.solvers.routing.columns import LEFT_BEHIND
from emberplan.solvers.routing.cuts import Cut
from emberplan.solvers.routing.objective import UNITS, Objective

METHOD = "branch-and-price"
FAULTS = Path(__file__).parents[1] / "data" / "faults"
SPREAD = (1, 1, 1000, 999_999, 1_000_000)


def rescue(seed):
    problem = generate(FAMILIES[seed % len(FAMILIES)], seed=seed, height=4, width=6, trucks=3, people=4)
    problem = with_rules(problem, "mixed", seed, solvable=True) if seed % 3 else problem
    return emberplan.Scenario(name="seeded", kind="rescue", path="", problem=problem)


def town(seed):
    return scenario_of(evacuation_truth.random_town(seed))


def full_proof(scenario, **options):
    made = emberplan.certify(scenario, method=METHOD, **options)
    assert made.why_weaker is None
    assert made.claim["status"] not in ("feasible", "unknown")
    return made


@pytest.mark.parametrize(("draw", "keys"), [(rescue, "keep crowd not_all into"), (town, "keep timetable")])
def test_seeded_scenarios_get_a_full_certificate_with_and_without_a_horizon(draw, keys):
    proofs = []
    for seed in range(32, 66):
        proofs.append(made := full_proof(draw(seed)))
        if seed % 3 == 1 and made.result.length:
            proofs.append(full_proof(draw(seed), horizon=made.result.length - 1))
    text = json.dumps([made.document["proof"] for made in proofs])
    assert all(f'"{key}"' in text for key in keys.split())
    assert {made.claim["status"] for made in proofs} >= {"optimal", "infeasible_within_horizon"}


@pytest.mark.parametrize("draw", [rescue, town])
def test_steps_from_before_the_best_plan_and_from_short_tables_stay_valid(draw, monkeypatch):
    monkeypatch.setattr(Annealer, "good_routes", lambda *_: [])
    monkeypatch.setattr(search, "first_put_off", lambda *_: 2)
    proofs = [full_proof(draw(seed)).document["proof"] for seed in range(52, 66)]
    assert '"split"' in json.dumps(proofs)


def test_a_stopped_run_certifies_the_bounds_that_it_reports(monkeypatch):
    rows = generate("open", seed=5, height=12, width=12, trucks=2, people=9).rows
    keys = {"kind": "rescue", "map": list(rows), "fire": {"spreads_every": 6}, "leave_behind": True}
    claims, price = set(), Branch.price

    def stopping_after(steps):
        def price_or_stop(*arguments):
            if next(steps, None) is None:
                raise OutOfBudgetError("stopped")
            price(*arguments)

        return price_or_stop

    for steps in range(6):
        monkeypatch.setattr(Branch, "price", stopping_after(iter(range(steps))))
        made = emberplan.certify(keys, method=METHOD)
        assert made.why_weaker is None
        claims.add(tuple(made.claim[key] for key in ("status", "lost_bound", "lower_bound_exact")))
    assert len({claim for claim in claims if claim[0] == "feasible"}) > 2


def test_a_row_on_lost_weight_that_stops_binding_leaves_the_master_bounded():
    """One person has no turn, and a price that only the row's penalty allowed."""
    task = compile_rescue(problem_of({"map": ["TP.P"], "leave_behind": True})).task
    problem = Rescue(DistanceTable(task, Budget()), Options(), Budget())
    root = windows.Windows.between(np.array([1, 9]), np.array([5, 5]), np.array([False, True]))
    objective = Objective([person.cost for person in task.people], [0, 0], root)
    generation = ColumnGeneration(
        problem.pricing, problem.fleet, problem.rooms, objective, Effort(), Budget()
    )
    row, ceiling = Cut.losing_at_most(1, [1, 1]), 9 * UNITS
    start = Relaxation(DualPrices(np.array([1.0, 50.0]), {row: 50.0}), [])
    found = generation.solve(root, [row], start, ceiling, lambda _: False, lambda _: ceiling, None)
    assert found.solution.timetable() == (1, LEFT_BEHIND)


@pytest.mark.parametrize("name", ["priority-gives-up", "priority-gives-up-4x4"])
def test_tables_do_not_follow_the_spread_of_the_priorities(name, monkeypatch):
    monkeypatch.setattr(windows, "MAX_ENTRIES", 5_000)
    made = full_proof(FAULTS / f"{name}.yaml")
    if name.endswith("4x4"):
        assert made.result.cost == emberplan.solve(FAULTS / f"{name}.yaml", method="a-star").cost


@pytest.mark.parametrize(
    ("family", "seed", "rules"),
    [
        ("gate", 2, {}),
        ("open", 5, {"exits": ["left", "right"], "fire": {"spreads_every": 6}, "leave_behind": True}),
    ],
)
def test_a_millionfold_spread_takes_small_tables_and_few_nodes(family, seed, rules, monkeypatch):
    monkeypatch.setattr(windows, "MAX_ENTRIES", 5_000)
    dice, rows = (
        random.Random(seed),
        generate(family, seed=seed, height=20, width=20, trucks=3, people=18).rows,
    )
    cells = [(row, col) for row, line in enumerate(rows) for col, cell in enumerate(line) if cell == "P"]
    people = [{"row": row, "col": col, "priority": dice.choice([1, 1, 10**6])} for row, col in cells]
    assert full_proof({"kind": "rescue", "map": list(rows), "people": people} | rules).result.nodes < 50


@pytest.mark.parametrize("seed", range(25))
def test_wide_priorities_in_a_rescue_match_the_brute_force(seed):
    task, dice = random_task(seed), random.Random(seed)

    def weighted(person):
        turns, priority = person.cost.turns, dice.choice(SPREAD)
        costs, slopes = (tuple(priority * n for n in own) for own in (person.cost.costs, person.cost.slopes))
        return replace(person, cost=CostCurve(turns, costs, slopes), weight=priority)

    task = replace(task, people=tuple(map(weighted, task.people)))
    assert_proves(solve, task, best_score(task))


@pytest.mark.parametrize("seed", range(25))
def test_wide_priorities_in_a_town_match_the_brute_force(seed):
    keys, dice = evacuation_truth.random_town(seed), random.Random(seed)
    keys["people"] = [group | {"priority": min(dice.choice(SPREAD), 1000)} for group in keys["people"]]
    result = full_proof(scenario_of(keys)).result
    found = None if result.plan is None else (result.lost, result.cost, result.length)
    assert found == evacuation_truth.best_score(keys)
