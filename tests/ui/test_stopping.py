"""Signals, heuristics that never return, and caches that cannot be trusted."""

import json
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from facts import states

import emberplan
from emberplan.adapters.cores import usable_cores
from emberplan.adapters.plugins import supervision, user_code

PYTHON = [sys.executable, "-P"]


@pytest.mark.parametrize(
    ("number", "command", "body"),
    [
        (signal.SIGTERM, ["solve"], "def h(state): stick()"),
        (signal.SIGTERM, ["check", "start", "--jobs", "2"], "def h(state): stick()"),
        (signal.SIGINT, ["audit"], "stick()"),
    ],
)
def test_a_signal_to_the_group_stops_a_stuck_heuristic(tmp_path, number, command, body):
    file = tmp_path / "mine.py"
    file.write_text(f"import time\ndef stick():\n print('stuck', flush=True)\n time.sleep(99)\n{body}")
    arguments = [*PYTHON, "-m", "emberplan", *command, "tie", "--json", "--heuristic", f"{file}:h"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(arguments, text=True, start_new_session=True, **pipes) as process:
        assert "stuck" in process.stderr.readline()
        os.killpg(process.pid, number)
        out, err = process.communicate(timeout=30)
    assert process.returncode == 128 + number
    assert "Traceback" not in err
    if command == ["solve"]:
        assert states(json.loads(out)["reason"], f"interrupted … {file}:h … not returned")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_during_the_first_imports_is_quiet(number):
    program = f"""
import os, sys
def hook(event, arguments):
    if event == "import" and arguments[0] in ("typer", "yaml", "numpy", "emberplan.core.errors"):
        os.kill(os.getpid(), {number:d})
sys.addaudithook(hook)
from emberplan.ui.cli import main
main()
"""
    finished = subprocess.run([*PYTHON, "-c", program, "solve", "tie"], capture_output=True)
    assert (finished.returncode, finished.stderr) == (128 + number, b"")


def test_every_public_name_is_listed_and_found():
    assert set(emberplan.__all__) <= set(dir(emberplan))
    assert [getattr(emberplan, name).__name__ for name in emberplan.__all__] == emberplan.__all__
    assert not hasattr(emberplan, "solved")


def test_a_heuristic_that_loops_is_ended_from_any_thread(monkeypatch):
    monkeypatch.setattr(supervision, "_SECONDS_OF_GRACE", 0)
    ended = threading.Event()

    def spin(state):
        try:
            while True:
                pass
        finally:
            ended.set()

    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(emberplan.solve, "tie", heuristic=spin, time_limit=0.3).result()
    assert "time limit" in result.reason
    assert "spin" in result.reason
    assert ended.wait(30)


def test_a_blocked_audit_or_file_names_its_cause(monkeypatch, tmp_path):
    monkeypatch.setattr(supervision, "_SECONDS_OF_GRACE", 0)
    monkeypatch.setattr(user_code, "_LEAST_SECONDS_TO_LOAD", 0)
    release = threading.Event()
    with pytest.raises(emberplan.ScenarioError, match="<lambda> had not returned"):
        emberplan.audit("tie", heuristic=lambda state: release.wait(), time_limit=0.3)
    release.set()
    (tmp_path / "slow.py").write_text("import time\nwhile True: time.sleep(0.01)")
    with pytest.raises(emberplan.ScenarioError, match="did not finish loading"):
        emberplan.solve("tie", heuristic=f"{tmp_path}/slow.py:h", time_limit=0.1)


def test_cores_are_counted_by_affinity(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: {3, 5, 8}, raising=False)
    assert usable_cores() == 3
