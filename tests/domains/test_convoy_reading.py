"""Boards and plans as people type them."""

import re
from pathlib import Path

import pytest

import emberplan


def load(tmp_path, text):
    (tmp_path / "a.yaml").write_text(f"kind: convoy\nstart: {text}\n", encoding="utf-8")
    return emberplan.load(tmp_path / "a.yaml").problem


@pytest.mark.parametrize(
    "text",
    [
        "|\n  4 5 _\n  1 2 3",
        "|\n  4,\t5,\t0\n\n  1,\t2,\t3  # last row",
        "|\n  45.\n  123",
        "|\n  +---+---+---+\n  | 4 | 5 |   |\n  +---+---+---+\n  | 1 | 2 | 3 |",
        "|\n  +-------+\n  | 4 5 _ |\n  | 1 2 3 |\n  +-------+",
        "[[4, 5, _], [1, 2, 3]]",
        "[[4 5 0], [1 2 3]]",
        "\n  - 4 5 .\n  - 1 2 3",
        "4 5 0 / 1 2 3",
    ],
)
def test_ways_to_write_a_board(tmp_path, text):
    problem = load(tmp_path, text)
    assert (problem.width, problem.start, problem.goal) == (3, (4, 5, 0, 1, 2, 3), (1, 2, 3, 4, 5, 0))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 1 / 3 _", "truck 1 is repeated, at (0, 0) and (0, 1); truck 2 is missing"),
        ("1 0 / 3 _", "a second open space at (1, 1)"),
        ("1 2 / 3 4", "there is no open space"),
        ("|\n  1 2\n  q _", "line 4: 'start': cell (1, 0) is 'q'"),
        ("|\n  1 2\n  3", "row 1 has 1 cell(s), but row 0 has 2; write the open space"),
        ("1 2 / 3 _\ngoal: 1 2 _", "it is 1 x 3, but the start is 2 x 2"),
        ("\n  1 2\n  3 _", "YAML joins these rows"),
        (">\n  1 2\n  3 _", "YAML joins these rows"),
        ("[1, 2, 3, 0]", "a flat list"),
        ("1 2 3 4 5 6 _", "the limit is 6 x 6"),
        ("{a: 1}", "this is not a board"),
    ],
)
def test_bad_boards(tmp_path, text, message):
    with pytest.raises(emberplan.ScenarioError, match=re.escape(message)):
        load(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "verdict", "reason"),
    [
        ("5 4 7 8", "optimal", ""),
        ("Homework\nMoves: 5, 4, 7, 8\n4 moves", "optimal", ""),
        ("5478", "optimal", ""),
        ("[5, 4, 7, 8]", "optimal", ""),
        ("1. truck 5 right\n2. truck 4 up\n3. truck 7 left\n4. truck 8 left", "optimal", ""),
        ("1,5\n2,4\n3,7\n4,8", "optimal", ""),
        ("RULL", "optimal", ""),
        ("left down right right", "optimal", ""),
        ("2 2 5 4 7 8", "legal", ""),
        ("5 4 7 8\ncost: 3", "misstated", "not 4"),
        ("space: RULL", "illegal", "goal is not reached"),
        ("5 up 4 up 7 left 8 left", "illegal", "truck 5 can only drive right"),
        ("5 7", "illegal", "move 2: truck 7 at (2, 1) is not beside the open space at (1, 0)"),
        ("5 9", "illegal", "there is no truck 9"),
        ("5 4 7", "illegal", "truck 8 is at (2, 2), not (2, 1)"),
        ("no solution", "illegal", "there is one"),
        ("1 2 3\n5 0 6", "unreadable", "0 is the open space"),
        ("5 4 seven 8", "unreadable", "'seven'"),
    ],
)
def test_typed_plans(tmp_path, text, verdict, reason):
    (tmp_path / "plan.txt").write_text(text)
    [graded] = emberplan.verify("sort-easy", tmp_path / "plan.txt")
    assert graded.verdict == verdict
    assert reason in (graded.reason or "")


@pytest.mark.parametrize("flags", [[], ["--trace"], ["--json"], ["--solver", "cpsat", "--trace"]])
@pytest.mark.parametrize("start", ["4 1 3 / 2 _ 5", "1 2 / _ 3", "_", "2 1 / 3 _"])
def test_our_output_reads_back(cli, start, flags):
    Path("a.yaml").write_text(f"kind: convoy\nstart: {start}\n")
    Path("plan.txt").write_text(cli("solve", "a.yaml", *flags).out)
    assert emberplan.verify("a.yaml", "plan.txt")[0].verdict == "optimal"


@pytest.mark.parametrize("name", ["sort-easy", "sort-ring", "sort-narrow"])
def test_the_boards_of_a_trace_alone(cli, name):
    Path("plan.txt").write_text(re.split(r"Start +Goal", cli("solve", name, "--trace").out)[0])
    assert emberplan.verify(name, "plan.txt")[0].verdict == "optimal"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("1 2 3\n4 0 6\n7 5 8\n\n1 2 3\n4 5 6\n7 0 8\n\n1 2 3\n4 5 6\n7 8 0", "optimal"),
        ("Step 1: up\n123\n456\n7.8\nStep 2\n123\n456\n78.\n2 moves", "optimal"),
        ("1 2 3    1 2 3    1 2 3\n4 x 6 -> 4 5 6 -> 4 5 6\n7 5 8    7 x 8    7 8 x", "optimal"),
        ("123406758 -> 123456708 -> 123456780", "optimal"),
        ("1. (1,2,3,4,5,6,7,0,8)\n2. (1,2,3,4,5,6,7,8,0)", "optimal"),
        ("[[[1,2,3],[4,5,6],[7,null,8]], [[1,2,3],[4,5,6],[7,8,null]]]", "optimal"),
        ("123406758\n123456780", "illegal"),
        ("123406758\n123486750\n123456780", "illegal"),
        ("123406758\n123456708", "illegal"),
        ("123406758\n123456707", "unreadable"),
    ],
)
def test_typed_boards(tmp_path, text, verdict):
    (tmp_path / "a.txt").write_text("123406758")
    (tmp_path / "plan.txt").write_text(text)
    assert emberplan.verify(tmp_path / "a.txt", tmp_path / "plan.txt")[0].verdict == verdict
