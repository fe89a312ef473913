"""Seeded legal plans are written in each style that people use, and must read back to the same score."""

import json
import random
from itertools import product, zip_longest
from types import SimpleNamespace

import pytest

from emberplan.core.errors import IllegalPlanError, ScenarioError
from emberplan.domains.rescue.generator import generate
from emberplan.domains.rescue.plan_text import READER
from emberplan.domains.rescue.referee import replay, score
from emberplan.domains.rescue.rules import Exit, RescueProblem
from emberplan.ui.views.rescue import plan_lines, trace_lines

WORDS = {"U": "up", "D": "Down", "L": "left", "R": "RIGHT", "W": "wait"}
ARROWS = str.maketrans("UDLR", "\u2191\u2193\u2190\u2192")


def random_case(seed):
    """Trucks wander on open ground and drift to the exit; people are then put on their way."""
    dice = random.Random(seed)
    problem = generate("open", seed=seed, height=7, width=6, trucks=1 + seed % 7, people=0, fire=0)
    while True:
        cells, plan, visited = list(problem.trucks), [""] * len(problem.trucks), set()
        while any(cells):
            for truck, cell in enumerate(cells):
                if cell:
                    row, column = cell
                    steps = {"U": (row - 1, column), "D": (row + 1, column), "R": (row, column + 1)}
                    steps |= {"L": (row, column - 1) if column else None, "W": cell}
                    free = {m: c for m, c in steps.items() if c is None or problem.contains(c)}
                    free = {m: c for m, c in free.items() if m == "W" or c is None or c not in cells}
                    letter = dice.choice([m for m in "UDRWLLL" if m in free])
                    cells[truck], plan[truck] = free[letter], plan[truck] + letter
            visited.update(filter(None, cells))
        first = list(replay(problem, plan).frames())[1].trucks
        if min(map(len, plan)) > 1 and set(first) != set(problem.trucks):
            break
    people = sorted(visited - set(problem.trucks))[::3]
    rows = (
        "".join("P" if (r, c) in people else x for c, x in enumerate(row))
        for r, row in enumerate(problem.rows)
    )
    return RescueProblem(tuple(rows)), tuple(plan)


def letter_styles(problem, plan):
    turns = list(zip_longest(*plan, fillvalue="-"))
    numbered = list(enumerate(plan, start=1))
    yield "\n".join(plan)
    yield ", ".join(plan).lower()
    yield str(list(plan))
    yield json.dumps([list(moves) for moves in plan], indent=1)
    yield "\n".join(["2025-03-01", "My solution:", *plan, "Nodes: 18", "Time: 0.3 s"])
    yield json.dumps({"plan": plan}, indent=2)
    yield "\n".join(plan).translate(ARROWS)
    yield "Homework 3\n" + "\n".join(f"Truck {n}: {', '.join(moves)}" for n, moves in reversed(numbered))
    yield "\n".join(f"T{n - 1} = {' -> '.join(map(WORDS.get, moves))}" for n, moves in numbered)
    yield "\n".join(f"truck {n}\n" + "\n".join(moves[:-1]) + "\nexit" for n, moves in numbered)
    yield "\n".join(
        f"{start}: {moves}" for start, moves in zip(problem.trucks[::-1], plan[::-1], strict=True)
    )
    yield "\n".join(" ".join(turn) for turn in turns)
    yield "\n".join(f"{n}. " + ",".join(turn).replace("-", "") for n, turn in enumerate(turns, start=1))
    yield "\n".join(
        f"Turn {n}: " + ", ".join(f"T{t} {WORDS[m]}" for t, m in enumerate(turn, start=1) if m != "-")
        for n, turn in enumerate(turns, start=1)
    )
    yield "\n".join(plan_lines(problem, plan))
    yield "\n".join([*trace_lines(problem, SimpleNamespace(plan=plan)), *plan_lines(problem, plan)])


def cell_styles(problem, plan, origin, start, gone, dice):
    frames = list(replay(problem, plan).frames())[0 if start else 1 :]
    states = [
        [f"({c[0] + origin}, {c[1] + origin})" if c else gone for c in frame.trucks] for frame in frames
    ]
    tracks = dice.sample(list(zip(*states, strict=True)), len(plan))
    yield "\n".join(" ".join(dice.sample(state, len(state))) for state in states)
    yield "\n".join(f"Turn {f.turn}: {' '.join(state)}" for f, state in zip(frames, states, strict=True))
    yield "\n".join(" ".join(state) for state in states).replace("(", "").replace(")", "").replace(", ", ",")
    yield "\n".join(f"Step {f.turn}\n" + "\n".join(state) for f, state in zip(frames, states, strict=True))
    yield "\n".join(" -> ".join(filter(None, track)) for track in tracks)
    yield "\n".join(f"truck {n}: {' '.join(track)}" for n, track in enumerate(tracks, start=1))


@pytest.mark.parametrize("seed", range(7))
def test_every_style_reads_back(seed):
    problem, plan = random_case(seed)
    for text in letter_styles(problem, plan):
        assert READER.read(problem, text).plan == plan, text
    for origin, start, gone in product((0, 1), (True, False), ("", "exit")):
        for text in cell_styles(problem, plan, origin, start, gone, random.Random(seed)):
            read = READER.read(problem, text, None if start else origin).plan
            assert score(problem, read) == score(problem, plan), text


@pytest.mark.parametrize(
    ("rows", "text", "error", "cause"),
    [
        ("..P .T. ...", "(1,2) (0,2) (0,0)", IllegalPlanError, "turn 3: truck 1 jumps"),
        ("..P .TF ...", "(1,1) (1,2) (0,0)", IllegalPlanError, "turn 1: truck 1 enters the fire"),
        ("... .T. ...", "(2,1) (2,0)", ScenarioError, "ambiguous.*--origin"),
        ("...T ....", "(3,0) (2,0) (1,0) (0,0)", ScenarioError, "row first"),
    ],
)
def test_the_cause_is_named(rows, text, error, cause):
    with pytest.raises(error, match=cause):
        READER.read(RescueProblem(tuple(rows.split())), text)


def test_huge_plans_are_refused():
    for text in ("W" * 300_000, "W\n" * 300_000, json.dumps({"plan": ["W" * 30_000_000]})):
        with pytest.raises(ScenarioError, match="limit"):
            READER.read(RescueProblem(("T",)), text)


@pytest.mark.parametrize(
    ("side", "letter", "edge", "beyond"),
    [
        ("left", "L", (1, 0), (1, -1)),
        ("right", "R", (1, 2), (1, 3)),
        ("top", "U", (0, 1), (-1, 1)),
        ("bottom", "D", (2, 1), (3, 1)),
    ],
)
@pytest.mark.parametrize("at", [None, 1])
def test_every_way_to_say_exit_works_on_every_side(side, letter, edge, beyond, at):
    problem = RescueProblem(("...", ".T.", "..."), exits=(Exit(side, at),))
    from_one = " ".join(str((row + 1, column + 1)) for row, column in ((1, 1), edge, beyond))
    for text in (
        f"{letter} exit",
        f"{letter}{letter} exit",
        f"turn 1: {letter}\nturn 2: out\nturn 3: W",
        f"(1, 1) {edge}",
        f"(1, 1) {edge} exit",
        f"(1, 1) {edge} {beyond}",
        f"(1, 1) {letter} {edge} {letter} {beyond}",
        f"turn 0: (1, 1)\nturn 1: {edge}\nturn 2: {beyond}",
        from_one,
        f"Turn Truck 1\n1 {letter} {edge}\n2 {letter} exit",
    ):
        assert READER.read(problem, text).plan == (letter * 2,), text


@pytest.mark.parametrize(
    "text", ["L exit", "(1,1) (1,0)", "(1,1) (1,0) (1,-1)", "(1,1) (0,1) (-1,1)", "(1,1) (1,2) (0,2) (0,3)"]
)
def test_only_a_declared_exit_lets_a_truck_out(text):
    problem = RescueProblem(("...", ".T.", "..."), exits=(Exit("top", 2),))
    with pytest.raises(IllegalPlanError, match="exit"):
        score(problem, READER.read(problem, text).plan)


@pytest.mark.parametrize("letter", "LU")
def test_a_corner_may_be_left_by_either_exit(letter):
    problem = RescueProblem((".T",), exits=(Exit("left"), Exit("top", 0)))
    assert score(problem, READER.read(problem, f"(0,1) L (0,0) {letter}").plan).length == 2


def test_our_summary_is_no_part_of_the_plan():
    summary = "Status: optimal (proved)\nLeft behind: (0, 0) (0, 1)\nSolver: astar\nMethod: 1 up, 2 down"
    assert READER.read(RescueProblem(("PP",), leave_behind=True), summary).plan == ()
