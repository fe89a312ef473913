"""Directions in a plan. Some people say where the truck goes, and others where the open space goes."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from ....core.errors import IllegalPlanError, ScenarioError
from ..referee import DIRECTIONS, replay
from ..rules import SPACE, ConvoyProblem, Plan


class Mover(Enum):
    """Whose directions they are. The value turns one into the step of the open space."""

    TRUCK = -1
    SPACE = 1


class _Reading(NamedTuple):
    trucks: Plan  # as far as the directions stay inside the compound
    reaches_goal: bool


def follow_directions(problem: ConvoyProblem, directions: Sequence[str], mover: Mover | None) -> Plan:
    """The trucks moved. If `mover` is not given, the reading that works decides."""
    readings = [_follow(problem, directions, each) for each in ([mover] if mover else Mover)]
    whole = [reading for reading in readings if len(reading.trucks) == len(directions)]
    if solving := [reading for reading in whole if reading.reaches_goal]:
        return solving[0].trucks  # if both do, they have the same score
    if len(whole) == 1:
        return whole[0].trucks
    if mover:
        move = len(readings[0].trucks)
        fault = "no truck can drive" if mover is Mover.TRUCK else "the open space cannot go"
        raise IllegalPlanError(f"move {move + 1}: {fault} {directions[move]}")
    raise IllegalPlanError(
        "the directions do not reach the goal, whether they are the trucks' or the open space's"
    )


def check_directions(problem: ConvoyProblem, trucks: Sequence[int], directions: Sequence[str]) -> None:
    """Directions beside truck numbers must all be the trucks', or all the open space's."""
    if len(trucks) != len(directions):
        raise ScenarioError(
            f"there are {len(trucks)} number(s) but {len(directions)} direction(s); "
            "give a direction for every truck or for none"
        )
    if _follow(problem, directions, Mover.SPACE).trucks == tuple(trucks):
        return
    for frame in replay(problem, trucks):
        if frame.move and frame.direction != (said := directions[frame.move - 1]):
            raise IllegalPlanError(
                f"move {frame.move}: truck {frame.truck} can only drive {frame.direction}, not {said}"
            )


def _follow(problem: ConvoyProblem, directions: Sequence[str], mover: Mover) -> _Reading:
    board, trucks = list(problem.start), []
    for direction in directions:
        space = board.index(SPACE)
        down, right = DIRECTIONS[direction]
        row, column = space // problem.width + down * mover.value, space % problem.width + right * mover.value
        if not (0 <= row < problem.height and 0 <= column < problem.width):
            break
        cell = row * problem.width + column
        trucks.append(board[cell])
        board[space], board[cell] = board[cell], SPACE
    return _Reading(tuple(trucks), tuple(board) == problem.goal)
