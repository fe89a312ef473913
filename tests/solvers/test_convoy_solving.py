"""CP-SAT, the parity argument and the generator, against breadth-first search and published figures."""

import random
import threading
from itertools import permutations

import pytest
from convoy_truth import distances
from ortools.sat.python import cp_model

import emberplan
from emberplan.core.budget import Budget
from emberplan.core.claims import Options, Outcome
from emberplan.domains.convoy.parity import explain_no_plan
from emberplan.domains.convoy.referee import score
from emberplan.domains.convoy.rules import ConvoyProblem
from emberplan.solvers.cpsat.convoy import plain_model, solve
from emberplan.solvers.cpsat.convoy.swaps import disproof

SHAPES = [(1, 1), (1, 2), (1, 4), (5, 1), (2, 2), (2, 3), (3, 2)]


def any_goal(height, width):
    return tuple(random.Random(width).sample(range(height * width), height * width))


def test_the_truth_matches_the_published_figures():
    found = distances(3, (1, 2, 3, 4, 5, 0))
    assert (len(found), max(found.values()), found[4, 5, 0, 1, 2, 3]) == (360, 21, 21)


@pytest.mark.parametrize(("height", "width"), SHAPES)
def test_both_parity_arguments_on_every_board(height, width):
    goal = any_goal(height, width)
    for start in permutations(goal):
        problem, reachable = ConvoyProblem(height, width, start, goal), start in distances(width, goal)
        assert (explain_no_plan(problem) is None) == (disproof(problem) is None) == reachable


@pytest.mark.parametrize(("height", "width"), SHAPES)
def test_cpsat_and_its_exported_model_find_the_fewest_moves(height, width):
    goal = any_goal(height, width)
    by_depth = {moves: start for start, moves in distances(width, goal).items()}
    for moves, start in by_depth.items():
        problem = ConvoyProblem(height, width, start, goal)
        claim = solve(problem, Options(horizon=moves), Budget())
        assert (claim.outcome, score(problem, claim.plan).length) == (Outcome.OPTIMAL, moves)
        if moves in (1, 2, 6, 9):
            assert solve(problem, Options(horizon=moves - 1), Budget()).outcome is Outcome.INFEASIBLE
            solver = cp_model.CpSolver()
            assert solver.solve(plain_model(problem, moves - 1)) == cp_model.INFEASIBLE
            assert solver.solve(plain_model(problem, moves + 3)) == cp_model.OPTIMAL
            assert solver.objective_value == moves


def test_an_interrupted_run_gives_the_first_length_not_ruled_out():
    interrupt = threading.Event()
    budget = Budget(interrupt=interrupt, on_progress=lambda now: now.lower_bound == 25 and interrupt.set())
    claim = solve(emberplan.load("sort-hardest").problem, Options(), budget)
    assert (claim.outcome, claim.lower_bound, claim.reason) == (Outcome.UNKNOWN, 25, "interrupted")


@pytest.mark.parametrize(("name", "moves"), [("sort-narrow", 21), ("sort-ring", 5), ("sort-swapped", None)])
def test_cross_check(name, moves):
    checked = emberplan.check(name)
    assert (checked.verdict, [result.length for result in checked.results]) == ("agree", [moves, moves])
    assert moves or all("1 pair of trucks is" in result.reason for result in checked.results)


def test_horizon():
    sweep = emberplan.sweep_horizon("sort-ring")
    assert (sweep.verdict, sweep.first_feasible, sweep.first_optimal) == ("agree", 5, 5)


@pytest.mark.parametrize("solvable", [True, False])
@pytest.mark.parametrize(("rows", "cols"), [(1, 3), (4, 1), (2, 3), (3, 3), (3, 4), (6, 6)])
def test_generated_files_read_back(tmp_path, rows, cols, solvable):
    for made in emberplan.generate(
        "convoy", count=min(8, rows * cols), rows=rows, cols=cols, solvable=solvable, out=tmp_path
    ):
        assert emberplan.load(made.path).problem == made.problem
        assert (disproof(made.problem) is None) == solvable
