"""A kind that is nothing like rescue needs only a row in the table."""

from collections.abc import Mapping
from dataclasses import is_dataclass, replace
from fractions import Fraction
from pathlib import Path

import pytest

from emberplan.core.claims import Claim, Outcome, Score
from emberplan.core.deferred import Deferred
from emberplan.domains.schema import Schema
from emberplan.kinds import KINDS, Kind, Method, Planning
from emberplan.ui.views.kinds import VIEWS
from emberplan.ui.views.view import WORDS
from emberplan.ui.views.words import View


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
    monkeypatch.setitem(WORDS, "pick", view)
    monkeypatch.setitem(KINDS, "pick", Kind(schema=PickSchema, planning=planning))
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


def deferred_in(part):
    if isinstance(part, Deferred):
        yield part
    elif is_dataclass(part) and not isinstance(part, type):
        yield from deferred_in(vars(part))
    elif isinstance(part, tuple | Mapping):
        for inner in part.values() if isinstance(part, Mapping) else part:
            yield from deferred_in(inner)


def test_every_deferred_part_can_be_imported():
    parts = list(deferred_in((KINDS, VIEWS)))
    assert parts
    assert all(callable(part.load()) for part in parts)


def test_a_search_that_is_recorded_can_be_shown():
    for name, views in VIEWS.items():
        assert KINDS[name].planning.methods[0].records_search == bool(views.scenes)
