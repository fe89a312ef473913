"""Both parking solvers, the model and the referee, against brute force."""

import itertools
import math
import subprocess
import sys
import threading
from collections import Counter

import numpy as np
import pytest
from ortools.sat.python import cp_model

from emberplan.adapters.kernel import Kernel
from emberplan.core.budget import Budget
from emberplan.core.claims import Options, Outcome
from emberplan.core.errors import IllegalPlanError
from emberplan.domains.parking import referee
from emberplan.domains.parking.rules import ParkingProblem
from emberplan.domains.parking.trace import Start
from emberplan.solvers.cpsat import parking as cpsat
from emberplan.solvers.local_search import parking as min_conflicts
from emberplan.solvers.local_search.parking import lot as lots

PUBLISHED_COUNTS = {1: 1, 2: 0, 3: 0, 4: 2, 5: 10, 6: 4, 7: 40, 8: 92}  # OEIS A000170


def met(board, row, column):
    return sum(at != row and abs(taken - column) in (0, abs(at - row)) for at, taken in enumerate(board))


def conflicts(board):
    return sum(met(board, row, column) for row, column in enumerate(board)) // 2


def best_columns(board, row, size):
    counts = [met(board, row, column) for column in range(size)]
    return [column for column, count in enumerate(counts) if count == min(counts)]


def run(size, budget=None, **options):
    return min_conflicts.solve(ParkingProblem(size), Options(**options), budget or Budget())


def assert_drawn_from(seen, chances):
    """A chi-squared test, with the bar five standard deviations up."""
    assert set(seen) <= set(chances)
    total, freedom = seen.total(), len(chances) - 1
    statistic = sum((seen[key] - total * chance) ** 2 / (total * chance) for key, chance in chances.items())
    assert statistic <= freedom + 5 * math.sqrt(2 * freedom) + 1e-9


@pytest.fixture
def compiled(monkeypatch):
    monkeypatch.setattr(Kernel, "interpreted_seconds_left", 0.0)
    return lots.advance.sized(1, Budget())


def generator(seed):
    return np.random.Generator(np.random.PCG64(seed))


@pytest.mark.parametrize("size", [1, 2, 3, 4, 5])
def test_the_referee_names_the_first_conflict_of_every_board(size):
    for board in itertools.product(range(size), repeat=size):
        pairs = ((above, row) for row in range(size) for above in range(row))
        first = next(((a, b) for a, b in pairs if abs(board[a] - board[b]) in (0, b - a)), None)
        if first is None:
            assert referee.score(ParkingProblem(size), board).cost == 0
            continue
        with pytest.raises(IllegalPlanError) as broken:
            referee.score(ParkingProblem(size), board)
        a, b = first
        line = "column" if board[a] == board[b] else "diagonal"
        assert f"{a, board[a]} and {b, board[b]} share a {line}" in str(broken.value)


@pytest.mark.parametrize(
    "plan", [(1, 3, 0), (1, 3, 0, 2, 4), (1, 3, 0, -2), (1, 3, 0, 10**30), (1, 3, 0, 2.0)]
)
def test_the_referee_refuses_what_is_no_board(plan):
    with pytest.raises(IllegalPlanError, match=r"number of CCVs|outside"):
        referee.score(ParkingProblem(4), plan)


@pytest.mark.parametrize("size", PUBLISHED_COUNTS)
def test_the_model_has_the_published_number_of_solutions(size):
    class Tally(cp_model.CpSolverSolutionCallback):
        count = 0

        def on_solution_callback(self):
            self.count += 1

    solver, tally = cp_model.CpSolver(), Tally()
    solver.parameters.enumerate_all_solutions = True
    solver.solve(cpsat.plain_model(ParkingProblem(size), None), tally)
    assert tally.count == PUBLISHED_COUNTS[size]


def test_cpsat_builds_no_model_that_would_not_fit():
    claim = cpsat.solve(ParkingProblem(10**7), Options(), Budget())
    assert (claim.outcome, claim.model_size) == (Outcome.UNKNOWN, None)
    assert "would not fit" in claim.reason


@pytest.mark.parametrize("start", ["random", "greedy"])
@pytest.mark.parametrize("size", [3, 6, 8, 17])
def test_each_traced_repair_is_as_assigned(size, start, compiled):
    for seed in range(3):
        for event in run(size, seed=seed, start=start, trace=True).trace.events:
            if isinstance(event, Start):
                board = list(event.board)
                if start == "greedy":
                    assert all(board[row] in best_columns(board[:row], row, size) for row in range(size))
            else:
                assert board[event.row] == event.old_column
                assert met(board, event.row, event.old_column) > 0
                assert event.conflicts_by_column == tuple(met(board, event.row, at) for at in range(size))
                assert event.new_column in best_columns(board, event.row, size)
                board[event.row] = event.new_column
            assert event.conflicts == conflicts(board)


@pytest.mark.parametrize(("size", "repairs"), [(4, 0), (8, 0), (8, 3), (30, 0), (30, 14), (30, 25)])
def test_a_repair_draws_its_ccv_and_its_column_uniformly(size, repairs, compiled):
    lot, chance = lots.Lot.empty(size), generator(1)
    compiled(lot, chance, False, repairs, 10**9)
    board = lot.column_of.tolist()
    rows = [row for row in range(size) if met(board, row, board[row])]
    best = {row: best_columns(board, row, size) for row in rows}
    seen = Counter()
    for _ in range(4000):
        copy = lots.Lot(*(array.copy() for array in lot))
        compiled(copy, chance, False, repairs + 1, 10**9)
        row = int(copy.tally[lots.MOVED_ROW])
        seen[row, int(copy.column_of[row])] += 1
    assert_drawn_from(seen, {(row, at): 1 / len(rows) / len(best[row]) for row in rows for at in best[row]})


@pytest.mark.parametrize("greedy", [False, True])
def test_a_start_has_the_right_chances(greedy, compiled):
    chances = {(): 1.0}
    for row in range(4):
        choices = {board: best_columns(board, row, 4) if greedy else range(4) for board in chances}
        chances = {(*b, at): chances[b] / len(choices[b]) for b in chances for at in choices[b]}
    seen, chance = Counter(), generator(0)
    for _ in range(5000):
        lot = lots.Lot.empty(4)
        compiled(lot, chance, greedy, 0, 10**9)
        seen[tuple(lot.column_of.tolist())] += 1
    assert_drawn_from(seen, chances)


def test_eight_are_parked_for_a_thousand_seeds(compiled):
    plans = {run(8, seed=seed).plan for seed in range(1000)}
    assert None not in plans
    assert [conflicts(plan) for plan in plans] == [0] * PUBLISHED_COUNTS[8]


@pytest.mark.parametrize("start", ["random", "greedy"])
@pytest.mark.parametrize("size", [6, 100])
def test_a_seed_gives_one_run_however_it_is_made(size, start, monkeypatch):
    runs = set()
    for seconds, trace, cells in itertools.product((0.0, math.inf), (False, True), (7, 10**6)):
        monkeypatch.setattr(Kernel, "interpreted_seconds_left", seconds)
        monkeypatch.setattr(min_conflicts.driver, "_CELLS_PER_SLICE", cells)
        claim = run(size, seed=5, start=start, trace=trace)
        runs.add((claim.plan, claim.steps))
    [(plan, _)] = runs
    assert conflicts(plan) == 0


def test_tries_and_restarts_are_counted():
    claim = run(3, tries=7, restarts=2)
    assert (claim.outcome, claim.plan, claim.steps, claim.gave_up) == (Outcome.UNKNOWN, None, 21, True)


def test_the_default_start_depends_on_the_size(compiled):
    assert run(100_000).steps == pytest.approx(61_000, rel=0.03)
    assert run(100_001).steps < 1000


def test_an_interrupt_stops_a_run_and_is_not_giving_up(compiled):
    interrupt = threading.Event()
    budget = Budget(interrupt=interrupt, on_progress=lambda now: now.stage == "repairing" and interrupt.set())
    claim = run(3, budget, tries=10**15)
    assert (claim.reason, claim.gave_up) == ("interrupted", False)
    assert claim.steps > 0


def test_small_boards_do_not_import_numba(tmp_path):
    code = "import sys, emberplan; emberplan.solve('parking-8'); sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=False).returncode == 0
