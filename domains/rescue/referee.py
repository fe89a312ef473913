"""Replays a rescue plan against the scenario. It uses nothing of the compiler or of any solver."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from ...core.claims import Score
from ...core.constraints import Move, Refusal, Turn, name_of
from ...core.errors import BrokenConstraintError, IllegalPlanError
from .rulebook import Rulebook, rulebook_of
from .rules import MOVES, Cell, Exit, Plan, RescueProblem
from .tracks import Tracks


@dataclass(frozen=True)
class Frame:
    """The world after a turn. Turn 0 is the start."""

    turn: int
    trucks: tuple[Cell | None, ...]  # None once a truck has exited
    pickups: tuple[tuple[int, int], ...] = ()  # (person, truck) pairs of this turn


class Pickup(NamedTuple):
    truck: int
    turn: int


@dataclass(frozen=True)
class Replay:
    """What happens in a legal plan."""

    tracks: Tracks
    pickups: dict[int, Pickup]  # by person; those left behind have none
    length: int

    def frames(self) -> Iterator[Frame]:
        by_turn: dict[int, list[tuple[int, int]]] = {}
        for person, (truck, turn) in sorted(self.pickups.items(), key=lambda item: item[1]):
            by_turn.setdefault(turn, []).append((person, truck))
        for turn in range(self.length + 1):
            yield Frame(turn, self.tracks.cells_after(turn), tuple(by_turn.get(turn, ())))


def score(problem: RescueProblem, plan: Sequence[str], horizon: int | None = None) -> Score:
    """The plan's exact distress, its length, and the priorities of those whom it leaves behind."""
    rules, played = rulebook_of(problem), replay(problem, plan, horizon)
    distress = sum(
        (rules.distress(person, turn) for person, (_, turn) in played.pickups.items()), Fraction(0)
    )
    lost = sum(needs.priority for person, needs in enumerate(problem.needs) if person not in played.pickups)
    return Score(distress, played.length, lost)


def replay(problem: RescueProblem, plan: Sequence[str], horizon: int | None = None) -> Replay:
    """Raises IllegalPlanError for the first broken rule."""
    tracks = require_legal_moves(problem, plan, horizon)
    length, pickups = max(map(len, plan), default=0), {}
    for person, (cell, _, deadline) in enumerate(problem.needs):
        visit = tracks.first_visits.get(cell)
        if visit and visit[1] <= (deadline or length):
            pickups[person] = Pickup(*visit)
        elif not problem.leave_behind:
            late = f" by their deadline, turn {deadline}" if deadline and deadline < length else ""
            raise IllegalPlanError(
                f"turn {length}: no truck is left, but the person at {cell} was not picked up{late}"
            )
    return Replay(tracks, pickups, length)


def require_legal_moves(
    problem: RescueProblem, plan: Sequence[str], horizon: int | None = None, *, before_turn: int | None = None
) -> Tracks:
    if len(plan) != len(problem.trucks):
        raise IllegalPlanError(
            f"the plan must have moves for each of {len(problem.trucks)} truck(s), but has {len(plan)}"
        )
    tracks = _tracks_of(problem, tuple(plan))
    turns = {*tracks.eventful_turns, *([] if horizon is None else [horizon + 1])}
    if problem.constraints:
        turns.update(range(1, max(map(len, plan), default=0) + 1))
    memories = [constraint.start(problem.trucks) for constraint in problem.constraints]
    for turn in sorted(turns):
        if before_turn is not None and turn >= before_turn:
            break
        _play_turn(rulebook_of(problem), plan, Frame(turn - 1, tracks.cells_after(turn - 1)), horizon)
        if problem.constraints and (played := _as_constraints_see(problem, plan, tracks, turn)).moves:
            for number, constraint in enumerate(problem.constraints):
                memory = memories[number] = constraint.step(memories[number], played)
                if isinstance(memory, Refusal):
                    raise BrokenConstraintError(name_of(constraint), turn, memory.why)
    return tracks


def _as_constraints_see(problem: RescueProblem, plan: Sequence[str], tracks: Tracks, turn: int) -> Turn:
    moves = [
        Move(before, letters[turn - 1] if after else rulebook_of(problem).exit_letters(before)[0], after)
        for before, letters, after in zip(
            tracks.cells_after(turn - 1), plan, tracks.cells_after(turn), strict=True
        )
        if before
    ]
    reached = {cell for _, _, cell in moves if cell and tracks.first_visits.get(cell, (0, 0))[1] == turn}
    pickups = (cell for cell, _, deadline in problem.needs if cell in reached and turn <= (deadline or turn))
    return Turn(tuple(sorted(moves)), frozenset(pickups if reached else ()))


@lru_cache(maxsize=1)
def _tracks_of(problem: RescueProblem, plan: Plan) -> Tracks:
    return Tracks(rulebook_of(problem), plan)


def _play_turn(rules: Rulebook, plan: Sequence[str], before: Frame, horizon: int | None) -> None:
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
