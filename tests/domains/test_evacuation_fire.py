"""When a fire threatens a town: perimeters, dates, the fire's end, shelters and walks."""

import json
import pickle
from datetime import datetime
from pathlib import Path

import numpy as np
import pyogrio.raw
import pytest
import rasterio
import shapely

import emberplan
from emberplan.adapters.maps.systems import Plane
from emberplan.core.errors import ScenarioError
from emberplan.domains.evacuation.dates import read_dates
from emberplan.domains.evacuation.forecast import TimedPolygons
from emberplan.domains.evacuation.maps.perimeters import TOLERANCE
from emberplan.domains.evacuation.maps.spread import spread_of

INSTANCES = Path(emberplan.__file__).parent / "instances"
AWAY = {"x": 9000, "y": 0}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    layer("roads.geojson", (shapely.LineString([(0, 0), (9000, 0)]), {}))


def layer(name, *features):
    features = [
        {"type": "Feature", "properties": fields, "geometry": shapely.geometry.mapping(shape)}
        for shape, fields in features
    ]
    Path(name).write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return {"file": name, "crs": "metres"}


def fire(*shapes, **keys):
    timed = ((shape, time if isinstance(time, dict) else {"T": time}) for shape, time in shapes)
    return layer("fire.geojson", *timed) | {"time": "T", "unit": "minutes"} | keys


def raster(values, *, unit=None, dtype="float64", **keys):
    """A row of cells of 1 km, along the road from its west end."""
    transform = rasterio.Affine(1000, 0, -500, 0, -1000, 500)
    with rasterio.open("fire.tif", "w", "GTiff", len(values), 1, 1, None, transform, dtype, -9999) as file:
        file.write(np.array([values], dtype), 1)
        file.units = (unit,)
    return {"file": "fire.tif", "crs": "metres"} | keys


def up_to(east):
    return shapely.box(-20_000, -20_000, east, 20_000)


def town(fire, *people, **keys):
    own = {"kind": "evacuation", "roads": {"file": "roads.geojson", "crs": "metres"}, "fire": fire}
    own |= {"people": [{"x": x, "y": y} for x, y in people or [(0, 0)]], "trucks": [AWAY], "shelters": [AWAY]}
    Path("town.yaml").write_text(json.dumps(own | keys))
    return emberplan.load("town.yaml").problem


def deadlines(fire, *easts, **keys):
    return [group.deadline for group in town(fire, *((east, 0) for east in easts), **keys).groups]


def test_a_straight_front_moves_evenly_between_its_perimeters():
    shapes = (up_to(1000), 60), (up_to(4000), 120), (up_to(5000), 180)
    assert deadlines(fire(*shapes), 500, 1010, 2500, 4500, 5001) == [60, 60, 90, 150, None]
    assert deadlines(fire(*shapes), 2500, 5250, clearance=500) == [80, 165]
    assert deadlines(fire(*shapes, speed=2), 2500) == [45]
    assert deadlines(fire(*shapes, between="step"), 500, 1010, 4500) == [60, 120, 180]
    behind, ahead = (road.closes / 60_000 for road in town(fire(*shapes), (2500, 0)).roads)
    assert behind == 60
    assert 90 - 60 * TOLERANCE <= ahead <= 90


@pytest.mark.parametrize(("uncovered", "deadline"), [(800, 90), (1300, 120)])
def test_a_perimeter_must_cover_nearly_all_of_the_one_before(uncovered, deadline):
    later = shapely.box(uncovered - 20_000, -20_000, 4000, 20_000)
    assert deadlines(fire((up_to(1000), 60), (later, 120)), 2500) == [deadline]


def test_cells_keep_their_own_times():
    cells = [(shapely.box(1000 * at, -500, 1000 * at + 1000, 500), 10 * at) for at in range(4)]
    assert deadlines(fire(*cells), 1001, 2500, 3999) == [10, 20, 30]


def test_a_new_spot_fire_burns_from_the_earlier_time():
    spot = shapely.box(6000, -100, 6200, 100)
    assert deadlines(fire((up_to(1000), 60), (up_to(4000), 120), (spot, 120)), 2500, 6010) == [90, 60]


@pytest.mark.parametrize("east", [3900, 6000])
def test_a_spot_fire_with_its_own_time_does_not_break_the_series(east):
    spot = shapely.box(east, -10, east + 20, 10)
    assert deadlines(fire((up_to(1000), 60), (spot, 110), (up_to(4000), 120)), 2500, east) == [90, 110]


def _blob(random, radius):
    angles = np.linspace(0, 2 * np.pi, 14, endpoint=False)
    reach = radius * random.uniform(0.35, 1, 14)
    return shapely.Polygon(np.column_stack([reach * np.cos(angles), reach * np.sin(angles)]))


@pytest.mark.parametrize("clearance", [0, 40])
@pytest.mark.parametrize("seed", range(3))
def test_times_between_ragged_perimeters_are_those_of_sampling(seed, clearance):
    random = np.random.default_rng(seed)
    earlier = _blob(random, 400)
    later = _blob(random, 1500).union(earlier).difference(shapely.box(450, 0, 520, 90))
    starts = random.uniform(-900, 900, (25, 1, 2))
    targets = shapely.linestrings(starts + random.uniform(-70, 70, (25, 3, 2)))
    spread = spread_of(TimedPolygons(np.array([later, earlier]), np.array([1.0, 0.0])), None)
    found = spread.threatens(targets, clearance)
    assert ((found > 0) & (found < 1)).sum() >= 8
    for target, share in zip(targets, found, strict=True):
        ground = target.buffer(clearance) if clearance else target
        grid = (np.mgrid[-15:15, -15:15].reshape(2, -1).T * 8) + target.centroid.coords[0]
        grid = grid[shapely.contains_xy(ground, *grid.T)]
        points = shapely.points(np.vstack([shapely.get_coordinates(ground.segmentize(0.5)), grid]))
        points = points[shapely.intersects(later, points)]
        behind, ahead = shapely.distance(points, earlier), shapely.distance(points, later.boundary)
        sampled = min(behind / (behind + ahead), default=np.inf)
        assert sampled - TOLERANCE - 0.002 <= share <= sampled + 1e-9


def test_the_picture_follows_the_front_between_perimeters():
    rings = np.array([shapely.Point(0, 0).buffer(radius, 12) for radius in (1000, 3000)])
    spread = spread_of(TimedPolygons(rings, np.array([0.0, 60.0])), Plane(np.zeros((1, 2)), None))
    spread = pickle.loads(pickle.dumps(spread))
    for minute, radius in (0, 1000), (15, 1500), (45, 2500), (60, 3000):
        [[ring]] = spread.burnt_by(minute)
        assert np.hypot(*ring.T) == pytest.approx(radius, abs=40)


RING = [(1000, -500), (3000, -500), (3000, 500), (1000, 500), (1000, -500)]
INNER = shapely.box(1900, -100, 2100, 100).exterior.coords


@pytest.mark.parametrize(
    "lines",
    [
        [shapely.LineString(RING)],
        [shapely.LineString([*RING[:-1], (1000, -490)])],
        [shapely.LineString([*RING[:-1], (1005, -510)])],
        [shapely.MultiLineString([RING[:3], RING[2:]])],
        [shapely.LineString(RING[:3]), shapely.LineString(RING[:1:-1])],
        [shapely.MultiLineString([RING, INNER])],
    ],
)
def test_all_within_closed_lines_burns(lines):
    assert deadlines(fire(*((line, 7) for line in lines)), 900, 1500, 2000) == [None, 7, 7]


def test_an_open_line_is_refused_only_if_it_has_a_time():
    closed, opened = shapely.LineString(RING), shapely.LineString(RING[:-1])
    assert deadlines(fire((closed, 7), (opened, None)), 2000) == [7]
    with pytest.raises(ScenarioError, match=r"feature 2: .* open line, with ends 1,000 m apart"):
        town(fire((closed, 7), (opened, 9)))


def test_the_earliest_of_several_fields_counts():
    times = {"front": 30, "embers": 20}, {"front": 40, "embers": None}, {"front": 50, "embers": 60}
    cells = [(shapely.box(1000 * at, -9, 1000 * at + 9, 9), fields) for at, fields in enumerate(times)]
    assert deadlines(fire(*cells, time=["front", "embers"]), 0, 1000, 2000) == [20, 40, 50]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("2013/02/16 23:00:00", "2013-02-16 23:00"),
        ("2013/02/16 23:00:00+11", "2013-02-16 12:00Z"),
        ("2013-02-16T23:00:00.500-08:00", "2013-02-17 07:00:00.5Z"),
        ("2013-2-16 9:05 UTC", "2013-02-16 09:05Z"),
        ("16.02.2013 23:00", "2013-02-16 23:00"),
        ("2/16/2013 12:30:00 AM", "2013-02-16 00:30"),
        ("Feb 16, 2013, 12:30 pm", "2013-02-16 12:30"),
        ("3 February 2013", "2013-02-03"),
        ("201302162300", "2013-02-16 23:00"),
        ("20130216T230000Z", "2013-02-16 23:00Z"),
        ("1723230000", "2024-08-09 19:00Z"),
        ("1723230000000.0", "2024-08-09 19:00Z"),
    ],
)
def test_spellings_of_dates(text, meant):
    assert read_dates([text])[text].moment == datetime.fromisoformat(meant)


def test_what_is_no_date():
    assert not read_dates(["90", "86400", "1e400", "15:50", "2013-02-30", "2013-02-16 25:00", "16/2/13 9:00"])


def dated(first, second, **keys):
    return fire((shapely.box(-9, -9, 9, 9), first), (shapely.box(990, -9, 1010, 9), second), **keys)


@pytest.mark.parametrize(
    ("first", "second", "start"),
    [
        ("2024/08/12 23:30:00", "2024/08/13 00:30:00", "2024-08-12 23:20"),
        ("12/08/2024 23:30", "13/08/2024 00:30", "12 Aug 2024 11:20 pm"),
        ("2024-08-09T19:00Z", "2024-08-09T13:00-07:00", "2024-08-10T04:50+10:00"),
        (1723230000, 1723233600, "2024-08-09 18:50Z"),
        (1723230000000, 1723233600000, 1723229400),
    ],
)
def test_dates_count_from_a_dated_start(first, second, start):
    assert deadlines(dated(first, second, unit=None), 0, 1000, start=start) == [10, 70]
    faster = town(dated(first, second, speed=2), (0, 0), (1000, 0), start=start)
    assert [group.deadline for group in faster.groups] == [10, 40]
    assert faster.fire_known_until == 40 * 60_000
    assert faster.geography.start_date.minute in (20, 50)


def test_a_date_with_no_time_of_day_burns_from_its_first_minute():
    problem = town(dated("2024-08-09", "2024-08-10"), (1000, 0), start="2024-08-09 23:00")
    assert problem.groups[0].deadline == 60
    assert any("midnight" in note for note in problem.warnings)


def test_the_date_fields_of_a_geopackage():
    times = np.array(["2024-08-09T19:00"], "datetime64[ms]")
    shapes = shapely.to_wkb([shapely.box(-9, -9, 9, 9)])
    pyogrio.raw.write("fire.gpkg", shapes, [times], ["seen"], crs="EPSG:3857", geometry_type="Polygon")
    keys = {"file": "fire.gpkg", "crs": "metres", "time": "seen"}
    assert deadlines(keys, 0, start="2024-08-09 18:15") == [45]


def test_the_time_stamps_of_kml():
    Path("fire.kml").write_text(
        '<kml xmlns="http://www.opengis.net/kml/2.2"><Document><Placemark>'
        "<TimeStamp><when>2024-08-09T12:00:00-07:00</when></TimeStamp><Polygon><outerBoundaryIs><LinearRing>"
        "<coordinates>-1,-1 1,-1 1,1 -1,1 -1,-1</coordinates></LinearRing></outerBoundaryIs></Polygon>"
        "</Placemark></Document></kml>"
    )
    assert deadlines({"file": "fire.kml", "crs": "metres"}, 0, start="2024-08-09 18:15Z") == [45]


@pytest.mark.parametrize(
    ("first", "second", "start", "words"),
    [
        ("2024-08-09 19:00", None, 0, "'T' are dates.*'start'"),
        (1723230000, None, 30, "'T' are dates.*'start'"),
        (10, 20, "2024-08-09 19:00", "'T' are not dates"),
        ("08/09/2024 19:00", "08/10/2024 19:00", "2024-08-09 19:00", "'T'.* day or its month first"),
        ("2024-08-09 19:00", None, "08/09/2024 19:00", "'start'.* day or its month first"),
        ("2024-08-09 19:00", None, "2024-08-09", "'start'.* time of day"),
        ("2024-08-09 19:00Z", None, "2024-08-09 19:00", "'start' needs one"),
        ("2024-08-09 19:00", None, "2024-08-09 19:00Z", "have no time zone"),
        ("2024-08-09 19:00Z", "2024-08-09 20:00", "2024-08-09 19:00Z", "some have none"),
        (1723230000, 0, "2024-08-09 19:00Z", "nodata: 0"),
        ("2024-08-09 19:00", None, "2023-08-09 19:00", "366 days before"),
        ("2024-08-09 19:00", None, "2024-09-08 19:00", "30 days after"),
        (320_000, None, 0, "222 days after 'start'"),
        ("soon", None, 0, "feature 1: 'T'.*number.*date"),
        (10, None, "15:50", "'start'.* number of minutes, or a date"),
    ],
)
def test_times_that_leave_something_open_are_refused(first, second, start, words):
    with pytest.raises(ScenarioError, match=words):
        town(dated(first, second), start=start)


def test_a_raster_states_its_unit_or_is_given_one():
    assert deadlines(raster([600, 1200], unit="s"), 0, 1000) == [10, 20]
    assert deadlines(raster([600, 1200]) | {"unit": "seconds"}, 0, 1000) == [10, 20]
    with pytest.raises(ScenarioError, match="'unit'"):
        town(raster([600, 1200]))


@pytest.mark.parametrize("per_second", [1, 1000])
def test_a_raster_of_dates(per_second):
    keys = raster([1723230000 * per_second, 1723233600 * per_second, -9999])
    assert deadlines(keys, 0, 1000, 2000, start="2024-08-09 18:50Z") == [10, 70, None]
    with pytest.raises(ScenarioError, match="'start' must be a date"):
        town(keys)


def test_a_raster_is_known_until_its_last_time_and_within_its_edges():
    far = town(raster([10, *[-9999] * 20, 90], unit="min"), start=5, margin=3)
    assert far.fire_known_until == 85 * 60_000
    assert not any("edge" in note for note in far.warnings)
    short = town(raster([10, 20], unit="min"), start=5)
    assert any("edge of its map 5 minutes after" in note for note in short.warnings)


def test_a_wildfire_burns_on_past_its_minutes():
    def deadline(minutes):
        keys = {"kind": "wildfire", "terrain": {"generate": "plains", "rows": 3, "cols": 12}, "cell_size": 20}
        keys |= {"fuel": 1, "ignitions": [{"row": 1, "col": 0}], "minutes": minutes}
        Path("fire.yaml").write_text(json.dumps(keys))
        problem = town("fire.yaml", (230, 0))
        assert problem.fire_known_until is None
        assert any("edge of its map" in note for note in problem.warnings)
        return problem.groups[0].deadline

    assert 1 < deadline(1) == deadline(10_000)


def test_the_bundled_town_is_the_same_under_a_shorter_simulation():
    Path("evacuation").mkdir()
    Path("evacuation/town").symlink_to(INSTANCES / "evacuation/town")
    Path("evacuation/town.yaml").write_text((INSTANCES / "evacuation/town.yaml").read_text())
    Path("wildfire").mkdir()
    text = (INSTANCES / "wildfire/town-fire.yaml").read_text()
    assert "minutes: 90" in text
    Path("wildfire/town-fire.yaml").write_text(text.replace("minutes: 90", "minutes: 45"))
    short, whole = (emberplan.load(name).problem for name in ("evacuation/town.yaml", "town"))
    assert (short.roads, short.groups) == (whole.roads, whole.groups)


def test_a_deadline_covers_the_walk_to_the_stop():
    strip = fire((shapely.box(900, 100, 1100, 150), 12))
    assert [one.deadline for one in town(strip, (1000, 400), (1000, 90), (1150, 400)).groups] == [
        12,
        None,
        None,
    ]
    assert town(strip, (1150, 400), clearance=60).groups[0].deadline == 12


def test_a_shelter_that_is_ever_threatened_is_used_only_as_a_refuge():
    burning = fire((shapely.box(900, 100, 1100, 150), 5000), (shapely.box(2990, -9, 3010, 9), 20))
    points = (1000, 120), (1000, 400), (3000, 400), (5000, 0)
    shelters = [{"x": x, "y": y} for x, y in points]
    shelters += [
        shelters[0] | {"refuge": True, "name": "Bunker"},
        shelters[3] | {"usable": False, "refuge": True},
    ]
    problem = town(burning, shelters=shelters, start=10)
    assert [one.usable for one in problem.shelters] == [False, False, False, True, True, False]
    notes = [note for note in problem.warnings if "is threatened" in note]
    assert [note.split()[1] for note in notes] == ["0", "1", "2", "4"]
    assert "10 minutes after turn 0" in notes[2]
    assert "not used" in notes[2]
    assert "Bunker" in notes[3]
    assert "refuge" in notes[3]
