"""Evacuations from map files, against sums done by hand and against geodesics."""

import json
import os
import struct
from pathlib import Path

import jsonschema
import networkx
import numpy as np
import pyogrio.raw
import pytest
import rasterio
import shapely
from facts import states
from pyproj import Geod, Transformer

import emberplan

# Metres east and north of a point on the central meridian of a UTM zone, where the grid is 0.04% short.
UTM, ORIGIN = "EPSG:32610", np.array([500_000, 4_400_000])
TO_DEGREES = Transformer.from_crs(UTM, 4326, always_xy=True)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    roads(((0, 0), (1000, 0), (2000, 0)), ((1000, 0), (1000, 1000)), maxspeed=36)


def degrees(*points):
    return [list(TO_DEGREES.transform(*(ORIGIN + point))) for point in points]


def place(east, north):
    return dict(zip(("lon", "lat"), *degrees((east, north)), strict=True))


def geojson(name, kind, *features):
    features = [
        {"type": "Feature", "properties": fields, "geometry": {"type": kind, "coordinates": coordinates}}
        for coordinates, fields in features
    ]
    Path(name).write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return name


def roads(*lines, **tags):
    return geojson("roads.geojson", "LineString", *((degrees(*line), tags) for line in lines))


def square(west, south, side=100):
    return [(west, south), (west + side, south), (west + side, south + side), (west, south + side)]


def fire(*squares, turned=lambda ring: ring):
    """Its rings are not closed."""
    polygons = (([turned(degrees(*square(*corner)))], {"T": time}) for corner, time in squares)
    return {"file": geojson("fire.geojson", "Polygon", *polygons), "time": "T", "unit": "minutes"}


def layer(name, shapes, crs=UTM, **fields):
    moved = shapely.transform(shapes, lambda points: points + ORIGIN)
    columns = [np.array(values) for values in fields.values()]
    kind, title = moved[0].geom_type, shapes[0].geom_type.lower()
    pyogrio.raw.write(
        name, shapely.to_wkb(moved), columns, list(fields), crs=crs, geometry_type=kind, layer=title
    )
    return name


def plain(**keys):
    town = {"kind": "evacuation", "roads": "roads.geojson", "people": [{"at": place(1000, 1000)}]}
    town |= {"trucks": [{"at": place(0, 0)}], "shelters": [place(0, 0)]}
    Path("town.yaml").write_text(json.dumps(town | keys))
    return emberplan.compile_scenario("town.yaml")


def seconds(town):
    return sorted(round(road["seconds"]) for road in town["roads"])


def test_a_place_cuts_the_nearest_road_and_distances_are_on_the_ground():
    town = plain(people=[place(300, -40), {"at": place(700, 25)}, place(300, 60)])
    assert seconds(town) == [30, 30, 40, 100, 100]
    assert [one["moved_m"] for one in town["derived"]["people"]] == [40, 25, 60]
    assert town["people"][0]["at"] == town["people"][2]["at"] != town["people"][1]["at"]
    metres = Geod(ellps="WGS84").line_length(*np.transpose(degrees((1000, 1000), (1000, 0))))
    assert town["roads"][-1]["seconds"] == pytest.approx(metres / 10, abs=0.001)


def test_both_directions_are_cut_and_a_bridge_is_not():
    roads(((0, 0), (1000, 0)), ((1000, 0), (0, 0)), ((400, -500), (400, 500)), oneway="yes", maxspeed=36)
    assert seconds(plain(people=[place(400, 0)])) == [40, 40, 60, 60, 100]


@pytest.mark.parametrize(
    ("tags", "speeds", "kmh"),
    [
        ({"maxspeed": "25 mph", "highway": "track"}, {"track": 5}, 40.2336),
        ({"maxspeed": "['45 mph', '25 mph']"}, {}, 40.2336),
        ({"maxspeed": ["70", 60]}, {}, 60),
        ({"MAXSPEED": "50;70"}, {}, 50),
        ({"maxspeed": "DE:zone30", "highway": "primary"}, {}, 30),
        ({"maxspeed": "signals", "highway": "primary_link"}, {}, 60),
        ({"maxspeed": 0, "highway": "['residential', 'tertiary']"}, {"residential": 18}, 18),
        ({"highway": "footway"}, {"footway": 5}, 5),
        ({"other_tags": '"maxspeed"=>"80","lit"=>"no"'}, {}, 80),
        ({"maxspeed": None}, {"default": 45}, 45),
        ({"maxspeed": 36, "length": 1500}, {}, 24),
        ({"maxspeed": 36, "length": 3281}, {}, 36),
    ],
)
def test_speeds(tags, speeds, kmh):
    roads(((0, 0), (1000, 0)), **tags)
    (road,) = plain(people=[place(1000, 0)], speeds=speeds)["roads"]
    assert road["seconds"] == pytest.approx(3600 / kmh, rel=0.001)


@pytest.mark.parametrize(
    ("tags", "direction"),
    [({"oneway": word}, 1) for word in ("yes", True, 1, "True", "[False, True]")]
    + [({"oneway": word}, -1) for word in ("-1", -1)]
    + [({"oneway": word}, 0) for word in ("no", False, None, "")]
    + [({"junction": "roundabout"}, 1), ({"fclass": "primary", "oneway": "T"}, -1)],
)
def test_directions(tags, direction):
    way_round = degrees((0, 0), (500, 900), (1000, 0)), dict.fromkeys(tags.keys() & {"fclass"}, "primary")
    geojson("roads.geojson", "LineString", (degrees((0, 0), (1000, 0)), tags), way_round)
    town = plain(people=[place(1000, 0)])
    road, _ = town["roads"]
    assert road.get("one_way", 0) * (1 if road["from"] == town["shelters"][0] else -1) == direction


def test_graphml_keeps_ids_lengths_bends_and_parallel_edges():
    graph = networkx.MultiDiGraph(crs="epsg:4326")
    for node, (x, y) in zip((7, 8), degrees((0, 0), (1000, 0)), strict=True):
        graph.add_node(node, x=str(x), y=str(y))
    bend = shapely.LineString(degrees((0, 0), (0, 1000), (1000, 1000), (1000, 0))).wkt
    graph.add_edges_from([(7, 8), (8, 7)], length="1200", maxspeed="36", oneway="False", name="['B', 'A']")
    graph.add_edge(8, 7, maxspeed="36", oneway="True", geometry=bend)
    networkx.write_graphml(graph, "roads.graphml")
    town = plain(roads="roads.graphml", trucks=[{"at": 8}])
    assert [(one["from"], one["to"], round(one["seconds"]), "one_way" in one) for one in town["roads"]] == [
        ("7", "8", 120, False),
        ("8", "p1", 100, True),
        ("p1", "7", 200, True),
    ]
    assert (town["roads"][0]["name"], town["shelters"]) == ("A / B", ["7"])


@pytest.mark.parametrize("suffix", [".shp", ".gpkg"])
def test_projected_layers_give_the_same_town(suffix):
    lines = [shapely.MultiLineString([[(0, 0), (1000, 0), (2000, 0)], [(1000, 0), (1000, 1000)]])]
    files = [f"{name}{suffix}" if suffix == ".shp" else "all.gpkg" for name in ("roads", "people", "fire")]
    layer(files[0], lines, MAXSPEED=[36])
    layer(files[1], shapely.points([(1000, 1000), (500, 30)]), Count=[2, 1], deadline=[np.nan, 8.0])
    layer(files[2], [shapely.Polygon(square(950, 950))], hours=np.float32([0.35]))
    town = plain(roads=files[0], people=files[1], fire={"file": files[2], "time": "hours"})
    Path("people.csv").write_text("X;Y;count;deadline\n501000,0;4401000;2;\n500500;4400030;1;8\n")
    assert town == plain(people={"file": "people.csv", "crs": UTM}, fire=fire(((950, 950), 21)))
    assert [group["deadline"] for group in town["people"]] == [21, 8]


def test_a_shapefile_with_an_unclosed_ring_is_read():
    layer("fire.shp", [shapely.Polygon(square(950, 950))], minutes=[12])
    stored = Path("fire.shp").read_bytes()
    Path("fire.shp").write_bytes(stored[:-16] + struct.pack("<2d", *(ORIGIN + np.array([960, 950]))))
    assert plain(fire={"file": "fire.shp", "time": "minutes"})["people"][0]["deadline"] == 12


def test_deadlines_closures_and_the_shelter_warning():
    burning = fire(
        ((1190, 950), 30.5), ((1210, 950), 5), ((1900, 100), 60), ((0, -50), None), ((-200, 0), 90)
    )
    people = [place(1000, 1000), place(1000, 1000) | {"deadline": 4}, place(1100, 1000), place(1000, 500)]
    town = plain(fire=burning, people=people, start=10, margin=2, clearance=200, turn_seconds=120)
    assert [group.get("deadline") for group in town["people"]] == [9, 4, 0, None]
    assert [road.get("closes") for road in town["roads"]] == [78 * 60, 48 * 60, None, 18.5 * 60]
    [warning] = town["derived"]["warnings"]
    assert states(warning, "shelter 0 … fire … 80 minutes … not used")
    assert "misses the town" in plain(fire=fire(((1500, 500), 5)))["derived"]["warnings"][0]


def test_a_raster_gives_the_same_as_its_cells_as_polygons():
    chance = np.random.default_rng(1)
    hours = np.where(chance.random((14, 22)) < 0.3, chance.integers(1, 99, (14, 22)) / 20, -1)
    transform = rasterio.Affine(100, 0, ORIGIN[0] - 130, 0, -100, ORIGIN[1] + 1170)
    with rasterio.open("fire.tif", "w", "GTiff", 22, 14, 1, UTM, transform, "float32") as raster:
        raster.write(hours, 1)
    people = [place(east, 40) for east in range(100, 2000, 170)]
    with pytest.raises(emberplan.ScenarioError, match="add 'nodata: -1'"):
        plain(fire="fire.tif")
    town = plain(fire={"file": "fire.tif", "unit": "h", "nodata": -1}, people=people, clearance=55)
    cells = [((100 * c - 130, 1070 - 100 * r), round(60 * hours[r, c])) for r, c in np.argwhere(hours > 0)]
    assert town == plain(fire=fire(*cells), people=people, clearance=55)
    for east, group in zip(range(100, 2000, 170), town["people"], strict=True):
        near = [
            t
            for corner, t in cells
            if shapely.Polygon(square(*corner)).distance(shapely.LineString([(east, 40), (east, 0)])) < 55
        ]
        assert group.get("deadline") == min(near, default=None)


def test_a_wildfire_on_generated_ground_reaches_places_in_the_winds_order():
    wildfire = {"kind": "wildfire", "terrain": {"generate": "plains", "rows": 9, "cols": 30}, "cell_size": 20}
    wildfire |= {"fuel": 1, "wind": {"speed": 2, "from": 270}, "ignitions": [{"row": 1, "col": 2}]}
    Path("fire.yaml").write_text(json.dumps(wildfire))
    grid = {"file": geojson("grid.geojson", "LineString", ([[0, 150], [900, 150]], {})), "crs": "metres"}
    *people, away = [{"x": east, "y": 150} for east in (50, 250, 450, 900)]
    town = plain(roads=grid, fire="fire.yaml", people=people, trucks=[away], shelters=[away])
    first, second, third = (group["deadline"] for group in town["people"])
    assert 0 == first < second < third


def test_the_town_has_one_answer_from_its_wildfire_its_export_and_its_plain_form(cli):
    spelled = emberplan.compile_scenario("town")
    jsonschema.validate(spelled, emberplan.json_schema())
    assert cli("compile", "town", "--out", "plain.yaml").code == 0
    from_maps, again = (emberplan.solve(name) for name in ("town", "plain.yaml"))
    assert (again.status, again.lost, again.cost) == ("optimal", from_maps.lost, from_maps.cost)
    assert again.lost > 0

    names = [file.name for file in emberplan.load("town").named_files]
    assert names == ["roads.geojson", "people.csv", "town-fire.yaml", "terrain.tif"]
    folder = Path(emberplan.__file__).parent / "instances" / "evacuation"
    Path("town").symlink_to(folder / "town")
    wildfire = (folder.parent / "wildfire" / "town-fire.yaml").read_text().replace("../evacuation/", "")
    Path("fire.yaml").write_text(wildfire.replace("minutes: 90", "minutes: 900"))
    assert cli("simulate", "fire.yaml", "--export", "fire.tif").code == 0
    Path("town.yaml").write_text(
        (folder / "town.yaml").read_text().replace("../wildfire/town-fire.yaml", "fire.tif")
    )
    assert emberplan.compile_scenario("town.yaml")["people"] == spelled["people"]


def swapped(points):
    return [point[::-1] for point in points]


def written(name, text):
    Path(name).write_text(text)
    return name


def in_europe(at):
    line = geojson("roads.geojson", "LineString", ([[11, 48], [11.01, 48]], {}))
    return {"roads": line, "people": [at]}


BAD = {
    "nowhere on Earth.*swapped": lambda: {"shelters": [{"lon": 39.7, "lat": -123}]},
    "1,000 km .*road.*swapped": lambda: in_europe({"lon": 48, "lat": 11}),
    "fire.geojson: a latitude of -12.* look swapped": lambda: {"fire": fire(((0, 0), 1), turned=swapped)},
    "EPSG:4326.*degrees.*true one": lambda: {
        "roads": geojson("roads.geojson", "LineString", ([[5e5, 44e5], [5e5, 45e5]], {}))
    },
    "EPSG:32610.*longitude": lambda: {"roads": {"file": "roads.geojson", "crs": UTM}},
    "no field 'hour'.*: T": lambda: {"fire": fire(((0, 0), 1)) | {"time": "hour"}},
    "give the 'unit' of 'T'": lambda: {"fire": fire(((0, 0), 1)) | {"unit": None}},
    "'T' are dates.*'start'": lambda: {"fire": fire(((0, 0), "2018-11-08 06:30"))},
    "no polygon has a time": lambda: {"fire": fire(((0, 0), None))},
    "misses the town.* 48 km": lambda: {"fire": fire(((50_000, 0), 1))},
    "name the field of times": lambda: {"fire": "roads.geojson"},
    "must be of 'kind: wildfire'": lambda: {"fire": "town.yaml"},
    r"people.csv: line 3 \('Far'\).* 3,001 m .*road": lambda: {
        "people": written("people.csv", "name,lon,lat\n\nFar,{lon},{lat}\n".format(**place(5000, 0)))
    },
    "x and y are in the roads' CRS": lambda: {"people": [{"x": 500_000, "y": 4_400_000}]},
    "no road.*node 'p1'": lambda: {"people": [place(300, 0), {"at": "p1"}]},
    "the roads are in 2 pieces": lambda: {"roads": roads(((0, 0), (2000, 0)), ((1000, -9), (1000, 1000)))},
    "feature 1: 'oneway'.*yes, no or -1": lambda: {"roads": roads(((0, 0), (9, 0)), oneway="east")},
    "no road that a truck can use": lambda: {"roads": roads(((0, 0), (9, 0)), highway="steps")},
    "no road has the highway 'residental'": lambda: {"speeds": {"residental": 20}},
    "cannot be read as GraphML": lambda: {"roads": written("roads.graphml", "<graphml><node")},
    "this is not a GeoPackage": lambda: {"roads": written("roads.gpkg", "<OGRVRTDataSource/>")},
    "save it as CSV": lambda: {"people": written("people.xlsx", "PK")},
    "local files only": lambda: {"roads": "/vsizip/roads.zip/roads.shp"},
}


@pytest.mark.parametrize("message", BAD)
def test_bad_maps_are_refused(message):
    with pytest.raises(emberplan.ScenarioError, match=message):
        plain(**BAD[message]())


@pytest.mark.skipif("EMBERPLAN_REFERENCE_DATA" not in os.environ, reason="EMBERPLAN_REFERENCE_DATA is unset")
@pytest.mark.parametrize("name", ["anglesea", "paradise"])
@pytest.mark.slow
def test_a_real_place_reads_back_from_its_plain_form(cli, name):
    file = Path(os.environ["EMBERPLAN_REFERENCE_DATA"], "evacuation", "places", f"{name}.yaml")
    assert cli("compile", file, "--out", "plain.yaml").code == 0
    assert emberplan.load("plain.yaml").problem.roads == emberplan.load(file).problem.roads
