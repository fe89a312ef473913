"""Reasons are held against brute force, and the text that gives them must read back."""

import json
import random
import re
from collections import Counter
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest
from facts import states
from task_truth import best_score, problem_of

import emberplan
from emberplan.domains.rescue import obstacles
from emberplan.domains.rescue.compiler import compile_rescue
from emberplan.domains.rescue.cut_off import explain_no_plan
from emberplan.domains.rescue.obstacles import Obstacles

TORN = {
    "kind": "rescue",
    "map": ["P.T.P"],
    "people": [{"row": 0, "col": 0, "deadline": 3}, {"row": 0, "col": 4, "deadline": 3, "priority": 2}],
}


def random_problem(dice):
    letters = [*"TT"[: dice.randint(1, 2)], *"PPF#"]
    letters += "." * (12 - len(letters))
    dice.shuffle(letters)
    burns = [" ".join(dice.choice("......23456") for _ in range(4)) for _ in range(3)]
    people = [divmod(at, 4) for at, letter in enumerate(letters) if letter == "P"]
    return problem_of(
        {
            "map": ["".join(letters[at : at + 4]) for at in (0, 4, 8)],
            "exits": dice.sample(["left", "right", "top"], dice.randint(1, 2)),
            "fire": dice.choice([{}, {"spreads_every": dice.randint(1, 4)}, {"burns": burns}]),
            "people": [{"row": r, "col": c, "deadline": dice.choice([None, 2, 3, 4])} for r, c in people],
        }
    )


def has_plan(problem, horizon, trucks, people):
    """With only these trucks and people on the map."""
    kept = {*trucks, *people}
    rows = tuple(
        "".join("." if letter in "TP" and (r, c) not in kept else letter for c, letter in enumerate(row))
        for r, row in enumerate(problem.rows)
    )
    needs = tuple(needs for needs in problem.declared_needs if needs.cell in kept)
    task = compile_rescue(replace(problem, rows=rows, declared_needs=needs)).task
    return best_score(task, horizon) is not None


def test_no_obstacle_is_false_and_none_of_a_lone_truck_is_missed(monkeypatch):
    seen = Counter()
    for seed in range(200):
        dice = random.Random(seed)
        monkeypatch.setattr(obstacles, "_MOST_CELLS_SEARCHED", dice.choice([0, 1000]))
        problem, horizon = random_problem(dice), dice.choice([None, None, 3, 6])
        found, trucks = Obstacles(problem, horizon), problem.trucks
        for truck in trucks:
            stuck = found.is_shut_in(truck) or found.against_truck(truck)
            assert bool(stuck) != has_plan(problem, horizon, [truck], []), seed
        reasons = [found.against_person(person) for person in range(2)]
        for cell, reason in zip(problem.people, reasons, strict=True):
            assert (reason is None) == any(has_plan(problem, horizon, [t], [cell]) for t in trucks), seed
        if not any(reasons) and (reason := found.against_both(0, 1)):
            fleets = (fleet for size in (1, 2) for fleet in combinations(trucks, size))
            assert not any(has_plan(problem, horizon, fleet, problem.people) for fleet in fleets), seed
            reasons.append(reason)
        seen.update(re.findall("no truck|closes|burns|picked up|no way out|horizon|both", str(reasons)))
    assert len(seen) == 7


@pytest.mark.parametrize(
    ("keys", "horizon", "why"),
    [
        (
            {"map": ["T..PF"], "fire": {"spreads_every": 2}},
            None,
            "person at (0, 3) … burns … turn 2 … needs 3",
        ),
        ({"map": ["T#."], "exits": ["right"]}, None, "truck at (0, 0) … cannot reach … exit"),
        ({"map": ["..T"], "fire": {"burns": [". 1 ."]}}, None, "fire closes … truck at (0, 2)"),
        ({"map": ["TT"], "following": False}, 2, "on its own … horizon of 2 … each other's way"),
    ],
)
def test_a_reason_names_who_where_and_when(keys, horizon, why):
    assert states(explain_no_plan(problem_of(keys), horizon), why)


@pytest.mark.parametrize("method", ["a-star", "branch-and-price", "whole-model", "staged"])
def test_every_method_gives_the_reason_under_a_horizon(tmp_path, method):
    (tmp_path / "a.yaml").write_text(json.dumps(TORN))
    assert (
        "cannot reach both in time" in emberplan.solve(tmp_path / "a.yaml", method=method, horizon=9).reason
    )


@pytest.fixture
def torn(cli):
    Path("a.yaml").write_text(json.dumps(TORN | {"leave_behind": True}))


@pytest.mark.parametrize(
    "keys", [{}, {"map": ["P...P"]}, {"map": ["P.T.P", "#F..."], "fire": {"spreads_every": 9}}]
)
def test_the_printed_text_says_who_is_left_and_reads_back(cli, keys):
    Path("a.yaml").write_text(json.dumps(TORN | {"leave_behind": True} | keys))
    text = cli("solve", "a.yaml", "--trace").out
    assert "Person 1 is left behind: " in text
    Path("plan.txt").write_text(text)
    Path("wrong.txt").write_text(re.sub(r"lost \d", "lost 7", text))
    assert [row.verdict for row in emberplan.verify("a.yaml", ["plan.txt", "wrong.txt"])] == [
        "optimal",
        "misstated",
    ]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("RRLLLLL\nLost: 1", "optimal"),
        ("RRLLLLL\nlost 1, distress 2, 7 turns", "optimal"),
        ("Left behind: (0, 0)\nRRLLLLL", "optimal"),
        ("RRLLLLL\nLost: 2", "misstated"),
        ("RRLLLLL\nLeft behind: nobody", "misstated"),
        ("LLL\nLost: 2", "legal"),
    ],
)
def test_a_typed_plan_may_state_what_it_loses(torn, text, verdict):
    Path("plan.txt").write_text(text)
    assert emberplan.verify("a.yaml", "plan.txt")[0].verdict == verdict


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("2,1", None),
        ("2,", None),
        ("1,2", "a legal plan that loses 1"),
        ("2,0", "every plan loses 1"),
        ("3,1", "too high"),
    ],
)
def test_an_outside_answer_is_ranked_by_lost_first(cli, torn, row, words):
    Path("mine.csv").write_text(f"name,cost,lost\na,{row}")
    against = cli("check", "a.yaml", "--against", "mine.csv", "--json").objects[0]["against"]
    assert words in against["reason"] if words else against["finding"] == "match"


def test_the_tables_show_lost(cli, torn):
    Path("plan.txt").write_text("LLL")
    assert "lost 1, distress 2 in 7 turns" in cli("check", "a.yaml").out
    assert states(cli("verify", "a.yaml", "plan.txt").out, "loses 2 … best plan … 1")
    assert re.search(r"status +lost +distress", cli("compare", "a.yaml", "--method", "a-star").out)
