"""The drivers' sheets in a browser and on paper, against the timetable."""

import csv
import json
import re
from pathlib import Path

import numpy as np
import pytest
from facts import states

import emberplan

MARKUP = "</td><script>alert(1)</script> &amp; {{ 7 * 7 }}\x1b"
CUT_OFF = {
    "kind": "evacuation",
    "roads": [
        {"from": "depot", "to": "mill", "seconds": 240, "closes": 1230, "name": MARKUP},
        {"from": "mill", "to": "school", "seconds": 300, "closes": 1500},
        {"from": "island", "to": "depot", "seconds": 60, "closes": 10},
        {"from": "school", "to": "far", "seconds": 6000, "one_way": True},
    ],
    "people": [
        {"at": "mill", "count": 2, "name": MARKUP, "phone": "0412", "details": {MARKUP: f"one\n{MARKUP}"}},
        {"at": "island", "note": "Has a boat"},
    ],
    "trucks": [{"at": "depot", "name": MARKUP}, "island", "far"],
    "shelters": ["school", "far"],
}


def opened(page, scenario, folder, **options):
    result = emberplan.solve(scenario, **options)
    result.export(folder / "sheets.html")
    page.goto((folder / "sheets.html").as_uri())
    return result


def cells(rows):
    return rows.evaluate_all("rows => rows.map(row => [...row.cells].map(cell => cell.innerText.trim()))")


def page_count(page, paper):
    return len(re.findall(rb"/Type /Page\b", page.pdf(format=paper)))


@pytest.fixture(scope="module")
def fleet():
    return emberplan.solve("town-fleet")


def test_each_driver_has_a_page_with_the_rows_of_the_timetable(page, fleet, tmp_path):
    fleet.export(tmp_path / "drivers.csv")
    fleet.export(tmp_path / "sheets.html")
    page.goto((tmp_path / "sheets.html").as_uri())
    assert [page_count(page, paper) for paper in ("A4", "Letter")] == [4, 4]
    timetable = list(csv.DictReader((tmp_path / "drivers.csv").read_text().splitlines()))
    for truck, sheet in enumerate(page.locator(".driver").all()):
        start, *stops = (row for row in timetable if row["truck"] == str(truck))
        assert start["truck_name"] in sheet.locator("h1").inner_text()
        assert cells(sheet.locator("tbody tr"))[0][2] == start["leave_time"]
        bodies = sheet.locator("tbody").all()[1:]
        for order, (body, stop) in enumerate(zip(bodies, stops, strict=True), start=1):
            ((number, arrive, leave, who, *counts),) = cells(body.locator(".stop"))
            assert (number, arrive, leave) == (str(order), stop["arrive_time"], stop["leave_time"])
            assert stop["name"] in who
            keys = ("people", "wheelchairs", "load", "wheelchair_load")
            assert [count.lstrip("+\N{MINUS SIGN}") or "0" for count in counts] == [
                stop[key] for key in (keys if len(counts) == 4 else keys[::2])
            ]
            assert len(counts) == 4 or stop["wheelchair_load"] == "0"
            streets = "".join(body.locator(".streets").all_inner_texts())
            assert streets.replace("\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}", ">") == stop["streets"]
            drive = "".join(body.locator(".drive").all_inner_texts())
            assert stop["tightest_road"] in drive
            assert stop["road_spare_min"] in drive
        marked = {
            text for mark in sheet.locator("g.mark").all_text_contents() for text in re.findall(r"\w+", mark)
        }
        assert marked == {"S", *map(str, range(1, len(stops) + 1))}
        roads = [road for way in fleet.trucks[truck]["ways"] for road in way if road.get("closes")]
        minutes = 15 * 60 + 50 + int(min(road["closes"] for road in roads) // 60)
        assert f"at {minutes // 60}:{minutes % 60:02}." in sheet.locator(".notice").inner_text()
    left = [group for group in fleet.people if group["truck"] is None]
    assert [row[2] for row in cells(page.locator("#left-behind tbody tr"))] == [one["reason"] for one in left]
    assert [row[1].split(",")[0] for row in cells(page.locator("#shelters tbody tr"))] == [
        str(shelter["received"]) for shelter in fleet.shelters
    ]
    assert all(warning in page.locator("#coordinator").inner_text() for warning in fleet.warnings)


@pytest.mark.slow
def test_a_maps_scale_and_north_are_true(fleet, tmp_path):
    import pyproj

    fleet.export(tmp_path / "sheets.html")
    last_map = (tmp_path / "sheets.html").read_text().split("<svg")[-1]
    spots = np.array(re.findall(r'<circle cx="([\d.]+)" cy="([\d.]+)"', last_map), float)
    bar, amount, unit = re.search(r'h([\d.]+)v-1.5"/>\s*<text[^>]*>(\d+) (k?m)', last_map).groups()
    start, first = fleet.trucks[2], fleet.people[fleet.plan[2][0]["group"]]
    bearing, _, metres = pyproj.Geod(ellps="WGS84").inv(
        start["lon"], start["lat"], first["lon"], first["lat"]
    )
    across, down = (spots[1] - spots[0]) * int(amount) * {"m": 1, "km": 1000}[unit] / float(bar)
    assert np.hypot(across, down) == pytest.approx(metres, rel=0.03)
    assert np.degrees(np.arctan2(across, -down)) == pytest.approx(bearing, abs=2)


def test_trucks_with_no_stops_have_pages_and_users_text_stays_text(page, tmp_path):
    (tmp_path / "town.json").write_text(json.dumps(CUT_OFF))
    opened(page, tmp_path / "town.json", tmp_path)
    assert page_count(page, "Letter") == 4
    assert page.locator("script").count() == 0
    shown = MARKUP.replace("\x1b", "\\x1b")
    driver, stranded, idle = page.locator(".driver").all_inner_texts()
    assert states(driver, f"{shown} … depot … mill … 0:20 … stop 1 … 16.5 min")
    assert states(driver, "Least to spare … mill … school … 0:25")
    assert f"{shown}: one\n{shown}" in driver
    assert ("phone: 0412" in driver, "not to scale" in driver) == (True, True)
    assert [row[:3] for row in cells(page.locator(".stop"))] == [["1", "0:04", "0:05"], ["2", "0:10", "0:11"]]
    assert ("Stranded" in stranded, "stays at the shelter" in idle) == (True, True)
    assert "Has a boat" in page.locator("#left-behind").inner_text()


def test_a_long_day_runs_on_and_the_next_driver_starts_a_new_page(page, tmp_path):
    town = {
        "kind": "evacuation",
        "roads": [{"from": "a", "to": "b", "seconds": 60}, {"from": "c", "to": "a", "seconds": 6000}],
        "people": [{"at": "b", "note": "\n".join(["A line"] * 15)}] * 4,
        "trucks": ["a", "c"],
        "shelters": ["a", "c"],
    }
    (tmp_path / "town.json").write_text(json.dumps(town))
    opened(page, tmp_path / "town.json", tmp_path)
    assert page_count(page, "A4") == 4
    assert "Truck 0" in page.locator(".stops thead").inner_text()


def test_sheets_replace_sheets_and_need_a_plan(cli):
    assert [cli("solve", "ridge", "--export", "sheets.html").code for _ in range(2)] == [0, 0]
    finished = cli("solve", "ridge", "--horizon", 1, "--export", "none.html")
    assert "no plan" in finished.err
    assert not Path("none.html").exists()


def test_a_new_sheet_lists_the_changes_and_sends_the_driver_to_the_broken_truck(page, tmp_path):
    town = {
        "kind": "evacuation",
        "clock": "15:50",
        "roads": [
            {"from": "farm", "to": "bridge", "seconds": 120},
            {"from": "bridge", "to": "hall", "seconds": 600},
        ],
        "people": [{"at": "farm", "name": "Dairy"}],
        "trucks": [
            {"at": "farm", "name": "Bus"},
            {"at": "hall", "name": "Van"},
            {"at": "hall", "name": "Spare", "ready": 60},
        ],
        "shelters": ["hall"],
    }
    emberplan.replan(town, emberplan.solve(town), at=5, broken="Bus").export(tmp_path / "sheets.html")
    page.goto((tmp_path / "sheets.html").as_uri())
    bus, van, spare = page.locator(".driver").all()
    assert cells(bus.locator(".stop"))[-1][1] == "15:55"
    pickup = van.locator(".stop:has(.mark.group)")
    goal = pickup.locator(".who > b").inner_text()
    assert ("Bus" in goal, "bridge" in goal, "Dairy" in goal) == (True, True, False)
    assert "Dairy" in pickup.locator(".facts").inner_text()
    changes = [sheet.locator(".changes").inner_text() for sheet in (bus, van, spare)]
    assert ["Dairy" in text for text in changes] == [True, True, False]
    assert "Van" in changes[0]
