"""The models that CP-SAT solves, the options that choose them, and each method's effort."""

import json
from fractions import Fraction

import pytest

import emberplan
from emberplan.experiments.batches.campaign_log import restore_result
from emberplan.solvers.cpsat.engine import Engine


def score(result):
    return result.status, result.lost, result.cost, result.length


def whole(result):
    return [model for model in result.horizons if model.model != "routes"]


@pytest.mark.parametrize(
    ("name", "first", "growth", "horizons"),
    [
        ("ridge", 2, 2, [2, 4, 8, 16, 32]),
        ("ridge", 20, 1.1, [20, 22]),
        ("sort-easy", 9, 2, [9]),
        ("tie", 1, 3, [1, 3, 9]),
    ],
)
def test_the_options_choose_the_models_and_leave_the_answer(name, first, growth, horizons):
    result = emberplan.solve(name, solver="cpsat", first_horizon=first, horizon_growth=growth)
    assert score(result) == score(emberplan.solve(name))
    assert [model.horizon for model in whole(result)] == horizons
    assert whole(result)[-1].bound == result.cost


def test_a_sorting_leaps_past_its_shortest_plan_and_still_finds_it():
    expected = emberplan.solve("sort-narrow")
    result = emberplan.solve("sort-narrow", solver="cpsat", first_horizon=12, horizon_growth=2)
    assert score(result) == score(expected)
    assert [model.outcome for model in result.horizons] == ["infeasible", "optimal"]
    short = emberplan.solve("sort-narrow", solver="cpsat", first_horizon=12, horizon_growth=2, horizon=14)
    assert short.status == "infeasible_within_horizon"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("solve tie --first-horizon 3", "whole-model"),
        ("check tie --method staged --horizon-growth 2", "whole-model"),
        ("compare tie --method a-star --first-horizon 3", "first_horizon"),
        ("solve hill --solver cpsat --first-horizon 3", "no method"),
        ("solve tie --solver cpsat --first-horizon 0", "from 1"),
        ("check tie --first-horizon 9 --horizon 8", "past the horizon of 8"),
        ("solve tie --solver cpsat --horizon-growth 1", "above 1"),
        ("solve tie --solver cpsat --horizon-growth nan", "above 1"),
    ],
)
def test_options_that_cannot_be_used_are_refused(cli, arguments, cause):
    finished = cli(*arguments.split())
    assert finished.code == 2
    assert cause in finished.err + finished.out


def test_models_outlast_a_takeover_and_a_log(monkeypatch):
    monkeypatch.setattr("emberplan.solvers.cpsat.evacuation.whole_model._MAX_QUICK_ARCS", 12)
    result = emberplan.solve("ridge", solver="cpsat", first_horizon=2, horizon_growth=15)
    assert (result.method, result.horizons[0].horizon) == ("staged", 2)
    stored = json.loads(json.dumps(result.to_dict()))
    assert restore_result(stored).to_dict()["horizons"] == stored["horizons"]
    del stored["horizons"]
    assert restore_result(stored).horizons == ()


def test_the_open_models_bound_rises_to_the_optimum():
    # One truck and one group five minutes away: it is aboard on turn 6, and at the shelter on turn 12.
    town = {
        "kind": "evacuation",
        "roads": [{"from": "a", "to": "b", "seconds": 300}],
        "people": [{"at": "b"}],
        "trucks": [{"at": "a"}],
        "shelters": [{"at": "a"}],
        "leave_behind": False,
    }
    sweep = emberplan.sweep_horizon(town, first=3, last=7)
    assert [model.bound for model in sweep.open_models] == [Fraction(n) for n in (4, 5, 6, 6, 6)]
    assert (sweep.first_proving, sweep.first_optimal) == (6, 12)
    assert [row["open_bound"] for row in sweep.rows()] == [4, 5, 6, 6, 6]
    assert emberplan.sweep_horizon(town).first_proving == 6
    assert emberplan.sweep_horizon(town, first=8, last=8).first_proving is None


def test_a_row_has_the_size_and_only_its_own_methods_effort():
    native, cpsat = emberplan.compare("tie", method=["a-star", "whole-model"], heuristics=["tours"]).rows()
    assert [native[key] for key in ("size", "trucks", "people", "branches")] == [4, 1, 3, None]
    assert cpsat["expanded"] is None
    assert cpsat["deterministic_time"] > 0


def test_a_bound_above_the_optimum_is_a_disagreement(monkeypatch):
    note = Engine.note_bound
    monkeypatch.setattr(Engine, "note_bound", lambda engine, lost, cost: note(engine, lost, cost + 1))
    sweep = emberplan.sweep_horizon("ridge", first=22, last=22)
    assert (sweep.verdict, sweep.first_optimal) == ("disagree", None)
    assert "above the optimum" in sweep.reason
