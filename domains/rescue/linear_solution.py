"""From a solution of the exported MPS or LP model to a plan."""

import re
from collections.abc import Callable

from ...adapters.submissions.solution_files import nonzero_variables
from ...core.errors import ScenarioError
from ...core.model_files import Subject
from ..answers.submissions import Submission
from .compiler import CompiledRescue
from .rules import MOVES, Plan

_MOVE = re.compile(r"move_r(\d{1,9})_c(\d{1,9})_([UDLRW])_t(\d{1,9})")


def read(text: str, subject: Callable[[], Subject]) -> Submission[Plan] | None:
    """Only the moves are read. A truck exits on the turn after its last."""
    names = nonzero_variables(text, subject)
    if names is None:
        return None
    compiled: CompiledRescue = subject().compiled
    moves = list(filter(None, map(_MOVE.fullmatch, names)))
    letter_at = {(int(move[1]), int(move[2]), int(move[4])): move[3] for move in moves}
    exits = {compiled.cell(place): letter for place, letter in compiled.exit_letters.items()}
    plan = []
    for start in compiled.task.starts:
        (row, column), letters = compiled.cell(start), list[str]()
        while letter := letter_at.pop((row, column, len(letters) + 1), None):
            letters.append(letter)
            row, column = row + MOVES[letter][0], column + MOVES[letter][1]
        if (row, column) not in exits:
            raise ScenarioError(
                f"these values do not solve the model: the truck from {compiled.cell(start)} "
                f"has no move on turn {len(letters) + 1}, and is at no exit"
            )
        plan.append("".join(letters) + exits[row, column])
    if sum(len(letters) - 1 for letters in plan) < len(moves):
        raise ScenarioError("these values do not solve the model: they have moves that no truck makes")
    return Submission(tuple(plan))
