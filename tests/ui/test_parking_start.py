"""A parking scenario's starting board, and the film of its repairs."""

from itertools import combinations

import pytest

import emberplan
from emberplan.checking.settings import Settings, Watcher
from emberplan.checking.solving import solve_scenario
from emberplan.ui.views.kinds import film_of


def lot(start, **keys):
    return emberplan.load({"kind": "parking", "start": start, **keys})


def in_line(board):
    return {(a, b) for a, b in combinations(range(len(board)), 2) if abs(board[a] - board[b]) in (0, b - a)}


@pytest.mark.parametrize(
    "start",
    [
        [1, 1, 0, 3],
        "1 1 0 3",
        "1, 1, 0, 3",
        ". C . .\n. C . .\nC . . .\n. . . C\n",
        [".Q..", ".Q..", "Q...", "...Q"],
        "0 1 0 0\n0 1 0 0\n1 0 0 0\n0 0 0 1",
    ],
)
def test_each_form_gives_the_same_board(start):
    assert lot(start).problem == lot(start, size=4).problem
    assert emberplan.compile_scenario(lot(start))["start"] == [1, 1, 0, 3]


@pytest.mark.parametrize(
    ("start", "cause"),
    [
        ([1, 2, 3, 4], "count from 0 to 3"),
        ([0, 1, 2], "each of the 4 rows, and has 3"),
        ([".CC.", "....", "C...", "...C"], "row 0 has 2"),
        ("greedy", "the column of each row"),
        ([[0, 1]], "the column of each row"),
        ([], "empty"),
    ],
)
def test_a_bad_board_is_named(start, cause):
    with pytest.raises(emberplan.ScenarioError, match=cause):
        lot(start, size=4)


def test_a_start_without_conflicts_needs_no_repair():
    result = emberplan.solve(lot([2, 0, 3, 1]))
    assert (result.plan, result.steps) == ((2, 0, 3, 1), 0)


def test_more_ccvs_in_a_column_than_a_byte_counts():
    scenario = lot([0] * 200)
    result = solve_scenario(scenario, None, Settings(trace=True), Watcher())
    assert result.status == "optimal"
    assert result.trace.events[0].conflicts == 200 * 199 // 2
    assert [actor.cells[-1][1] for actor in film_of(scenario.problem, result).actors] == list(result.plan)


def test_the_film_goes_from_each_generated_start_to_the_plan():
    made = emberplan.generate("parking", size=8, start="random", count=6)
    assert len({scenario.problem.start for scenario in made}) == 6
    for scenario in made:
        result = solve_scenario(scenario, None, Settings(trace=True), Watcher())
        film = film_of(scenario.problem, result)
        boards = list(zip(*([column for _, column in actor.cells] for actor in film.actors), strict=True))
        assert (boards[0], boards[-1]) == (scenario.problem.start, result.plan)
        assert in_line(boards[0])
        for board, shown in zip(boards, film.conflicts, strict=True):
            assert set(shown) <= in_line(board)
            assert set().union(*shown) == set().union(*in_line(board))
