"""Every form of plan that the manual shows or `solve` writes reads to one plan, however it is saved."""

import json
from functools import cache
from pathlib import Path

import pytest

import emberplan
from emberplan.adapters.submissions.plan_files import read_plan_text
from emberplan.core.errors import IllegalPlanError, ScenarioError
from emberplan.kinds import KINDS

SCENARIOS = {
    "rescue": {"map": ["..P", ".T.", "T.."]},
    "convoy": {"start": "1 2 3 / 4 _ 6 / 7 5 8"},
    "parking": {"size": 4},
    "route": {"terrain": [[0] * 4] * 3, "cell_size": 10, "start": [0, 0], "goal": [2, 3]},
    "evacuation": {
        "roads": [{"from": "hall", "to": place, "seconds": 120} for place in ("mill", "farm")],
        "people": [{"at": "mill"}, {"at": "farm"}],
        "trucks": [{"at": "hall"}],
        "shelters": ["hall"],
        "clock": "16:00",
    },
}
PLANS = {
    "rescue": ("URLLL", "WL"),
    "convoy": (5, 8),
    "parking": (1, 3, 0, 2),
    "route": ((0, 0), (0, 1), (0, 2), (1, 3), (2, 3)),
    "evacuation": (({"group": 1}, {"shelter": 0}, {"group": 0}, {"shelter": 0}),),
}
FORMS = {
    "rescue": [
        "Truck 1: URLLL\nTruck 2: WL\nDistress: 2\nLength: 5",
        "URLLL\nWL",
        "Solution: URLLL, WL",
        "- Truck 1: URLLL\n- Truck 2: WL",
        "Truck 2: W L\nTruck 1: U R L L L",
        "T0: up, right, left, left, left\nT1: wait, left",
        "(2, 0): w -> l\n(1, 1): u -> r -> l -> l -> l",
        "\u2191 \u2192 \u2190 \u2190 \u2190\nW \u2190",
        "Truck 1: URLLL (5 moves)\nPerson 1: 2\nTruck 2: WL - 2 steps",
        "Homework 3\n2025-03-01\nURLLL  # for the person\nWL\nI think that this is right.\nNodes: 18",
        "U W\nR L\nL\nL\nL",
        "1. U,W\n2. R,L\n3. L,-\n4. L,exit\n5. L,W",
        "Turn 1: T1 up, T2 W\nTurn 2: T1 right, T2 left\nTurn 3: T1 left\nTurn 4: T1 left\nTurn 5: T1 left",
        "| Turn | Truck 1 | Truck 2 |\n|---|---|---|\n|1|U|W|\n|2|R|L|\n|3|L||\n|4|L||\n|5|L||",
        "(1,1) -> (0,1) -> (0,2) -> (0,1) -> (0,0)\n(2,0) -> (2,0)",
        "(3,1) (3,1) exit\n(2,2) (1,2) (1,3) (1,2) (1,1) (1,0)",
        "- Turn 1: (0,1) (2,0)\n- Turn 2: (0,2) -\nTurn 3: (0,1)\nTurn 4: exit (0,0)",
        "1,1 2,0\n2,0 0,1\n0,2\n0,1\n0,0",
        '["URLLL", "WL"]',
        "['URLLL', 'WL']",
        '{"plan": {"Truck 1": "URLLL", "Truck 2": ["W", "L"]}}',
    ],
    "convoy": [
        "5 8",
        "58",
        "[5, 8]",
        "5\n8",
        "Homework\nName: A. Student, 2nd year\nMoves: 5 \u2192 8\n2 moves",
        "1. truck 5 up\n2. truck 8 left",
        "UL",
        "down right",
        "blank: DR",
        "1 2 3\n4 0 6\n7 5 8\n\n1 2 3\n4 5 6\n7 0 8\n\n1 2 3\n4 5 6\n7 8 0",
        "Step 1: up\n123\n456\n7.8\nStep 2\n123\n456\n78.\ncost: 2",
        "1 2 3    1 2 3    1 2 3\n4 x 6 -> 4 5 6 -> 4 5 6\n7 5 8    7 x 8    7 8 x",
        "| 1 2 3 |  | 1 2 3 |\n| 4 5 6 |  | 4 5 6 | the goal\n| 7 _ 8 |  | 7 8 _ |",
        "|1|2|3|\n|4|5|6|\n|7| |8|\n\n|1|2|3|\n|4|5|6|\n|7|8| |",
        "123406758 -> 123456708 -> 123456780",
        "1. (1,2,3,4,5,6,7,0,8)\n2. (1,2,3,4,5,6,7,8,0)",
        "[[[1,2,3],[4,5,6],[7,null,8]], [[1,2,3],[4,5,6],[7,8,null]]]",
    ],
    "parking": [
        "1 3 0 2",
        "[2, 4, 1, 3]",
        "2413",
        "1\n3\n0\n2",
        "My answer to the 4-queens problem\nN = 4\nColumns: (2, 4, 1, 3)\nConflicts: 0\nSteps: 12",
        "(0, 1) (1, 3) (3, 2) (2, 0)",
        "1,2\n2,4\n3,1\n4,3",
        "row 1: column 2\nrow 2: column 4\nrow 3: column 1\ncolumn 3, row 4",
        "CCV 1: (0, 1)\nCCV 2: (1, 3)\nCCV 3: (2, 0)\nCCV 4: (3, 2)",
        ". C . .\n. . . C\nC . . .\n. . C .",
        "Solution:\n.Q..\n___V\n*---\noo\u265bo",
        "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0",
        "+----+\n| C  |\n|   C|\n|C   |\n|  C |\n+----+",
        "  a b c d\n---------\n1 | |X| | |\n2 | | | |X|\n3 |X| | | |\n4 | | |X| |\n---------",
        "[[0, 1], [1, 3], [2, 0], [3, 2]]",
        "[[0,1,0,0],[0,0,0,1],[1,0,0,0],[0,0,1,0]]",
        '{"plan": {"0": 1, "1": 3, "2": 0, "3": 2}}',
    ],
    "route": [
        "My route\n(0,0) -> (0,1) (0,2)-(1,3) (2,3)",
        "1. (1, 1)\n2. (1, 2)\n3. (1, 3)\n4. (2, 4)\n5. (3, 4)\n4 steps",
        "0 0\n0 1\n0 2\n1 3\n2 3",
        "col,row\n0,0\n1,0\n2,0\n3,1\n3,2",
        "x,y\n0,0\n1,0\n2,0\n3,1\n3,2",
        "[[0, 0], [0, 1], [0, 2], [1, 3], [2, 3]]",
        "E E SE S",
        "Moves: 2E SE S\ncost: 44.1 m",
        "E x2, SE, S",
        "Over the hill\neast east south-east south  # and home",
        '{"plan": ["E", "E", "SE", "S"]}',
    ],
    "evacuation": [
        "truck 0: group 1, shelter 0, group 0, shelter 0\ndistress: 186",
        "Truck 0: G1 -> S0 -> G0 -> S0",
        "group 1, then shelter\ngroup 0 and shelter",
        '[[{"group": 1}, {"shelter": 0}, {"group": 0}, {"shelter": 0}]]',
        "truck;truck_name;stop;number\n0;;group;1\n;;;\n0;;shelter;0\n0;;group;0\n0;;shelter;0",
    ],
}
UNREADABLE = [
    ("rescue", "URLLL\nWL\nlfet", "line 3: 'lfet'"),
    ("rescue", "URLLL\nW ? L", "line 2"),
    ("rescue", "U R L3\nWL", "repeat count"),
    ("rescue", "URLLL\n2L", "repeat count"),
    ("rescue", "URLLL\nWL\nDistress: 3 or 4", "line 3"),
    ("rescue", "1. U W\n3. R L\n4. L", "line 2"),
    ("rescue", "1. U W\n2. R L\n2. L", "line 3"),
    ("rescue", "Truck 2 Truck 1\nW U\nL R\nL\nL\nL", "order"),
    ("rescue", "T1: URLLL\nT3: WL", "truck 3"),
    ("rescue", "(1,1) U (1,0) exit\n(2,0) L", r"\(0, 1\)"),
    ("rescue", "turn 1: (1,1) (2,0)\nturn 2: (1,0)", "turn 0"),
    ("rescue", "URLLL\nWL\nno plan", "also holds one"),
    ("rescue", "I don't think it is impossible.", "no plan was found"),
    ("rescue", '{"plan": ["URLLL", "WL"], "cost": "1/0"}', "not a number"),
    ("rescue", '{"plan": ["URLLL", "WL"', "JSON"),
    ("rescue", "", "empty"),
    ("convoy", "5 eight", "'eight'"),
    ("convoy", "1 2 3\n5 0 6", "open space"),
    ("convoy", "(2, 1) (2, 2)", "not a truck"),
    ("convoy", "5 up 8", "2 number"),
    ("convoy", "123406758", "only the start"),
    ("convoy", "123406758\n123456707", "line 2"),
    ("convoy", "[5.5, 8]", "item 1"),
    ("parking", ".Q..\n..Q\nQ...\n..Q.", "line 2"),
    ("parking", "1 3 0 2 except", "'except'"),
    ("parking", "1.5 3 0", "'1.5'"),
    ("parking", "hello", "no plan was found"),
    ("route", "EESES", "two ways"),
    ("route", "E E SE\nEQ\nS", "line 2"),
    ("route", "(0,0) (0,1) 2", "line 1"),
    ("route", "9999999E", "limit"),
    ("route", "<gpx/>", "coordinate system"),
    ("evacuation", "mill\ngroup 0, shelter", "'mill'"),
    ("evacuation", "group, shelter", "its number"),
    ("evacuation", "turn 3, group 0", "after its stop"),
    ("evacuation", '{"plan": [[{"group": "a"}]]}', "truck 0"),
]
ILLEGAL = [
    ("rescue", "URLLL", "1 truck"),
    ("rescue", "WL\nURLLL", "order 2, 1"),
    ("rescue", "(1,1) (0,2)\n(2,0)", "turn 1: truck 1 jumps"),
    ("rescue", "U exit\nL", "must exit"),
    ("convoy", "truck: DR", "goal is not reached"),
    ("convoy", "space: UUL", "move 2"),
    ("convoy", "5 left 8 left", "only drive up"),
    ("convoy", "5 9", "no truck 9"),
    ("convoy", "123406758\n123456780", "line 2"),
    ("convoy", "123406758\n123486750", "not beside"),
    ("parking", "1 3 2 0", "diagonal"),
    ("parking", "1 3 0", "is 3"),
    ("parking", "1 4 0 2", r"\(1, 4\) is outside"),
    ("parking", ".Q.Q\n....\nQ...\n..Q.", "share a row"),
    ("parking", ".Q..\n....\nQ...\n..Q.", "row 1 has no"),
    ("route", "N", "leaves the terrain"),
    ("route", "(0,0) (2,3)", "neighbour"),
    ("evacuation", "group 0 on turn 2, shelter", "ends on turn 3"),
    ("evacuation", "group 0 at 16:02, shelter", "16:03"),
    ("evacuation", "truck 1: shelter 0", "truck 1"),
]


@cache
def problem_of(kind):
    return emberplan.load({"kind": kind} | SCENARIOS[kind]).problem


def read(kind, text, origin=None):
    return KINDS[kind].planning.load_plan_reader().read(problem_of(kind), text, origin)


def score(kind, text):
    plan = read(kind, text).plan
    return KINDS[kind].planning.referee(problem_of(kind), plan, None)


def as_saved(text):
    yield text.encode()
    yield (text + "\n\n").replace("\n", "\r\n").encode("utf-8-sig")
    yield text.encode("utf-16")
    if not text.startswith(("{", "[", "truck;")):
        yield text.upper().replace(" ", "\xa0").replace("\n", " \t\n").encode()


@pytest.mark.parametrize("kind", FORMS)
def test_every_form_reads_to_the_same_plan(kind, tmp_path):
    file = tmp_path / "plan.txt"
    for text in FORMS[kind]:
        for data in as_saved(text):
            file.write_bytes(data)
            assert read(kind, read_plan_text(str(file))).plan == PLANS[kind], data


@pytest.mark.parametrize("kind", SCENARIOS)
def test_what_solve_writes_reads_back(cli, kind):
    Path("a.yaml").write_text(json.dumps({"kind": kind} | SCENARIOS[kind]))
    printed = cli("solve", "a.yaml", "--out", "a.json").out
    for text in (printed, cli("solve", "a.yaml", "--trace").out):
        for data in as_saved(text) if kind != "evacuation" else [text.encode()]:
            Path("a.txt").write_bytes(data)
            assert score(kind, read_plan_text("a.txt")) == score(kind, Path("a.json").read_text()), data


@pytest.mark.parametrize("kind", SCENARIOS)
def test_ways_to_say_that_there_is_no_plan(kind):
    for text in (
        "no plan",
        "No solution exists",
        "unsolvable",
        "This map cannot be solved, sorry",
        "I think there is no plan because of the fire.",
        '{"plan": null}',
    ):
        assert read(kind, text).plan is None, text


@pytest.mark.parametrize(
    ("cases", "error"),
    [(UNREADABLE, ScenarioError), (ILLEGAL, IllegalPlanError)],
    ids=["unreadable", "illegal"],
)
def test_a_refusal_names_its_cause(cases, error):
    for kind, text, cause in cases:
        with pytest.raises(error, match=cause):
            score(kind, text)


def test_a_given_origin_is_obeyed():
    assert read("parking", "2 4 1 3", 0).plan == (2, 4, 1, 3)
    assert read("route", "(1,1) (1,2)", 0).plan == ((1, 1), (1, 2))
    assert read("evacuation", "truck 1: g2 s1 g1 s1", 1).plan == PLANS["evacuation"]
    with pytest.raises(ScenarioError, match="origin"):
        read("rescue", "(1,1) (1,0)\n(2,0)", 1)


@pytest.mark.parametrize(
    ("text", "cost", "length"),
    [
        ("Total distress: 166/15 (11.0667)\nLength: 17 turns", "166/15", "17"),
        ("distress = 11,07 in 1,017 turns", "11,07", "1017"),
        ("Distress: 8/3 + 42/5 = 166/15", "166/15", None),
        ("Distress = (2 * 4/3) + 7 x 1.2 = 2.67 + 8.4 = 11.07", "11.07", None),
        ("Distress: 8/3 + 42/5", "8/3 + 42/5", None),
        ("Distress: 11.07 (2.67 + 8.4)", "11.07", None),
        ("Total: 11 1/15 (optimal)", "11 1/15", None),
        ("Distress: 11.07 (16 turns)", "11.07", "16"),
        ("Distress: 11.07\nRuntime: 5 seconds\nMoves: 27", "11.07", None),
        ("Person 1: 8/3\nP2: 42/5\nTotal: 3\nTotal: 50", "50", None),
        ("Total: 17 turns", None, "17"),
        ("The total distress is 11.07 and it takes 17 turns.", "11.07", "17"),
        ("I got a distress of 11.07, which is optimal.", "11.07", None),
        ("Total: 27 moves", None, None),
        ("The first truck needs 10 turns.", None, None),
        ("There is no plan shorter than this.", None, None),
    ],
)
def test_stated_figures(text, cost, length):
    answer = read("rescue", f"Truck 1: URLLL\nTruck 2: WL\n{text}")
    assert answer.plan == PLANS["rescue"]
    assert (answer.cost and answer.cost.text, answer.length and answer.length.text) == (cost, length)
