"""The main commands, in processes that lack the names that only POSIX has. This is no real Windows."""

import json
import os
import subprocess
import sys

import pytest

import emberplan

# Every process of the command imports this first, workers too.
WITHOUT_POSIX = """
import multiprocessing, os, select, selectors, signal, subprocess, sys, types

multiprocessing.set_start_method("spawn")
subprocess.signal = types.SimpleNamespace(**vars(signal))  # it still has to work here
subprocess.CREATE_NEW_PROCESS_GROUP = 0
for module, names in {
    signal: "SIGKILL SIGHUP SIGPIPE SIGALRM SIGUSR1 SIGCHLD alarm setitimer pthread_kill pthread_sigmask",
    os: "killpg setsid setpgid getpgid fork mkfifo sched_getaffinity set_blocking getloadavg nice",
    select: "poll epoll",
    selectors: "PollSelector EpollSelector",
}.items():
    for name in names.split():
        vars(module).pop(name, None)
sys.modules.update(dict.fromkeys(["fcntl", "resource", "termios"]))

from emberplan.adapters.plugins import process_groups
process_groups.sys = types.SimpleNamespace(platform="win32")
"""
COMMANDS = """
import json, sys
from emberplan.ui.cli.app import run

for command in json.loads(sys.argv[1]):
    try:
        run(command)
    except SystemExit as end:
        assert not end.code, command
assert not hasattr(sys.modules["signal"], "SIGKILL")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="there every test is one of these")
@pytest.mark.slow
def test_the_main_commands_need_nothing_of_posix(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(WITHOUT_POSIX)
    (tmp_path / "zero.py").write_text("import sys\nfor line in sys.stdin: print(0, flush=True)")
    commands = [
        ["--help"],  # which imports every command
        ["solve", "tie", "--out", "plan.json", "--plot", "plan.html"],
        ["solve", "tie", "--out", "plan.json", "--heuristic", f"cmd:'{sys.executable}' -S zero.py"],
        ["verify", "tie", "plan.json", "--csv", "grades.csv"],
        ["check", "tie", "--jobs", "1", "--out", "log.jsonl"],
        ["generate", "convoy", "--out", "boards"],
    ]
    path = os.pathsep.join([str(tmp_path), *filter(None, [os.environ.get("PYTHONPATH")])])
    strict_encodings = ["-X", "warn_default_encoding", "-W", "error::EncodingWarning"]
    finished = subprocess.run(
        [sys.executable, *strict_encodings, "-c", COMMANDS, json.dumps(commands)],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stderr
    assert (
        json.loads((tmp_path / "plan.json").read_text())["cost"] == emberplan.solve("tie").to_dict()["cost"]
    )
    assert '"agree"' in (tmp_path / "log.jsonl").read_text()
