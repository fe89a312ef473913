"""Truck sorting in PDDL with action costs, and the way back from a plan for it."""

from collections.abc import Callable, Iterator

from ...core.model_files import SIGNATURE, ModelText, Subject
from ..answers.model_stamps import stamp_of
from ..answers.pddl_plans import read_actions
from ..answers.submissions import Submission
from .rules import SPACE, Board, ConvoyProblem, Plan

_OBJECTIVE = "convoy: minimise the number of moves"

_DOMAIN = """
(define (domain convoy)
  (:requirements :strips :typing :action-costs)
  (:types truck cell model count)
  (:predicates
    (beside ?from ?to - cell) (at ?k - truck ?c - cell) (empty ?c - cell)
    (unstarted ?m - model) (started){counting})
  (:functions (total-cost) - number)

  ; It puts the model's name into the plan, by which `emberplan verify` knows the scenario.
  (:action start
    :parameters (?m - model)
    :precondition (unstarted ?m)
    :effect (and (not (unstarted ?m)) (started)))

  (:action drive
    :parameters (?k - truck ?from ?to - cell{counts})
    :precondition (and (started) (at ?k ?from) (beside ?from ?to) (empty ?to){has_moves_left})
    :effect (and (not (at ?k ?from)) (at ?k ?to) (not (empty ?to)) (empty ?from)
                 (increase (total-cost) 1){count})))
"""
_WITH_HORIZON = {
    "counting": " (made ?n - count) (next ?n ?m - count)",
    "counts": " ?n ?m - count",
    "has_moves_left": " (made ?n) (next ?n ?m)",
    "count": " (not (made ?n)) (made ?m)",
}


def write_model(subject: Subject) -> ModelText:
    problem, horizon = subject.compiled, subject.horizon
    within = "" if horizon is None else f" of at most {horizon} moves"
    head = (
        f"; {SIGNATURE}: every truck-sorting plan{within}. Cells are named by row and column.\n"
        f"; Objective, as total-cost: {_OBJECTIVE}. Exact.\n"
    )
    parts = dict.fromkeys(_WITH_HORIZON, "") if horizon is None else _WITH_HORIZON
    return ModelText(
        text=head + "\n".join(_problem(problem, horizon, stamp_of(subject))) + "\n",
        domain=head + _DOMAIN.format_map(parts),
        objective=_OBJECTIVE,
        exact=True,
        variables=len(problem.start) * (len(problem.start) - 1),  # the atoms of `at`
        constraints=_DOMAIN.count("(:action "),
    )


def _cell_names(problem: ConvoyProblem) -> list[str]:
    return [f"r{row}c{column}" for row in range(problem.height) for column in range(problem.width)]


def _problem(problem: ConvoyProblem, horizon: int | None, stamp: str) -> Iterator[str]:
    cells = _cell_names(problem)

    def rows(board: Board) -> Iterator[str]:
        atoms = [
            f"(empty {cell})" if truck == SPACE else f"(at truck{truck} {cell})"
            for cell, truck in zip(cells, board, strict=True)
        ]
        for first in range(0, len(atoms), problem.width):
            yield "    " + " ".join(atoms[first : first + problem.width])

    yield f"(define (problem {stamp})\n  (:domain convoy)\n  (:objects\n    {stamp} - model"
    yield f"    {' '.join(f'truck{truck}' for truck in range(1, len(cells)))} - truck"
    yield f"    {' '.join(cells)} - cell"
    if horizon is not None:
        yield f"    {' '.join(f'moves{count}' for count in range(horizon + 1))} - count"
    yield f"  )\n  (:init\n    (unstarted {stamp}) (= (total-cost) 0)"
    yield from rows(problem.start)
    for cell, others in zip(cells, problem.neighbours, strict=True):
        yield "    " + " ".join(f"(beside {cell} {cells[other]})" for other in others)
    if horizon is not None:
        yield "    (made moves0)" + "".join(f" (next moves{n} moves{n + 1})" for n in range(horizon))
    yield "  )\n  (:goal (and (started)"
    yield from rows(problem.goal)
    yield "  ))\n  (:metric minimize (total-cost)))"


def read_plan(text: str, subject_of: Callable[[], Subject]) -> Submission[Plan] | None:
    """None if the text is no PDDL plan."""
    if (actions := read_actions(text, subject_of)) is None:
        return None
    trucks = {f"truck{truck}": truck for truck in subject_of().compiled.start if truck != SPACE}
    for action in actions:
        if action.name != "drive" or len(action.arguments) not in (3, 5) or action.arguments[0] not in trucks:
            raise action.unknown()
    return Submission(tuple(trucks[action.arguments[0]] for action in actions))
