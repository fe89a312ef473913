"""Rasters and GeoJSON as they come from a GIS."""

import json
import re

import numpy as np
import pytest

import emberplan
from emberplan.adapters.terrain.coordinates import cell_centres, to_lon_lat, true_north
from emberplan.adapters.terrain.grids import Frame
from emberplan.adapters.terrain.rasters import open_raster
from emberplan.adapters.terrain.warping import categories

rasterio = pytest.importorskip("rasterio")
Affine = rasterio.Affine

UTM = Affine(30, 0, 500_000, 0, -30, 5_000_000)  # on the central meridian of zone 12, 111 degrees west
RAMP = np.arange(80, dtype=np.int16).reshape(8, 10)


@pytest.fixture
def save(tmp_path):
    def saved(values=RAMP, name="ground.tif", transform=UTM, crs="EPSG:32612", **attributes):
        height, width = values.shape
        with rasterio.open(
            tmp_path / name, "w", "GTiff", width, height, 1, crs, transform, values.dtype
        ) as file:
            file.write(values, 1)
            for attribute, value in attributes.items():
                setattr(file, attribute, value)

    saved()
    return saved


@pytest.fixture
def read(tmp_path, save):
    def problem(**keys):
        keys = {"kind": "route", "terrain": "ground.tif", "start": [0, 0], "goal": [7, 9], **keys}
        (tmp_path / "trip.yaml").write_text("".join(f"{key}: {value}\n" for key, value in keys.items()))
        return emberplan.load(tmp_path / "trip.yaml").problem

    return problem


def refused(message):
    return pytest.raises(emberplan.ScenarioError, match=re.escape(message))


def test_heights_stay_small_only_where_that_loses_nothing(read, save, monkeypatch):
    monkeypatch.setattr("emberplan.adapters.terrain.grids._CELLS_AT_ONCE", 20)
    assert read().terrain.heights.dtype == np.float32
    values = np.where(RAMP == 55, 0.1, RAMP)
    save(values)
    assert np.array_equal(read().terrain.heights, values)


def test_scale_offset_unit_and_both_kinds_of_nodata(read, save):
    save(scales=[0.5], offsets=[100], units=["ft"], nodata=3)
    expected = np.where(np.isin(RAMP, [3, 4]), np.nan, RAMP * 0.5 + 100)
    np.testing.assert_array_equal(read(nodata=4).terrain.heights, expected * 0.3048)
    np.testing.assert_array_equal(read(nodata=4, height_unit="Meters").terrain.heights, expected)


def test_ascii_grid_with_centre_origin_and_oblong_cells(read, tmp_path):
    header = (
        "NCOLS 2\r\nNROWS 2\r\nXLLCENTER 105\r\nYLLCENTER 210\r\nDX 10\r\nDY 20\r\nNODATA_value -9999\r\n"
    )
    (tmp_path / "a.asc").write_bytes(f"{header}1 1234.56789012\r\n-9999 4\r\n".encode())
    trip = read(terrain="a.asc", start={"x": 101, "y": 239}, goal={"x": 119, "y": 201})
    np.testing.assert_array_equal(trip.terrain.heights, [[1, 1234.56789012], [np.nan, 4]])
    assert (trip.start, trip.goal) == ((0, 0), (1, 1))
    assert (trip.run((0, 0), (0, 1)), trip.run((0, 1), (1, 1))) == (10, 20)
    for body, message in (
        ("1 2", "has 2 values"),
        ("1 2 3\n4 5 6", "has 6 values"),
        ("1 2\nNA 4", "'NA' on line 9"),
    ):
        (tmp_path / "a.asc").write_bytes(f"{header}{body}".encode())
        with refused(message):
            read(terrain="a.asc")
    (tmp_path / "a.asc").write_bytes(f"{header}1,5 2\n3 4".encode("utf-8-sig"))
    (tmp_path / "a.prj").write_text(rasterio.CRS.from_epsg(32612).to_wkt(version="WKT1_ESRI"))
    terrain = read(terrain="a.asc", goal=[1, 1]).terrain
    assert terrain.heights.tolist() == [[1.5, 2], [3, 4]]
    assert "12N" in terrain.georeference.crs


@pytest.mark.parametrize(
    ("crs", "transform", "width", "height", "north"),
    [
        # At 60 degrees north, a degree of longitude is 55,800 m and one of latitude 111,412 m.
        ("EPSG:4326", Affine(0.001, 0, 10, 0, -0.001, 60.004), 55.8, 111.412, 0),
        ("EPSG:4326", Affine(0.001, 0, 250, 0, -0.001, 60.004), 55.8, 111.412, 0),
        ("EPSG:3857", Affine(100, 0, 0, 0, -100, 8_400_138), 50.126, 50.042, 0),
        ("EPSG:2227", Affine(100, 0, 6_561_667, 0, -100, 2_000_000), 30.48, 30.48, 0),
        ("EPSG:32612", UTM @ Affine.rotation(30) @ Affine.scale(1, 2), 30, 60, -30),
        ("EPSG:32612", UTM @ Affine.scale(1, -1), 30, 30, 180),
    ],
)
def test_cells_are_measured_on_the_ground(read, save, crs, transform, width, height, north):
    save(crs=crs, transform=transform)
    terrain = read(height_unit="metres").terrain
    assert (terrain.cell_widths[4], terrain.cell_height) == pytest.approx((width, height), rel=1e-4)
    assert (true_north(terrain) - north + 180) % 360 == pytest.approx(180, abs=0.01)
    ((lon, lat),) = to_lon_lat(terrain, [(2, 7)])
    assert read(height_unit="m", start={"lon": lon, "lat": lat}).start == (2, 7)


def test_a_window_keeps_its_place(read):
    trip = read(window={"rows": [2, 8], "cols": [4, 10]}, resample=3, start={"x": 500_125, "y": 4_999_935})
    assert cell_centres(trip.terrain, [trip.start]) == [(500_165, 4_999_895)]


@pytest.mark.parametrize(
    ("raster", "keys", "message"),
    [
        ({}, {"start": {"x": 4_999_990, "y": 500_010}}, "are x and y swapped?"),
        ({}, {"start": {"lon": 45.153, "lat": -110.999}}, "are lon and lat swapped?"),
        ({}, {"start": {"x": -110.999, "y": 45.153}}, "call them lon and lat"),
        ({}, {"start": {"lon": 110.999, "lat": 45.153}}, "West is negative"),
        ({}, {"cell_size": 30}, "leave 'cell_size' out"),
        ({}, {"crs": "EPSG:4326"}, "declares another CRS"),
        ({}, {"crs": "other.prj"}, "known EPSG code"),
        ({}, {"band": 2}, "has no band 2"),
        ({"nodata": 79}, {}, "'goal': row 7, col 9 is on nodata"),
        ({"values": np.where(RAMP == 0, -9999, RAMP)}, {}, "add 'nodata: -9999'"),
        ({"values": np.where(RAMP == 33, -32768, RAMP)}, {"resample": 2}, "add 'nodata: -32768'"),
        ({"crs": "EPSG:2227"}, {}, "add 'height_unit: feet'"),
        ({"crs": "EPSG:4326"}, {}, "is the CRS wrong?"),
        ({"crs": None, "transform": Affine(0.001, 0, 10, 0, -0.001, 60)}, {}, "add 'crs: EPSG:4326'"),
        ({"transform": UTM @ Affine.shear(10)}, {}, "sheared"),
    ],
)
def test_traps_are_named(read, save, raster, keys, message):
    save(**raster)
    with refused(message):
        read(**keys)


def test_the_limit_counts_cells_after_cropping(read, tmp_path):
    profile = {"crs": "EPSG:32612", "transform": UTM, "dtype": "int16", "tiled": True, "sparse_ok": True}
    rasterio.open(tmp_path / "vast.tif", "w", "GTiff", 20_000, 20_000, 1, **profile).close()
    with refused("limit of 100,000,000"):
        read(terrain="vast.tif")
    assert read(terrain="vast.tif", window={"rows": [0, 9], "cols": [0, 20]}).closed.shape == (9, 20)


@pytest.mark.parametrize("name", ["other.tif", "other.asc", "other.vrt", "ground.tif.msk"])
def test_a_virtual_raster_is_refused_under_any_name(read, tmp_path, name):
    (tmp_path / name).write_text(
        '<VRTDataset rasterXSize="10" rasterYSize="8"><VRTRasterBand dataType="Byte" band="1"/></VRTDataset>'
    )
    with refused("convert it" if name.endswith("vrt") else "cannot be read as"):
        read(terrain=name.removesuffix(".msk"))


@pytest.mark.parametrize("times", [1, 3])
def test_one_cell_of_an_avoided_raster_closes_the_cell_that_it_lies_in(read, save, times):
    fuel = np.ones((6 * times, 6 * times), np.uint8)
    fuel[0, 0] = fuel[3 * times, 2 * times] = 98
    save(fuel, "fuel.tif", UTM @ Affine.translation(2, 1) @ Affine.scale(1 / times))
    avoid = [{"raster": "fuel.tif", "values": 98}]
    assert np.argwhere(read(avoid=avoid).closed).tolist() == [[1, 2], [4, 4]]
    cropped = read(avoid=avoid, window={"rows": [3, 8]}, start=[3, 0])
    assert np.argwhere(cropped.closed).tolist() == [[1, 4]]


def test_an_avoided_raster_is_reprojected(read, save):
    ((lon, lat),) = to_lon_lat(read().terrain, [(3, 6)])
    save(np.ones((2, 2), np.uint8), "fire.tif", Affine(2e-5, 0, lon, 0, -2e-5, lat), "EPSG:4326")
    assert np.argwhere(read(avoid=[{"raster": "fire.tif"}]).closed).tolist() == [[3, 6]]
    save(RAMP, "fire.tif", crs="EPSG:32613")
    with refused("wholly outside the terrain"):
        read(avoid=[{"raster": "fire.tif"}])


def test_categories_are_never_blended(save, tmp_path):
    save(np.array([[2, 9, 7, 7], [9, 9, 7, 1]], np.int16), "fuel.tif", UTM @ Affine.scale(0.5))
    with open_raster(tmp_path / "fuel.tif") as raster:
        onto = Frame(rows=1, columns=3, transform=tuple(UTM)[:6], crs=raster.frame.crs)
        assert categories(raster, onto, missing=-1).tolist() == [[9, 7, -1]]


def test_geojson_closes_every_cell_that_it_touches(read, tmp_path):
    terrain = read().terrain
    rings = [[(1, 1), (1, 5), (5, 5), (5, 1)], [(2, 2), (2, 4), (4, 4), (4, 2)]]
    expected = np.zeros((8, 10), bool)
    expected[1:6, 1:6] = expected[1:5, 8] = expected[7, 2] = True
    expected[3, 3] = False

    def closed(place, entry=(), **members):
        geometries = [
            {"type": "MultiPolygon", "coordinates": [[place(terrain, ring) for ring in rings]]},
            {"type": "LineString", "coordinates": place(terrain, [(1, 8), (4, 8)])},
            {"type": "Point", "coordinates": [*place(terrain, [(7, 2)])[0], 1500]},
            {"type": "Point", "coordinates": [0, 0]},
            None,
        ]
        features = [{"type": "Feature", "geometry": geometry} for geometry in geometries]
        (tmp_path / "a.json").write_text(
            json.dumps({"type": "FeatureCollection", "features": features, **members})
        )
        return read(avoid=[{"geojson": "a.json", **dict(entry)}]).closed

    assert np.array_equal(closed(to_lon_lat), expected)
    assert np.array_equal(closed(cell_centres, {"crs": "EPSG:32612"}), expected)
    assert np.array_equal(
        closed(cell_centres, crs={"properties": {"name": "urn:ogc:def:crs:EPSG::32612"}}), expected
    )
    with refused("not in longitude and latitude"):
        closed(cell_centres)
    with refused("swapped"):
        closed(lambda *where: [point[::-1] for point in to_lon_lat(*where)])
    closed(to_lon_lat)
    assert [file.name for file in emberplan.load(tmp_path / "trip.yaml").named_files] == [
        "ground.tif",
        "a.json",
    ]


@pytest.mark.parametrize(
    "text", ["", "[]", '{"type": "Point"}', '{"type": "Polygon", "coordinates": [[1, 2]]}']
)
def test_broken_geojson(read, tmp_path, text):
    (tmp_path / "a.json").write_text(text)
    with refused("'avoid[0]': a.json is not"):
        read(avoid=[{"geojson": "a.json"}])


def load_ascii_grid(folder, values, newline="\n"):
    header = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 30\n"
    (folder / "a.asc").write_text(header + values, newline=newline)
    (folder / "a.yaml").write_text("kind: route\nterrain: a.asc\nstart: [0, 0]\ngoal: [1, 1]\n")
    return emberplan.load(folder / "a.yaml")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_an_ascii_grid_reads_alike_with_any_line_ending(tmp_path, newline):
    scenario = load_ascii_grid(tmp_path, "1 2\n3 4\n", newline)
    assert scenario.problem.terrain.heights.tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize("mark", ["-", "--", "."])
def test_a_mark_for_no_value_in_an_ascii_grid_is_not_read_as_zero(tmp_path, mark):
    with pytest.raises(emberplan.ScenarioError, match="on line 7, which is not a number"):
        load_ascii_grid(tmp_path, f"1 2\n{mark} 4\n")
