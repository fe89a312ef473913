"""Every breach of a plan, by sums on paper, and its tolerance, against scenarios that are really changed."""

import json
import random
import re
from collections import Counter
from itertools import count
from pathlib import Path

import pytest
import shapely
from evacuation_scenarios import scenario_of

import emberplan
from emberplan.core.budget import Budget
from emberplan.core.errors import IllegalPlanError
from emberplan.domains.evacuation.driving import road_map_of
from emberplan.domains.evacuation.holding import examine
from emberplan.domains.evacuation.plan_text import READER
from emberplan.domains.evacuation.referee import replay, score
from emberplan.domains.evacuation.road_records import ways_of
from emberplan.experiments.marking import verifying
from emberplan.ui.views.holding import holding_lines

# Places 0 to 7 in a row, two minutes apart. Group g stands at g + 1, and is fetched on turn 3g + 3.
ROW = {
    "kind": "evacuation",
    "roads": [{"from": at, "to": at + 1, "seconds": 120, "name": f"Street {at // 2}"} for at in range(7)],
    "people": [{"at": at, "name": f"House {at}", "count": 2} for at in range(1, 7)],
    "trucks": [{"at": 0, "name": "Bus"}],
    "shelters": [{"at": 7, "name": "Hall"}],
}
HALL = {"shelter": 0}
IN_ORDER = [*({"group": group} for group in range(6)), HALL]


def with_each(part, **keys):
    return {part: [one | keys for one in ROW[part]]}


def examined(town, plan):
    scenario = scenario_of(town)
    return examine(scenario.problem, plan, scenario.horizon, Budget())


def with_ways(problem, plan):
    trucks = [
        {"ways": ways_of(road_map_of(problem), [call.way for call in day])} for day in replay(problem, plan)
    ]
    return json.dumps({"plan": plan, "trucks": trucks})


def is_legal(scenario, text):
    try:
        score(scenario.problem, READER.read(scenario.problem, text).plan, scenario.horizon)
    except IllegalPlanError:
        return False
    return True


def test_six_late_groups_are_six_breaches():
    [grade] = emberplan.verify(
        ROW | with_each("people", deadline=2) | {"clock": "15:50"}, {"plan": [IN_ORDER]}
    )
    told = grade.to_dict()
    assert (told["verdict"], told["tolerance"]) == ("illegal", None)
    assert [(one["group"], one["minutes"]) for one in told["breaches"]] == [(g, 3 * g + 1) for g in range(6)]
    last = {"rule": "deadline", "truck_name": "Bus", "group_name": "House 6", "place": "6", "time": "16:08"}
    assert last.items() <= told["breaches"][-1].items()
    assert sum("House" in line for line in holding_lines(grade.holding)) == 6
    assert "breaches" not in grade.to_row()


@pytest.mark.parametrize(
    ("keys", "stops", "breaches"),
    [
        (with_each("trucks", seats=9), IN_ORDER, [("seats", 4, None, 1), ("seats", 5, None, 3)]),
        (
            with_each("shelters", capacity=5) | {"horizon": 20},
            IN_ORDER,
            [("capacity", None, None, 7), ("horizon", None, 1, None)],
        ),
        (
            {"shelters": [{"at": 7, "usable": False}, 0]},
            [{"group": 0}, HALL],
            [("unusable-shelter", None, None, 2)],
        ),
        (
            {"leave_behind": False},
            [*IN_ORDER[:4], {"group": 3}],
            [
                ("fetched-twice", 3, None, 2),
                ("no-shelter", None, None, 8),
                ("left-behind", 4, None, 2),
                ("left-behind", 5, None, 2),
            ],
        ),
        (
            {"closings": {"street": "Street 1", "from": 7}},
            IN_ORDER,
            [("no-open-way", 2, 1, 2), ("no-open-way", 3, 4, 2)],
        ),
        (
            {},
            [stop | {"turn": turn} for stop, turn in zip(IN_ORDER, [3, 5, 8, 11, 41, 17, 20], strict=True)],
            [("stated-turn", 1, 1, 2), ("stated-turn", 4, -26, 2)],
        ),
    ],
)
def test_the_trucks_drive_on_after_a_breach(keys, stops, breaches):
    found = examined(ROW | keys, [stops]).breaches
    assert [(one.rule, one.group, one.minutes, one.people) for one in found] == breaches
    with pytest.raises(IllegalPlanError) as first:
        score(scenario_of(ROW | keys).problem, [stops], keys.get("horizon"))
    assert str(first.value) == found[0].message


def test_each_closed_street_of_a_named_way_is_one_breach():
    stored = with_ways(scenario_of(ROW).problem, [[HALL]])
    town = ROW | {"closings": {"street": ["Street 0", "Street 2"], "from": 1}}
    town["roads"] = [*ROW["roads"], {"from": 0, "to": 7, "seconds": 900}]
    found = examined(town, READER.read(scenario_of(town).problem, stored).plan).breaches
    assert [(one.rule, one.road, one.minutes) for one in found] == [
        ("closed-road", "Street 0", 3),
        ("closed-road", "Street 2", 11),
    ]


def test_no_open_way_is_measured_on_the_way_that_closes_last():
    roads = [{"from": 0, "to": 7, "seconds": 60 * n, "closes": 100 * n, "name": n} for n in (1, 3, 2)]
    town = ROW | {"roads": roads, "people": [7], "trucks": [{"at": 0, "ready": 10}]}
    [breach] = examined(town, [[HALL]]).breaches
    assert (breach.rule, breach.road, breach.minutes) == ("no-open-way", "3", 8)


def test_a_plan_for_another_scenario_gets_one_message():
    stored = json.loads(with_ways(scenario_of(ROW).problem, [IN_ORDER]))
    elsewhere = ROW | with_each("roads", name="High Street")
    plans = [stored, {"plan": [IN_ORDER, []]}, {"plan": [[{"group": 9}]]}, {"plan": "truck 4: shelter 0"}]
    for grade in emberplan.verify(elsewhere, plans):
        assert [breach.rule for breach in grade.breaches] == ["other-scenario"]
        assert "another scenario" in grade.reason


def test_a_result_keeps_its_division_when_a_closing_changes_the_scenario_s():
    town = ROW | {"people": [{"at": 3, "count": 8}], "trucks": [{"at": 7, "seats": 6}, {"at": 0, "seats": 2}]}
    town["shelters"] = [7, 0]
    closed = town | {"closings": "Street 0"}
    assert [len(scenario_of(one).problem.groups) for one in (town, closed)] == [4, 2]
    [grade] = emberplan.verify(closed, emberplan.solve(town))
    assert {(one.rule, one.road) for one in grade.breaches} == {("closed-road", "Street 0")}
    assert grade.breaches[0].stretch == "Street 0 between 0 and 1"


def test_only_a_large_town_without_a_stated_limit_is_solved_briefly(monkeypatch):
    limits, solve = [], verifying.solve_for_proof

    def noted(scenario, settings, watcher):
        limits.append(settings.time_limit)
        return solve(emberplan.load(ROW), settings, watcher)

    monkeypatch.setattr(verifying, "solve_for_proof", noted)
    large = ROW | {"people": [1] * 26}
    for town, keys in ((ROW, {}), (large, {}), (large, {"time_limit": 60})):
        emberplan.verify(town, [], **keys)
    assert limits == [60, 5, 60]


def test_the_horizon_stays_on_the_clock():
    assert examined(ROW, [IN_ORDER]).tolerance.to_dict() == dict.fromkeys(
        ["delay", "delay_minutes", "delay_limit"]
    )
    tolerance = examined(ROW | {"horizon": 25}, [IN_ORDER]).tolerance
    assert (tolerance.delay, tolerance.delay_limit.rule) == (4, "horizon")


def test_the_delay_is_the_last_at_which_the_plan_is_legal():
    seen = Counter()
    for seed in range(25):
        draw = random.Random(seed)
        roads = [
            {
                "from": at,
                "to": (at + step) % 8,
                "seconds": draw.randint(30, 200),
                "closes": draw.randint(900, 4000),
            }
            for at in range(8)
            for step in (1, 3)
        ]
        people = [{"at": at, "deadline": draw.randint(25, 70)} for at in draw.sample(range(8), 3)]
        town = ROW | {"roads": roads, "people": people, "turn_seconds": draw.choice([45, 60])}
        plan = [[*IN_ORDER[:2], HALL], [IN_ORDER[2], HALL]]

        def delayed(turns, town=town):
            return scenario_of(town | {"trucks": [{"at": 0, "ready": turns}, {"at": 4, "ready": 2 + turns}]})

        problem, delays = delayed(0).problem, []
        for text in (json.dumps({"plan": plan}), with_ways(problem, plan)):
            tolerance = examine(problem, READER.read(problem, text).plan, None, Budget()).tolerance
            assert tolerance.delay + 1 == next(
                turns for turns in count() if not is_legal(delayed(turns), text)
            )
            seen[tolerance.delay_limit.rule] += 1
            delays.append(tolerance.delay)
        seen["detour"] += delays[0] > delays[1]
    assert min(seen[key] for key in ("deadline", "closed-road", "no-open-way", "detour")) > 0


def layer(name, *features):
    features = [
        {"type": "Feature", "properties": fields, "geometry": shapely.geometry.mapping(shape)}
        for shape, fields in features
    ]
    Path(name).write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return {"file": name, "crs": "metres"}


@pytest.fixture
def town(tmp_path, monkeypatch):
    """From the shelter at (0, 0) to the group at (3000, 0): 6 minutes straight, or 10 by the north."""
    monkeypatch.chdir(tmp_path)
    ways = {"Straight": [(0, 0), (3000, 0)], "North": [(0, 0), (0, 1000), (3000, 1000), (3000, 0)]}
    roads = layer("roads.geojson", *((shapely.LineString(way), {"name": name}) for name, way in ways.items()))
    home = {"x": 0, "y": 0}
    keys = {"people": [{"x": 3000, "y": 0}], "trucks": [home], "shelters": [home], "start": 7, "margin": 2}
    return {"kind": "evacuation", "roads": roads} | keys


def fire(name, y, minute, **keys):
    ground = shapely.box(1400, y - 50, 1600, y + 50)
    return layer(f"{name}.geojson", (ground, {"minutes": minute})) | {"time": "minutes"} | keys


@pytest.mark.parametrize(("is_named", "speed", "road"), [(True, 2.272, "Straight"), (False, 3.333, "North")])
def test_the_speed_is_where_the_scenario_s_own_key_breaks_the_plan(town, is_named, speed, road):
    def faster(factor):
        fires = [fire("south", 0, 100, speed=2 * factor), fire("north", 1000, 180, speed=2 * factor)]
        return emberplan.load(town | {"fire": fires})

    problem, plan = faster(1).problem, [[{"group": 0}, HALL]]
    text = with_ways(problem, plan) if is_named else json.dumps({"plan": plan})
    holding = examine(problem, READER.read(problem, text).plan, None, Budget())
    # Straight back by minute 13 needs 50 / (13 + 7 + 2). Back by the north, only the way out: 50 / 15.
    assert (holding.tolerance.speed, holding.tolerance.speed_key) == (speed, 2 * speed)
    assert holding.tolerance.speed_limit.road == road
    assert is_legal(faster(speed), text)
    assert not is_legal(faster(speed + 0.001), text)
    alone = {one.name: one.tolerance.speed for one in holding.fires}
    assert alone == {"south": speed if is_named else None, "north": None}


def test_each_fire_has_its_own_breaches(town):
    stored = json.loads(
        with_ways(emberplan.load(town | {"start": 0, "margin": 0}).problem, [[{"group": 0}, HALL]])
    )
    [grade] = emberplan.verify(town | {"fire": [fire("south", 0, 20), fire("north", 1000, 10)]}, stored)
    south, north = grade.to_dict()["fires"]
    assert [(one["road"], one["minutes"]) for one in south["breaches"]] == [("Straight", 2)]
    assert (south["tolerance"], north["breaches"], north["tolerance"]["speed"]) == (None, [], None)


def test_stated_deadlines_and_closings_do_not_move_with_the_fire(town):
    town |= {"people": [town["people"][0] | {"deadline": 9}], "closings": {"street": "Straight", "from": 14}}
    tolerance = examined(town | {"fire": fire("north", 1000, 60)}, [[{"group": 0}, HALL]]).tolerance
    assert (tolerance.delay, tolerance.speed) == (2, None)


def test_a_replay_that_is_stopped_says_so():
    problem = scenario_of(ROW | with_each("people", deadline=2)).problem
    holding = examine(problem, [IN_ORDER], None, Budget(1e-9))
    assert len(holding.breaches) == 1
    assert "not listed" in holding.unfinished


def test_a_truck_that_is_a_moment_late_is_seen_to_be_late_by_the_clock(cli):
    town = {
        "kind": "evacuation",
        "clock": "15:50",
        "roads": [{"from": "farm", "to": "hall", "seconds": 60.4, "closes": 120.2}],
        "people": ["farm"],
        "trucks": ["farm"],
        "shelters": ["hall"],
    }
    Path("town.json").write_text(json.dumps(town))
    Path("plan.txt").write_text("group 0, shelter 0")
    printed = cli("verify", "town.json", "plan.txt").out
    assert re.findall(r"\d\d:\d\d:\d\d", printed) == ["15:52:00", "15:52:01"]
    assert "0.1 min" in printed
