"""A rescue plan as the referee replays it: the moves, each person's distress, and every state."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate

from ...core.results import Result
from ...domains.rescue.referee import Frame, Replay, exits_in_words, replay
from ...domains.rescue.rulebook import Rulebook, rulebook_of
from ...domains.rescue.rules import EMPTY, FIRE, TRUCK, WALL, Exit, Plan, RescueProblem
from .constraints import closed_cells, closure_news, in_words, seats_of
from .text import brief, counted, exact, table
from .words import View

_TRUCKS_PER_TABLE = 5
_MOST_MOVES_LISTED = 20_000
_LONGEST_SIDE_DRAWN = 64


def plan_lines(problem: RescueProblem, plan: Plan) -> Iterator[str]:
    played = replay(problem, plan)
    if declared := list(rules_in_force(problem)):
        yield from (f"Rule: {rule}." for rule in declared)
        yield ""
    yield from _outline(plan) if sum(map(len, plan)) > _MOST_MOVES_LISTED else _moves_tables(plan, played)
    if problem.people:
        yield from _people_table(problem, played)
        if problem.charge_pickup_turn:
            yield "The turn of each pickup is charged too."
        yield ""


def rules_in_force(problem: RescueProblem) -> Iterator[str]:
    """Those that a plain map does not have."""
    if any(WALL in row for row in problem.rows):
        yield "no truck enters a wall"
    if problem.exits != (Exit("left"),):
        yield exits_in_words(problem)
    if problem.spreads_every:
        pace = counted(problem.spreads_every, "turn").removeprefix("1 ")
        yield f"the fire spreads by one cell every {pace}"
    if problem.burns:
        yield "cells burn from the turns in the scenario's table"
    if any(needs.priority != 1 for needs in problem.needs):
        yield "a person's distress is multiplied by their priority"
    if any(needs.deadline for needs in problem.needs):
        yield "nobody is picked up after their deadline"
    if problem.leave_behind:
        yield "people may be left behind, and the sum of their priorities (lost) counts before distress"
    if not problem.following:
        yield "no truck enters a cell on which another stood when the turn began"
    yield from (in_words(problem, constraint) for constraint in problem.constraints)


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
    rules = rulebook_of(problem)
    catching_fire = defaultdict(list)  # by turn
    for cell, turn in rules.burn_turns.items():
        catching_fire[turn].append(cell)
    for frame, distress in zip(played.frames(), running_distress(problem, played), strict=True):
        for person, _ in frame.pickups:
            _paint(ground, *problem.people[person], EMPTY)
        for cell in catching_fire[frame.turn]:
            _paint(ground, *cell, FIRE)
        yield f"Turn {frame.turn}: distress {brief(distress)}"
        yield from events(plan, frame)
        yield from closure_news(problem, frame.turn)
        yield from _loads(problem, played, frame)
        yield from _changes(rules, played, frame.turn)
        yield from _drawing(rules, ground, frame)
        yield ""


def state_lines(problem: RescueProblem, plan: Plan, turn: int) -> Iterator[str]:
    played, rules = replay(problem, plan), rulebook_of(problem)
    frame = Frame(turn, played.tracks.cells_after(turn))
    if max(problem.height, problem.width) <= _LONGEST_SIDE_DRAWN:
        ground = [row.replace(TRUCK, EMPTY) for row in problem.rows]
        for person, pickup in played.pickups.items():
            if pickup.turn <= turn:
                _paint(ground, *problem.people[person], EMPTY)
        for cell, burns_from in rules.burn_turns.items():
            if burns_from <= turn:
                _paint(ground, *cell, FIRE)
        yield from _drawing(rules, ground, frame)
    places = (f"is at {cell}" if cell else "has exited" for cell in frame.trucks)
    yield ", ".join(f"truck {truck} {place}" for truck, place in enumerate(places, start=1))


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
    rows = [["person", "cell", "priority", "deadline", "truck", "pickup turn", "rate", "distress"]]
    for person, (cell, priority, deadline) in enumerate(problem.needs):
        outcome = ["-", "left behind", "-", "-"]
        if person in played.pickups:
            truck, turn = played.pickups[person]
            first, last = rules.rate(person, 1), rules.rate(person, turn - (not problem.charge_pickup_turn))
            rate = str(first) if first == last else f"{first} to {last}"
            outcome = [str(truck + 1), str(turn), rate, exact(rules.distress(person, turn))]
        rows.append([*map(str, (person + 1, cell, priority, deadline or "-")), *outcome])
    for column, default in ((3, "-"), (2, "1")):
        if all(row[column] == default for row in rows[1:]):
            rows = [row[:column] + row[column + 1 :] for row in rows]
    return table(rows, right={0, *range(2, len(rows[0]) - 2)})


def _loads(problem: RescueProblem, played: Replay, frame: Frame) -> Iterator[str]:
    if seats := seats_of(problem):
        for _, truck in frame.pickups:
            load = sum(by == truck and turn <= frame.turn for by, turn in played.pickups.values())
            yield f"Truck {truck + 1} has {load} of {counted(seats, 'seat')} taken."


def _changes(rules: Rulebook, played: Replay, turn: int) -> Iterator[str]:
    """What this turn's fire and deadlines mean for those who wait."""
    for person, (_, _, deadline) in enumerate(rules.problem.needs):
        if person not in played.pickups:
            if rules.last_turn(person) == turn - 1:
                what = "is past their deadline" if deadline == turn - 1 else "is reached by the fire"
                yield f"Person {person + 1} {what}."
        elif 1 < turn < played.pickups[person].turn + rules.problem.charge_pickup_turn:
            for first_turn, rate in rules.spells(person):
                if first_turn == turn:
                    yield f"The fire is nearer to person {person + 1}, whose rate is now {rate}."


def events(plan: Plan, frame: Frame) -> Iterator[str]:
    for person, truck in frame.pickups:
        yield f"Truck {truck + 1} picks up person {person + 1} at {frame.trucks[truck]}."
    for truck, moves in enumerate(plan):
        if len(moves) == frame.turn:
            yield f"Truck {truck + 1} exits."


def _drawing(rules: Rulebook, ground: list[str], frame: Frame) -> list[str]:
    """Declared exits are arrows in the border, and an empty cell is an x while it is closed."""
    rows = ground.copy()
    for row, column in closed_cells(rules.problem, frame.turn):
        if rows[row][column] == EMPTY:
            _paint(rows, row, column, "x")
    for cell in filter(None, frame.trucks):
        _paint(rows, *cell, TRUCK)
    is_declared = rules.problem.exits != (Exit("left"),)

    def edge(row: int, column: int, letter: str, arrow: str, closed: str) -> str:
        is_open = is_declared and rules.is_open((row, column), frame.turn)
        return arrow if is_open and letter in rules.exit_letters((row, column)) else closed

    columns = range(len(rows[0]))
    top = "".join(edge(0, column, "U", "^", "-") for column in columns)
    bottom = "".join(edge(len(rows) - 1, column, "D", "v", "-") for column in columns)
    framed = (
        edge(row, 0, "L", "<", "|") + text + edge(row, columns[-1], "R", ">", "|")
        for row, text in enumerate(rows)
    )
    return [f"+{top}+", *framed, f"+{bottom}+"]


def _paint(rows: list[str], row: int, column: int, letter: str) -> None:
    rows[row] = rows[row][:column] + letter + rows[row][column + 1 :]


VIEW = View(
    cost_name="distress",
    length_unit="turn",
    plan_lines=plan_lines,
    trace_lines=trace_lines,
    state_lines=state_lines,
)
