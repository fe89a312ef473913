"""HiGHS on a flow through (person, turn) nodes: the least distress when trucks may share cells.

An arc leads from a pickup to the next one that the same truck makes. Anybody may instead be "late", and is
then charged as if met just past the horizon. That relaxes the problem, so an optimum with nobody late holds
for every horizon. There is no plan and no length, and the proof is in floating point.
"""

import math
import time
from dataclasses import dataclass
from fractions import Fraction

import highspy
import numpy as np
from measure import Answer

from emberplan.domains.rescue.rules import RescueProblem

from .ground import Ground

_GROWTH = 1.2
_FAR = 10**6
_PROVED = "distress without collisions, in floating point"


@dataclass(frozen=True)
class _Flow:
    """The model, and for each of its columns who is met and when."""

    model: highspy.HighsLp
    person: np.ndarray
    turn: np.ndarray


def solve(problem: RescueProblem, seconds: float) -> Answer:
    deadline = time.monotonic() + seconds
    if not problem.people:
        return Answer("optimal_relaxed", _PROVED, Fraction(0), bound=Fraction(0), nodes=0)
    ground = Ground(problem)
    horizon = max(turn for turn, _ in ground.greedy_ends())
    nodes, bound = 0, 0.0
    # The linear relaxation is far cheaper and nearly as tight, so it does most of the search for a horizon.
    for integral in (False, True):
        while True:
            flow = _build(ground, horizon)
            highs = _run(flow.model, integral, deadline)
            info, note = highs.getInfo(), f"horizon {horizon}, {flow.model.num_col_} arcs"
            if integral:
                nodes, bound = nodes + max(0, info.mip_node_count), max(bound, info.mip_dual_bound)
            if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
                return Answer("unknown", bound=Fraction(f"{bound:.6f}"), nodes=nodes, note=note)
            bound = max(bound, info.objective_function_value)
            used = np.array(highs.getSolution().col_value) > 1e-4
            if flow.turn[used].max() <= horizon:
                break
            horizon = math.ceil(_GROWTH * horizon)
    pickups = zip(flow.person[used].tolist(), flow.turn[used].tolist(), strict=True)
    cost = sum(ground.rules.distress(person, turn) for person, turn in pickups)
    return Answer("optimal_relaxed", _PROVED, cost, bound=cost, nodes=nodes, note=note)


def _run(model: highspy.HighsLp, integral: bool, deadline: float) -> highspy.Highs:
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("presolve", "off")  # on this model it costs many times what it saves
    highs.setOptionValue("mip_rel_gap", 0.0)
    highs.setOptionValue("time_limit", max(0.0, deadline - time.monotonic()))
    if integral:
        model.integrality_ = [highspy.HighsVarType.kInteger] * model.num_col_
    highs.passModel(model)
    highs.run()
    return highs


def _build(ground: Ground, horizon: int) -> _Flow:
    """Rows: each person is entered once; each truck starts once at most; no node sends more than it gets."""
    problem = ground.problem
    people, trucks = len(problem.people), len(problem.trucks)
    places = [*problem.people, *problem.trucks]
    steps = np.array([[to_person.get(cell, _FAR) for to_person in ground.to_person] for cell in places])
    np.fill_diagonal(steps, _FAR)

    # Going forward in time gives a row only to the nodes that some truck can reach.
    reached = np.zeros((horizon + 1, len(places)), dtype=bool)
    reached[0, people:] = True
    row_of = np.zeros(reached.shape, dtype=int)
    rows, arcs = people, []
    for now in range(horizon + 1):
        here = np.flatnonzero(reached[now])
        row_of[now, here] = rows + np.arange(len(here))
        rows += len(here)
        tail, head = np.nonzero(now + steps[here] <= horizon)
        arrival = now + steps[here[tail], head]
        reached[arrival, head] = True
        arcs.append((row_of[now, here[tail]], head, arrival))
    tail_row, head, arrival = map(np.concatenate, zip(*arcs, strict=True))

    everybody = np.arange(people)
    person, turn = np.append(head, everybody), np.append(arrival, np.full(people, horizon + 1))
    model = highspy.HighsLp()
    model.num_col_, model.num_row_ = len(person), rows
    model.col_cost_ = np.array(ground.rates, dtype=float)[person] * (turn - 1)
    model.col_lower_, model.col_upper_ = np.zeros(len(person)), np.ones(len(person))
    model.row_lower_ = np.append(np.ones(people), np.full(rows - people, -highspy.kHighsInf))
    model.row_upper_ = np.append(np.ones(people + trucks), np.zeros(rows - people - trucks))
    # By columns: an arc has three entries, and a late person one.
    model.a_matrix_.start_ = np.append(3 * np.arange(len(head)), 3 * len(head) + np.arange(people + 1))
    model.a_matrix_.index_ = np.append(np.column_stack([head, tail_row, row_of[arrival, head]]), everybody)
    model.a_matrix_.value_ = np.append(np.tile([1.0, 1.0, -1.0], len(head)), np.ones(people))
    return _Flow(model, person, turn)
