"""Holds a compiled task against the referee's reading of the scenario.

A replay shows that a task allowed too much. It cannot show that a task lacks a move or an exit, or
overcharges a turn that no plan used: then every solver would prove the same wrong optimum.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import TYPE_CHECKING

from ..pickups import NEVER
from .rulebook import Rulebook, rulebook_of
from .rules import RescueProblem

if TYPE_CHECKING:
    from .compiler import CompiledRescue

_Fact = tuple[str, object, object]  # what it is of, the task's value and the referee's


def task_fault(problem: RescueProblem, compiled: "CompiledRescue") -> str | None:
    """The first thing in the task that is not as the scenario says."""
    for subject, in_task, in_scenario in _facts(rulebook_of(problem), compiled):
        if in_task != in_scenario:
            return f"{subject}: the task has {in_task}, but the referee finds {in_scenario}"
    return None


def _facts(rules: Rulebook, compiled: "CompiledRescue") -> Iterator[_Fact]:
    problem, task = rules.problem, compiled.task
    cells = [(row, column) for row, column in compiled.cells.tolist()]
    open_cells = list(filter(rules.is_open, product(range(problem.height), range(problem.width))))
    yield "the number of places", task.places, len(open_cells)
    yield "open cells that are no place", sorted(set(open_cells) - set(cells)), []
    yield "the trucks' starts", tuple(cells[place] for place in task.starts), problem.trucks
    yield "the people's cells", tuple(cells[person.place] for person in task.people), problem.people
    yield "leave_behind", task.may_leave_behind, problem.leave_behind
    yield "following", task.may_follow, problem.following
    placed = task.constraints
    yield "the constraints", placed.each if placed else (), problem.constraints
    if placed:
        yield "the cells that constraints are told of", placed.layout.cells, cells
        for place, letter in placed.layout.exit_letters.items():
            yield f"the letter of the exit from {cells[place]}", letter, rules.exit_letters(cells[place])[0]
    tables = (task.successors.tolist(), task.exits.tolist(), task.closes.tolist())
    for cell, successors, is_exit, closes in zip(cells, *tables, strict=True):
        moves = sorted(cells[place] for place in successors if place >= 0)
        yield f"the moves from {cell}", moves, sorted(rules.neighbours(cell))
        yield f"an exit from {cell}", is_exit, bool(rules.exit_letters(cell))
        yield f"the turn on which {cell} closes", _turn(closes), rules.burn_turns.get(cell)
    for number, person in enumerate(task.people):
        who = f"the person at {problem.people[number]}"
        yield f"the weight of {who}", person.weight, problem.needs[number].priority
        yield f"the last turn of {who}", _turn(person.last_turn), rules.last_turn(number)
        # Both costs run straight between their bends, so they are equal if they are around every bend.
        bends = {*person.cost.turns, *(spell.first_turn for spell in rules.spells(number))}
        for turn in sorted({bend + shift for bend in bends for shift in (-1, 0, 1)}):
            if 1 <= turn <= person.last_turn:
                cost = Fraction(person.cost(turn), task.scale)
                yield f"the distress of {who} on turn {turn}", cost, rules.distress(number, turn)
        if person.last_turn < NEVER and person.last_turn:
            cost = Fraction(person.cost(person.last_turn), task.scale)
            yield f"the last distress of {who}", cost, rules.distress(number, person.last_turn)


def _turn(turn: int) -> int | None:
    return None if turn == NEVER else turn
