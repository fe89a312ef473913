"""The searches and heuristics for truck sorting, against breadth-first search and published optima."""

import csv
import os
import random
import threading
from dataclasses import replace
from functools import cache
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from sweeps import slow

import emberplan
from emberplan.adapters.cache import cached_table
from emberplan.astar import convoy
from emberplan.astar.convoy.beam import Beam
from emberplan.astar.convoy.boards import can_reach_goal
from emberplan.astar.convoy.deepening import solve as solve_with_tables
from emberplan.astar.convoy.heuristics import HEURISTICS
from emberplan.astar.convoy.line_by_line import LineByLine
from emberplan.astar.convoy.patterns import Frame, Patterns
from emberplan.core.budget import Budget
from emberplan.core.claims import Options, Outcome
from emberplan.domains.convoy import referee
from emberplan.domains.convoy.rules import ConvoyProblem

SPACE_LAST = (1, 2, 3, 4, 5, 6, 7, 8, 0)
SPIRAL = (1, 2, 3, 8, 0, 4, 7, 6, 5)


def at_goal(height, width, goal):
    return ConvoyProblem(height, width, goal, goal)


def step(problem, board, cell):
    cells = list(board)
    cells[board.index(0)], cells[cell] = board[cell], 0
    return tuple(cells)


@cache
def depths(height, width, goal):
    problem, found, queue = at_goal(height, width, goal), {goal: 0}, [goal]
    for board in queue:
        for cell in problem.neighbours[board.index(0)]:
            if (following := step(problem, board, cell)) not in found:
                found[following] = found[board] + 1
                queue.append(following)
    return found


def scrambled(height, width, seed, moves=2000):
    dice = random.Random(seed)
    board = goal = tuple(dice.sample(range(height * width), height * width))
    problem = at_goal(height, width, goal)
    for _ in range(moves):
        board = step(problem, board, dice.choice(problem.neighbours[board.index(0)]))
    return ConvoyProblem(height, width, board, goal)


def test_the_heuristics_are_admissible_and_ordered_on_all_181440_boards():
    truth, problem = depths(3, 3, SPACE_LAST), at_goal(3, 3, SPACE_LAST)
    assert (len(truth), max(truth.values())) == (181_440, 31)
    values = [list(map(HEURISTICS[name](problem), truth)) for name in HEURISTICS] + [list(truth.values())]
    rises = np.diff(values, axis=0)
    assert (rises >= 0).all()
    assert rises.any(axis=1).all()


@pytest.mark.parametrize(("height", "width", "goal"), [(3, 3, SPACE_LAST), (2, 4, (7, 0, 1, 2, 3, 4, 5, 6))])
def test_the_patterns_are_admissible_on_every_board_and_keep_its_parity(height, width, goal):
    truth, frame = depths(height, width, goal), Frame(at_goal(height, width, goal))
    patterns, cells = Patterns.of(frame, Budget()), np.arange(len(goal))
    boards, moves = np.array(list(map(frame.board, truth))), np.array(list(truth.values()))
    for groups, weights in zip(patterns.groups, patterns.weights, strict=True):
        estimates = sum(
            patterns.table[offset + (weights[boards, cells] * (groups[boards] == group)).sum(axis=1)].astype(
                int
            )
            for group, offset in enumerate(patterns.offsets)
        )
        assert (estimates <= moves).all()
        assert (estimates % 2 == moves % 2).all()
        assert estimates.mean() > 0.7 * moves.mean()


@pytest.mark.parametrize(("height", "width"), [(1, 1), (1, 4), (4, 1), (2, 2), (2, 3), (3, 2)])
def test_parity_tells_exactly_which_boards_can_be_sorted(height, width):
    cells = range(height * width)
    for seed in range(3):
        goal = tuple(random.Random(seed).sample(cells, len(cells)))
        for board in permutations(cells):
            assert can_reach_goal(ConvoyProblem(height, width, board, goal)) == (
                board in depths(height, width, goal)
            )


@pytest.mark.parametrize("heuristic", [*HEURISTICS, "tables"])
@pytest.mark.parametrize("seed", range(6))
def test_every_search_finds_the_least_moves_and_honours_a_horizon(heuristic, seed):
    problem = scrambled(*((2, 3), (3, 2))[seed % 2], seed)
    least = depths(problem.height, problem.width, problem.goal)[problem.start]

    def solve(horizon):
        if heuristic == "tables":
            return solve_with_tables(problem, Options(horizon=horizon), Budget())
        return convoy.solve(problem, Options(heuristic=heuristic, horizon=horizon), Budget())

    for claim in (solve(None), solve(least)):
        assert (claim.outcome, referee.score(problem, claim.plan).length) == (Outcome.OPTIMAL, least)
    assert least == 0 or solve(least - 1).outcome is Outcome.INFEASIBLE


@pytest.mark.parametrize(
    ("height", "width", "start", "goal", "least"),
    [
        (3, 3, (8, 6, 7, 2, 5, 4, 3, 0, 1), SPACE_LAST, 31),
        (3, 3, (0, 2, 1, 3, 5, 8, 4, 6, 7), SPIRAL, 30),
        slow(2, 5, (0, 5, 3, 2, 1, 9, 4, 8, 7, 6), (*range(1, 10), 0), 55),
    ],
)
def test_the_hardest_published_boards(height, width, start, goal, least):
    problem = ConvoyProblem(height, width, start, goal)
    with_tables = solve_with_tables(problem, Options(), Budget())
    for claim in (convoy.solve(problem, Options(trace=True), Budget()), with_tables):
        assert (claim.outcome, referee.score(problem, claim.plan).length) == (Outcome.OPTIMAL, least)


@pytest.mark.slow
def test_some_of_korfs_boards():
    if not (folder := os.environ.get("EMBERPLAN_REFERENCE_DATA")):
        pytest.skip("EMBERPLAN_REFERENCE_DATA is not set, and Korf's boards are not ours to bundle")
    with Path(folder, "convoy", "korf100.csv").open(encoding="utf-8") as file:
        for row in list(csv.DictReader(file))[:8]:
            problem = ConvoyProblem(4, 4, tuple(map(int, row["tiles"].split())), tuple(range(16)))
            claim = solve_with_tables(problem, Options(), Budget())
            assert (claim.outcome, referee.score(problem, claim.plan).length) == (
                Outcome.OPTIMAL,
                int(row["optimal"]),
            )


@pytest.mark.parametrize(
    ("height", "width"), [(1, 5), (2, 2), (2, 6), (6, 2), (3, 3), (3, 5), (5, 4), (6, 6)]
)
def test_line_by_line_sorts_any_compound_to_any_goal(height, width):
    for seed in range(3):
        problem = scrambled(height, width, seed)
        assert referee.score(problem, LineByLine(problem).plan())


def test_the_beam_is_legal_and_shorter_than_line_by_line():
    problem = scrambled(4, 3, 1)
    frame = Frame(problem)
    plan = Beam(Patterns.of(frame, Budget()), Budget()).plan(frame.board(problem.start), 200, 500)
    length = referee.score(problem, [frame.trucks[truck] for truck in plan]).length
    assert (
        solve_with_tables(problem, Options(), Budget()).score.length
        <= length
        < len(LineByLine(problem).plan())
    )


@pytest.mark.parametrize("stage", ["searching", "building"])
def test_a_stopped_search_gives_a_legal_plan_and_a_bound(stage):
    solve = convoy.solve if stage == "searching" else solve_with_tables
    problem, interrupt = scrambled(5, 5, 0), threading.Event()
    budget = Budget(
        interrupt=interrupt, on_progress=lambda now: now.stage.startswith(stage) and interrupt.set()
    )
    claim = solve(problem, Options(), budget)
    assert (claim.outcome, claim.reason) == (Outcome.FEASIBLE, "interrupted")
    assert 0 < claim.lower_bound < referee.score(problem, claim.plan).cost


def test_small_and_nearly_sorted_compounds_store_no_tables(tmp_path, monkeypatch):
    monkeypatch.setenv("EMBERPLAN_CACHE", str(tmp_path))
    for problem in (scrambled(3, 3, 0), scrambled(3, 4, 0), scrambled(4, 4, 0, moves=20)):
        assert emberplan.solve(replace(emberplan.load("sort-easy"), problem=problem)).status == "optimal"
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:500], lambda data: data[:700] + b"?" + data[701:]],
    ids=["emptied", "cut short", "one byte changed"],
)
def test_a_damaged_table_is_built_again(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("EMBERPLAN_CACHE", str(tmp_path))
    builds = []

    def build():
        builds.append(np.full(1000, 7, np.uint8))
        return builds[-1]

    assert cached_table("t", build).sum() == cached_table("t", build).sum() == 7000
    [file] = tmp_path.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert cached_table("t", build).sum() == cached_table("t", build).sum() == 7000
    assert len(builds) == 2


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("EMBERPLAN_CACHE", str(tmp_path / "file"))
    assert cached_table("t", lambda: np.ones(3, np.uint8)).sum() == 3
