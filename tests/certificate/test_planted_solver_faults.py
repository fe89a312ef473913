"""A solver or compiler with a fault calls a worse plan best. Its certificate must not."""

from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from certified import ROUNDS, assert_proof_fails, is_false, random_scenario

import emberplan
from emberplan import kinds
from emberplan.core.errors import SolverError
from emberplan.domains.pickups import NEVER
from emberplan.solvers.branch_and_price.incumbent import Incumbent
from emberplan.solvers.routing.bounds import LagrangianBound
from emberplan.solvers.routing.reduced_costs import FORBIDDEN


def assert_is_caught(kind):
    def wrong_answers():
        for seed in range(60 * ROUNDS):
            with suppress(SolverError):  # the referee was first
                made = emberplan.certify(random_scenario(kind, seed), method="branch-and-price", time_limit=5)
                answer = made.result.to_dict()
                unchecked = made.document | {"claim": {key: answer[key] for key in made.claim}}
                if is_false(unchecked):
                    yield made, unchecked

    wrong = list(islice(wrong_answers(), 2 * ROUNDS))
    assert len(wrong) >= 2
    for made, unchecked in wrong:
        assert_proof_fails(unchecked)
        assert made.why_weaker
        assert not is_false(made.document)


def every_other_turn_missed(costs):
    return replace(costs, stops=np.where(np.arange(costs.stops.shape[1]) % 2, FORBIDDEN, costs.stops))


def first_person_missed(costs):
    return replace(costs, stops=np.where(np.arange(len(costs.stops))[:, None], costs.stops, FORBIDDEN))


def gains_halved(costs):
    return replace(costs, stops=np.maximum(costs.stops, costs.stops // 2))


@pytest.mark.parametrize("kind", ["rescue", "evacuation"])
@pytest.mark.parametrize("fault", [every_other_turn_missed, first_person_missed, gains_halved])
def test_a_fault_in_pricing_is_caught(monkeypatch, kind, fault):
    reduced = LagrangianBound.reduced
    monkeypatch.setattr(LagrangianBound, "reduced", lambda *given: fault(reduced(*given)))
    # The heuristics would find the best plan of so small a scenario, whatever the bound says.
    monkeypatch.setattr(Incumbent, "run_heuristic", lambda *_: None)
    monkeypatch.setattr(Incumbent, "dive", lambda *_: None)
    monkeypatch.setattr(Incumbent, "take_hint", lambda *_: None)
    assert_is_caught(kind)


def in_task(change):
    return lambda compile_, problem: replace(compiled := compile_(problem), task=change(compiled.task))


def misread(part, change):
    return lambda compile_, problem: compile_(
        replace(problem, **{part: tuple(map(change, getattr(problem, part)))})
    )


def one_exit(task):
    return replace(task, exits=task.exits & (task.exits.cumsum() == 1))


def hurried(task):
    return replace(task, people=tuple(replace(one, last_turn=min(one.last_turn, 2)) for one in task.people))


COMPILER_FAULTS = {
    "rescue": {
        "exits missing": in_task(one_exit),
        "following forbidden": in_task(lambda task: replace(task, may_follow=False)),
        "places that close": in_task(
            lambda task: replace(task, closes=np.where(task.exits, NEVER, 4).clip(0, task.closes))
        ),
        "deadlines from nowhere": in_task(hurried),
    },
    "evacuation": {
        "roads that close early": misread("roads", lambda road: road._replace(closes=road.closes and 0)),
        "one-way roads": misread("roads", lambda road: road._replace(one_way=True)),
        "a seat too few": misread(
            "trucks", lambda truck: truck._replace(seats=truck.seats and truck.seats - 1)
        ),
        "early deadlines": misread(
            "groups", lambda one: one._replace(deadline=one.deadline and one.deadline // 2)
        ),
    },
}


@pytest.mark.parametrize(
    ("kind", "fault"), [(kind, one) for kind in COMPILER_FAULTS for one in COMPILER_FAULTS[kind]]
)
def test_a_fault_in_the_compiler_is_caught(monkeypatch, kind, fault):
    row = kinds.KINDS[kind]
    plant, compile_ = COMPILER_FAULTS[kind][fault], row.planning.compile
    faulty = replace(row.planning, compile=lambda problem: plant(compile_, problem), task_fault=None)
    monkeypatch.setitem(kinds.KINDS, kind, replace(row, planning=faulty))
    assert_is_caught(kind)
