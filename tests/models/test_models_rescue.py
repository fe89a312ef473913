"""Each rule is tested by a pair of forced choices: one that obeys it and one that breaks it."""

from itertools import product

import pytest
from ortools.sat.python import cp_model

from emberplan.domains.rescue.rules import RescueProblem
from emberplan.models.rescue.grid import Grid
from emberplan.models.rescue.pickups import Pickups
from emberplan.models.rescue.routes import Leg, Routes

TURNS = 5


def allows(model, *literals):
    trial = model.clone()
    trial.add_bool_and(literals)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    status = solver.solve(trial)
    assert status in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
    return status == cp_model.OPTIMAL


def grid_of(*rows, must_exit=True):
    problem, model = RescueProblem(rows), cp_model.CpModel()
    pickups = Pickups(model, [range(1, TURNS)] * len(problem.people))
    cells = filter(problem.is_open, product(range(problem.height), range(problem.width)))
    return model, pickups, Grid(model, problem, pickups, product(cells, range(TURNS)), must_exit=must_exit)


def routes_of(*legs, may_wait=False):
    """Stops 0 to 2 are people, and stops 3 to 5 are trucks."""
    model = cp_model.CpModel()
    pickups = Pickups(model, [range(1, TURNS)] * 3)
    return model, pickups, Routes(model, pickups, [Leg(*leg) for leg in legs], may_wait=may_wait)


def test_everybody_is_picked_up_once():
    model = cp_model.CpModel()
    (on,) = Pickups(model, [[2, 4]]).on
    assert allows(model, on[2])
    assert not allows(model, on[2], on[4])
    assert not allows(model, ~on[2], ~on[4])


def test_an_empty_window_has_no_solution():
    model = cp_model.CpModel()
    Pickups(model, [[]])
    assert not allows(model)


def test_a_pickup_leaves_time_to_exit():
    model = cp_model.CpModel()
    pickups = Pickups(model, [[2, 3]])
    pickups.leave_time_to_exit(model.new_int_var(0, 6, ""), [4])
    assert allows(model, pickups.on[0][2])
    assert not allows(model, pickups.on[0][3])


def test_trucks_start_on_their_cells_and_nowhere_else():
    model, _, grid = grid_of("T.")
    assert allows(model)
    assert not allows(model, ~grid.occupied[(0, 0), 0])
    assert not allows(model, grid.occupied[(0, 1), 0])


def test_a_truck_moves_one_cell_and_not_through_fire():
    model, _, grid = grid_of("TF.", "...", must_exit=False)
    assert allows(model, grid.occupied[(1, 1), 2])
    assert not allows(model, grid.occupied[(1, 1), 1])
    assert allows(model, grid.occupied[(0, 2), 4])
    assert not allows(model, grid.occupied[(0, 2), 3])


@pytest.mark.parametrize("must_exit", [True, False])
def test_a_truck_does_not_split(must_exit):
    model, _, grid = grid_of(".T.", must_exit=must_exit)
    assert allows(model, grid.occupied[(0, 2), 1])
    assert not allows(model, grid.occupied[(0, 2), 1], grid.occupied[(0, 0), 1])


def test_trucks_may_follow_and_swap_but_not_collide():
    model, _, grid = grid_of("TT.")
    left, right = grid.moves[(0, 0), 0], grid.moves[(0, 1), 0]
    assert allows(model, left[0, 1], right[0, 2])
    assert allows(model, left[0, 1], right[0, 0])
    assert not allows(model, left[0, 1], right[0, 1])


@pytest.mark.parametrize("must_exit", [True, False])
def test_a_truck_leaves_only_from_column_0_if_it_must_exit(must_exit):
    model, _, grid = grid_of(".T", must_exit=must_exit)
    assert allows(model, grid.occupied[(0, 0), TURNS - 1])
    assert allows(model, grid.occupied[(0, 1), TURNS - 1]) != must_exit
    assert allows(model, ~grid.occupied[(0, 0), 1], ~grid.occupied[(0, 1), 1]) != must_exit


def test_a_truck_never_returns():
    model, _, grid = grid_of("T")
    assert allows(model, ~grid.occupied[(0, 0), 1])
    assert not allows(model, ~grid.occupied[(0, 0), 1], grid.occupied[(0, 0), 2])


def test_a_pickup_needs_a_truck():
    model, pickups, _ = grid_of("T.P")
    assert allows(model, pickups.on[0][2])
    assert not allows(model, pickups.on[0][1])


def test_the_length_covers_the_last_exit():
    model, _, grid = grid_of(".T")
    grid.last_until_every_exit(model.new_int_var(0, 3, ""), lambda cell: cell[1] + 1)
    assert allows(model, grid.occupied[(0, 0), 2])
    assert not allows(model, grid.occupied[(0, 0), 3])


def test_a_pickup_ends_one_leg():
    model, pickups, routes = routes_of((3, 0, 0, 1), (4, 0, 0, 1), (5, 0, 1, 1), (1, 1, 2, 2))
    one, other, *_ = routes.driven.values()
    assert allows(model, pickups.on[0][1])
    assert not allows(model, pickups.on[0][2])
    assert not allows(model, one, other)


def test_a_truck_starts_at_most_once():
    assert allows(routes_of((3, 0, 0, 1), (4, 0, 1, 1), (5, 0, 2, 1))[0])
    assert not allows(routes_of((3, 0, 0, 1), (3, 1, 1, 2), (5, 0, 2, 1))[0])


@pytest.mark.parametrize("may_wait", [True, False])
def test_one_leg_leaves_a_person_and_not_before_the_pickup(may_wait):
    def leaving_on(turn):
        return allows(routes_of((3, 0, 0, 2), (0, turn, 1, turn + 1), (4, 0, 2, 1), may_wait=may_wait)[0])

    assert (leaving_on(1), leaving_on(2), leaving_on(3)) == (False, True, may_wait)
    assert not allows(routes_of((3, 0, 0, 2), (0, 2, 1, 3), (0, 2, 2, 3), may_wait=may_wait)[0])
