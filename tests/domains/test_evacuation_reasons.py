"""Reasons in a real fleet's terms: each is given where its rule is the cause, and only there."""

import pytest
from evacuation_scenarios import scenario_of
from evacuation_truth import best_score, random_fleet_town
from facts import states

import emberplan
from emberplan.domains.evacuation.obstacles import Obstacles

BUS, VAN = {"at": "hall", "seats": 4}, {"at": "hall", "seats": 2, "wheelchairs": 1, "ready": 25}
CAUSES = ("wheelchair place", "ready", "boarding", "is full", "has room")


def village(*people, trucks=(BUS, VAN), capacity=None, closes=None, **keys):
    """The mill is five minutes from the hall, and nobody can reach the island's shelter."""
    return {
        "kind": "evacuation",
        "clock": "15:50",
        "roads": [
            {"from": "hall", "to": "mill", "seconds": 300, "closes": closes},
            {"from": "island", "to": "hall", "seconds": 60, "one_way": True},
        ],
        "people": [{"at": "mill"} | group for group in people],
        "trucks": list(trucks),
        "shelters": [{"at": "hall", "capacity": capacity}, "island"],
    } | keys


def reason_of(town):
    result = emberplan.solve(scenario_of(town), method="a-star")
    return result.reason or " ".join(group.get("reason", "") for group in result.people)


@pytest.mark.parametrize("leave_behind", [True, False])
@pytest.mark.parametrize(
    ("town", "causes", "fact"),
    [
        (village({"wheelchairs": 1, "deadline": 20}), ["wheelchair place"], "cannot come before 16:20"),
        (village({"wheelchairs": 1, "deadline": 5}), [], "at 16:21, after its deadline of 15:55"),
        (village({"wheelchairs": 1}, closes=1000), ["wheelchair place", "ready"], "before 16:15"),
        (village({"wheelchairs": 1}, closes=100), [], "no open road"),
        (village({"deadline": 20}, trucks=[VAN]), ["ready"], "before 16:20"),
        (village({"deadline": 5}, trucks=[VAN]), [], "after its deadline"),
        (village({"boarding": 12, "deadline": 16}), ["boarding"], "12 min from 15:55"),
        (village({"boarding": 12}, closes=1000), ["boarding"], "no open road leads to a shelter"),
        (village({"boarding": 12, "deadline": 5}), [], "at 16:07"),
        (village({"count": 3}, capacity=2), ["has room"], "room for 3"),
        (village({"count": 3}, {"count": 2}, capacity=3), ["is full"], "every shelter that can be reached"),
        (village(*[{"count": 3, "deadline": 6}] * 2, capacity=6), [], "but"),
    ],
)
def test_a_reason_names_its_cause_and_no_other(town, causes, fact, leave_behind):
    reason = reason_of(town | {"leave_behind": leave_behind})
    assert [cause for cause in CAUSES if cause in reason] == causes
    assert fact in reason


def test_a_shelter_with_some_room_is_not_just_called_full():
    town = village({"count": 3}, {"count": 2}, capacity=4)
    assert "room for only 1 more" in reason_of(town)
    assert states(reason_of(town | {"leave_behind": False}), "5 people … only shelter 0 … room for 4")


def test_a_group_has_an_obstacle_just_when_brute_force_cannot_save_it_alone():
    outcomes = set()
    for seed in range(40):
        town = random_fleet_town(seed) | {"leave_behind": True}
        town.pop("horizon", None)
        obstacles = Obstacles(scenario_of(town).problem, None)
        for number, group in enumerate(town["people"]):
            best = best_score(town | {"people": [group]})
            is_saved = best is not None and best[0] == 0
            assert (obstacles.against_group(number) is None) == is_saved, (seed, number)
            outcomes.add(is_saved)
    assert outcomes == {True, False}
