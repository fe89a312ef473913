"""Several exports of one plan, read back by GDAL; and who sees the people's own columns."""

import csv
import json
import sqlite3
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

import pyogrio
import pyogrio.raw
import pytest
import shapely
from shapely.geometry import shape

import emberplan

SECRET = "Zq7marked"
NAME = "<b>&\x1b]]> Peña"
PEOPLE = [
    ["name", "lon", "lat", "count", "deadline", "Phone", "turn", "Note", "Note", "Diagnosis"],
    [
        NAME,
        10.01,
        50,
        5,
        "",
        "+61 412 345 678",
        SECRET,
        f"=1+1\n@{SECRET}\ntruck 0 starts at a",
        "0412",
        "Withheld",
    ],
    ["Late", 10.02, 50, 1, 0, "0499", "", SECRET, "", ""],
]


@pytest.fixture
def town(cli):
    """Five people make two loads, one is left behind, and a shelter is shut."""
    line = {"type": "LineString", "coordinates": [[10, 50], [10.01, 50], [10.02, 50]]}
    road = {"type": "Feature", "properties": {"name": "Mill Lane"}, "geometry": line}
    Path("roads.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [road]}))
    with open("people.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(PEOPLE)
    keys = {
        "kind": "evacuation",
        "roads": "roads.geojson",
        "people": {"file": "people.csv", "ignore": "Diagnosis"},
        "trucks": [{"lon": 10, "lat": 50, "seats": 3}],
        "shelters": [{"lon": 10, "lat": 50}, {"lon": 10.02, "lat": 50, "usable": False}],
    }
    Path("town.yaml").write_text(json.dumps(keys))
    return "town.yaml"


def exports(*names):
    return [word for name in names for word in ("--export", name)]


def read_back(file, layer):
    about, _, shapes, columns = pyogrio.raw.read(file, layer=layer)
    rows = [dict(zip(about["fields"], row, strict=True)) for row in zip(*columns, strict=True)]
    return [
        {key: value for key, value in row.items() if value == value and value is not None} for row in rows
    ], [*shapely.from_wkb(shapes)]


def test_a_geopackage_holds_the_features_of_the_geojson(cli, town):
    assert [cli("solve", town, *exports("a.gpkg", "a.geojson")).code for _ in range(2)] == [0, 0]
    features = json.loads(Path("a.geojson").read_text())["features"]
    kinds = {
        "trips": "trip",
        "stops": "stop",
        "left_behind": "left behind",
        "unusable_shelters": "unusable shelter",
    }
    assert {name for name, _ in pyogrio.list_layers("a.gpkg")} == kinds.keys()
    for layer, kind in kinds.items():
        own = [one for one in features if one["properties"]["feature"] == kind]
        rows, shapes = read_back("a.gpkg", layer)
        assert rows == [
            {key: value for key, value in one["properties"].items() if value is not None} for one in own
        ]
        assert shapes == [shape(one["geometry"]) for one in own]
        assert pyogrio.read_info("a.gpkg", layer=layer)["crs"] == "EPSG:4326"


def test_a_geopackage_with_a_layer_of_the_users_is_kept(cli, town):
    cli("solve", town, *exports("a.gpkg"))
    with closing(sqlite3.connect("a.gpkg")) as database, database:
        database.execute("INSERT INTO gpkg_contents (table_name, data_type) VALUES ('mine', 'attributes')")
    Path("b.gpkg").write_text("mine")
    for name in ("a.gpkg", "b.gpkg"):
        before = Path(name).read_bytes()
        assert cli("solve", town, *exports(name)).code == 2
        assert Path(name).read_bytes() == before


def test_gpx_has_waypoints_a_route_and_a_track(cli, town):
    assert [cli("solve", town, *exports("a.gpx")).code for _ in range(2)] == [0, 0]
    gpx = ElementTree.parse("a.gpx").getroot()
    assert [one.tag.split("}")[1] for one in gpx] == ["metadata", *["wpt"] * 7, "rte", "trk"]
    rows, _ = read_back("a.gpx", "waypoints")
    assert [row["type"] for row in rows] == [
        "start",
        *["group", "shelter"] * 2,
        "left behind",
        "unusable shelter",
    ]
    assert rows[1]["name"] == "T0-1 <b>& ]]> Peña, 3 of 5"
    assert rows[1]["desc"] == "arrive at minute 2, leave at minute 3, 3 on, load 3"  # 715 m at 30 km/h
    (route,), (track,) = (read_back("a.gpx", layer)[1] for layer in ("routes", "tracks"))
    assert [lon for lon, _ in route.coords] == [10, 10.01, 10, 10.01, 10]
    assert [[lon for lon, _ in trip.coords] for trip in track.geoms] == [[10, 10.01, 10]] * 2


@pytest.mark.parametrize("last", ["a.kml", "a.csv", "people.csv", "roads.geojson", "missing/b.gpx"])
def test_every_name_is_checked_before_anything_is_written(cli, town, last):
    before = {file: file.read_bytes() for file in Path().iterdir()}
    finished = cli("solve", town, *exports("a.csv", last))
    assert (finished.code, finished.out, last in finished.err) == (2, "", True)
    with pytest.raises(emberplan.ScenarioError, match=r"people\.csv"):
        emberplan.solve(town).export("people.csv")
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


def test_the_drivers_csv_keeps_the_peoples_columns_as_text(cli, town):
    assert [cli("solve", town, *exports("a.csv")).code for _ in range(2)] == [0, 0]
    with open("a.csv", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    told = [{key: cell for key, cell in row.items() if key.startswith("detail_") and cell} for row in rows]
    expected = {
        "detail_Phone": "'+61 412 345 678",
        "detail_turn": SECRET,
        "detail_Note": f"'=1+1\n'@{SECRET}\ntruck 0 starts at a",
        "detail_Note (2)": "0412",
    }
    assert told == [{}, expected, {}, expected, {}]
    assert cli("verify", town, "a.csv").code == 0


def test_only_the_drivers_see_the_peoples_columns(cli, town):
    every_export = exports("drivers.csv", "drivers.html", "a.geojson", "a.gpkg", "a.gpx")
    commands = [
        ("solve", town, "--trace", "--out", "a.json", "--plot", "page.html", *every_export),
        ("solve", town, "--json", "--certificate", "proof.json", "--plot", "a.svg"),
        ("compile", town),
        ("check", town, "--json", "--out", "log.jsonl"),
        ("verify", town, "drivers.csv", "--json"),
        ("export-model", town, "--out", "model.lp"),
    ]
    inputs, finished = set(Path().iterdir()), [cli(*command) for command in commands]
    assert [one.code for one in finished] == [0] * len(commands), [one.err for one in finished]
    scenario = emberplan.load(town)
    result = emberplan.solve(scenario)
    shown = repr((finished, scenario, scenario.problem, result, vars(result))) + result._repr_html_()
    assert SECRET not in shown
    written = {file.name: file.read_bytes() for file in set(Path().iterdir()) - inputs}
    assert {name for name, data in written.items() if SECRET.encode() in data} == {
        "drivers.csv",
        "drivers.html",
    }
    assert not any(b"Withheld" in data for data in written.values())


def test_every_export_shows_a_breakdown_and_where_its_passengers_are(cli, town):
    lines = ({"type": "LineString", "coordinates": [[lon, 50], [10.008, 50]]} for lon in (10, 10.02))
    roads = [{"type": "Feature", "geometry": line} for line in lines]
    Path("roads.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": roads}))
    cli("solve", town, "--out", "plan.json")
    names = exports("a.csv", "a.gpkg", "a.gpx", "a.html")
    assert cli("replan", town, "plan.json", "--at", 4, "--broken", 0, *names).code == 0
    stops, spots = read_back("a.gpkg", "stops")
    assert [(stop["stop"], stop["load"]) for stop in stops] == [("start", 0), ("group", 3), ("breakdown", 3)]
    assert [trip["people"] for trip in read_back("a.gpkg", "trips")[0]] == [3]
    left, where = read_back("a.gpkg", "left_behind")
    assert (left[0]["place"], where[0]) == (stops[-1]["place"], spots[-1])
    assert [spot.x for spot in where] == [10.008, 10.01, 10.02]
    waypoints = read_back("a.gpx", "waypoints")[0]
    assert (waypoints[1]["desc"].endswith("done"), waypoints[2]["type"]) == (True, "breakdown")
    assert f"3 of 5) at {stops[-1]['place']}," in Path("a.csv").read_text(encoding="utf-8")
    sheets = Path("a.html").read_text(encoding="utf-8")
    assert "broke down at 0:04, with 3 people aboard" in sheets
    assert (sheets.count("stop done"), "Replanned at 0:04" in sheets) == (2, True)
    assert "0 of 6 people reach a shelter" in sheets
