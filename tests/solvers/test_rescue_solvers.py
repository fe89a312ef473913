"""All four rescue methods against the reference answers and the brute force."""

import csv
import threading
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest
import rescue_truth
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sweeps import quick_slice, slow

from emberplan.checking.compiling import solve_compiled
from emberplan.core.budget import Budget
from emberplan.core.claims import Options, Outcome, Score
from emberplan.domains.rescue import referee
from emberplan.domains.rescue.generator import FAMILIES, generate
from emberplan.domains.rescue.rulebook import rulebook_of
from emberplan.domains.rescue.rules import RescueProblem
from emberplan.kinds import KINDS

LADDER = Path(__file__).parents[2] / "benchmarks" / "ladder"
CASES = {case.name: case for case in rescue_truth.load_cases()}
SMALL_CASES = [name for name, case in CASES.items() if case.front is not None]
PLANNING = KINDS["rescue"].planning
METHODS = {method.name: method for method in PLANNING.methods}
MAIN_SOLVERS = list(METHODS)
SOLVERS = [*MAIN_SOLVERS, "nearest", "zero"]

# (height, width, trucks, people) that the brute force answers in a small part of a second.
SIZES = [(3, 5, 2, 4), (3, 4, 3, 3), (5, 5, 2, 3), (3, 6, 2, 4), (2, 6, 3, 2), (5, 6, 1, 5), (3, 3, 4, 2)]


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
    )


def run(solver, problem, horizon=None, budget=None):
    options = Options(horizon=horizon, heuristic=None if solver in METHODS else solver)
    solve = METHODS.get(solver, METHODS["a-star"]).solve
    return solve_compiled(PLANNING, solve, problem, options, budget or Budget(60))


def assert_honest(claim, problem, best, horizon=None):
    """Nothing in the claim is false, however little it says."""
    assert (claim.plan is not None) == (claim.outcome in (Outcome.OPTIMAL, Outcome.FEASIBLE))
    if claim.plan is not None:
        assert referee.score(problem, claim.plan, horizon) == claim.score
        assert best is not None
        assert claim.score == best if claim.outcome is Outcome.OPTIMAL else claim.score >= best
    if claim.outcome is Outcome.INFEASIBLE:
        assert best is None
    if claim.lower_bound is not None and best is not None:
        assert claim.lower_bound <= best.cost
    if claim.outcome in (Outcome.FEASIBLE, Outcome.UNKNOWN):
        assert claim.reason


def assert_proves(solver, problem, best, horizon=None):
    claim = run(solver, problem, horizon)
    expected = Outcome.INFEASIBLE if best is None else Outcome.OPTIMAL
    assert (claim.outcome, claim.score) == (expected, best), f"{solver}, horizon {horizon}, {problem}"
    assert_honest(claim, problem, best, horizon)
    if best is not None:
        assert claim.lower_bound == best.cost


def generated(family, seed, size, solvable=True):
    height, width, trucks, people = size
    return generate(
        family, seed=seed, height=height, width=width, trucks=trucks, people=people, solvable=solvable
    )


@st.composite
def scribbles(draw):
    """Any small grid at all: split ground, closed exits, no trucks, no people."""
    height, width = draw(st.integers(1, 4)), draw(st.integers(1, 5))
    units = "T" * draw(st.sampled_from([2, 3, 1, 0])) + "P" * draw(st.integers(0, 3))
    letters = draw(st.permutations((units + "F" * draw(st.integers(0, 6)) + "." * 20)[: height * width]))
    return RescueProblem(tuple("".join(letters[row * width : (row + 1) * width]) for row in range(height)))


def assert_matches_the_brute_force(problem, data):
    """With no horizon, and with one at or beside a point where the answer changes."""
    problem = replace(problem, charge_pickup_turn=data.draw(st.booleans(), label="charge_pickup_turn"))
    edges = [point.length for point in rescue_truth.front(problem)] or [5]
    near_edges = [max(0, edge + shift) for edge in edges for shift in (0, -1, 1)]
    for horizon in (None, data.draw(st.sampled_from(near_edges), label="horizon")):
        for solver in SOLVERS if len(problem.trucks) < 3 else MAIN_SOLVERS:
            assert_proves(solver, problem, rescue_truth.optimum(problem, horizon), horizon)


@cache
def jams(seeds):
    """Generated maps on which collisions change the distress, and those on which they change the length."""
    distress, length = [], []
    for family in ("gate", "depot", "ties"):
        for seed in range(seeds):
            problem = generated(family, seed, SIZES[seed % 4 == 3])
            real, relaxed = rescue_truth.optimum(problem), rescue_truth.optimum(problem, collisions=False)
            if real != relaxed:
                (length if real.cost == relaxed.cost else distress).append(problem)
    return distress, length


def ladder_map(rung):
    with (LADDER / "expected.csv").open(encoding="utf-8", newline="") as file:
        (row,) = (row for row in csv.DictReader(file) if row["name"].startswith(rung))
    drawing = (LADDER / f"{row['name']}.yaml").read_text(encoding="utf-8").partition("map: |")[2]
    return RescueProblem(tuple(drawing.split())), Score(Fraction(row["distress"]), int(row["length"]))


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("name", quick_slice(SMALL_CASES, 2))
def test_reference_answers(name, solver):
    assert_proves(solver, CASES[name].problem, CASES[name].best)


@pytest.mark.parametrize("solver", [*MAIN_SOLVERS, "nearest"])
@pytest.mark.parametrize("name", quick_slice(SMALL_CASES, 5))
def test_reference_fronts_at_and_just_before_each_horizon(name, solver):
    case = CASES[name]
    horizons = {max(0, point.length - early) for point in case.front for early in (0, 1)} or {0, 12}
    for horizon in sorted(horizons):
        assert_proves(solver, case.problem, rescue_truth.best_within(case.front, horizon), horizon)


@pytest.mark.parametrize(
    "solver", ["a-star", "branch-and-price", "staged"]
)  # too long a tour for whole-model
def test_distress_too_fine_for_64_bits_is_still_exact(solver):
    case = CASES["huge-denominator"]
    assert case.best.cost.denominator > 2**64
    assert_proves(solver, case.problem, case.best)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("name", ["assignment", "edge-no-people", "edge-adjacent", "crossing-02", "tie-02"])
def test_charging_the_pickup_turn_adds_the_rates(name, solver):
    problem, best = CASES[name].problem, CASES[name].best
    charged = Score(
        best.cost + sum(rulebook_of(problem).rate(person, 1) for person in range(len(problem.people))),
        best.length,
    )
    assert_proves(solver, replace(problem, charge_pickup_turn=True), charged)


@pytest.mark.parametrize("solver", SOLVERS)
def test_the_largest_horizon_changes_nothing(solver):
    assert_proves(solver, CASES["horizon-08"].problem, CASES["horizon-08"].best, horizon=100_000)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("examples", [3, slow(12)])
def test_generated_maps_match_the_brute_force(family, examples):
    @seeded(examples)
    @given(seed=st.integers(0, 10**6), size=st.sampled_from(SIZES), data=st.data())
    def try_maps(seed, size, data):
        assert_matches_the_brute_force(generated(family, seed, size), data)

    try_maps()


@pytest.mark.parametrize("examples", [25, slow(80)])
def test_arbitrary_grids_match_the_brute_force(examples):
    seeded(examples)(given(problem=scribbles(), data=st.data())(assert_matches_the_brute_force))()


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("family", FAMILIES)
def test_unsolvable_maps_are_proved_so(family, solver):
    for seed, size in enumerate(SIZES):
        assert_proves(solver, generated(family, seed, size, solvable=False), None)


@pytest.mark.slow
def test_the_families_hold_maps_where_collisions_change_each_objective():
    distress, length = jams(40)
    assert len(distress) >= 10
    assert len(length) >= 3


@pytest.mark.parametrize("solver", MAIN_SOLVERS)
@pytest.mark.parametrize("seeds", [12, slow(40)])
def test_maps_where_collisions_matter_match_the_brute_force(solver, seeds):
    distress, length = jams(seeds)
    assert distress
    assert length
    for problem in distress + length:
        assert_proves(solver, problem, rescue_truth.optimum(problem))


@pytest.mark.parametrize("solver", MAIN_SOLVERS)
@pytest.mark.parametrize(
    "rung", quick_slice(["r01a", "r01b", "r01c", "r02a", "r02b", "r03a", "j01a", "j01b", "j02a"], 3)
)
def test_small_ladder_rungs(rung, solver):
    assert_proves(solver, *ladder_map(rung))


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("why", ["time limit", "interrupted"])
@pytest.mark.parametrize("horizon", [None, 70])
def test_a_budget_spent_at_the_start_gives_an_honest_claim(horizon, why, solver):
    problem, best = ladder_map("r06a" if solver == "a-star" else "r07a")
    interrupt = threading.Event()
    interrupt.set()
    budget = Budget(interrupt=interrupt) if why == "interrupted" else Budget(1e-9)
    claim = run(solver, problem, horizon, budget)
    assert_honest(claim, problem, best, horizon)
    assert claim.outcome in (Outcome.FEASIBLE, Outcome.UNKNOWN)
    assert why in claim.reason


class Fuse(threading.Event):
    """An interrupt that comes after the solver has looked for it so many times."""

    def __init__(self, looks):
        super().__init__()
        self.looks = looks

    def is_set(self):
        self.looks -= 1
        return self.looks < 0


@pytest.mark.parametrize("solver", [*MAIN_SOLVERS, "nearest"])
@pytest.mark.parametrize(
    ("name", "horizon"),
    [("crossing-08", None), ("queue-08", None), ("tie-02", None), ("horizon-08", 14), ("horizon-08", 11)],
)
def test_an_interrupt_at_any_point_gives_an_honest_claim(name, horizon, solver):
    problem, best = CASES[name].problem, rescue_truth.best_within(CASES[name].front, horizon)
    looks = 0
    while True:
        fuse = Fuse(looks)
        assert_honest(run(solver, problem, horizon, Budget(60, interrupt=fuse)), problem, best, horizon)
        if fuse.looks >= 0:
            break
        looks += 1 + looks // 2
