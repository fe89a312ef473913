"""`verify` holds a plan to the roads that it names, whatever was edited since it was made."""

import csv
import json
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest

import emberplan

DATA = Path(__file__).parents[1] / "data"
QUICK, SLOW = ({"from": "hall", "to": "farm", "seconds": seconds} for seconds in (250, 290))
SHUT = {"closes": 1}
ODD = "=Mühle, Old > New; #2 // 'x'\t" + "long " * 30


def town(*roads, **keys):
    parts = {"people": [{"at": "farm", "count": 2}], "trucks": ["hall"], "shelters": ["hall"]}
    return {"kind": "evacuation", "roads": list(roads), **parts, **keys}


def solved(cli, scenario):
    Path("town.yaml").write_text(json.dumps(scenario))
    printed = cli("solve", "town.yaml", "--out", "plan.json", "--export", "plan.csv").out
    Path("plan.txt").write_text(printed, encoding="utf-8")


def verdicts(scenario, plans=("plan.json", "plan.csv")):
    return {grade.verdict for grade in emberplan.verify(scenario, plans)}


def resave(change=lambda rows: rows, encoding="utf-8", **dialect):
    with Path("plan.csv").open(encoding="utf-8", newline="") as file:
        rows = change(list(csv.DictReader(file)))
    with Path("plan.csv").open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)


def test_a_released_sheet_is_held_to_its_streets():
    [grade] = emberplan.verify(DATA / "towns/burnt-road.yaml", DATA / "towns/burnt-road-drivers.csv")
    assert grade.verdict == "illegal"
    assert "Forest Road closes" in grade.reason


def test_a_slower_named_way_is_judged_as_driven(cli):
    rows = "truck,truck_name,stop,number,streets\n0,,group,0,Bypass\n0,,shelter,0,\n"
    Path("plan.csv").write_text(rows)
    [grade] = emberplan.verify(town(QUICK, SLOW | {"name": "Bypass", "seconds": 400}), "plan.csv")
    assert (grade.verdict, grade.cost, grade.length) == ("legal", 2 * 8, 14)


@pytest.mark.parametrize("name", [None, "Forest Road", ODD])
def test_every_output_is_held_to_its_road(cli, name):
    named, bypass, plans = (
        QUICK | {"name": name},
        SLOW | {"name": "Bypass"},
        ["plan.json", "plan.csv", "plan.txt"],
    )
    solved(cli, town(named, bypass))
    assert verdicts(town(bypass, named), plans) == {"optimal"}
    assert verdicts(town(named | SHUT, bypass), plans) == {"illegal"}
    bare = {"plan": json.loads(Path("plan.json").read_text())["plan"]}
    assert verdicts(town(named | SHUT, bypass), [bare]) == {"optimal"}


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        ([QUICK, SLOW], [SLOW, QUICK], "optimal"),
        ([QUICK, SLOW], [QUICK | {"closes": 900}], "optimal"),
        ([QUICK, SLOW], [SLOW, QUICK | SHUT], "illegal"),
        ([QUICK, SLOW], [SLOW], "illegal"),
        ([QUICK], [SLOW], "optimal"),
        ([QUICK], [SLOW, QUICK | SHUT], "illegal"),
        ([QUICK, QUICK | SHUT], [QUICK | SHUT, QUICK], "optimal"),
        ([QUICK, QUICK], [QUICK, QUICK | SHUT], "illegal"),
        ([QUICK, QUICK | SHUT], [QUICK | SHUT, QUICK | {"closes": 900}], "illegal"),
    ],
)
def test_unnamed_parallel_roads_are_told_apart(cli, before, after, verdict):
    solved(cli, town(*before))
    assert verdicts(town(*after), ["plan.json", "plan.csv", emberplan.solve(town(*before))]) == {verdict}


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("=Mühle; Straße", "utf-8-sig"), ("=Mühle; Straße", "cp1252"), ("Οδός Μύλου", "cp1252")],
)
def test_a_sheet_that_excel_saved_again(cli, name, encoding):
    solved(cli, town(QUICK | {"name": name}, SLOW))
    resave(encoding=encoding, delimiter=";")
    assert verdicts(town(QUICK | {"name": name}, SLOW)) == {"optimal"}
    assert verdicts(town(QUICK | {"name": name} | SHUT, SLOW)) == {"illegal"}


def test_no_cell_is_too_long_for_a_spreadsheet(cli):
    places = ["hall", *(f"junction {number}" for number in range(700)), "farm"]
    roads = [
        {"from": start, "to": end, "seconds": 1, "name": f"the way on from {start}, " * 2}
        for start, end in pairwise(places)
    ]
    solved(cli, town(*roads))
    resave(lambda rows: [{key: cell[:32_767] for key, cell in row.items()} for row in rows])
    assert {"roads_2", "streets_2"} <= set(Path("plan.csv").read_text().splitlines()[0].split(","))
    assert verdicts(town(*roads)) == {"optimal"}


def test_moved_stops_are_told_what_to_empty(cli):
    lanes = DATA / "format-1/evacuation/lanes.yaml"
    cli("solve", lanes, "--export", "plan.csv")
    resave(lambda rows: [rows[0], *(row | {"turn": ""} for row in rows[3:] + rows[1:3])])
    result = emberplan.solve(lanes)
    moved = replace(result, plan=(({"group": 1}, {"shelter": 0}, {"group": 0}, {"shelter": 0}),))
    sheet, held = emberplan.verify(lanes, ["plan.csv", moved])
    assert "turn, streets and roads on line" in sheet.reason
    assert "trucks[0].ways" in held.reason
    resave(lambda rows: [row | {"streets": "", "roads": ""} for row in rows])
    assert verdicts(lanes, "plan.csv") == {"legal"}


def test_streets_that_were_edited_must_fit_the_roads(cli):
    roads = QUICK | {"name": "Forest Road"}, SLOW | {"name": "Bypass"}
    solved(cli, town(*roads))
    resave(lambda rows: [row | {"streets": "Bypass"} for row in rows])
    assert verdicts(town(*roads), "plan.csv") == {"illegal"}


@pytest.mark.parametrize("ways", [3, [[]], [3, 3], [[3], []], [[{"to": "farm"}], []], [[], []]])
def test_damaged_ways_name_their_remedy(ways):
    answer = {"plan": [[{"group": 0}, {"shelter": 0}]], "trucks": [{"ways": ways}]}
    [grade] = emberplan.verify(town(QUICK), answer)
    assert not grade.valid
    assert "trucks[0].ways" in grade.reason


# Two unnamed lanes of one length, mirror images, of which the first is a little quicker.
NORTH, SOUTH = ([[10, 50], [10.005, 50 + bend], [10.01, 50]] for bend in (0.002, -0.002))
ONWARD, ASIDE = [[10.01, 50], [10.02, 50]], [[10.005, 50.002], [10.005, 50.004]]


def mapped(lines, *more_people):
    features = [
        {
            "type": "Feature",
            "properties": {"highway": "residential", "maxspeed": "39" if line is SOUTH else "40"},
            "geometry": {"type": "LineString", "coordinates": line},
        }
        for line in lines
    ]
    Path("roads.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    hall, *people = ({"at": {"lon": lon, "lat": lat}} for lon, lat in [(10, 50), (10.017, 50), *more_people])
    people[1:] = [group | {"deadline": 0} for group in people[1:]]
    return town(roads=str(Path("roads.geojson").resolve()), people=people, trucks=[hall], shelters=[hall])


def test_a_way_on_a_map_outlasts_new_cuts_and_names(cli):
    more = (10.002, 50.0008), (10.013, 50)
    solved(cli, mapped([NORTH, SOUTH, ONWARD]))
    assert verdicts(emberplan.compile_scenario("town.yaml")) == {"optimal"}
    assert verdicts(mapped([ASIDE, ONWARD[::-1], SOUTH, NORTH[::-1]])) == {"optimal"}
    assert verdicts(mapped([NORTH, SOUTH, ONWARD], *more), "plan.csv") == {"optimal"}
    assert verdicts(mapped([SOUTH, ONWARD])) == {"illegal"}
    solved(cli, mapped([NORTH, SOUTH, ONWARD, ASIDE], *more))
    assert verdicts(mapped([NORTH, SOUTH, ONWARD]), "plan.csv") == {"optimal"}


def test_a_way_on_a_map_is_kept_beside_a_quicker_one(cli):
    solved(cli, mapped([SOUTH, ONWARD]))
    scenario = emberplan.load(mapped([NORTH, SOUTH, ONWARD]))
    assert verdicts(scenario, "plan.csv") == {"optimal"}
    problem = scenario.problem
    roads = tuple(
        road._replace(closes=1 if line[:, 1].min() < 49.999 else None)
        for road, line in zip(problem.roads, problem.geography.lines, strict=True)
    )
    grades = emberplan.verify(
        replace(scenario, problem=replace(problem, roads=roads)), ["plan.csv", "plan.json"]
    )
    assert all("has closed" in grade.reason for grade in grades)
