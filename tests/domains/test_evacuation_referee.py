"""The evacuation referee, against a plan worked out on paper and a way to break each rule."""

from copy import deepcopy

import pytest
from evacuation_scenarios import scenario_of
from facts import pattern_of

from emberplan.core.claims import Score
from emberplan.core.errors import IllegalPlanError
from emberplan.domains.evacuation.referee import score

TOWN = {
    "kind": "evacuation",
    "roads": [
        {"from": "depot", "to": "mill", "seconds": 240},
        {"from": "mill", "to": "ridge", "seconds": 290, "closes": 590},
        {"from": "ridge", "to": "school", "seconds": 420, "one_way": True},
        {"from": "depot", "to": "school", "seconds": 180},
    ],
    "people": [{"at": "ridge", "count": 3, "deadline": 11}, {"at": "mill", "count": 2, "priority": 3}],
    "trucks": [{"at": "depot", "seats": 5}, {"at": "school", "seats": 2}],
    "shelters": ["school"],
}
RIDGE, MILL, SCHOOL = {"group": 0}, {"group": 1}, {"shelter": 0}
# It reaches the ridge on the road's last second, boards on the deadline, and fills every seat.
PLAN = [[MILL | {"turn": 5}, RIDGE | {"turn": 11}, SCHOOL | {"turn": 19}], []]
UNTIMED = [[MILL, RIDGE, SCHOOL], []]


def changed(part, number, **keys):
    town = deepcopy(TOWN)
    town[part][number] |= keys
    return town


def with_road(start, end, seconds):
    return TOWN | {"roads": [*TOWN["roads"], {"from": start, "to": end, "seconds": seconds}]}


def judged(town, plan):
    scenario = scenario_of(town)
    return score(scenario.problem, plan, scenario.horizon)


@pytest.mark.parametrize(
    ("town", "plan", "lost", "distress", "length"),
    [
        (TOWN | {"horizon": 19, "leave_behind": False}, PLAN, 0, 6 * 5 + 3 * 11, 19),
        (TOWN, [[SCHOOL], []], 9, 0, 4),
        (TOWN, [[RIDGE, SCHOOL], [MILL, SCHOOL]], 0, 3 * 10 + 6 * 8, 18),
        (changed("trucks", 0, seats=3), [[RIDGE, SCHOOL, MILL, SCHOOL], []], 0, 3 * 10 + 6 * 26, 34),
        (TOWN | {"boarding": 2, "unloading": 3}, [[MILL, SCHOOL], []], 3, 6 * 6, 16),
        (TOWN | {"turn_seconds": 100}, [[RIDGE, SCHOOL], []], 6, 3 * 7, 13),
        (changed("people", 0, at="mill"), UNTIMED, 0, 6 * 5 + 3 * 6, 14),
        (with_road("ridge", "mill", 60), UNTIMED, 0, 6 * 5 + 3 * 7, 15),
    ],
    ids=["limits", "nobody", "two trucks", "reload", "stays", "rounding", "one place", "parallel roads"],
)
def test_a_legal_plan_gets_the_score_worked_out_on_paper(town, plan, lost, distress, length):
    assert judged(town, plan) == Score(distress, length, lost)


@pytest.mark.parametrize(
    ("town", "plan", "words"),
    [
        (changed("roads", 1, closes=589.999), UNTIMED, "no open way … group 0 … turn 5"),
        (changed("roads", 0, **{"from": "mill", "to": "depot", "one_way": True}), PLAN, "no open way"),
        (changed("roads", 2, closes=1079), PLAN, "no open way … shelter 0 … turn 11"),
        (changed("people", 0, deadline=10), PLAN, "turn 11 … deadline of 10"),
        (changed("trucks", 0, seats=4), PLAN, "carries 5 people in 4 seats"),
        (TOWN | {"horizon": 18}, PLAN, "passes the horizon of 18"),
        (TOWN | {"leave_behind": False}, [[MILL, SCHOOL], []], "group 0 is left behind"),
        (TOWN, [[MILL | {"turn": 4}, SCHOOL], []], "ends on turn 5, not 4"),
        (TOWN, [[MILL | {"turn": 6}, SCHOOL], []], "ends on turn 5, not 6"),
        (TOWN, [[MILL, SCHOOL | {"turn": 12}], []], "ends on turn 13, not 12"),
        (TOWN, [[MILL, MILL, SCHOOL], []], "group 1"),
        (TOWN, [[MILL, SCHOOL], [MILL, SCHOOL]], "group 1"),
        (TOWN, [[MILL], []], "truck 0 … not end … shelter"),
        (TOWN, [[], []], "truck 0 … not end … shelter"),
        (changed("people", 1, at="school"), [[SCHOOL], [MILL]], "truck 1 … not end … shelter"),
        (TOWN, [[SCHOOL]], "not 2"),
        (TOWN, [[SCHOOL], [], []], "not 2"),
        (TOWN, [[{"group": 2}, SCHOOL], []], "group 2 … not exist"),
        (TOWN, [[{"group": -1}, SCHOOL], []], "group -1 … not exist"),
        (TOWN, [[{"shelter": 1}], []], "shelter 1 … not exist"),
        (TOWN, [[MILL | SCHOOL], []], "either a group or a shelter"),
        (TOWN, [[{"turn": 4}], []], "either a group or a shelter"),
    ],
)
def test_each_broken_rule_is_caught(town, plan, words):
    with pytest.raises(IllegalPlanError, match=pattern_of(words)):
        judged(town, plan)
