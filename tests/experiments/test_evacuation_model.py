"""`build_model` on an evacuation."""

from itertools import product

import pytest
from evacuation_truth import best_score, random_fleet_town, random_town

import emberplan

# The first truck is cut off, so the task numbers the other differently.
TOWN = {
    "kind": "evacuation",
    "roads": [
        {"from": "hall", "to": "near", "seconds": 60},
        {"from": "near", "to": "far", "seconds": 120},
        {"from": "isle", "to": "rock", "seconds": 60},
    ],
    "people": [{"at": "near", "count": 2}, {"at": "far"}],
    "trucks": [{"at": "isle"}, {"at": "hall"}],
    "shelters": [{"at": "hall"}],
}


@pytest.mark.parametrize(
    ("draw", "seed"), [*product([random_town], range(12)), *product([random_fleet_town], range(4))]
)
def test_an_unchanged_model_matches_brute_force(draw, seed):
    town = {**draw(seed, most_groups=3), "horizon": 40}
    model = emberplan.build_model(town)
    result, truth = model.solve(), best_score(town)
    assert (None if result.plan is None else (result.lost, result.cost, result.length)) == truth
    if truth:
        assert tuple(map(model.value, (model.lost, model.distress, model.length))) == truth


def test_the_handles_speak_in_the_scenarios_numbers():
    model = emberplan.build_model(TOWN, horizon=20)
    model.cp_model.add(model.pickup_turn[1] < model.pickup_turn[0])
    result = model.solve()
    assert (result.cost, result.length, result.changes) == (4 + 2 * 7, 9, ("constraints",))
    assert {key for key, count in model.drives.items() if model.value(count)} == {
        (("truck", 1), ("group", 1), 4),
        (("group", 1), ("group", 0), 7),
        (("group", 0), ("shelter", 0), 9),
    }
    assert model.value(model.drives[("truck", 0), ("group", 1), 4]) == 0
    with pytest.raises(KeyError, match="'group', 2"):
        model.drives[("truck", 1), ("group", 2), 4]


def test_a_late_truck_is_told_from_one_that_unloads_as_it_sets_out():
    trucks = [{"at": "near", "seats": 2}, {"at": "hall", "seats": 2, "ready": 3}]
    model = emberplan.build_model(TOWN | {"trucks": trucks}, horizon=20)
    by_the_late, by_the_first = (model.drives[one, ("group", 1), 7] for one in (("truck", 1), ("shelter", 0)))
    for drive, driver in ((by_the_late, 1), (by_the_first, 0)):
        model.cp_model.maximize(100 * drive - model.lost)
        assert {"group": 1, "turn": 7} in model.solve().plan[driver]


def test_an_objective_of_ones_own_cannot_pad_the_length():
    model = emberplan.build_model(TOWN, horizon=20)
    model.cp_model.add(model.left_behind[1] == 1)
    model.cp_model.maximize(model.length)
    result = model.solve()
    assert (model.value(model.length), model.value(model.pickup_turn[1])) == (result.length, 21)
