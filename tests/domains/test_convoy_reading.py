"""Boards as people type them, and plans as `solve` prints them."""

import re
from pathlib import Path

import pytest
from facts import pattern_of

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
        ("1 1 / 3 _", "truck 1 is repeated … (0, 0) … (0, 1) … 2 is missing"),
        ("1 0 / 3 _", "a second open space at (1, 1)"),
        ("1 2 / 3 4", "there is no open space"),
        ("|\n  1 2\n  q _", "line 4: 'start': cell (1, 0) is 'q'"),
        ("|\n  1 2\n  3", "row 1 has 1 … row 0 has 2 … open space"),
        ("1 2 / 3 _\ngoal: 1 2 _", "1 x 3 … start … 2 x 2"),
        ("\n  1 2\n  3 _", "YAML joins these rows"),
        (">\n  1 2\n  3 _", "YAML joins these rows"),
        ("[1, 2, 3, 0]", "a flat list"),
        ("1 2 3 4 5 6 _", "the limit is 6 x 6"),
        ("{a: 1}", "this is not a board"),
    ],
)
def test_bad_boards(tmp_path, text, message):
    with pytest.raises(emberplan.ScenarioError, match=pattern_of(message)):
        load(tmp_path, text)


@pytest.mark.parametrize("flags", [["--trace"], ["--json"]])
@pytest.mark.parametrize("start", ["4 1 3 / 2 _ 5", "1 2 / _ 3", "_", "2 1 / 3 _"])
def test_our_output_reads_back(cli, start, flags):
    Path("a.yaml").write_text(f"kind: convoy\nstart: {start}\n")
    Path("plan.txt").write_text(cli("solve", "a.yaml", *flags).out)
    assert emberplan.verify("a.yaml", "plan.txt")[0].verdict == "optimal"


@pytest.mark.parametrize("name", ["sort-easy", "sort-ring", "sort-narrow"])
def test_the_boards_of_a_trace_alone(cli, name):
    Path("plan.txt").write_text(re.split(r"Start +Goal", cli("solve", name, "--trace").out)[0])
    assert emberplan.verify(name, "plan.txt")[0].verdict == "optimal"
