"""Grading a class."""

import csv
from fractions import Fraction
from pathlib import Path

import pytest

from emberplan.core.claims import Claim, Outcome
from emberplan.experiments.marking.verifying import verify

BEST = "ULLDDLLLLL\nRRRRRRRRLLLLLLLLL\n"
LATE = "W" + BEST


@pytest.mark.parametrize(
    ("text", "verdict", "cause", "code"),
    [
        (BEST + "Total distress: 166/15 (11.0667)\nLength: 17 turns", "optimal", None, 0),
        (LATE, "legal", None, 0),
        (BEST + "distress 11.08", "misstated", "11.08, not 166/15", 1),
        (BEST + "Total distress of all people: 12 units", "misstated", "12, not 166/15", 1),
        (BEST + "cost: 13.6", "misstated", "--charge-pickup-turn", 1),
        (BEST + "Turns: 16", "misstated", "length 16, not 17", 1),
        ("ULLLLLLL\nRRRRRRRRLLLLLLLLL", "illegal", "turn 6: truck 1 enters the fire", 1),
        ("No solution exists.", "illegal", "there is one", 1),
        ("", "unreadable", "empty", 2),
    ],
)
def test_verdicts(cli, text, verdict, cause, code):
    finished = cli("verify", "assignment", "-", "--json", stdin=text)
    [row] = finished.objects
    assert (row["verdict"], row["valid"], finished.code) == (verdict, code == 0, code)
    assert cause in row["reason"] if cause else row["reason"] is None


@pytest.mark.parametrize("flags", [(), ("--trace",), ("--json",), ("--solver", "cpsat")])
@pytest.mark.parametrize("name", ["assignment", "cut-off"])
def test_our_own_output(cli, name, flags):
    assert cli("verify", name, "-", "--require-optimal", stdin=cli("solve", name, *flags).out).code == 0


def test_a_class(cli):
    Path("class").mkdir()
    answers = {"a": BEST.encode("utf-16"), "b": LATE.encode(), "c": b"\x89PNG\0", "d": b"L" * 2**24}
    for name, data in answers.items():
        Path("class", name).write_bytes(data)
    assert [row.gap for row in verify("assignment", "class")] == [0, Fraction(4, 3), None, None]
    for _ in range(2):
        finished = cli("verify", "assignment", "class", "--csv", "class/grades.csv")
        assert (finished.code, "4 plans: 1 optimal, 1 legal, 2 unreadable" in finished.out) == (2, True)
    rows = csv.DictReader(Path("class/grades.csv").read_text().splitlines())
    assert [row["cost_exact"] for row in rows] == ["166/15", "62/5", "", ""]
    assert cli("verify", "assignment", "class", "--csv", "class/b").code == 2
    assert Path("class/b").read_text() == LATE


@pytest.mark.parametrize(
    ("figure", "verdict"),
    [("11 1/15", "optimal"), ("8/3 + 42/5", "optimal"), ("11,1", "optimal"), ("11 2/15", "misstated")],
)
def test_a_stated_figure_is_checked_and_shown(cli, figure, verdict):
    [row] = cli("verify", "assignment", "-", "--json", stdin=f"{BEST}Distress: {figure}\n17 turns").objects
    assert (row["verdict"], row["stated_cost"], row["stated_length"]) == (verdict, figure, "17")


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a"])
@pytest.mark.parametrize(
    "command",
    [
        ("verify", "assignment", "b.txt", "--csv"),
        ("horizon", "cut-off", "--csv"),
        ("compare", "cut-off", "--csv"),
        ("audit", "tie", "--export"),
    ],
)
def test_a_table_never_replaces_other_work(cli, command, name):
    for file in (name, "b.txt"):
        Path(file).write_text(BEST)
    assert cli(*command, name).code == 2
    assert Path(name).read_text() == BEST


@pytest.mark.parametrize("heading", ["path,verdict,valid", '\ufeff"path";"verdict";"valid";"mark"'])
def test_earlier_grades_are_no_student(cli, heading):
    Path("class").mkdir()
    Path("class/a.csv").write_text(BEST)
    Path("class/old.csv").write_text(heading + "\n")
    assert [row.path for row in verify("assignment", "class")] == ["class/a.csv"]
    assert cli("verify", "assignment", "class/old.csv").code == 2


def test_options(cli):
    assert cli("verify", "assignment", "-", "--require-optimal", stdin=LATE).code == 1
    assert "horizon of 16" in cli("verify", "assignment", "-", "--horizon", 16, stdin=BEST).out
    assert cli("verify", "assignment", "-", "--horizon", 13, stdin="no plan").code == 0
    assert cli("verify", "assignment", "-", "--origin", 2, stdin=BEST).code == 2


def test_without_a_proof_nothing_is_called_optimal(cli, stand_in):
    stand_in(native=lambda *_: Claim(Outcome.UNKNOWN, reason="out of time"))
    finished = cli("verify", "assignment", "-", "--json", "--require-optimal", stdin=BEST)
    [row] = finished.objects
    assert (finished.code, row["verdict"], row["gap"], row["optimal_cost"]) == (4, "legal", None, None)
    assert cli("verify", "assignment", "-", stdin="no plan").code == 4


def test_a_plan_that_beats_the_proof_is_our_fault(cli, stand_in):
    stand_in(native=lambda *_: Claim(Outcome.OPTIMAL, tuple(LATE.split())))
    assert "refutes" in cli("verify", "assignment", "-", stdin=BEST).err
