"""CP-SAT with a Boolean for each truck, cell and turn, up to a guessed horizon.

Its optimum holds within that horizon only, so it can miss the true one.
"""

import math
import time
from fractions import Fraction
from itertools import pairwise

from measure import Answer
from ortools.sat.python import cp_model

from emberplan.adapters.cores import usable_cores
from emberplan.domains.rescue import referee
from emberplan.domains.rescue.rules import Cell, RescueProblem, spell_moves

from .ground import Ground

Track = list[dict[Cell | None, cp_model.IntVar]]  # a truck's places by turn; None is off the map


def solve(problem: RescueProblem, seconds: float) -> Answer:
    deadline = time.monotonic() + seconds
    ground = Ground(problem)
    answers = (_solve_within(ground, horizon, deadline) for horizon in ground.guessed_horizons())
    return next(filter(None, answers))


def _solve_within(ground: Ground, horizon: int, deadline: float) -> Answer | None:
    """None if no plan fits the horizon."""
    model, note = cp_model.CpModel(), f"guessed horizon {horizon}"
    tracks = [_add_track(model, ground, start, horizon) for start in ground.problem.trucks]
    for turn in range(1, horizon + 1):
        for cell in ground.turns_to_exit:
            model.add_at_most_one(track[turn][cell] for track in tracks if cell in track[turn])
    distress = _add_pickups(model, ground, tracks, horizon)
    length = model.new_int_var(0, horizon, "length")
    for track in tracks:
        model.add(length >= sum(1 - places[None] for places in track))

    solver = cp_model.CpSolver()
    solver.parameters.absolute_gap_limit = 0
    solver.parameters.num_workers = usable_cores()
    score = bound = None
    for objective in (distress, length):
        model.minimize(objective)
        solver.parameters.max_time_in_seconds = max(0.0, deadline - time.monotonic())
        status = solver.solve(model)
        if status == cp_model.INFEASIBLE:
            return None
        if status == cp_model.MODEL_INVALID:
            return Answer("unknown", note=f"{note}; the scaled distress overflows 64 bits")
        if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            score = referee.score(ground.problem, [_spell(solver, track) for track in tracks])
        if bound is None:
            bound = Fraction(math.floor(solver.best_objective_bound), ground.scale)
        if status != cp_model.OPTIMAL:
            if score is None:
                return Answer("unknown", bound=bound, note=note)
            return Answer("feasible", "", score.cost, score.length, bound, note=note)
        model.add(objective <= solver.value(objective))
        model.clear_hints()
        for index, value in enumerate(solver.response_proto.solution):
            model.add_hint(model.get_int_var_from_proto_index(index), value)
    proved = "distress and length within a guessed horizon"
    return Answer("optimal_within_horizon", proved, score.cost, score.length, score.cost, note=note)


def _add_track(model: cp_model.CpModel, ground: Ground, start: Cell, horizon: int) -> Track:
    """One place a turn, next to the last. Cells too far from the start or the exit get no variable."""
    reach = ground.distances([start])
    track: Track = []
    for turn in range(horizon + 1):
        cells = [cell for cell in reach if reach[cell] <= turn <= horizon - ground.turns_to_exit[cell]]
        track.append({place: model.new_bool_var("") for place in [*cells, None]})
        model.add_exactly_one(track[turn].values())
    model.add(track[0][None] == 0)
    for now, then in pairwise(track):
        for place, here in now.items():
            onward = [None] if place is None else [place, *ground.rules.neighbours(place)]
            onward += [None] * (place is not None and place[1] == 0)
            model.add_bool_or([~here, *(then[target] for target in onward if target in then)])
    return track


def _add_pickups(
    model: cp_model.CpModel, ground: Ground, tracks: list[Track], horizon: int
) -> cp_model.LinearExpr:
    """Each person is met on one turn, by a truck on their cell. Returns the scaled distress."""
    charges = []
    for cell, weight in zip(ground.problem.people, ground.weights, strict=True):
        met_on = {turn: model.new_bool_var("") for turn in range(1, horizon + 1)}
        model.add_exactly_one(met_on.values())
        for turn, met in met_on.items():
            model.add_bool_or([~met, *(track[turn][cell] for track in tracks if cell in track[turn])])
            charges.append(weight * (turn - 1) * met)
    return cp_model.LinearExpr.sum(charges)


def _spell(solver: cp_model.CpSolver, track: Track) -> str:
    return spell_moves(
        [cell for places in track for cell, here in places.items() if cell and solver.value(here)], "L"
    )
