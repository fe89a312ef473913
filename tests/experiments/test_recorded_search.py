"""Records are held against an A* written here, which keeps its open list as a plain dictionary."""

import csv
import math
import random

import pytest

import emberplan
from emberplan.astar import recording


def shuffled(seed):
    dice, board = random.Random(seed), (1, 2, 3, 4, 5, 0)
    for _ in range(41):
        board = dice.choice(list(slides(board)))
    return board


def slides(board):
    space = board.index(0)
    for cell in range(6):
        if abs(cell // 3 - space // 3) + abs(cell % 3 - space % 3) == 1:
            yield tuple(0 if truck == board[cell] else truck or board[cell] for truck in board)


def erratic(board):
    """Inconsistent, so that states are reached again more cheaply."""
    return 0 if board == (1, 2, 3, 4, 5, 0) else random.Random(str(board)).randrange(9)


@pytest.mark.parametrize("seed", range(8))
def test_each_step_takes_the_least_f_of_the_true_open_list(seed):
    start = shuffled(seed)
    scenario = {"kind": "convoy", "start": [list(start[:3]), list(start[3:])], "goal": [[1, 2, 3], [4, 5, 0]]}
    record = emberplan.record_search(scenario, heuristics=[lambda state: erratic(sum(state.board, ()))])
    rows, log = record.rows(), record.runs[0].log
    best, waiting, boards = {start: 0}, {start: None}, {}
    for row, choice in zip(rows, log.expansions, strict=True):
        board = boards[row["id"]] = tuple(map(int, row["state"].replace("_", "0").replace("/", "").split()))
        ranks = sorted((best[one] + erratic(one), -best[one]) for one in waiting)
        assert (row["g"], row["h"], row["open"]) == (best[board], erratic(board), len(waiting))
        assert (row["f"], -row["g"]) == ranks[0]
        assert [(log.nodes[node].worth.f, -log.nodes[node].worth.g) for node in choice.head] == ranks[:6]
        assert boards.get(row["parent"]) == waiting.pop(board)
        for following in slides(board):
            if best[board] + 1 < best.get(following, math.inf):
                best[following], waiting[following] = best[board] + 1, board
    assert len(rows) == record.results[0].expanded
    assert sum(row["on_plan"] for row in rows) == record.results[0].length


@pytest.mark.parametrize(
    ("name", "heuristic", "horizon"),
    [
        ("assignment", "tours", None),
        ("leave-behind", "tours", None),
        ("leave-behind", "nearest", None),
        ("spreading-fire", "zero", None),
        ("sort-easy", "misplaced", None),
        ("lake", "terrain", None),
        ("lake", "zero", 9),
        ("hill", "terrain", 6),
    ],
)
def test_a_record_climbs_to_the_optimum(name, heuristic, horizon):
    plain = emberplan.solve(name, heuristic=heuristic, horizon=horizon)
    record = emberplan.record_search(name, heuristics=[heuristic], horizon=horizon)
    [result], rows, log = record.results, record.rows(), record.runs[0].log
    assert (result.status, result.cost, result.length) == (plain.status, plain.cost, plain.length)
    assert len(rows) == result.expanded
    assert all(row["g"] + row["h"] == pytest.approx(row["f"]) for row in rows)
    if plain.plan:
        goal = log.nodes[log.goal.head[0]].worth
        assert (goal.g, goal.h, goal.f_lost or 0) == (pytest.approx(float(plain.cost)), 0, plain.lost)
        assert all((row["f_lost"] or 0, row["f"]) <= (plain.lost, goal.f) for row in rows)


@pytest.mark.parametrize("limit", ["MAX_EXPANSIONS", "MAX_NODES"])
def test_a_large_search_keeps_its_beginning_and_says_so(cli, monkeypatch, tmp_path, limit):
    whole = emberplan.record_search("tie", heuristics=["zero"])
    monkeypatch.setattr(recording, limit, 3)
    command = ("solve", "tie", "--heuristic", "zero", "--search")
    [result] = cli(*command, "s.csv", "--json").objects
    rows = list(csv.DictReader((tmp_path / "s.csv").read_text().splitlines()))
    assert (result["status"], result["expanded"]) == ("optimal", whole.results[0].expanded)
    assert result["search"]["truncated"]
    assert 0 < len(rows) == result["search"]["runs"][0]["recorded"] < result["expanded"]
    assert [row["state"] for row in rows] == [row["state"] for row in whole.rows()[: len(rows)]]
    assert rows[-1]["note"].startswith("truncated")
    assert "truncated" in cli(*command, "s.html").out
    assert "too large to record" in (tmp_path / "s.html").read_text()


def test_the_compiled_search_finishes_a_large_route(monkeypatch):
    monkeypatch.setattr("emberplan.astar.route._STATES_WORTH_RECORDING", 20)
    record = emberplan.record_search("lake")
    assert record.results[0].cost == emberplan.solve("lake").cost
    assert record.to_dict()["truncated"]


def test_a_map_too_large_for_tours_is_recorded_with_nearest(monkeypatch):
    monkeypatch.setattr("emberplan.astar.rescue.tours.most_people", lambda trucks: 0)
    record = emberplan.record_search({"kind": "rescue", "map": ["T.", "TP", "T."]})
    assert {row["heuristic"] for row in record.rows()} == {"nearest"}
    assert "nearest stands in" in record.note


def test_it_takes_a_star_and_says_so(cli):
    [result] = cli("solve", "sort-easy", "--search", "s.csv", "--json").objects
    assert result["method"] == "a-star"
    assert "ida-star" in result["search"]["note"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("sort-easy --search s.csv --method ida-star", "not that of ida-star"),
        ("tie --search s.csv --solver cpsat", "not that of whole-model"),
        ("tie --search s.csv --versus prices", "not that of branch-and-price"),
        ("tie --search s.csv --versus best", "unknown heuristic"),
        ("tie --versus zero", "needs --search"),
        ("tie --search s.png", ".csv or .html"),
        ("parking-8 --search s.csv", "only for: rescue, convoy, route"),
        ("tie --search marks.csv", "marks.csv"),
    ],
)
def test_refusals(cli, tmp_path, arguments, cause):
    (tmp_path / "marks.csv").write_text("student,mark\n")
    finished = cli("solve", *arguments.split())
    assert (finished.code, finished.out) == (2, "")
    assert cause in finished.err
    assert [file.read_text() for file in tmp_path.iterdir()] == ["student,mark\n"]
