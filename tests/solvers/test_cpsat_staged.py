"""The method `staged` against true scores on small tasks, with the devices of large ones and bad advice."""

import json
import random
from dataclasses import replace
from operator import le
from pathlib import Path

import evacuation_truth
import numpy as np
import pytest
from every_route import UNTIL, every_route, town_with_one_truck
from sweeps import quick_slice
from task_truth import assert_proves, best_score, random_task

import emberplan
from emberplan.certificate import Effort
from emberplan.certificate.evacuation import Evacuation
from emberplan.certificate.labelling import BARRED, Tariff, cheapest, memory_of
from emberplan.certificate.network import FAR
from emberplan.core.budget import Budget
from emberplan.domains.pickups import CostCurve
from emberplan.domains.rescue.compiler import compile_rescue
from emberplan.domains.rescue.rules import RescueProblem
from emberplan.solvers.cpsat.rescue import staged
from emberplan.solvers.cpsat.rescue.driving import Driver
from emberplan.solvers.cpsat.rescue.gates import GatedTable
from emberplan.solvers.cpsat.staged import prices, sifting
from emberplan.solvers.cpsat.staged.listing import routes_within, scarce_rooms
from emberplan.solvers.cpsat.staged.stages import Stages
from emberplan.solvers.routing.suggestions import Prices, Suggestions

FAULTS = Path(__file__).parents[1] / "data" / "faults"
GATED = [("TF.P", "T...", "FFP."), (".TFP", "T...", ".TFP"), ("TT.P", "FFFF", "T..P"), ("TFP.", "TP.P")]


def task_of(*rows):
    return compile_rescue(RescueProblem(rows)).task


@pytest.fixture
def no_heuristic_plans(monkeypatch):
    """They find most small optima, which would hide a proof that prunes too much."""
    monkeypatch.setattr(Suggestions, "good_routes", lambda *_: [])
    monkeypatch.setattr(Driver, "_attempt", lambda *_: None)


@pytest.mark.parametrize(("may_follow", "turns"), [(True, [4, 5, 6]), (False, [4, 6, 8])])
def test_trucks_pass_a_gate_one_at_a_time(may_follow, turns):
    task = replace(task_of(".TFF", "T..P", ".TFF"), may_follow=may_follow)
    table = GatedTable(task, None, Budget())
    assert sorted(table.arrival(truck, 1, 0) for truck in table.trucks) == turns


def test_trucks_with_a_way_round_do_not_queue():
    assert GatedTable(task_of("T..P", ".F..", "T..P"), None, Budget()).queues == []


@pytest.mark.parametrize("rows", GATED)
@pytest.mark.parametrize("may_follow", [True, False])
def test_queues_leave_the_true_optimum(rows, may_follow, no_heuristic_plans):
    task = replace(task_of(*rows), may_follow=may_follow)
    assert GatedTable(task, None, Budget()).queues
    assert_proves(staged.solve, task, best_score(task))


def assert_proves_town(town, path):
    path.write_text(json.dumps(town), encoding="utf-8")
    result = emberplan.solve(path, method="staged", time_limit=20)
    assert result.status.startswith(("optimal", "infeasible")), result.reason
    assert (result.plan and (result.lost, result.cost, result.length)) == evacuation_truth.best_score(town)


@pytest.mark.parametrize("seed", range(30, 50))
def test_legs_give_the_true_answer(seed, monkeypatch, no_heuristic_plans):
    monkeypatch.setattr(prices, "_MAX_ROUTES", -1)
    task = random_task(seed)
    assert_proves(staged.solve, task, best_score(task))


@pytest.mark.parametrize("seed", quick_slice(range(30, 60), 2))
def test_any_prices_and_memory_give_the_true_answer(seed, monkeypatch, tmp_path, no_heuristic_plans):
    dice = random.Random(seed)

    def nonsense(suggestions, *_):
        people = range(len(suggestions._model.people))
        memory = [[dice.choices(people, k=2) for _ in people] for _ in people]
        room = [dice.choice([-1, 0, 1, 5, 20]) for _ in suggestions._model.shelters]
        return [Prices([dice.randrange(-9, 60) for _ in people], dice.randint(1, 30), memory, [], room)]

    monkeypatch.setattr(Suggestions, "prices_for_lost", nonsense)
    monkeypatch.setattr(Suggestions, "prices_for_distress", nonsense)
    monkeypatch.setattr(sifting, "_FEW_ROUTES", 0)
    task = random_task(seed)
    assert_proves(staged.solve, task, best_score(task))
    town = (evacuation_truth.random_fleet_town if seed % 3 else evacuation_truth.random_town)(seed)
    assert_proves_town(town, tmp_path / "town.yaml")


@pytest.mark.parametrize("seed", range(20))
def test_a_list_holds_each_cheap_route_or_one_that_beats_it(seed):
    town, dice = town_with_one_truck(seed), random.Random(seed)
    network, horizon = Evacuation(town, Effort()).network, dice.choice([12, 20, 999])
    weights, turns = [person.weight for person in network.people], np.arange(UNTIL + 1)[:, None]
    stops = turns * weights - [dice.randrange(25 * weight) for weight in weights]
    stops[turns > network.latest(horizon)] = BARRED
    rooms, firsts = scarce_rooms(network), [pool[0] for pool in network.pools]
    room = [dice.choice([0, 1, 4]) * (one < FAR) for one in network.rooms]
    tariff = Tariff(stops, per_head=[room[first] for first in firsts], horizon=horizon)
    [least] = cheapest(network, tariff, memory := memory_of(network, []), Effort())

    def facts(pickups, unloaded, length):
        return frozenset(pickups), tuple(unloaded), (sum(weights[p] * pickups[p] for p in pickups), length)

    cheap = {
        facts(pickups, [unloaded[at] * (network.rooms[at] < FAR) for at in firsts[: len(rooms)]], length)
        for pickups, unloaded, length, _ in every_route(town, horizon)
        if sum(stops[turn, at] for at, turn in pickups.items()) + np.dot(room, unloaded) <= least + 40
        and all(map(le, unloaded, network.rooms))
    }
    listed = routes_within(network, tariff, memory, [least + 40], Effort(), 10**6)
    found = {
        facts({at: turn for at, turn in enumerate(own) if turn}, unloaded, length)
        for own, unloaded, length in zip(listed.turns, listed.unloaded, listed.turn, strict=True)
    }
    assert found <= cheap
    for people, unloaded, rank in cheap:
        assert any(one[0] == people and all(map(le, one[1], unloaded)) and one[2] <= rank for one in found)


@pytest.mark.parametrize("seed", quick_slice(range(24), 2))
def test_any_spread_of_priorities_is_proved(seed, monkeypatch, tmp_path, request):
    """Every third run has no good plan to start from, and must bisect the weight lost."""
    dice, task, town = random.Random(seed), random_task(seed), evacuation_truth.random_town(seed)
    if seed % 3 == 0:
        request.getfixturevalue("no_heuristic_plans")
        monkeypatch.setattr(Stages, "_bound_lost", lambda _: None)

    def ranked(person):
        priority, (turns, *rows) = dice.choice([1, 1000, 10**6]), vars(person.cost).values()
        cost = CostCurve(turns, *(tuple(priority * grains for grains in row) for row in rows))
        return replace(person, weight=priority * person.weight, cost=cost)

    task = replace(task, people=tuple(map(ranked, task.people)))
    assert_proves(staged.solve, task, best_score(task))
    town["people"] = [group | {"priority": dice.choice([1, 999, 1000])} for group in town["people"]]
    assert_proves_town(town, tmp_path / "town.yaml")


def test_large_weights_are_proved(tmp_path):
    town = json.loads((FAULTS / "staged-weights.yaml").read_text(encoding="utf-8"))
    assert_proves_town(town, tmp_path / "town.yaml")


def test_one_priority_far_above_the_rest_is_proved():
    task = compile_rescue(emberplan.load(FAULTS / "staged-tiny-rescue.yaml").problem).task
    assert_proves(staged.solve, task, best_score(task))
