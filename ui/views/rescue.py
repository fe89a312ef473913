"""A rescue plan as the referee replays it: the moves, each person's distress, and every state."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate

from ...core.results import Result
from ...domains.rescue.referee import Frame, Replay, replay
from ...domains.rescue.rulebook import rulebook_of
from ...domains.rescue.rules import EMPTY, TRUCK, Plan, RescueProblem
from .text import brief, exact, table
from .view import View

_TRUCKS_PER_TABLE = 5
_MOST_MOVES_LISTED = 20_000


def plan_lines(problem: RescueProblem, plan: Plan) -> Iterator[str]:
    played = replay(problem, plan)
    yield from _outline(plan) if sum(map(len, plan)) > _MOST_MOVES_LISTED else _moves_tables(plan, played)
    if problem.people:
        yield from _people_table(problem, played)
        if problem.charge_pickup_turn:
            yield "The turn of each pickup is charged too."
        yield ""


def _outline(plan: Plan) -> Iterator[str]:
    yield f"The plan is too long to list ... --out FILE or --json gives all {sum(map(len, plan)):,} moves."
    yield ""
    rows = [
        (str(truck), f"{len(moves):,}", moves if len(moves) < 65 else f"{moves[:30]} ... {moves[-30:]}")
        for truck, moves in enumerate(plan, start=1)
    ]
    yield from table([("truck", "exits on turn", "moves"), *rows], right={0, 1})
    yield ""


def _moves_tables(plan: Plan, played: Replay) -> Iterator[str]:
    if plan:
        yield "Moves: U up, D down, L left, R right, W wait, and the (row, column) that the truck ends on."
        if played.pickups:
            yield "P1 marks the pickup of person 1."
        yield ""
    frames = list(played.frames())
    for first in range(0, len(plan), _TRUCKS_PER_TABLE):
        yield from _moves_table(plan, frames, range(len(plan))[first : first + _TRUCKS_PER_TABLE])
        yield ""


def trace_lines(problem: RescueProblem, result: Result) -> Iterator[str]:
    plan: Plan = result.plan
    ground = [row.replace(TRUCK, EMPTY) for row in problem.rows]
    played = replay(problem, plan)
    for frame, distress in zip(played.frames(), running_distress(problem, played), strict=True):
        for person, _ in frame.pickups:
            _paint(ground, *problem.people[person], EMPTY)
        yield f"Turn {frame.turn}: distress {brief(distress)}"
        yield from events(plan, frame)
        yield from _drawing(ground, frame)
        yield ""


def running_distress(problem: RescueProblem, played: Replay) -> Iterator[Fraction]:
    """The total after each turn."""
    rules = rulebook_of(problem)
    rate_changes: defaultdict[int, Fraction] = defaultdict(Fraction)  # by turn
    for person, (_, pickup_turn) in played.pickups.items():
        end, rate = pickup_turn + problem.charge_pickup_turn, Fraction(0)
        for spell in rules.spells(person):
            if spell.first_turn < end:
                rate_changes[spell.first_turn] += spell.rate - rate
                rate = spell.rate
        rate_changes[end] -= rate
    return accumulate(accumulate(rate_changes[turn] for turn in range(played.length + 1)))


def _moves_table(plan: Plan, frames: Sequence[Frame], trucks: range) -> Iterator[str]:
    last_turn = max(len(plan[truck]) for truck in trucks)
    rows = [["turn", *(f"truck {truck + 1}" for truck in trucks)]]
    for frame in frames[: last_turn + 1]:
        rows.append([str(frame.turn or "start"), *(_move(plan[truck], frame, truck) for truck in trucks)])
    return table(rows, right={0})


def _move(moves: str, frame: Frame, truck: int) -> str:
    if frame.turn > len(moves):
        return "-"
    letter = moves[frame.turn - 1] if frame.turn else " "
    pickup = "".join(f" P{person + 1}" for person, by in frame.pickups if by == truck)
    return f"{letter} {frame.trucks[truck] or 'exit'}{pickup}"


def _people_table(problem: RescueProblem, played: Replay) -> Iterator[str]:
    rules = rulebook_of(problem)
    rows = [["person", "cell", "truck", "pickup turn", "rate", "distress"]]
    for person, (truck, turn) in played.pickups.items():
        facts = (person + 1, problem.people[person], truck + 1, turn, rules.rate(person, turn))
        rows.append([*map(str, facts), exact(rules.distress(person, turn))])
    return table(rows, right={0, 2, 3})


def events(plan: Plan, frame: Frame) -> Iterator[str]:
    for person, truck in frame.pickups:
        yield f"Truck {truck + 1} picks up person {person + 1} at {frame.trucks[truck]}."
    for truck, moves in enumerate(plan):
        if len(moves) == frame.turn:
            yield f"Truck {truck + 1} exits."


def _drawing(ground: list[str], frame: Frame) -> list[str]:
    rows = ground.copy()
    for cell in filter(None, frame.trucks):
        _paint(rows, *cell, TRUCK)
    border = f"+{'-' * len(rows[0])}+"
    return [border, *(f"|{row}|" for row in rows), border]


def _paint(rows: list[str], row: int, column: int, letter: str) -> None:
    rows[row] = rows[row][:column] + letter + rows[row][column + 1 :]


VIEW = View(
    cost_name="distress",
    length_unit="turn",
    plan_lines=plan_lines,
    trace_lines=trace_lines,
)
