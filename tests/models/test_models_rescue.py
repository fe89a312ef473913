"""Each rule is tested by a pair of forced choices: one that obeys it and one that breaks it."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from ortools.sat.python import cp_model
from task_truth import problem_of

from emberplan.domains.pickups import NEVER, CostCurve
from emberplan.domains.rescue.compiler import compile_rescue
from emberplan.models.rescue.aftermath import Aftermath
from emberplan.models.rescue.length import Length
from emberplan.models.rescue.pickups import Pickups
from emberplan.models.rescue.routes import Leg, Routes
from emberplan.models.rescue.traffic import Traffic

TURNS = 5


def allows(model, *literals):
    trial = model.clone()
    trial.add_bool_and(literals)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    status = solver.solve(trial)
    assert status in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
    return status == cp_model.OPTIMAL


def task_of(*rows, **keys):
    """Its places are numbered in reading order."""
    return compile_rescue(problem_of({"map": rows, **keys})).task


def traffic_of(task, followed_until=NEVER):
    model = cp_model.CpModel()
    pickups = Pickups(model, task, [range(1, TURNS + 1)] * len(task.people), TURNS - 1)
    nodes = product(range(task.places), range(TURNS))
    return model, pickups, Traffic(model, task, pickups, nodes, followed_until=followed_until)


def routes_of(*legs, may_wait=False):
    """Stops 0 to 2 are people, and stops 3 to 5 are trucks."""
    model = cp_model.CpModel()
    pickups = Pickups(model, task_of("PPPTTT"), [range(1, TURNS)] * 3)
    return model, pickups, Routes(model, pickups, [Leg(*leg) for leg in legs], may_wait=may_wait)


@pytest.mark.parametrize("leave_behind", [False, True])
def test_everybody_is_picked_up_once_or_left_behind(leave_behind):
    model = cp_model.CpModel()
    pickups = Pickups(model, task_of("TP", leave_behind=leave_behind), [[2, 4]])
    (on,) = pickups.on
    assert allows(model, on[2])
    assert not allows(model, on[2], on[4])
    assert allows(model, ~on[2], ~on[4]) == leave_behind
    pickups.lost.keep_at_most(model, 0)
    assert not allows(model, ~on[2], ~on[4])


def test_an_empty_window_has_no_solution():
    model = cp_model.CpModel()
    Pickups(model, task_of("TP"), [[]])
    assert not allows(model)


@pytest.mark.parametrize(("turn", "cost"), [(1, 2), (3, 12), (4, 13), (5, 14), (7, 32)])
def test_the_cost_follows_a_curve_that_bends_both_ways(turn, cost):
    task = task_of("TP")
    person = replace(task.people[0], cost=CostCurve((1, 3, 5), (2, 12, 14), (5, 1, 9)))
    for limit in (cost, cost - 1):
        model = cp_model.CpModel()
        pickups = Pickups(model, replace(task, people=(person,)), [range(1, 8)])
        pickups.cost.keep_at_most(model, limit)
        assert allows(model, pickups.on[0][turn]) == (limit == cost)


def test_a_pickup_leaves_time_to_exit():
    model = cp_model.CpModel()
    pickups, length = Pickups(model, task_of("TP"), [[2, 3]]), Length(model, 0, 9)
    length.leaves_time_after_each_pickup(pickups, lambda _, turn: turn + 4)
    model.add(length.turns <= 6)
    assert allows(model, pickups.on[0][2])
    assert not allows(model, pickups.on[0][3])


def test_trucks_start_on_their_places_and_nowhere_else():
    model, _, traffic = traffic_of(task_of("T."))
    assert allows(model)
    assert not allows(model, ~traffic.occupied[0, 0])
    assert not allows(model, traffic.occupied[1, 0])


def test_a_truck_makes_one_move_a_turn():
    model, _, traffic = traffic_of(task_of("TF.", "..."), followed_until=0)
    assert allows(model, traffic.occupied[1, 4])
    assert not allows(model, traffic.occupied[1, 3])


@pytest.mark.parametrize("followed_until", [0, NEVER])
def test_a_truck_does_not_split(followed_until):
    model, _, traffic = traffic_of(task_of(".T."), followed_until)
    assert allows(model, traffic.occupied[2, 1])
    assert not allows(model, traffic.occupied[2, 1], traffic.occupied[0, 1])


@pytest.mark.parametrize("following", [True, False])
def test_trucks_never_collide_and_follow_or_swap_only_if_they_may(following):
    model, _, traffic = traffic_of(task_of("TT.", following=following), followed_until=0)
    left, right = traffic.moves[0, 0], traffic.moves[1, 0]
    assert allows(model, left[0], right[2])
    assert allows(model, left[1], right[2]) == following
    assert allows(model, left[1], right[0]) == following
    assert not allows(model, left[1], right[1])


def test_no_truck_stands_on_a_closed_place():
    model, _, traffic = traffic_of(task_of("T.", fire={"burns": [". 2"]}))
    assert allows(model, traffic.occupied[1, 1])
    assert not allows(model, traffic.occupied[1, 2])


@pytest.mark.parametrize("followed_until", [0, TURNS - 1, NEVER])
def test_a_truck_that_is_followed_leaves_only_by_an_exit(followed_until):
    model, _, traffic = traffic_of(task_of(".T"), followed_until)
    assert allows(model, traffic.occupied[0, TURNS - 1])
    assert allows(model, traffic.occupied[1, TURNS - 1]) == (followed_until < TURNS)
    assert allows(model, ~traffic.occupied[0, 1], ~traffic.occupied[1, 1]) == (followed_until == 0)


def test_a_truck_never_returns():
    model, _, traffic = traffic_of(task_of("T"))
    assert allows(model, ~traffic.occupied[0, 1])
    assert not allows(model, ~traffic.occupied[0, 1], traffic.occupied[0, 2])


def test_a_pickup_needs_a_truck():
    model, pickups, _ = traffic_of(task_of("T.P"))
    assert allows(model, pickups.on[0][2])
    assert not allows(model, pickups.on[0][1])


def test_the_first_visit_is_the_pickup_once_that_is_asked_for():
    model, pickups, traffic = traffic_of(task_of("TP", leave_behind=True))
    visit, untruths = traffic.occupied[1, 1], [pickups.on[0][2], pickups.left_behind[0]]
    assert all(allows(model, visit, untruth) for untruth in untruths)
    traffic.the_first_visit_is_the_pickup()
    assert allows(model, visit)
    assert not any(allows(model, visit, untruth) for untruth in untruths)


def test_the_length_covers_the_last_exit():
    model, _, traffic = traffic_of(task_of(".T"))
    length = Length(model, 0, 9)
    length.lasts_until_every_exit(traffic, [1, 2])
    model.add(length.turns <= 3)
    assert allows(model, traffic.occupied[0, 2])
    assert not allows(model, traffic.occupied[0, 3])


def test_after_the_horizon_a_truck_takes_one_branch_and_needs_an_exit():
    """From the start, one-way moves lead to either person's exit, or to a dead end."""
    successors = np.array([[1, 2, 3], [-1] * 3, [-1] * 3, [-1] * 3], np.int32)
    exits = np.array([False, True, True, False])
    task = replace(task_of("TPP.", leave_behind=True), successors=successors, exits=exits)
    model, pickups, traffic = traffic_of(task, TURNS - 1)
    Aftermath(model, task, pickups, traffic, TURNS - 1, {place: place for place in range(4)})
    (one,), (other,) = pickups.late
    assert allows(model, one, traffic.occupied[0, TURNS - 1])
    assert not allows(model, one, other)
    assert not allows(model, traffic.occupied[3, TURNS - 1])


def test_a_pickup_ends_one_leg():
    model, pickups, routes = routes_of((3, 0, 0, 1), (4, 0, 0, 1), (5, 0, 1, 1), (1, 1, 2, 2))
    one, other, *_ = routes.driven.values()
    assert allows(model, pickups.on[0][1])
    assert not allows(model, pickups.on[0][2])
    assert not allows(model, one, other)


def test_a_truck_starts_at_most_once():
    assert allows(routes_of((3, 0, 0, 1), (4, 0, 1, 1), (5, 0, 2, 1))[0])
    assert not allows(routes_of((3, 0, 0, 1), (3, 0, 1, 2), (5, 0, 2, 1))[0])


@pytest.mark.parametrize("may_wait", [True, False])
def test_one_leg_leaves_a_person_on_the_pickup_turn_which_is_not_before_the_arrival(may_wait):
    def leaving_on(turn):
        return allows(routes_of((3, 0, 0, 2), (0, turn, 1, turn + 1), (4, 0, 2, 1), may_wait=may_wait)[0])

    assert (leaving_on(1), leaving_on(2), leaving_on(3)) == (False, True, may_wait)
    assert not allows(routes_of((3, 0, 0, 2), (0, 2, 1, 3), (0, 2, 2, 3), may_wait=may_wait)[0])
