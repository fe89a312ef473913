"""The evacuation's page in a browser, against times and places worked out by hand."""

import csv
import io
import json
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import yaml
from evacuation_scenarios import scenario_of
from facts import states
from PIL import Image

import emberplan
from emberplan.domains.evacuation.geography import Geography, Position
from emberplan.ui.views import evacuation_page
from emberplan.ui.views.plots.town_frame import TownFrame

NAME = "</script><b>$x"
VILLAGE = {
    "kind": "evacuation",
    "roads": [
        {"from": "mill", "to": "depot", "seconds": 240, "closes": 600, "name": "Mill Lane"},
        {"from": "mill", "to": "school", "seconds": 480},
    ],
    "people": [
        {"at": "mill", "count": 3, "deadline": 7, "name": NAME},
        {"at": "school", "count": 2, "deadline": 3, "name": "Lookout"},
    ],
    "trucks": [{"at": "depot", "seats": 4}],
    "shelters": ["school"],
}
PLACES = {"depot": (0, 0), "mill": (3000, 1000), "school": (3000, 2000)}


@pytest.fixture
def opened(cli, page):
    def solve_and_open(town, *options):
        Path("town.yaml").write_text(json.dumps(town))
        cli("solve", "town.yaml", "--plot", "town.html", *options)
        page.goto(Path("town.html").resolve().as_uri())
        return page

    return solve_and_open


def words(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def test_the_timeline_follows_the_player_and_leads_it(opened):
    page = opened(VILLAGE)
    assert words(page, ".lane.group output") == ["2 left behind", "3 waiting"]
    assert states(words(page, "#left-behind")[0], "Lookout … 2 people … earliest … turn 13")
    page.locator(".lane.group .pickup").click()
    assert states(*words(page, ".caption"), f"0:05 … Truck 0 … group 0 … {NAME} … 3 people")
    assert words(page, ".lane output") == ["3/4 aboard", "2 left behind", "3 aboard"]
    page.locator(".town .group[data-state=aboard]").click()
    story = f"Group 0 … {NAME} … 3 people … deadline 0:07 … truck 0 … 0:05 … shelter … 0:14"
    assert states(*words(page, ".story"), story)
    for turn, closed in ((10, 0), (11, 1)):
        page.locator(".scrubber").fill(str(turn))
        assert page.locator(".road.closed").count() == closed
    assert states(*words(page, ".caption"), "0:11 … closed … Mill Lane … mill … depot")
    page.get_by_role("button", name="Step forward").click()
    assert states(*words(page, ".caption"), "0:12 … Earlier … 0:11 … closed … Mill Lane")
    page.locator(".lane.truck .unloading").click()
    assert words(page, ".tally") == ["0:14 0 waiting 0 aboard 3 sheltered 2 left behind"]


def test_a_truck_keeps_to_its_road_and_the_fire_comes_on_time(page, tmp_path):
    scenario = scenario_of(VILLAGE)
    burnt = np.array([(0, 1000), (1000, 1000), (1000, 2000), (0, 2000)])
    geography = Geography(
        crs=None,
        places=PLACES,
        lines=[np.array([PLACES["mill"], (3000, 0), (0, 0)]), np.array([PLACES["mill"], PLACES["school"]])],
        groups=[Position(PLACES["mill"]), Position(PLACES["school"])],
        trucks=[Position(PLACES["depot"])],
        shelters=[Position(PLACES["school"])],
        fire=SimpleNamespace(burnt_by=lambda minute: [[burnt]] if minute >= 103 else []),
        start=100,
    )
    html = evacuation_page.page(replace(scenario.problem, geography=geography), emberplan.solve(scenario))
    (tmp_path / "town.html").write_text(html, encoding="utf-8")
    page.goto((tmp_path / "town.html").as_uri())
    spots, fires = [], []
    for turn in (0, 2, 3, 5, 9):
        page.evaluate(f"player.show({turn}, 0)")
        spots.append(page.locator(".lorry").evaluate("it => [it.getCTM().e, -it.getCTM().f]"))
        fires.append(bool(page.locator(".fire:not(.coming)").get_attribute("d")))
    moved = np.array(spots) - spots[0]
    metres = np.array([(0, 0), (2000, 0), (3000, 0), (3000, 1000), (3000, 1500)])
    assert moved * 3000 / moved[2, 0] == pytest.approx(metres, abs=5)
    assert fires == [False, False, True, True, True]


def test_no_plan_says_why(opened):
    page = opened(VILLAGE | {"leave_behind": False})
    assert states(words(page, ".no-plan")[0], "No plan … Group 1 … Lookout … earliest")
    assert words(page, ".tally") == ["0:00 3 waiting 2 cannot be saved"]


def test_roads_that_cannot_be_laid_out_leave_the_timeline(opened):
    loops = [{"from": "depot", "to": "depot", "seconds": 60 + number} for number in range(90)]
    page = opened(VILLAGE | {"roads": loops, "people": [{"at": "depot"}], "shelters": ["depot"]})
    page.keyboard.press("End")
    assert "no coordinates" in words(page, "#stage")[0]
    assert words(page, ".lane.group output") == ["1 sheltered"]


def test_a_very_long_plan_is_shown_at_spread_turns(opened):
    road = {"from": "depot", "to": "school", "seconds": 100_000}
    page = opened(VILLAGE | {"roads": [road], "people": [{"at": "depot"}], "turn_seconds": 10})
    page.locator(".lane.truck .unloading").click()
    assert states(*words(page, ".caption"), "27:47:00 … Truck 0 unloads 1 person … shelter 0")
    assert int(page.locator(".scrubber").get_attribute("max")) <= 2_000


def test_a_grid_of_streets_with_no_coordinates_is_laid_out_as_a_grid():
    cells = [(row, column) for row in range(12) for column in range(12)]
    roads = [
        {"from": f"{row} {column}", "to": f"{row + down} {column + 1 - down}", "seconds": 60}
        for row, column in cells
        for down in (0, 1)
        if (row + down, column + 1 - down) in cells
    ]
    ends = {"people": [{"at": "5 5"}], "trucks": [{"at": "0 0"}], "shelters": ["0 0"]}
    places = TownFrame.around(scenario_of(VILLAGE | ends | {"roads": roads}).problem, ()).geography.places
    drawn, true = np.array([places[f"{row} {column}"] for row, column in cells]), np.array(cells)
    apart = [np.linalg.norm(points[:, None] - points, axis=2).ravel() for points in (drawn, true)]
    assert np.corrcoef(apart)[0, 1] > 0.98


def test_the_page_follows_the_clock_a_late_van_and_a_shelter_that_fills(opened):
    fleet = {
        "clock": "23:40",
        "roads": [{"from": "hall", "to": "mill", "seconds": 300}],
        "people": [{"at": "mill", "count": 3, "wheelchairs": 1, "boarding": 8}],
        "trucks": [{"at": "hall", "seats": 2, "wheelchairs": 2, "ready": 10}],
        "shelters": [{"at": "hall", "capacity": 3}],
    }
    page = opened(VILLAGE | fleet)
    for turn, time, outputs in (
        (9, "23:49", ["not ready", "0/3 in", "3 waiting"]),
        (23, "00:03 next day", ["3/4 aboard", "0/3 in", "3 aboard"]),
        (29, "00:09 next day", ["0/4 aboard", "3/3 full", "3 sheltered"]),
    ):
        page.locator(".scrubber").fill(str(turn))
        assert page.locator(".tally time").inner_text() == time
        assert page.locator(".lane output").all_inner_texts() == outputs


def test_amber_shows_beside_a_truck_s_line_on_a_road_that_closes_after_the_plan(opened):
    road = {"from": "depot", "to": "school", "seconds": 240, "closes": 600}
    page = opened(VILLAGE | {"roads": [road], "people": [{"at": "depot"}]})
    amber = []
    for turn in (0, 1):  # the plan ends on turn 6, and the truck's line covers the whole road until turn 1
        page.evaluate(f"player.show({turn}, 0)")
        pixels = np.asarray(Image.open(io.BytesIO(page.locator(".town > svg").screenshot())).convert("RGB"))
        amber.append(((pixels[..., 0] > 220) & (pixels[..., 2] < 90)).sum())
    assert amber[0] == 0
    assert amber[1] > page.locator(".road").bounding_box()["width"]


def test_on_a_phone_the_details_are_in_sight_and_names_are_whole(opened, page):
    page.set_viewport_size({"width": 360, "height": 640})
    people = [{"at": "mill", "name": "St Bartholomew's home for the elderly, east wing, upper floor"}]
    page = opened(VILLAGE | {"people": people})
    for chosen in (".lane.group button", ".town .lorry"):
        page.locator(chosen).click()
        box = page.locator("#details").bounding_box()
        assert 0 < box["y"] < box["y"] + box["height"] <= 641
        overflowing = "all => all.filter(it => it.scrollWidth > it.clientWidth + 1).length"
        assert page.locator("html, .lane button, #details, #details button").evaluate_all(overflowing) == 0
        page.get_by_role("button", name="Close").click()
        assert page.locator("#details").is_hidden()


def facts_of(row):
    """What the page must say of a row of the drivers' CSV. The columns that are left are returned too."""
    sign, moved = "-" if row["stop"] == "shelter" else "+", round(float(row.pop("moved_m")))
    forms = {
        "arrive_time": ("Arrive", "{}"),
        "leave_time": ("Leave", "{}"),
        "turn": ("Turn", "{}"),
        "trip": ("Trip", "{}"),
        "place": ("Place", "{}"),
        "people": ("People", sign + "{}"),
        "wheelchairs": ("Wheelchairs", sign + "{}"),
        "load": ("Load", "{}"),
        "wheelchair_load": ("Wheelchairs aboard", "{}"),
        "spare_min": ("To spare", "{} min"),
        "streets": ("Via", "{}"),
        "tightest_road": ("Tightest road", "{}"),
        "road_spare_min": ("To spare on it", "{} min"),
        "fire": ("Fire", "{}"),
        "road_fire": ("Road fire", "{}"),
    }
    facts = {"Moved to road": f"{moved} m"} if moved else {}
    for column, (label, form) in forms.items():
        cell = row.pop(column)
        if cell and not (cell == "0" and column.startswith(("wheelchair", "people"))):
            facts[label] = form.format(cell.replace(" > ", ", "))
    return facts


def test_a_driver_s_stops_have_every_column_of_the_timetable(opened):
    pytest.importorskip("shapely")
    folder = Path(emberplan.__file__).parent / "instances/evacuation"
    town = yaml.safe_load((folder / "town-fleet.yaml").read_text())
    for name, (west, east) in {"West": (146.0, 146.14), "East": (146.14, 146.2)}.items():
        ring = [[west, -37.5], [east, -37.5], [east, -37.3], [west, -37.3], [west, -37.5]]
        front = {"type": "Feature", "properties": {"hour": 3}}
        front["geometry"] = {"type": "Polygon", "coordinates": [ring]}
        Path(f"{name}.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [front]}))
    town["fire"] = [
        {"file": f"{name}.geojson", "time": "hour", "unit": "hours", "name": name}
        for name in ("West", "East")
    ]
    town |= {key: str(folder / town[key]) for key in ("roads", "people")}
    page = opened(town, "--export", "drivers.csv", "--time-limit", "2")
    with open("drivers.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    read = """rows => rows.map(row => [row.firstChild.innerText,
        Object.fromEntries([...row.lastChild.children].map(fact =>
            [...fact.children].map(it => it.innerText)))
    ])"""
    by_truck = []
    for truck in range(3):
        page.locator(".lane.truck button").nth(truck).click()
        by_truck.append(page.locator(".stops li").evaluate_all(read))
    labels = set()
    for row, (title, shown) in zip(rows, (stop for stops in by_truck for stop in stops), strict=True):
        facts = facts_of(row)
        assert title == ("Start" if row["stop"] == "start" else "{stop} {number} ({name})".format(**row))
        assert facts.pop("Tightest road", "") in shown.get("Tightest road", "")  # which adds the stretch
        labels |= {*shown}
        assert {label: value for label, value in shown.items() if label != "Tightest road"} == facts
    assert len(labels) == 16
    elsewhere = (
        "truck truck_name stop number name lon lat stranded left_behind warnings roads received capacity"
    )
    assert {*rows[0]} == {*elsewhere.split(), "arrive_min", "leave_min"}

    page.locator(".lane.group:not([data-state=left]) button").first.click()
    assert page.locator(".stops li").evaluate_all(read) in by_truck
    assert words(page, ".stops .chosen button")[0].capitalize()[:8] == words(page, ".story")[0][:8]


def test_a_broken_truck_s_passengers_wait_where_it_stopped(cli, opened):
    roads = [{"from": one, "to": two, "seconds": 300} for one, two in ("ab", "bc", "cd")]
    trucks = [{"at": "a"}, {"at": "d", "ready": 10}]
    page = opened(
        VILLAGE | {"roads": roads, "people": [{"at": "a", "count": 3}], "trucks": trucks, "shelters": ["d"]}
    )
    Path("plan.txt").write_text("truck 0: group 0, shelter 0\ntruck 1:\n")
    assert cli("replan", "town.yaml", "plan.txt", "--at", 6, "--broken", 0, "--plot", "town.html").code == 0
    page.reload()

    def east(selector):
        return page.locator(selector).first.evaluate("it => it.getCTM().e")

    b = page.locator(".place").nth(1).evaluate("it => it.getCTM().e")
    for turn, outputs in (
        (5, ["3 aboard", "not ready", "3 aboard"]),
        (6, ["broken down", "not ready", "3 waiting"]),
        (20, ["broken down", "0 aboard", "3 waiting"]),
        (21, ["broken down", "3 aboard", "3 aboard"]),
        (32, ["broken down", "0 aboard", "3 sheltered"]),
    ):
        page.evaluate(f"player.show({turn}, 0)")
        assert words(page, ".lane output") == outputs
        assert [east(mark) == pytest.approx(b, abs=1) for mark in (".lorry", ".town .group")] == [
            turn >= 6
        ] * 2
