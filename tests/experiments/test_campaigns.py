"""The results log, resuming, and worker processes."""

import hashlib
import os
import pickle
import pty
import signal
import subprocess
from concurrent.futures import Future
from pathlib import Path

import pytest
from campaign_support import (
    EMBERPLAN,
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
from emberplan.adapters.cores import usable_cores
from emberplan.adapters.workers.processes import Workers, local_workers
from emberplan.checking.settings import Settings
from emberplan.core.claims import Claim, Outcome
from emberplan.domains.rescue.schema import RescueSchema
from emberplan.experiments.batches.campaigns import Campaign

CAMPAIGN = ("check", "maps", "--out", "log.jsonl", "--json")


@pytest.fixture(autouse=True)
def maps(cli):
    write_maps(3)
    write_heuristics()


@pytest.fixture
def redone(cli):
    def run(*options):
        return sorted(row["name"] for row in cli(*CAMPAIGN, *options).objects if not row["reused"])

    return run


def test_a_record_says_what_was_checked_and_how(cli):
    assert cli(*CAMPAIGN, "--horizon", 30, "--time-limit", 0).code == 0
    assert costs(records()) == true_costs(3)
    record = records()[1]
    assert (record["log"], record["format"], record["verdict"]) == ("emberplan check", 1, "agree")
    assert record["sha256"] == hashlib.sha256(b"T.P").hexdigest()
    assert record["settings"] == {
        "heuristic": None,
        "horizon": 30,
        "seed": 0,
        "charge_pickup_turn": False,
        "time_limit": None,
    }
    assert set(record["versions"]) == {"emberplan", "ortools", "python"}


def test_a_rerun_gives_the_same_rows_without_solving(cli, stand_in):
    Path("maps/none.txt").write_text("TFP")
    first = cli(*CAMPAIGN).objects
    before = Path("log.jsonl").read_bytes()
    stand_in(native=None, cpsat=None)
    assert cli(*CAMPAIGN).objects == [row | {"reused": True} for row in first]
    assert cli(*CAMPAIGN[:-1]).out.endswith("4 already done\n4 scenarios: 4 agree\n")
    assert Path("log.jsonl").read_bytes() == before


def test_a_rerun_redoes_what_changed(redone):
    everything = ["m0", "m1", "m2"]
    assert redone() == everything
    Path("maps/m1.txt").write_text("TPP")
    Path("maps/new.txt").write_text("TP")
    assert redone() == ["m1", "new"]
    Path("maps/new.txt").unlink()
    assert redone("--time-limit", 100) == []
    for options in ("--horizon 9", "--seed 1", "--charge-pickup-turn", "--heuristic own.py:prints"):
        assert (redone(*options.split()), redone(*options.split())) == (everything, [])
    Path("own.py").write_text("def prints(state): return 0")
    assert redone("--heuristic", "own.py:prints") == everything
    Path("log.jsonl").write_text(Path("log.jsonl").read_text().replace('"ortools": "', '"ortools": "0.'))
    assert redone() == everything


def test_the_hash_covers_the_files_that_a_scenario_names(redone, monkeypatch):
    monkeypatch.setattr(RescueSchema, "named_files", lambda self, folder: (folder / "heights.asc",))
    Path("maps/heights.asc").write_text("1")
    assert (len(redone()), len(redone())) == (3, 0)
    Path("maps/heights.asc").write_text("2")
    assert len(redone()) == 3


def test_a_moved_folder_is_done_but_a_copy_is_not(cli):
    cli(*CAMPAIGN)
    Path("maps").rename("moved")
    write_maps(1, "moved/z")
    rows = cli("check", "moved", *CAMPAIGN[2:]).objects
    assert [(row["path"], row["reused"]) for row in rows] == [
        *((f"moved/m{number}.txt", True) for number in range(3)),
        ("moved/z/m0.txt", False),
    ]


@pytest.mark.parametrize(
    ("claim", "code", "with_the_same_time", "with_more_time"),
    [(Claim(Outcome.UNKNOWN), 4, 0, 3), (Claim(Outcome.INFEASIBLE), 1, 0, 0), (None, 1, 3, 3)],
    ids=["inconclusive", "disagree", "crash"],
)
def test_rows_that_did_not_agree(cli, redone, stand_in, claim, code, with_the_same_time, with_more_time):
    stand_in(native=lambda *_: claim)
    assert cli(*CAMPAIGN).code == code
    again = cli(*CAMPAIGN[:-1])
    assert (again.code, again.out.count("\nm")) == (code, 3)
    assert len(redone()) == with_the_same_time
    assert len(redone("--time-limit", 61)) == with_more_time


def test_a_bad_file_is_logged_once_and_counts_every_time(cli):
    Path("maps/bad.txt").write_text("TX")
    assert [cli(*CAMPAIGN).code, cli(*CAMPAIGN).code] == [2, 2]
    assert [record["verdict"] for record in records()] == ["error", "agree", "agree", "agree"]


def test_an_interrupted_scenario_is_not_done(cli, stand_in):
    def interrupted(*_):
        signal.raise_signal(signal.SIGINT)
        return Claim(Outcome.UNKNOWN, reason="interrupted")

    stand_in(native=interrupted)
    finished = cli(*CAMPAIGN)
    assert (finished.code, len(finished.objects), records()) == (130, 1, [])


def test_a_log_torn_anywhere_is_mended(redone):
    redone()
    whole = Path("log.jsonl").read_bytes()
    first = whole.index(b"\n")
    for size, lost in [(0, 3), (5, 3), (100, 3), (first, 2), (first + 9, 2), (len(whole) - 2, 1)]:
        Path("log.jsonl").write_bytes(whole[:size])
        assert len(redone()) == lost
        assert costs(records()) == true_costs(3)


def test_damaged_lines_and_other_formats_are_kept_but_not_trusted(redone):
    redone()
    good, second, third = Path("log.jsonl").read_text().splitlines()
    damaged = [second.replace('"format": 1', '"format": 2', 1), third.replace("cost_exact", "x"), "a note"]
    Path("log.jsonl").write_text("\n".join([good, *damaged]))
    assert redone() == ["m1", "m2"]
    assert Path("log.jsonl").read_text().splitlines()[1:4] == damaged


def test_a_stored_log_of_format_1_still_opens(redone, monkeypatch):
    monkeypatch.setattr("emberplan.experiments.batches.campaign_log.solver_versions", dict)
    Path("log.jsonl").write_bytes((Path(__file__).parents[1] / "data" / "results_log_1.jsonl").read_bytes())
    assert redone() == []


@pytest.mark.parametrize("text", ["TP", "name,cost\n", '{"format": 1, "name": "x"}', "{\n}\n", "\n\nnotes"])
def test_out_leaves_other_files_alone(cli, text):
    Path("log.jsonl").write_text(text)
    finished = cli(*CAMPAIGN)
    assert (finished.code, Path("log.jsonl").read_text()) == (2, text)
    assert "was not written by 'check --out'" in finished.err


def test_a_log_inside_the_folder_is_no_scenario(cli):
    for _ in range(2):
        assert cli("check", "maps", "--out", "maps/log.txt").out.endswith("3 scenarios: 3 agree\n")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--jobs 0", "--jobs must be from 1"),
        ("--jobs 2 --scheduler x", "not both"),
        ("--out maps", "this is a folder"),
        ("--out nowhere/log.jsonl", "there is no folder nowhere"),
    ],
)
def test_bad_options(cli, options, cause):
    finished = cli("check", "maps", *options.split())
    assert (finished.code, finished.out) == (2, "")
    assert cause in finished.err


def test_little_work_is_in_flight_and_workers_get_their_share_of_cores(stand_in):
    given = []
    stand_in(native=lambda problem, options, budget: given.append(options.cores) or Claim(Outcome.UNKNOWN))
    pending, sizes = [], []

    def submit(call):
        pending.append((Future(), call))
        sizes.append(len(pending))
        return pending[-1][0]

    def capacity():
        if len(pending) >= 4 or len(sizes) == 20:
            while pending:
                future, call = pending.pop()
                future.set_result(pickle.dumps(pickle.loads(call)()))
        return 4

    campaign = Campaign(paths=["maps/m0.txt"] * 20, settings=Settings())
    assert len(list(campaign.run_on(Workers(submit=submit, capacity=capacity, cores_each=3)))) == 20
    assert (max(sizes), set(given)) == (4, {3})
    with local_workers(usable_cores()) as workers:
        assert workers.cores_each == 1


def test_a_worker_of_another_version_is_refused(monkeypatch):
    def submit(call):
        monkeypatch.setattr(
            "emberplan.experiments.batches.dispatching.solver_versions", lambda: {"emberplan": "0"}
        )
        future = Future()
        future.set_result(pickle.dumps(pickle.loads(call)()))
        return future

    workers = Workers(submit=submit, capacity=lambda: 1, cores_each=1)
    with pytest.raises(emberplan.ScenarioError, match="install the same on both"):
        list(Campaign(paths=["tie"], settings=Settings()).run_on(workers))


@pytest.mark.slow
def test_a_dead_worker_costs_one_scenario(cli):
    command = (*CAMPAIGN, "--jobs", 2, "--heuristic", "own.py:dies_once")
    finished = cli(*command)
    assert sorted(row["verdict"] for row in finished.objects) == ["agree", "agree", "error"]
    assert finished.code == 1
    assert "the worker was killed by signal 9" in finished.err
    again = cli(*command)
    assert (again.code, costs(again.objects), len(records())) == (0, true_costs(3), 4)


def test_what_a_worker_prints_does_not_spoil_its_answer(cli):
    assert costs(cli(*CAMPAIGN, "--jobs", 1, "--heuristic", "own.py:prints").objects) == true_costs(3)


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
@pytest.mark.slow
def test_a_stopped_campaign_leaves_no_worker_and_goes_on_later(cli, redone, number, code):
    own = ("--heuristic", "own.py:waits_while_held")
    cli("check", "maps/m0.txt", *CAMPAIGN[2:], *own)
    Path("hold").touch()
    with start(*CAMPAIGN, *own, "--jobs", "2") as process:
        try:
            wait_until(lambda: len(waiting()) == 2)
            process.send_signal(number)
            _, err = process.communicate(timeout=60)
            wait_until(lambda: all(has_ended(pid) for pid, _ in waiting()))
        finally:
            Path("hold").unlink()
    assert (process.returncode, "Traceback" in err) == (code, False)
    assert redone(*own) == ["m1", "m2"]


def test_a_terminal_shows_a_progress_bar():
    Path("hold").touch()
    terminal, device = pty.openpty()
    command = [*EMBERPLAN, "check", "missing.txt", "maps", "--heuristic", "own.py:waits_while_held"]
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "120"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=device, env=environment) as process:
        os.close(device)
        shown = b""
        while b"[####------------] 1/4" not in shown:
            shown += os.read(terminal, 4096)
        Path("hold").unlink()
        out, _ = process.communicate()
    os.close(terminal)
    assert out.endswith(b"4 scenarios: 3 agree, 1 error\n")
