"""CP-SAT and the two baselines for routes, against Bellman-Ford by steps."""

import threading
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from ortools.sat.python import cp_model

import emberplan
from emberplan.core.budget import Budget
from emberplan.core.claims import Claim, Options, Outcome, Score
from emberplan.core.terrain import Terrain
from emberplan.domains.route.referee import score
from emberplan.domains.route.rules import COST_MODELS, MICRO, Costs, RouteProblem
from emberplan.models.route import Flow
from emberplan.solvers.cpsat import route as cpsat
from emberplan.solvers.local_search.route import annealing, greedy

SOLVERS = [cpsat, greedy, annealing]


def trip(heights, *, closed=None, start=(0, 0), goal=None, size=(10.0, 10.0), model="slope", **placing):
    heights = np.array(heights, dtype=float)
    rows, columns = heights.shape
    return RouteProblem(
        terrain=Terrain(heights=heights, cell_widths=np.full(rows, size[0]), cell_height=size[1], **placing),
        closed=np.zeros(heights.shape, bool) if closed is None else closed,
        start=start,
        goal=goal or (rows - 1, columns - 1),
        costs=Costs(model=model),
    )


def rough(seed, side=7, scale=1.0, closed_share=0.12):
    chance = np.random.default_rng(seed)
    closed = chance.random((side, side)) < closed_share
    closed[0, 0] = closed[-1, -1] = False
    heights = chance.integers(0, 11, (side, side)) * scale
    size, model = (10 * scale, (10 + seed % 2 * 3) * scale), list(COST_MODELS)[seed % 3]
    return trip(heights, closed=closed, size=size, model=model, corner=(5, 9), stride=2)


def truth(problem, horizon=None):
    """The best score, from the least cost of reaching each cell in exactly 0, 1, 2, ... steps."""
    steps_from = {cell: list(problem.steps_from(cell)) for cell in np.ndindex(problem.closed.shape)}
    layer, arrivals = {problem.start: 0}, []
    for steps in range(problem.closed.size if horizon is None else horizon + 1):
        if problem.goal in layer:
            arrivals.append(Score(Fraction(layer[problem.goal], MICRO), steps))
        layer, before = {}, layer
        for cell, so_far in before.items():
            for beside, cost in steps_from[cell]:
                layer[beside] = min(so_far + cost, layer.get(beside, so_far + cost))
    return min(arrivals, default=None)


def refereed(solver, problem, **options):
    claim = solver.solve(problem, Options(**options), Budget(20))
    if claim.plan is not None:
        assert score(problem, claim.plan, options.get("horizon")) == claim.score
    return claim


@pytest.mark.parametrize("seed", range(24))
def test_every_solver_against_bellman_ford_as_the_horizon_tightens(seed):
    problem, horizon = rough(seed), None
    while True:
        best = truth(problem, horizon)
        proved = refereed(cpsat, problem, horizon=horizon)
        assert (proved.outcome, proved.score) == (Outcome.OPTIMAL if best else Outcome.INFEASIBLE, best)
        assert proved.reason is None
        for baseline in (greedy, annealing):
            claim = refereed(baseline, problem, horizon=horizon)
            assert claim.outcome is (Outcome.FEASIBLE if best else Outcome.INFEASIBLE)
            assert best is None or claim.score >= best
        if best is None:
            return
        horizon = best.length - 1


@pytest.mark.parametrize("scale", [1e-7, 1e3, 1e7])
@pytest.mark.parametrize("seed", range(3))
def test_cpsat_is_exact_for_tiny_and_vast_costs(seed, scale):
    problem = rough(seed, side=5, scale=scale, closed_share=0)
    claim = refereed(cpsat, problem)
    assert (claim.outcome, claim.score) == (Outcome.OPTIMAL, truth(problem))


def test_cpsat_breaks_ties_by_steps():
    # Cells so small that every step rounds to nothing, and a wall that forces a detour.
    closed = np.zeros((7, 7), bool)
    closed[1:, 3] = True
    problem = trip(np.zeros((7, 7)), closed=closed, start=(6, 0), size=(1e-7, 1e-7))
    assert refereed(cpsat, problem).score == truth(problem) == Score(Fraction(0), 14)


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_trip_to_the_start_has_no_steps(solver):
    claim = refereed(solver, trip(np.zeros((3, 3)), start=(2, 2)), horizon=0)
    assert (claim.plan, claim.score) == (((2, 2),), Score(Fraction(0), 0))


@pytest.mark.parametrize("solver", SOLVERS)
def test_an_interrupt_stops_it(solver):
    interrupt = threading.Event()
    interrupt.set()
    claim = solver.solve(rough(0), Options(), Budget(interrupt=interrupt))
    assert (claim.outcome, claim.reason) == (Outcome.UNKNOWN, "interrupted")


@pytest.mark.parametrize(("solver", "stage"), [(cpsat, "proving the fewest steps"), (annealing, "annealing")])
def test_a_late_interrupt_keeps_the_route(solver, stage):
    problem, interrupt = trip([[0, 50, 0], [0, 50, 0], [0, 0, 0]], goal=(0, 2)), threading.Event()
    budget = Budget(interrupt=interrupt, on_progress=lambda now: now.stage == stage and interrupt.set())
    claim = solver.solve(problem, Options(), budget)
    assert (claim.outcome, claim.reason) == (Outcome.FEASIBLE, "interrupted")
    assert score(problem, claim.plan) == claim.score


def test_cpsat_refuses_a_large_raster_unless_a_horizon_narrows_it():
    problem = trip(np.zeros((300, 300)), start=(100, 100), goal=(103, 100))
    claim = refereed(cpsat, problem)
    assert claim.outcome is Outcome.UNKNOWN
    assert "90,000 open cells" in claim.reason
    assert cpsat.is_too_large(problem, None)
    assert not cpsat.is_too_large(problem, 5)
    assert refereed(cpsat, problem, horizon=5).score == Score(Fraction(30), 3)


def test_the_exported_model_has_the_least_cost():
    problem, solver = rough(1, closed_share=0), cp_model.CpSolver()
    assert solver.solve(cpsat.plain_model(problem, 12)) == cp_model.OPTIMAL
    assert round(solver.objective_value) == truth(problem, 12).cost * MICRO


@pytest.mark.parametrize(
    ("forced", "horizon", "is_possible"),
    [
        ({"sa": 1, "ab": 1, "bg": 1}, 3, True),
        ({"sa": 1, "ab": 1, "bg": 1}, 2, False),  # too many steps
        ({"sa": 0}, None, False),  # never sets out
        ({"ab": 0, "ag": 0}, None, False),  # stops half way
        ({"ab": 1, "ba": 1, "ag": 1}, None, False),  # leaves a cell twice
    ],
)
def test_each_constraint_forbids_what_it_should(forced, horizon, is_possible):
    cells = {name: (0, column) for column, name in enumerate("sabg")}
    steps = {name: (cells[name[0]], cells[name[1]]) for name in ("sa", "ab", "ba", "ag", "bg")}
    model = cp_model.CpModel()
    flow = Flow(model, dict.fromkeys(steps.values(), 1), cells["s"], cells["g"], horizon)
    for name, value in forced.items():
        model.add(flow.taken[steps[name]] == value)
    assert cp_model.CpSolver().solve(model) == (cp_model.OPTIMAL if is_possible else cp_model.INFEASIBLE)


def test_annealing_improves_on_greedy_and_repeats_itself():
    problem = replace(rough(0, side=16, closed_share=0), costs=Costs(model="tobler"))
    first, annealed, best = refereed(greedy, problem), refereed(annealing, problem, seed=3), truth(problem)
    assert annealed.score.cost - best.cost < (first.score.cost - best.cost) / 2
    assert annealed == refereed(annealing, problem, seed=3)
    assert annealed.steps > 0
    assert first.expanded >= first.score.length


@pytest.mark.parametrize(("horizon", "is_hurried"), [(None, True), (3, False)])
def test_check_hurries_the_native_solver_only_when_cpsat_must_refuse(stand_in, horizon, is_hurried):
    granted = []

    def native(problem, options, budget):
        granted.append(budget.remaining)
        return Claim(Outcome.UNKNOWN)

    stand_in("route", native=native)
    scenario = replace(emberplan.load("pocket"), problem=trip(np.zeros((300, 300))))
    assert emberplan.check(scenario, horizon=horizon).verdict == "inconclusive"
    assert (granted[0] <= 1) == is_hurried
