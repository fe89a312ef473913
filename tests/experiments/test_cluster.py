"""Campaigns on a real Dask scheduler and workers, all on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from campaign_support import (
    costs,
    has_ended,
    records,
    start,
    true_costs,
    wait_until,
    waiting,
    write_heuristics,
    write_maps,
)

import emberplan

NO_DASK = "the extra 'cluster' is not installed"
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.fixture
def cluster(cli, tmp_path):
    """The address, the scheduler and two workers. Their folder holds none of the scenarios."""
    pytest.importorskip("distributed", reason=NO_DASK)
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    card = elsewhere / "scheduler.json"

    def dask(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK, "--scheduler-file", card]
        return subprocess.Popen(command, cwd=elsewhere, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    processes = [dask("scheduler", "--port", "0")]
    processes += [dask("worker", "--nthreads", "1", "--no-nanny", "--local-directory", ".") for _ in range(2)]
    try:
        wait_until(lambda: card.exists() and card.read_text().rstrip().endswith("}"))
        yield json.loads(card.read_text())["address"], *processes
    finally:
        Path("hold").unlink(missing_ok=True)
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.slow
def test_a_campaign_outlives_a_worker_and_stops_cleanly(cluster):
    address, scheduler, doomed, _ = cluster
    write_maps(8)
    write_heuristics()
    command = ("check", "maps", "--scheduler", address, "--out", "log.jsonl", "--heuristic")

    Path("hold").touch()
    with start(*command, "own.py:waits_while_held") as process:
        try:
            wait_until(lambda: doomed.pid in [parent for _, parent in waiting()])
            doomed.kill()
        finally:
            Path("hold").unlink()
        out, _ = process.communicate(timeout=90)
    assert (process.returncode, out.splitlines()[-1]) == (0, "8 scenarios: 8 agree")
    assert costs(records()) == true_costs(8)

    with start(*command, "own.py:dies_once") as process:
        out, _ = process.communicate(timeout=90)
    assert (process.returncode, out.splitlines()[-1]) == (1, "8 scenarios: 7 agree, 1 error")

    found = emberplan.sweep("contained", {"seed": [1, 2], "minutes": 30}, scheduler=address)
    assert [point.result for point in found.points] == [
        point.result for point in emberplan.sweep("contained", {"seed": [1, 2], "minutes": 30}).points
    ]
    assert [point.result.seed for point in found.points] == [1, 2]

    for victim, number, code, message in [
        (None, signal.SIGINT, 130, "interrupted after 0 of 8"),
        (scheduler.pid, signal.SIGKILL, 2, f"the cluster at {address} failed"),
    ]:
        for file in Path().glob("waiting-*"):
            file.unlink()
        Path("hold").touch()
        with start(*command, "own.py:waits_while_held", "--seed", "1") as process:
            try:
                wait_until(waiting)
                os.kill(victim or process.pid, number)
                _, err = process.communicate(timeout=60)
            finally:
                process.kill()
        assert (process.returncode, message in err, "Traceback" in err) == (code, True, False), err
        if victim is None:
            wait_until(lambda: all(has_ended(pid) for pid, _ in waiting()))


def test_no_scheduler_at_the_address(cli, monkeypatch):
    pytest.importorskip("distributed", reason=NO_DASK)
    monkeypatch.setattr("emberplan.adapters.workers.cluster._SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        finished = cli("check", "tie", "--scheduler", f"tcp://127.0.0.1:{reserved.getsockname()[1]}")
    assert (finished.code, finished.out) == (2, "")
    assert "no Dask scheduler answers" in finished.err


def test_a_missing_dask_gives_the_install_command(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    finished = cli("check", "tie", "--scheduler", "anywhere")
    assert finished.code == 2
    assert 'pip install ".[cluster]"' in finished.err
