"""Replays a rescue plan under the rules alone. It uses nothing of either solver."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ...core.claims import Score
from ...core.errors import IllegalPlanError
from .rules import EXIT_MOVE, MOVES, Cell, RescueProblem


@dataclass(frozen=True)
class Frame:
    """The world after a turn. Turn 0 is the start."""

    turn: int
    trucks: tuple[Cell | None, ...]  # None once a truck has exited
    pickups: tuple[tuple[int, int], ...] = ()  # (person, truck) pairs of this turn


def replay(problem: RescueProblem, plan: Sequence[str], horizon: int | None = None) -> Iterator[Frame]:
    """Yield the start and then each turn. Raise IllegalPlanError at the first broken rule."""
    if len(plan) != len(problem.trucks):
        raise IllegalPlanError(
            f"the plan must have moves for each of {len(problem.trucks)} truck(s), but has {len(plan)}"
        )
    waiting = {cell: person for person, cell in enumerate(problem.people)}
    frame = Frame(0, problem.trucks)
    yield frame
    while any(frame.trucks) or any(len(moves) > frame.turn for moves in plan):
        turn = frame.turn + 1
        trucks = _play_turn(problem, plan, frame, horizon)
        pickups = tuple((waiting.pop(cell), truck) for truck, cell in enumerate(trucks) if cell in waiting)
        frame = Frame(turn, trucks, pickups)
        yield frame
    if waiting:
        raise IllegalPlanError(
            f"turn {frame.turn}: no truck is left, but the person at {next(iter(waiting))} was not picked up"
        )


def score(problem: RescueProblem, plan: Sequence[str], horizon: int | None = None) -> Score:
    """The plan's exact distress and its length."""
    distress, length = Fraction(0), 0
    for frame in replay(problem, plan, horizon):
        distress += sum(problem.distress(person, frame.turn) for person, _ in frame.pickups)
        length = frame.turn
    return Score(distress, length)


def _play_turn(
    problem: RescueProblem, plan: Sequence[str], before: Frame, horizon: int | None
) -> tuple[Cell | None, ...]:
    turn = before.turn + 1
    after: list[Cell | None] = []
    for truck, (cell, moves) in enumerate(zip(before.trucks, plan, strict=True)):
        try:
            target = _move(problem, cell, moves[turn - 1 : turn])
            if cell is not None and horizon is not None and turn > horizon:
                raise IllegalPlanError(f"has not exited within the horizon of {horizon} turn(s)")
            if target is not None and target in after:
                raise IllegalPlanError(f"ends the turn on {target}, as truck {after.index(target) + 1} does")
        except IllegalPlanError as broken:
            raise IllegalPlanError(f"turn {turn}: truck {truck + 1} {broken}") from None
        after.append(target)
    return tuple(after)


def _move(problem: RescueProblem, cell: Cell | None, letter: str) -> Cell | None:
    if cell is None:
        if letter:
            raise IllegalPlanError("has a move after its exit, but a truck never returns")
        return None
    if not letter:
        raise IllegalPlanError(f"has no move left, but is still on {cell} and must exit")
    if letter not in MOVES:
        raise IllegalPlanError(f"has the move {letter!r}, which is none of {' '.join(MOVES)}")
    if letter == EXIT_MOVE and cell[1] == 0:
        return None
    target = (cell[0] + MOVES[letter][0], cell[1] + MOVES[letter][1])
    if not problem.contains(target):
        raise IllegalPlanError(f"drives off the map from {cell}; the only exit is left from column 0")
    if not problem.is_open(target):
        raise IllegalPlanError(f"enters the fire at {target}")
    return target
