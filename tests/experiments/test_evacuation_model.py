"""`build_model` on an evacuation."""

import pytest
from evacuation_truth import best_score, random_town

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


@pytest.mark.parametrize("seed", range(12))
def test_an_unchanged_model_matches_brute_force(seed):
    town = {**random_town(seed, most_groups=3), "horizon": 40}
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


def test_an_objective_of_ones_own_cannot_pad_the_length():
    model = emberplan.build_model(TOWN, horizon=20)
    model.cp_model.add(model.left_behind[1] == 1)
    model.cp_model.maximize(model.length)
    result = model.solve()
    assert (model.value(model.length), model.value(model.pickup_turn[1])) == (result.length, 21)
