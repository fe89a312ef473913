"""A kind that is nothing like rescue needs only a row in each table."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from emberplan.core.claims import Claim, Outcome, Score
from emberplan.domains.schema import Schema
from emberplan.kinds import KINDS, Kind, Planning, Solver
from emberplan.ui.views.by_kind import VIEWS, View


class PickSchema(Schema):
    numbers: str

    def build(self, folder):
        return [int(word) for word in (folder / self.numbers).read_text().split()]


def pick_least(numbers, options, budget):
    return Claim(Outcome.OPTIMAL, (numbers.index(min(numbers)),))


@pytest.fixture(autouse=True)
def pick_kind(monkeypatch, tmp_path):
    planning = Planning(
        native=Solver(name="scan", load=lambda: pick_least),
        cpsat=Solver(name="cpsat", load=lambda: pick_least),
        referee=lambda numbers, plan, horizon: Score(Fraction(numbers[plan[0]]), 0),
        explain_no_plan=lambda numbers: None,
        plans_have_length=False,
    )
    view = View(
        cost_name="value",
        length_unit="pick",
        plan_lines=lambda *_: [],
        trace_lines=lambda *_: [],
        film=None,
        plot=None,
    )
    monkeypatch.setitem(KINDS, "pick", Kind(load_schema=lambda: PickSchema, planning=planning))
    monkeypatch.setitem(VIEWS, "pick", view)
    Path(tmp_path, "deep").mkdir()
    Path(tmp_path, "deep/a.yaml").write_text("kind: pick\nnumbers: beside.dat")
    Path(tmp_path, "deep/beside.dat").write_text("5 3 8")


def test_its_own_solver_plan_and_files(cli):
    [result] = cli("solve", "deep/a.yaml", "--json").objects
    assert (result["solver"], result["plan"], result["cost"], result["length"]) == ("scan", [1], 3, None)
    assert "both solvers prove value 3\n" in cli("check", "deep", "--charge-pickup-turn").out


def test_a_kind_without_solvers_is_skipped(cli, monkeypatch):
    monkeypatch.setitem(KINDS, "pick", replace(KINDS["pick"], planning=None))
    finished = cli("check", "deep", "--json")
    assert (finished.code, finished.objects[0]["verdict"]) == (0, "skipped")
    assert cli("solve", "deep/a.yaml").code == 2
