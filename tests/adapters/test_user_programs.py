"""Heuristics as programs: `--heuristic cmd:COMMAND`."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from fractions import Fraction
from math import inf
from pathlib import Path

import pytest
from facts import states

import emberplan
from emberplan.adapters.plugins import conversation
from emberplan.adapters.plugins.line_protocol import estimate_in
from emberplan.adapters.plugins.user_code import UserHeuristic
from emberplan.core.budget import Budget, OutOfBudgetError

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
MANHATTAN = """
import json
for line in sys.stdin:
    state = json.loads(line)
    board, goal = (
        {truck: (r, c) for r, row in enumerate(state[key]) for c, truck in enumerate(row) if truck}
        for key in ("board", "goal")
    )
    print(sum(abs(a - b) for truck in board for a, b in zip(board[truck], goal[truck])), flush=True)
"""
HANGS_WITH_A_CHILD = """
if os.fork():
    input()
    os.write(os.open("alive", os.O_WRONLY), b"!")
else:
    os.open("alive", os.O_WRONLY)
time.sleep(60)
"""


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def program(source):
    Path("my program.py").write_text(f"import os, sys, time\n{source}")
    return "cmd:" + shlex.join([sys.executable, "-I", "-S", "my program.py"])


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def hear():
    """Reads a named pipe: None while silent processes hold it open, and b"" once none does."""
    os.mkfifo("alive")
    with open(os.open("alive", os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as pipe:
        yield lambda: pipe.read(1)


@pytest.mark.outside
def test_the_manuals_java_expands_what_nearest_does():
    if not shutil.which("javac"):
        (pytest.fail if os.environ.get("EMBERPLAN_REQUIRE_SOLVERS") else pytest.skip)("no JDK is on PATH")
    shutil.copy(EXAMPLES / "Nearest.java", ".")
    scenario = {"kind": "rescue", "map": ".T.F.\n.P.FP\n..T.P"}
    java, built_in = (emberplan.solve(scenario, heuristic=h) for h in ("cmd:java Nearest.java", "nearest"))
    assert (java.plan, java.expanded) == (built_in.plan, built_in.expanded)
    assert java.expanded < emberplan.solve(scenario, heuristic="zero").expanded


def test_every_command_takes_a_program(cli):
    mine, built_in = program(MANHATTAN), emberplan.solve("sort-easy", heuristic="manhattan")
    [solved] = cli("solve", "sort-easy", "--heuristic", mine, "--json").objects
    assert (solved["status"], solved["cost"]) == ("feasible", built_in.cost)
    rows = cli("compare", "sort-easy", "--method", "a-star", "--heuristic", mine, "--json").objects
    assert (
        {row["heuristic"]: row["expanded"] for row in rows}[mine] == solved["expanded"] == built_in.expanded
    )
    zero = program("for line in sys.stdin: print(0, flush=True)")
    assert cli("check", "tie", "--heuristic", zero, "--json").objects[0]["verdict"] == "agree"
    bold = program("for line in sys.stdin: print(99, flush=True)")
    assert cli("audit", "tie", "--heuristic", bold).code == 1


def test_a_program_hears_what_a_function_sees():
    seen = []
    scenario = {"kind": "rescue", "map": ".T.F.\n.P.FF\n..T.P"}
    emberplan.solve(scenario, heuristic=lambda state: seen.append(state) or (0, 0, 1))
    source = "log = open('log', 'w', 1)\nfor line in sys.stdin: log.write(line); print(0, 0, 1, flush=True)"
    emberplan.solve(scenario, heuristic=program(source))
    heard = [json.loads(line) for line in Path("log").read_text().splitlines()]
    assert heard[0]["distances"] == [[1, 2], [5, 2]]
    assert heard[0]["exit_distances"] == [1, 2]
    assert heard[0]["fires"] == [[0, 3], [1, 3], [1, 4]]
    for line, state in zip(heard, seen, strict=True):
        assert line["moved"] == [list(cell) for cell in state.moved]
        assert line["rates"] == [float(rate) for rate in state.rates]


def test_a_route_takes_a_program_as_it_does_a_function():
    source = "import json\nfor line in sys.stdin: print(json.loads(line)['straight_line'] / 2, flush=True)"
    outside = emberplan.solve("hill", heuristic=program(source))
    inside = emberplan.solve("hill", heuristic=lambda state: state.straight_line / 2)
    assert (outside.plan, outside.expanded) == (inside.plan, inside.expanded)


def test_numbers_as_languages_print_them():
    lines = {"7": 7, "1.0E-4": 1e-4, "8/3": 8 / 3, ".5": 0.5, "3.": 3, "Infinity": inf, "+inf.0": inf}
    lines |= {"0 8/3 2": (0, Fraction(8, 3), 2), "[0, 1.5, 2]": (0, 1.5, 2)}
    assert {line: estimate_in(line) for line in lines} == lines
    for line in ("", "NaN", "1/0", "1 2", "true", "1,5", "9" * 400):
        with pytest.raises(ValueError):  # noqa: PT011
            estimate_in(line)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("input(); 1 / 0", "exit code 1 … state 1 … ZeroDivisionError"),
        ("input(); print(0, flush=True)", "exit code 0 … state 2"),
        ("os.fork() or time.sleep(60)", "exit code 0 … state 1"),
        ("os.close(1); time.sleep(60)", "closed its output"),
        ("input(); print(0, flush=True); input(); print('0\\n0', flush=True)", "more lines"),
        ("os.kill(os.getpid(), 9)", "was killed by signal 9"),
        ("input(); print('Enter a state')", "printed 'Enter a state'"),
        ("input(); print('1,5')", "write decimals with a point"),
        ("os.write(1, b'\\xff\\x1b[2J\\n')", "must answer with a number"),
        ("while True: print(1)", "more lines than it had read"),
        ("while True: print(end='1')", "over 1,000 bytes"),
        ("while True: print()", "over 1,000 bytes"),
    ],
)
def test_a_faulty_program_is_bad_input(cli, source, cause):
    finished = cli("solve", "sort-easy", "--heuristic", program(source))
    assert (finished.code, finished.out) == (2, "")
    assert states(finished.err.splitlines()[-1], cause)
    assert "\x1b" not in finished.err


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "cmd:java Mine"),
        ("absent", "no program 'absent'"),
        ("a 'b", "quotation"),
        ("Mine", "interpreter"),
    ],
)
def test_a_program_that_cannot_start(command, cause):
    Path("Mine").touch()
    with pytest.raises(emberplan.ScenarioError, match=cause):
        emberplan.solve("tie", heuristic=f"cmd:{command}")


@pytest.mark.parametrize(
    "source", ["for line in sys.stdin: print(0)", "while True: print('x' * 999, file=sys.stderr)"]
)
def test_silence_is_an_error_at_the_time_limit(cli, monkeypatch, source):
    monkeypatch.setattr(conversation, "_SECONDS_OF_GRACE", 0)
    finished = cli("solve", "sort-easy", "--heuristic", program(source), "--time-limit", 0.3)
    assert finished.code == 2
    assert "flush" in finished.err.splitlines()[-1]
    assert len(finished.err) < 21_000


def test_a_program_that_reads_nothing_cannot_block_an_interrupt(monkeypatch):
    monkeypatch.setattr(conversation, "_SECONDS_OF_GRACE", 0)
    monkeypatch.setattr("emberplan.adapters.plugins.user_program.state_line", lambda state: b" " * 10**6)
    heuristic, budget = UserHeuristic.from_flag(program("time.sleep(60)")), Budget()
    budget._interrupt.set()
    with pytest.raises(OutOfBudgetError, match="interrupted"):
        heuristic.supervise(lambda: heuristic(None), budget)


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_no_process_outlives_the_command(hear, number, code):
    command = ["-m", "emberplan", "solve", "sort-easy", "--heuristic", program(HANGS_WITH_A_CHILD)]
    with subprocess.Popen([sys.executable, *command], stdout=subprocess.DEVNULL) as process:
        eventually(hear)
        process.send_signal(number)
    assert process.returncode == code
    eventually(lambda: hear() == b"")


def test_no_shell_reads_the_command():
    mine = program(f"open('words', 'w').write(repr(sys.argv[1:]))\n{MANHATTAN}")
    emberplan.solve("sort-easy", heuristic=f"{mine} $HOME > out")
    assert Path("words").read_text() == "['$HOME', '>', 'out']"


def test_a_scenario_cannot_name_a_program():
    scenario = {"kind": "rescue", "map": "TP", "heuristic": program("open('ran', 'w')")}
    with pytest.raises(emberplan.ScenarioError, match="heuristic"):
        emberplan.solve(scenario)
    assert not Path("ran").exists()


def test_a_changed_program_is_another_heuristic_to_a_campaign():
    assert len({UserHeuristic.from_flag(program(source)).fingerprint for source in ("1", "2", "1")}) == 2


def test_a_fingerprint_follows_the_modules_beside_a_heuristic(tmp_path):
    (tmp_path / "mine.py").write_text("import math\ndef h(state):\n    from weights import W\n    return W\n")
    heuristic, prints = UserHeuristic.from_flag(f"{tmp_path}/mine.py:h"), []
    for name, text in (("weights.py", "W = 0"), ("other.py", "W = 5"), ("weights.py", "W = 9")):
        (tmp_path / name).write_text(text)
        prints.append(heuristic.fingerprint)
    assert prints[0] == prints[1] != prints[2]
