"""The rescue referee, against scores worked out on paper and a plan that breaks each rule."""

from fractions import Fraction
from unittest import mock

import pytest
from facts import pattern_of, states
from hypothesis import given, settings
from hypothesis import strategies as st

from emberplan.core.claims import Score
from emberplan.core.errors import IllegalPlanError
from emberplan.domains.rescue.cut_off import explain_no_plan
from emberplan.domains.rescue.referee import score
from emberplan.domains.rescue.rulebook import rulebook_of
from emberplan.domains.rescue.rules import RescueProblem
from emberplan.domains.rescue.tracks import Tracks

ASSIGNMENT = (".F..P.....", ".F....T...", "..........", "T.......P.", "..FFF.....")
BEST_PLAN = ("ULLDDLLLLL", "RRRRRRRRLLLLLLLLL")


@pytest.mark.parametrize(
    ("rows", "plan", "distress", "length"),
    [
        pytest.param(ASSIGNMENT, BEST_PLAN, "166/15", 17, id="assignment"),
        pytest.param(("..",), (), 0, 0, id="nothing to do"),
        pytest.param(("T",), ("L",), 0, 1, id="the exit takes a turn"),
        pytest.param(("TP",), ("RLL",), 0, 3, id="the pickup turn is free"),
        pytest.param(("TP",), ("WWRLL",), 2, 5, id="the rate is 1 without fire"),
        pytest.param(("TP.F",), ("WRLL",), "3/2", 4, id="the rate is 1 + 1/d"),
        pytest.param(("TP",), ("WRWLRLL",), 1, 7, id="a person is picked up once"),
        pytest.param(("TT",), ("L", "LL"), 0, 2, id="following"),
        pytest.param(("TT",), ("RLL", "LL"), 0, 3, id="swapping"),
        pytest.param(("T", "T"), ("L", "L"), 0, 1, id="exits do not collide"),
    ],
)
def test_scores(rows, plan, distress, length):
    assert score(RescueProblem(rows), plan) == Score(Fraction(distress), length)


def test_charging_the_pickup_turn_adds_the_rates():
    charged = score(RescueProblem(ASSIGNMENT, charge_pickup_turn=True), BEST_PLAN)
    assert charged.cost == Fraction(166, 15) + Fraction(4, 3) + Fraction(6, 5)


@pytest.mark.parametrize(
    ("rows", "plan", "finding"),
    [
        (("TF",), ("WRLL",), "turn 2: truck 1 … fire … (0, 1)"),
        (("T",), ("U",), "turn 1: truck 1 … off the map"),
        (("T",), ("D",), "turn 1: truck 1 … off the map"),
        (("T",), ("R",), "turn 1: truck 1 … off the map"),
        (("T.T",), ("RLL", "LLL"), "turn 1: truck 2 … (0, 1) … truck 1"),
        (("TT",), ("WL", "LL"), "turn 1: truck 2 … (0, 0) … truck 1"),
        (("T",), ("LR",), "turn 2: truck 1 … after its exit"),
        ((".T",), ("L",), "turn 2: truck 1 … no move"),
        (("T",), ("X",), "turn 1: truck 1 … 'X'"),
        (("TP",), ("L",), "(0, 1) … not picked up"),
        (("TT",), ("L",), "2 truck … has 1"),
    ],
)
def test_names_the_first_broken_rule(rows, plan, finding):
    with pytest.raises(IllegalPlanError, match=pattern_of(finding)):
        score(RescueProblem(rows), plan)


def test_a_plan_may_fill_the_horizon_but_not_pass_it():
    assert score(RescueProblem(ASSIGNMENT), BEST_PLAN, 17).length == 17
    with pytest.raises(IllegalPlanError, match=pattern_of("turn 17: truck 2 … horizon")):
        score(RescueProblem(ASSIGNMENT), BEST_PLAN, 16)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.text("PF...", min_size=6, max_size=6), min_size=1, max_size=6))
def test_rates_go_by_the_nearest_fire(rows):
    problem = RescueProblem(tuple(rows))
    fires = [(r, c) for r, row in enumerate(rows) for c, letter in enumerate(row) if letter == "F"]
    for person, (row, column) in enumerate(problem.people):
        distances = [abs(row - r) + abs(column - c) for r, c in fires]
        assert rulebook_of(problem).rate(person, 1) == (1 + Fraction(1, min(distances)) if fires else 1)


@pytest.mark.parametrize(
    ("rows", "why"),
    [
        (ASSIGNMENT, []),
        (("T.P", "FFF", "P.T"), []),
        (("TFP",), ["no truck … person at (0, 2)"]),
        (("PP",), ["people … no truck"]),
        (("TFPP",), ["no truck … (0, 2) … (0, 3)"]),
        (("FTP",), ["truck at (0, 1) … column 0"]),
        (("PFT",), ["no truck … person at (0, 0)", "truck at (0, 2) … column 0"]),
    ],
)
def test_says_who_is_cut_off(rows, why):
    reason = explain_no_plan(RescueProblem(rows))
    for cause, facts in zip(reason.split("; ") if reason else [], why, strict=True):
        assert states(cause, facts)


def test_a_crowd_that_is_cut_off_is_counted():
    assert explain_no_plan(RescueProblem(("TF" + "P" * 50,))).endswith("(0, 13) and 38 more")


@settings(max_examples=400, derandomize=True, deadline=None)
@given(
    st.lists(st.text("UDLLLRWWX", max_size=6), min_size=3, max_size=3),
    st.booleans(),
    st.sampled_from([None, 3]),
)
def test_skimming_misses_nothing_that_playing_every_turn_finds(plan, following, horizon):
    problem = RescueProblem(("T.#.", "TT..", "...F"), spreads_every=2, following=following)

    def finding():
        try:
            return score(problem, plan, horizon)
        except IllegalPlanError as broken:
            return str(broken)

    skimmed = finding()
    with mock.patch.object(Tracks, "eventful_turns", property(lambda tracks: range(1, 9))):
        assert finding() == skimmed
