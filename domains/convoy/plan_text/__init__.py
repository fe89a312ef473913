"""Reads truck-sorting plans.

plan = boards | {title} {[count] {truck | direction}}      directions go with all trucks, or stand alone
"""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from ....core.errors import IllegalPlanError, ScenarioError
from ...answers.statements import Vocabulary
from ...answers.submissions import PlanReader
from ...answers.tokens import (
    DIRECTION,
    SIGNATURE,
    Grammar,
    Line,
    Token,
    letters_of,
    require_at_most,
    with_plain_arrows,
    words,
)
from ..referee import DIRECTIONS, replay
from ..rules import SPACE, ConvoyProblem, Plan
from .boards import plan_of_boards

_MAX_MOVES = 100_000
_NAME_OF = {name[0].upper(): name for name in DIRECTIONS}
_SIGNS = {"of_trucks": -1, "of_space": 1}  # from a direction to the step of the open space
_COUNT = r"^(?:(?:move|step|turn) ?#?)?([0-9]{1,6})"
_FILLER = words(
    "(?:mov|driv|slid)(?:e[sd]?)? steps? plan solution answer path sequence order directions? "
    "my the is in into to of then and open empty optimal t"
)
_GRAMMAR = Grammar(
    "list the numbers of the trucks that are moved",
    skip=f"{SIGNATURE}|{_FILLER}",
    misfit=r"\(\s*\d+\s*,\s*\d+\s*\)|\d+\.\d+",  # a cell or a decimal
    truck=r"[0-9]+|_",
    direction=f"{DIRECTION}|{words('[udlr]+')}",
    of_trucks=words("trucks? tiles?"),
    of_space=words("space blank gap hole"),
)


def _from_list(problem: ConvoyProblem, items: list[Any], origin: int | None) -> Plan | None:
    require_at_most(_MAX_MOVES, len(items), "moves")
    return tuple(items) if all(type(item) is int for item in items) else None


def _from_lines(problem: ConvoyProblem, lines: Sequence[Line], origin: int | None) -> Plan:
    if any(line.text == "the trucks already stand in the goal order." for line in lines):
        return ()
    lines = _printed(lines) or lines
    if (plan := plan_of_boards(problem, lines)) is not None:
        return plan
    lines = _uncounted(with_plain_arrows(lines))
    tokens = _GRAMMAR.read(*_GRAMMAR.below_titles(lines, "misfit", "truck", "direction"))
    trucks = tuple(
        truck for token in tokens if token.kind in ("truck", "misfit") for truck in _trucks(problem, token)
    )
    letters = "".join(letters_of(token) for token in tokens if token.kind == "direction")
    require_at_most(_MAX_MOVES, max(len(trucks), len(letters)), "moves")
    directions = [_NAME_OF[letter] for letter in letters]
    if directions and not trucks:
        said = {_SIGNS[token.kind] for line in lines for token in _GRAMMAR.scan(line) if token.kind in _SIGNS}
        return _from_directions(problem, directions, sorted(said or _SIGNS.values()))
    if directions:
        _check_directions(problem, trucks, directions)
    if not trucks and problem.start != problem.goal:
        raise _GRAMMAR.no_plan()
    return trucks


def _printed(lines: Sequence[Line]) -> list[Line]:
    """The table that `solve` prints, as it would be typed."""
    at = next(
        (at for at, line in enumerate(lines) if line.text.split() == ["move", "truck", "drives"]), len(lines)
    )
    return [
        row.sub(r"^\S+\s+", "truck ")
        for row in takewhile(lambda row: row.text[:1].isdigit(), lines[at + 1 :])
    ]


def _uncounted(lines: Sequence[Line]) -> Sequence[Line]:
    """Numbers in front of the lines count the moves only if they run 1, 2, 3 and so on."""
    for pattern, fewest in (
        (_COUNT + r" ?(?:[.):]| - )\s*(?=\S)", 1),
        (_COUNT + r"[\s,;]++(?=\D*\d+\D*$)", 3),
    ):
        numbers = [int(found[1]) for line in lines if (found := re.match(pattern, line.text))]
        if len(numbers) >= fewest and numbers in (list(range(at, at + len(numbers))) for at in (0, 1)):
            return [line.sub(pattern) for line in lines]
    return lines


def _trucks(problem: ConvoyProblem, token: Token) -> list[int]:
    has_single_digits = len(problem.start) <= 10  # so 523 can only be three trucks
    numbers = list(token.text.lstrip("0") or "0") if has_single_digits else [token.text]
    if token.kind == "misfit" or len(numbers[0]) > 2:
        raise token.error("is not a truck's number")
    if token.text == "_" or SPACE in map(int, numbers):
        raise token.error("names the open space; list the trucks that are moved, or whole boards")
    return list(map(int, numbers))


def _from_directions(problem: ConvoyProblem, directions: Sequence[str], signs: Sequence[int]) -> Plan:
    """Some people say where the truck goes, and others where the space goes. The one that works counts."""
    readings = [_follow(problem, directions, sign) for sign in signs]
    whole = [reading for reading in readings if len(reading[0]) == len(directions)]
    if chosen := [reading for reading in whole if reading[1]] or (len(whole) == 1 and whole):
        return chosen[0][0]  # if both reach the goal, they have the same score
    if len(signs) > 1:
        raise IllegalPlanError("the directions miss the goal, as the trucks' and as the open space's")
    made = len(readings[0][0])
    fault = "no truck can drive" if signs[0] < 0 else "the open space cannot go"
    raise IllegalPlanError(f"move {made + 1}: {fault} {directions[made]}")


def _check_directions(problem: ConvoyProblem, trucks: Plan, directions: Sequence[str]) -> None:
    """They must all be the trucks', or all the open space's."""
    if len(trucks) != len(directions):
        raise ScenarioError(f"there are {len(trucks)} number(s) but {len(directions)} direction(s)")
    if _follow(problem, directions, _SIGNS["of_space"])[0] != trucks:
        for frame in replay(problem, trucks):
            if frame.move and frame.direction != (said := directions[frame.move - 1]):
                fault = f"truck {frame.truck} can only drive {frame.direction}, not {said}"
                raise IllegalPlanError(f"move {frame.move}: {fault}")


def _follow(problem: ConvoyProblem, directions: Sequence[str], sign: int) -> tuple[Plan, bool]:
    """The trucks moved while the directions stay inside the compound, and whether that reaches the goal."""
    board, trucks = list(problem.start), []
    for down, right in map(DIRECTIONS.__getitem__, directions):
        space = board.index(SPACE)
        row, column = space // problem.width + down * sign, space % problem.width + right * sign
        if not (0 <= row < problem.height and 0 <= column < problem.width):
            break
        cell = row * problem.width + column
        trucks.append(board[cell])
        board[space], board[cell] = board[cell], SPACE
    return tuple(trucks), tuple(board) == problem.goal


READER = PlanReader(
    vocabulary=Vocabulary(cost_words=("cost",), length_units=("moves", "steps")),
    from_lines=_from_lines,
    from_list=_from_list,
)
