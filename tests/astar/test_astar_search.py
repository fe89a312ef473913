"""The default A* as a whole: its effort, its limits, and compiled against interpreted kernels."""

import random
import threading
from dataclasses import replace
from fractions import Fraction

import pytest

from emberplan.adapters.kernel import Kernel
from emberplan.astar import rescue, search
from emberplan.astar.rescue.roads import Roads
from emberplan.core.budget import Budget
from emberplan.core.claims import Options, Outcome, Score
from emberplan.domains.rescue import referee
from emberplan.domains.rescue.generator import FAMILIES, generate
from emberplan.domains.rescue.rules import RescueProblem
from emberplan.solvers.branch_and_price import matching, windows
from emberplan.solvers.branch_and_price.driver import drive

ASSIGNMENT = RescueProblem((".F..P.....", ".F....T...", "..........", "T.......P.", "..FFF....."))
CROSSING = RescueProblem(("TFP.", "..P.", "TFPP"))  # its least distress is 23


def test_the_assignment_takes_at_most_40_nodes():
    claim = rescue.solve(ASSIGNMENT, Options(), Budget())
    assert claim.score == Score(Fraction(166, 15), 17)
    assert 17 <= claim.expanded <= 40


def test_a_better_heuristic_expands_fewer_nodes():
    counts = [
        rescue.solve(ASSIGNMENT, Options(heuristic=name), Budget()).expanded
        for name in ("prices", "nearest", "zero")
    ]
    assert counts == sorted(set(counts))


@pytest.mark.parametrize("family", FAMILIES)
def test_compiled_and_interpreted_kernels_give_the_same_claim(family, monkeypatch):
    problem = generate(family, seed=3, height=6, width=8, trucks=3, people=5)
    claims = []
    for seconds in (float("inf"), 0.0):
        monkeypatch.setattr(Kernel, "interpreted_seconds_left", seconds)
        claims.append(rescue.solve(problem, Options(), Budget()))
    assert claims[0].outcome is Outcome.OPTIMAL
    assert claims[0] == claims[1]


@pytest.mark.parametrize("family", FAMILIES)
def test_any_pickup_orders_are_driven_legally_even_in_a_crowd(family):
    for seed in range(25):
        dice = random.Random(seed)
        problem = generate(family, seed=seed, height=6, width=8, trucks=dice.randint(2, 12), people=8)
        roads = Roads(problem, Budget())
        roads.measure_from_people(Budget())
        tours = [[] for _ in problem.trucks]
        for person in dice.sample(range(8), 8):
            dice.choice(tours).append(person)
        driven = drive(roads, tours, Budget())
        own_score = Score(roads.distress(driven.pickup_turns(roads)), driven.length)
        assert referee.score(problem, roads.spell(driven.paths)) == own_score


def test_an_interrupt_returns_the_best_plan_with_a_true_bound():
    problem = generate("open", seed=5, height=30, width=30, trucks=3, people=20)
    interrupt = threading.Event()
    budget = Budget(interrupt=interrupt, on_progress=lambda progress: progress.cost and interrupt.set())
    stopped = rescue.solve(problem, Options(), budget)
    assert (stopped.outcome, stopped.reason) == (Outcome.FEASIBLE, "interrupted")
    assert referee.score(problem, stopped.plan) == stopped.score
    assert stopped.lower_bound <= rescue.solve(problem, Options(), Budget()).score.cost <= stopped.score.cost


@pytest.mark.parametrize(("module", "limit"), [(windows, "MAX_ENTRIES"), (matching, "MAX_NODES")])
def test_a_table_that_would_not_fit_ends_the_proof_but_keeps_the_plan(module, limit, monkeypatch):
    monkeypatch.setattr(module, limit, 1)
    claim = rescue.solve(CROSSING, Options(), Budget())
    assert claim.outcome is Outcome.FEASIBLE
    assert "too" in claim.reason
    assert claim.lower_bound <= 23 <= referee.score(CROSSING, claim.plan).cost


def test_the_plain_search_stops_at_its_memory_limit(monkeypatch):
    monkeypatch.setattr(search, "MAX_STATES", 50)
    claim = rescue.solve(CROSSING, Options(heuristic="nearest"), Budget())
    assert (claim.outcome, claim.plan) == (Outcome.UNKNOWN, None)
    assert "memory limit" in claim.reason
    assert 0 < claim.lower_bound <= 23


def test_the_seed_changes_no_proved_score():
    problem = generate("depot", seed=1, height=9, width=12, trucks=5, people=8)
    options = Options()
    assert len({rescue.solve(problem, replace(options, seed=seed), Budget()).score for seed in range(4)}) == 1
