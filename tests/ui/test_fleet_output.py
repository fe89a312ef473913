"""What is shown of a real fleet, against times worked out by hand."""

import csv
import json
import re
from pathlib import Path

import pytest

import emberplan
from emberplan.ui.views import outlines, player
from emberplan.ui.views.plots.evacuation_timeline import truck_colour

# The van leaves at 23:50, boards from 23:55 to 00:03, and has unloaded at 00:09.
VILLAGE = """kind: evacuation
clock: "23:40"
roads:
  - {from: hall, to: mill, seconds: 300, closes: 1800, name: Mill Lane}
  - {from: hall, to: mill, seconds: 900, name: Long Way}
people:
  - {at: mill, count: 3, wheelchairs: 1, boarding: 8, deadline: 25, name: Mill house}
trucks: [{at: hall, seats: 2, wheelchairs: 2, ready: 10, name: Van}]
shelters: [{at: hall, capacity: 3}]
"""


@pytest.fixture
def village(cli):
    Path("village.yaml").write_text(VILLAGE)
    return "village.yaml"


def rows_of(file):
    return list(csv.DictReader(Path(file).read_text().splitlines()))


def test_the_text_the_json_and_the_sheet_agree(cli, village):
    text = " ".join(cli("solve", village, "--trace", "--out", "r.json", "--export", "r.csv").out.split())
    for fact in (
        "2 wheelchair places, ready at 23:50",
        "23 23:55 00:03 group 0 +3 3 +1",
        "23:50:00 - set out",
        "3 of 3, full",
        "Ends at: 00:09 next day",
    ):
        assert fact in text
    result = json.loads(Path("r.json").read_text())
    (group,), (truck,), (shelter,) = (result[key] for key in ("people", "trucks", "shelters"))
    assert (group["wheelchairs"], group["boarding"], group["pickup_time"]) == (1, 8, "00:03 next day")
    assert (truck["ready"], truck["ready_time"], truck["wheelchairs"]) == (10, "23:50", 2)
    assert (shelter["received"], shelter["capacity"]) == (3, 3)
    keys = ("turn", "leave_min", "leave_time", "wheelchair_load", "capacity")
    assert [[row[key] for key in keys] for row in rows_of("r.csv")] == [
        ["10", "10.0", "23:50", "0", ""],
        ["23", "23.0", "00:03 next day", "1", ""],
        ["29", "29.0", "00:09 next day", "0", "3"],
    ]
    facts = dict(outlines.evacuation(emberplan.load(village).problem).facts)
    assert "23:50" in facts["Trucks"]
    assert "wheelchair" in facts["Groups"]


@pytest.mark.parametrize("file", ["r.txt", "r.json", "r.csv"])
def test_verify_holds_each_output_to_its_roads_from_the_ready_turn(cli, village, file):
    Path("r.txt").write_text(cli("solve", village, "--trace", "--out", "r.json", "--export", "r.csv").out)
    assert cli("verify", village, file).code == 0
    Path(village).write_text(VILLAGE.replace("closes: 1800", "closes: 840"))
    verdict = cli("verify", village, file)
    assert verdict.code != 0
    assert re.search(r"Mill Lane closes .*23:54:00.*23:55:00", " ".join(verdict.out.split()))


@pytest.mark.parametrize(
    ("time", "finding"), [("at 00:03", "optimal"), ("12:03 am", "optimal"), ("at 23:59", "not 19 (23:59)")]
)
def test_typed_stops_may_give_times_of_day(cli, village, time, finding):
    Path("mine.txt").write_text(f"truck 0: group 0 {time}, shelter 0")
    assert finding in cli("verify", village, "mine.txt").out


def test_only_an_unedited_sheet_is_replaced(cli, village):
    for _ in range(2):
        assert cli("solve", village, "--export", "r.csv").code == 0
    Path("r.csv").write_text(edited := Path("r.csv").read_text().replace("capacity", "capacity,driver", 1))
    assert cli("solve", village, "--export", "r.csv").code != 0
    assert Path("r.csv").read_text() == edited


def test_parts_are_named_by_their_share_and_the_proof_by_its_division(cli):
    Path("home.yaml").write_text(
        "kind: evacuation\nroads: [{from: a, to: b, seconds: 60}]\nshelters: [a]\n"
        "people: [{at: b, count: 28, name: Care home}]\ntrucks: [{at: a, seats: 14}]\n"
    )
    text = cli("solve", "home.yaml", "--out", "r.json", "--export", "r.csv").out
    result = json.loads(Path("r.json").read_text())
    assert text.count("Care home, 14 of 28") == 2
    assert {row["name"] for row in rows_of("r.csv") if row["stop"] == "group"} == {"Care home, 14 of 28"}
    assert [group["part"] for group in result["people"]] == [{"group": 0, "of": 28}] * 2
    assert sum("division" in warning for warning in result["warnings"]) == 1


def test_the_bundled_fleet_shows_a_reason_of_each_kind():
    result = emberplan.solve("town-fleet")
    assert result.status == "optimal"
    assert any(shelter["received"] == shelter["capacity"] for shelter in result.shelters)
    reasons = " ".join(group.get("reason", "") for group in result.people)
    assert all(fact in reasons for fact in ("wheelchair place", "16:05", "boarding", "is full"))


def test_trucks_have_one_colour_in_the_still_and_on_the_page():
    styles = (Path(player.__file__).parent / "player.css").read_text()
    assert re.findall(r"--truck-\d: (#\w+)", styles)[:8] == [truck_colour(truck) for truck in range(8)]
