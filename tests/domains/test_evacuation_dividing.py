"""Groups that no truck can take whole, and those that ask for parts."""

import random

import pytest
from evacuation_scenarios import scenario_of

import emberplan
from emberplan import ScenarioError
from emberplan.domains.evacuation.dividing import with_first_trucks
from emberplan.domains.evacuation.writing import spelled_out

BUS, VAN = {"at": "a", "seats": 22}, {"at": "a", "seats": 6, "wheelchairs": 2}
HOME = {"at": "b", "count": 40, "wheelchairs": 8, "boarding": 25, "name": "Care home"}
ROADS = [{"from": "a", "to": "b", "seconds": 120}, {"from": "yard", "to": "a", "seconds": 60, "closes": 0}]


def town(people, trucks, shelters=("a",)):
    return {"kind": "evacuation", "roads": ROADS, "people": people, "trucks": trucks, "shelters": [*shelters]}


def problem_of(*lists):
    return scenario_of(town(*lists)).problem


def of(count, **keys):
    return {"at": "b", "count": count, **keys}


@pytest.mark.parametrize(
    ("group", "trucks", "parts"),
    [
        (HOME, [VAN, BUS], [(2, 2)] * 4 + [(6, 0)] * 3 + [(5, 0)] * 2 + [(4, 0)]),  # 22 + 6 + 4 seated
        (HOME, [VAN, VAN], [(8, 2)] * 4 + [(6, 0), (2, 0)]),
        (HOME | {"parts": 6}, [VAN, BUS], [(2, 2)] * 4 + [(16, 0)] * 2),
        (HOME | {"parts": 6}, [VAN], [(7, 2)] * 2 + [(7, 1)] * 2 + [(6, 1)] * 2),
        (of(30, wheelchairs=2, parts=2), [VAN, BUS], [(8, 2), (22, 0)]),
        (of(5, parts=2), [BUS], [(3, 0), (2, 0)]),
        (of(22), [VAN, BUS], [(22, 0)]),
        (of(44), [BUS, {"at": "a", "seats": 1}], [(22, 0), (21, 0), (1, 0)]),  # not 44 parts
        (of(12), [VAN, BUS | {"at": "yard"}], [(6, 0)] * 2),  # the bus is stranded
        (of(24, deadline=30), [VAN, BUS | {"ready": 28}], [(6, 0)] * 4),  # or comes too late
    ],
)
def test_parts_suit_the_fleet(group, trucks, parts):
    assert [(one.size, one.wheelchairs) for one in problem_of([group], trucks).groups] == parts


def test_parts_fill_the_shelters_exactly():
    result = emberplan.solve(
        town([of(40)], [BUS], [{"at": "a", "capacity": room} for room in (10, 30)]), method="a-star"
    )
    assert (result.lost, [one["received"] for one in result.shelters]) == (0, [10, 30])


def test_parts_stand_where_their_group_stood_and_share_its_boarding():
    problem = problem_of([of(1), HOME | {"parts": 6, "priority": 3}, of(2)], [VAN, BUS])
    assert [one.boarding for one in problem.groups] == [None, 2, 2, 2, 2, 10, 10, None]
    assert {(one.part, one.name, one.priority) for one in problem.groups[1:7]} == {((1, 40), "Care home", 3)}
    [note] = problem.warnings
    assert all(words in note for words in ("Care home", "groups 1 to 6", "2 parts of 16", "the proof holds"))


def test_fewer_trucks_divide_as_if_there_were_no_others():
    whole = problem_of([HOME, of(20)], [VAN, BUS])
    first, alone = with_first_trucks(whole, 1), problem_of([HOME, of(20)], [VAN])
    assert (first.groups, first.warnings) == (alone.groups, alone.warnings)
    with_no_place = with_first_trucks(problem_of([HOME], [BUS, VAN]), 1)
    assert [(one.size, one.wheelchairs) for one in with_no_place.groups] == [(8, 8), (22, 0), (10, 0)]


def test_the_limit_of_groups_first_makes_parts_larger_and_then_refuses():
    assert len(problem_of([of(44)] * 200, [VAN, BUS]).groups) == 600
    with pytest.raises(ScenarioError, match="limit of 1,000 groups"):
        problem_of([of(10_000)] * 1000, [VAN])


def test_any_division_keeps_everybody_fits_the_trucks_and_reads_back():
    for dice in map(random.Random, range(150)):
        trucks = [
            {"at": dice.choice(["a", "a", "yard"]), "seats": dice.randint(1, 25), "wheelchairs": places}
            for places in (dice.randint(1, 3), *dice.choices(range(3), k=dice.randrange(3)))
        ]
        count = dice.randint(1, 60)
        group = of(count, wheelchairs=dice.randint(0, min(count, 9)), boarding=dice.randint(1, 30))
        group |= {"parts": dice.randint(1, count)} if dice.random() < 0.4 else {}
        shelters = [{"at": "a", "capacity": dice.randint(0, 50)} for _ in range(2)]
        try:
            problem = problem_of([group], trucks, shelters)
        except ScenarioError as error:
            if "ask for more parts" not in str(error):
                raise
            continue
        parts = problem.groups
        assert sum(one.size for one in parts) == count
        assert sum(one.wheelchairs for one in parts) == group["wheelchairs"]
        assert 0 <= sum(map(problem.boarding_of, parts)) - group["boarding"] < len(parts)
        assert all(any(truck.takes(one) for truck in problem.trucks) for one in parts)
        again = scenario_of({"kind": "evacuation"} | spelled_out(problem)).problem
        assert (again.groups, again.warnings) == (parts, problem.warnings)
