"""Replays a rescue plan against the scenario. It uses nothing of the compiler or of any solver."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ...core.claims import Score
from ...core.errors import IllegalPlanError
from .rulebook import Rulebook, rulebook_of
from .rules import MOVES, Cell, Exit, RescueProblem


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
    rules = rulebook_of(problem)
    waiting = {cell: person for person, cell in enumerate(problem.people)}
    frame = Frame(0, problem.trucks)
    yield frame
    while any(frame.trucks) or any(len(moves) > frame.turn for moves in plan):
        turn = frame.turn + 1
        trucks = _play_turn(rules, plan, frame, horizon)
        pickups = tuple(
            (waiting.pop(cell), truck)
            for truck, cell in enumerate(trucks)
            if cell in waiting and turn <= (problem.needs[waiting[cell]].deadline or turn)
        )
        frame = Frame(turn, trucks, pickups)
        yield frame
    if waiting and not problem.leave_behind:
        cell, person = next(iter(waiting.items()))
        deadline = problem.needs[person].deadline
        raise IllegalPlanError(
            f"turn {frame.turn}: no truck is left, but the person at {cell} was not picked up"
            + (f" by their deadline, turn {deadline}" if deadline and deadline < frame.turn else "")
        )


def score(problem: RescueProblem, plan: Sequence[str], horizon: int | None = None) -> Score:
    """The plan's exact distress, its length, and the priorities of those whom it leaves behind."""
    rules = rulebook_of(problem)
    distress, length, lost = Fraction(0), 0, sum(needs.priority for needs in problem.needs)
    for frame in replay(problem, plan, horizon):
        for person, _ in frame.pickups:
            distress += rules.distress(person, frame.turn)
            lost -= problem.needs[person].priority
        length = frame.turn
    return Score(distress, length, lost)


def _play_turn(
    rules: Rulebook, plan: Sequence[str], before: Frame, horizon: int | None
) -> tuple[Cell | None, ...]:
    turn = before.turn + 1
    after: list[Cell | None] = []
    for truck, (cell, moves) in enumerate(zip(before.trucks, plan, strict=True)):
        try:
            target = _move(rules, cell, moves[turn - 1 : turn], turn)
            if cell is not None and horizon is not None and turn > horizon:
                raise IllegalPlanError(f"has not exited within the horizon of {horizon} turn(s)")
            if target is not None and target in after:
                raise IllegalPlanError(f"ends the turn on {target}, as truck {after.index(target) + 1} does")
            if not rules.problem.following and target not in (None, cell) and target in before.trucks:
                raise IllegalPlanError(
                    f"enters {target}, where truck {before.trucks.index(target) + 1} stood when the turn "
                    "began, but following is not allowed"
                )
        except IllegalPlanError as broken:
            raise IllegalPlanError(f"turn {turn}: truck {truck + 1} {broken}") from None
        after.append(target)
    return tuple(after)


def _move(rules: Rulebook, cell: Cell | None, letter: str, turn: int) -> Cell | None:
    if cell is None:
        if letter:
            raise IllegalPlanError("has a move after its exit, but a truck never returns")
        return None
    if not letter:
        raise IllegalPlanError(f"has no move left, but is still on {cell} and must exit")
    if letter not in MOVES:
        raise IllegalPlanError(f"has the move {letter!r}, which is none of {' '.join(MOVES)}")
    target = (cell[0] + MOVES[letter][0], cell[1] + MOVES[letter][1])
    if rules.is_open(target, turn):
        return target
    if not rules.problem.contains(target):
        if letter in rules.exit_letters(cell):
            return None
        raise IllegalPlanError(f"drives off the map from {cell}; {exits_in_words(rules.problem)}")
    if not rules.is_ground(target):
        raise IllegalPlanError(f"drives into the wall at {target}")
    since = f", which burns from turn {burns}" if (burns := rules.burn_turns[target]) else ""
    raise IllegalPlanError(f"{'waits in' if target == cell else 'enters'} the fire at {target}{since}")


def exits_in_words(problem: RescueProblem) -> str:
    if problem.exits == (Exit("left"),):
        return "the only exit is left from column 0"
    names = [
        f"the {side} side"
        + ("" if at is None else f" at {'row' if side in ('left', 'right') else 'column'} {at}")
        for side, at in problem.exits
    ]
    return f"the only exit is {names[0]}" if len(names) == 1 else f"the exits are {', '.join(names)}"
