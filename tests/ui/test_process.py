"""What only a whole process shows: Ctrl-C, a terminal, a closed pipe, and what is imported."""

import json
import os
import pty
import signal
import subprocess
import sys

import pytest

EMBERPLAN = [sys.executable, "-P", "-m", "emberplan"]

# The command, with a search that holds a plan for the assignment and then waits to be stopped.
STUCK = """
import time
from fractions import Fraction
import emberplan.astar.rescue
from emberplan.ui.cli import main
from emberplan.core.budget import Budget, Progress
from emberplan.core.claims import Claim, Outcome

real = emberplan.astar.rescue.solve

def solve(task, options, budget):
    plan = real(task, options, Budget()).plan
    budget.report(Progress("[bold]thinking", Fraction(12), Fraction(10), 1234))
    while not budget.stop_reason:
        time.sleep(0.01)
    return Claim(Outcome.FEASIBLE, plan, lower_bound=Fraction(10), reason=budget.stop_reason)

emberplan.astar.rescue.solve = solve
main()
"""


def interrupt_once_progress_shows(*arguments):
    terminal, device = pty.openpty()
    command = [sys.executable, "-P", "-c", STUCK, *arguments, "--json"]
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "120"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=device, env=environment) as process:
        os.close(device)
        shown = b""
        while b"A*: [bold]thinking, best 12, bound 10, 1,234 nodes" not in shown:
            shown += os.read(terminal, 4096)
        process.send_signal(signal.SIGINT)
        out, _ = process.communicate()
    os.close(terminal)
    return process.returncode, json.loads(out)


def test_ctrl_c_prints_the_best_plan_so_far():
    code, result = interrupt_once_progress_shows("solve", "assignment")
    assert (code, result["status"], result["reason"]) == (130, "feasible", "interrupted")
    assert (result["cost_exact"], result["lower_bound_exact"]) == ("166/15", "10")


def test_ctrl_c_ends_a_batch_with_what_was_found():
    code, checked = interrupt_once_progress_shows("check", "assignment", "start")
    assert (code, checked["verdict"]) == (130, "inconclusive")
    assert [result["status"] for result in checked["results"]] == ["feasible", "unknown"]


def test_progress_stays_out_of_a_pipe():
    command = [
        sys.executable,
        "-P",
        "-c",
        STUCK,
        "solve",
        "assignment",
        "--time-limit",
        "0.8",
        "--method",
        "a-star",
    ]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "the time limit of 0.8 s was reached" in finished.stdout
    assert finished.stderr == ""


@pytest.mark.parametrize("command", ["solve", "check"])
def test_a_closed_pipe_is_quiet(command):
    reading, writing = os.pipe()
    os.close(reading)
    finished = subprocess.run([*EMBERPLAN, command, "tie"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (finished.returncode, finished.stderr) == (141, b"")


def test_a_small_solve_imports_nothing_heavy():
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    command = [*EMBERPLAN, "solve", "assignment"]
    log = subprocess.run(command, capture_output=True, text=True, check=True, env=environment).stderr
    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "yaml" in imported
    assert not imported & {"numba", "ortools.sat", "rich"}
