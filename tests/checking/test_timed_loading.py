"""Reading a town's files counts towards the time limit."""

import json
import threading
import time

import pytest

import emberplan
from emberplan.checking import checking, timed_loading
from emberplan.checking.settings import Settings
from emberplan.core.budget import Budget
from emberplan.domains.evacuation import schema

TOWN = "kind: evacuation\nroads: roads.csv\npeople: [b]\ntrucks: [a]\nshelters: [a]\n"


@pytest.fixture
def town(tmp_path, monkeypatch):
    """Its roads take 0.3 s to read, of which none is free."""
    (tmp_path / "roads.csv").write_text("from,to,seconds\na,b,60\n")
    (tmp_path / "county.yaml").write_text(TOWN)
    read = schema.plain_roads
    monkeypatch.setattr(schema, "plain_roads", lambda *given: (time.sleep(0.3), read(*given))[1])
    monkeypatch.setattr(timed_loading, "_FREE_SECONDS", 0)
    monkeypatch.setattr(timed_loading, "_LEAST_SECONDS", 0)
    yield str(tmp_path / "county.yaml")
    for thread in threading.enumerate():
        if type(thread).__name__ == "Background":
            thread.join(1)


def test_the_solver_gets_what_reading_leaves_but_names_the_whole_limit(town):
    _, settings = timed_loading.load_in_time(town, Settings(time_limit=60))
    assert settings.time_limit <= 59.7
    budget = Budget(settings.time_limit)
    budget._started -= 59.7
    assert "60 s" in budget.stop_reason


def test_no_limit_stays_none(town):
    assert timed_loading.load_in_time(town, Settings(time_limit=0))[1].time_limit == 0


def test_the_command_stops_while_it_reads(town, cli):
    finished = cli("solve", town, "--time-limit", "0.01", "--json")
    result = json.loads(finished.out)
    assert (finished.code, result["status"], result["name"]) == (4, "unknown", "county")
    assert "0.01 s" in result["reason"]


def test_bad_input_is_still_bad_input(town, tmp_path):
    (tmp_path / "roads.csv").write_text("from,to,seconds\na,b,soon\n")
    with pytest.raises(emberplan.ScenarioError, match=r"roads\.csv: line 2"):
        timed_loading.load_in_time(town, Settings())


def test_python_gets_an_answer_that_says_so_too(town):
    assert emberplan.solve(town, solver="cpsat", time_limit=0.01).status == "unknown"
    assert emberplan.check(town, time_limit=0.01).verdict == "inconclusive"


def test_check_and_verify_stop_while_they_read(town, cli):
    assert cli("check", town, "--time-limit", "0.01").code == 4
    assert cli("verify", town, "plan.txt", "--time-limit", "0.01").code == 4


@pytest.mark.parametrize("solver", ["astar", "cpsat"])
def test_there_is_a_plan_even_with_no_time_to_measure_the_roads(solver):
    result = emberplan.solve("ridge", solver=solver, time_limit=1e-9)
    assert (result.status, "greedy" in result.reason) == ("feasible", True)


def test_no_solvers_agree_on_a_task_that_was_not_checked_in_time(monkeypatch):
    monkeypatch.setattr(checking, "is_large", lambda _: True)
    monkeypatch.setattr(checking, "task_fault", lambda *_: [time.sleep(0.01) for _ in range(500)])
    monkeypatch.setattr(checking, "_SECONDS_FOR_THE_TASK", 0)
    monkeypatch.setattr(checking, "Budget", lambda *_, **__: Budget(1e-9))
    assert emberplan.check("ridge").verdict == "inconclusive"
