"""`check` holds the halves of a user's constraint against each other, and blames the right party."""

import json
from dataclasses import dataclass

import pytest

import emberplan
from emberplan.ui.views.verdicts import VerdictTable

CORRIDOR = {"kind": "rescue", "map": ["T..P", "##.#"]}
ON_THE_WAY, ASIDE = (0, 2), (1, 2)


@dataclass(frozen=True)
class Gate:
    """Shut from turn 1 to 4, by its automaton."""

    cell: tuple
    posted: range

    def start(self, trucks):
        return 0

    def step(self, memory, turn):
        return emberplan.Refusal("shut") if memory < 4 and self.cell in turn.trucks else min(memory + 1, 4)

    def post(self, model):
        for turn in self.posted:
            model.cp_model.add(model.occupied[self.cell, turn] == 0)


def turns_on(cell, letters):
    at, turns = 0j, []
    for turn, letter in enumerate(letters, 1):
        at += {"U": -1, "D": 1, "L": -1j, "R": 1j, "W": 0}[letter]
        turns += [turn] * (at == complex(*cell))
    return turns


@pytest.mark.parametrize("cell", [ON_THE_WAY, ASIDE], ids=["changes the optimum", "leaves it alone"])
@pytest.mark.parametrize(
    ("posted", "half", "turns"),
    [(range(1, 4), "step", {4}), (range(1, 6), "post", {5}), (range(0), "step", {2, 3, 4})],
    ids=["a turn too lax", "a turn too strict", "empty"],
)
def test_a_planted_difference_is_shown(cell, posted, half, turns):
    checked = emberplan.check(CORRIDOR, constraints=[Gate(cell, posted)])
    found = json.loads(json.dumps(checked.to_dict()))["difference"]
    assert (checked.verdict, found["constraint"], found["forbidden_by"]) == ("disagree", "Gate", half)
    assert found["turn"] in turns
    assert found["turn"] == turns_on(cell, found["plan"][0])[0]
    text = "\n".join(VerdictTable({}).lines(checked))
    assert "your constraint Gate is at fault" in text
    assert found["plan"][0] in text


def test_halves_that_match_agree():
    checked = emberplan.check(CORRIDOR, constraints=[Gate(ON_THE_WAY, range(1, 5))])
    assert (checked.verdict, checked.difference) == ("agree", None)


def test_a_post_that_is_wrong_only_at_an_open_end_is_found():
    class Hurried(Gate):
        def post(self, model):
            super().post(model)
            model.cp_model.add(model.pickup_turn[0] <= model.horizon)

    assert (
        emberplan.check(CORRIDOR, constraints=[Hurried(ON_THE_WAY, range(1, 5))]).difference.forbidden_by
        == "post"
    )


def test_solve_blames_the_constraint():
    with pytest.raises(emberplan.ScenarioError, match=r"your constraint Gate .* step forbids on turn 2"):
        emberplan.solve(CORRIDOR, method="whole-model", constraints=[Gate(ON_THE_WAY, range(0))])


def test_halves_that_cannot_be_compared_do_not_agree(monkeypatch):
    monkeypatch.setattr("emberplan.solvers.cpsat.rescue.time_expanded.VARIABLES_PER_NODE", 10**6)
    checked = emberplan.check(CORRIDOR, method=["a-star", "staged"], constraints=[Gate(ASIDE, range(0))])
    assert checked.verdict == "inconclusive"
    assert "Gate were not compared" in checked.reason
