"""A route's cost reads as a measurement in every reason, never as a fraction over a million."""

from fractions import Fraction
from pathlib import Path

import pytest
from facts import states

import emberplan
from emberplan.core.claims import Claim, Outcome, Score

# One level diagonal step, of 10 * sqrt(2) metres.
FLAT = "kind: route\ncell_size: 10\nterrain: [[0, 0], [0, 0]]\nstart: [0, 0]\ngoal: [1, 1]\n"
DIAGONAL, DETOUR = ((0, 0), (1, 1)), ((0, 0), (0, 1), (1, 1))
LIES = {
    "optimum 20.000000 m … whole-model … legal … 14.142136 m": Claim(Outcome.OPTIMAL, DETOUR),
    "no plan … whole-model … legal … 14.142136 m": Claim(Outcome.INFEASIBLE),
    "lower bound 14.500000 m … whole-model": Claim(Outcome.UNKNOWN, lower_bound=Fraction(29, 2)),
    "cost 14.142137 m … length 1 … referee … 14.142136 m": Claim(
        Outcome.OPTIMAL, DIAGONAL, Score(Fraction("14.142137"), 1)
    ),
    "lower bound 14.500000 m … own plan … 14.142136 m": Claim(
        Outcome.FEASIBLE, DIAGONAL, lower_bound=Fraction(29, 2)
    ),
}


@pytest.mark.parametrize("finding", LIES)
def test_a_false_claim(stand_in, tmp_path, finding):
    stand_in("route", native=lambda *_: LIES[finding])
    (tmp_path / "flat.yaml").write_text(FLAT)
    assert states(emberplan.check(tmp_path / "flat.yaml").reason, finding)


@pytest.mark.parametrize("cost", ["13", "15", "no plan"])
def test_a_wrong_outside_answer(cli, cost):
    Path("flat.yaml").write_text(FLAT)
    Path("mine.csv").write_text(f"name,cost\nflat,{cost}\n")
    [row] = cli("check", "flat.yaml", "--against", "mine.csv", "--json").objects
    assert row["verdict"] == "disagree"
    assert "14.142136 m" in row["reason"]
