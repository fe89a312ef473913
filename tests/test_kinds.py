"""A kind that is nothing like rescue needs only a row in the table."""

from dataclasses import is_dataclass, replace
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import pytest

from emberplan.core.claims import Claim, Outcome, Score
from emberplan.core.lazy import Lazy
from emberplan.domains.schema import Schema
from emberplan.kinds import KINDS, Kind, Method, Planning, Views
from emberplan.ui.views.view import View


class PickSchema(Schema):
    numbers: str

    def build(self, folder):
        return [int(word) for word in (folder / self.numbers).read_text().split()]


def pick_least(numbers, options, budget):
    return Claim(Outcome.OPTIMAL, (numbers.index(min(numbers)),))


@pytest.fixture(autouse=True)
def pick_kind(monkeypatch, tmp_path):
    planning = Planning(
        methods=tuple(Method(name=name, solver=name, solve=pick_least) for name in ("scan", "cpsat")),
        referee=lambda numbers, plan, horizon: Score(Fraction(numbers[plan[0]]), 0),
        explain_no_plan=lambda numbers, horizon: None,
        plans_have_length=False,
    )
    view = View(
        cost_name="value",
        length_unit="pick",
        plan_lines=lambda *_: [],
        trace_lines=lambda *_: [],
    )
    views = Views(text=SimpleNamespace(load=lambda: view), film=None, plot=None)
    schema = SimpleNamespace(load=lambda: PickSchema)
    monkeypatch.setitem(KINDS, "pick", Kind(schema=schema, planning=planning, views=views))
    Path(tmp_path, "deep").mkdir()
    Path(tmp_path, "deep/a.yaml").write_text("kind: pick\nnumbers: beside.dat")
    Path(tmp_path, "deep/beside.dat").write_text("5 3 8")


def test_its_own_solver_plan_and_files(cli):
    [result] = cli("solve", "deep/a.yaml", "--json").objects
    assert (result["solver"], result["plan"], result["cost"], result["length"]) == ("scan", [1], 3, None)
    assert "both solvers prove value 3 (scan and cpsat)\n" in cli("check", "deep", "--charge-pickup-turn").out


def test_a_kind_without_solvers_is_skipped(cli, monkeypatch):
    monkeypatch.setitem(KINDS, "pick", replace(KINDS["pick"], planning=None))
    finished = cli("check", "deep", "--json")
    assert (finished.code, finished.objects[0]["verdict"]) == (0, "skipped")
    assert cli("solve", "deep/a.yaml").code == 2


def lazy_names(part):
    if isinstance(part, Lazy):
        yield part
    elif is_dataclass(part) or isinstance(part, tuple):
        for inner in part if isinstance(part, tuple) else vars(part).values():
            yield from lazy_names(inner)


@pytest.mark.parametrize("lazy", list(lazy_names(tuple(KINDS.values()))), ids=lambda lazy: lazy.name)
def test_every_name_in_the_table_leads_somewhere(lazy):
    assert lazy.load()
