"""What a raster declares is read as meant or refused: values, header, units, alpha band and CRS."""

import re
from pathlib import Path

import numpy as np
import pytest

import emberplan
from emberplan.adapters.terrain.coordinates import to_lon_lat
from emberplan.adapters.terrain.rasters import open_raster

rasterio = pytest.importorskip("rasterio")

FAULTS = Path(__file__).parents[1] / "data" / "faults"
HEADER = "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 5000000\ncellsize 10\n"
BODY = "100 200 300\n400 500 600\n"
HEIGHTS = np.array([[100, 200, 300], [400, 500, 600]])
UTM = rasterio.CRS.from_epsg(32612)
ARC_INFO = "Projection UTM\nZone 12\nDatum WGS84\nZunits {}\nUnits METERS\nParameters\n"


@pytest.fixture
def load(tmp_path):
    def terrain(name, **keys):
        keys = {"kind": "route", "terrain": name, "start": [1, 0], "goal": [1, 2], **keys}
        (tmp_path / "trip.yaml").write_text("".join(f"{key}: {value}\n" for key, value in keys.items()))
        return emberplan.load(tmp_path / "trip.yaml").problem.terrain

    return terrain


@pytest.fixture
def grid(tmp_path, load):
    def terrain(text=HEADER + BODY, prj=None, encoding="utf-8", **keys):
        (tmp_path / "a.asc").write_bytes(text.encode())
        if prj:
            (tmp_path / "a.prj").write_bytes(prj.encode(encoding))
        return load("a.asc", **keys)

    return terrain


@pytest.fixture
def tiff(tmp_path, load):
    def terrain(bands=(HEIGHTS,), dtype="int16", crs=UTM, keys=(), **attributes):
        place = rasterio.Affine(10, 0, 500_000, 0, -10, 5_000_000)
        with rasterio.open(tmp_path / "a.tif", "w", "GTiff", 3, 2, len(bands), crs, place, dtype) as file:
            for attribute, value in attributes.items():
                setattr(file, attribute, value)
            file.write(np.array(bands, dtype))
        return load("a.tif", **dict(keys))

    return terrain


def refused(message):
    return pytest.raises(emberplan.ScenarioError, match=re.escape(message))


@pytest.mark.parametrize(
    ("name", "metres"), [("signed-nan", 40), ("short-nodata", 40), ("tab-nan-first", 20), ("indented", 20)]
)
def test_routes_go_round_the_holes(name, metres):
    assert float(emberplan.solve(FAULTS / f"{name}.yaml").cost) == pytest.approx(metres)


def test_arc_minutes_need_a_crs(load):
    with refused("add 'crs: EPSG:4326'"):
        emberplan.load(FAULTS / "arc-minute.yaml")
    terrain = load(FAULTS / "arc-minute.asc", crs="EPSG:4326", start=[0, 0], goal=[0, 2])
    assert 2 * terrain.cell_widths[0] == pytest.approx(1860, abs=0.5)


def placed(x, y, size):
    return f"ncols 3\nnrows 2\nxllcorner {x}\nyllcorner {y}\ncellsize {size}\n{BODY}"


@pytest.mark.parametrize("place", [(-120, 35, 0.01), (10, -45, 0.25), (250, 40, 1), (0, 0, 0.0833333)])
def test_what_may_be_degrees_needs_a_crs_or_a_cell_size(grid, place):
    with refused("add 'crs: EPSG:4326'"):
        grid(placed(*place))
    assert grid(placed(*place), cell_size=0.25).cell_height == 0.25


@pytest.mark.parametrize(
    "place", [(0, 0, 0.5), (0, 0, 0.3048), (0, 0, 1), (-0.5, -0.5, 1), (500_000, 40, 0.25), (10, 20, 5)]
)
def test_fine_grids_in_metres_need_neither(grid, place):
    assert grid(placed(*place)).cell_height == place[2]


@pytest.mark.parametrize("word", ["NULL", "NAN", "-nan", "+NaN", "-nan(ind)", "1.#QNAN", "-1.#IND00", "-Inf"])
def test_words_for_no_value(grid, word):
    heights = grid(HEADER + BODY.replace("100", word)).heights
    np.testing.assert_array_equal(heights, np.where(HEIGHTS == 100, np.nan, HEIGHTS))


@pytest.mark.parametrize("word", ["----", "1-2", "1.2.3", "e", "1e", "+", "1_0", "*", "1,200"])
def test_other_words_are_refused_with_their_line(grid, word):
    with refused(f"{word!r} on line 7"):
        grid(HEADER + BODY.replace("500", word))


@pytest.mark.parametrize(
    ("line", "word"),
    [("NODATA -1", "-1"), ("no_data = -1", "-1.0"), ("NODATA_value NA", "NA"), ("nodata_value *", "*")],
)
def test_nodata_however_it_is_declared(grid, line, word):
    assert np.isnan(grid(f"{HEADER}{line}\n{BODY.replace('100', word)}").heights).sum() == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("cellsize", "missing -1\ncellsize", "'missing' on line 5"),
        ("cellsize", "cellsize 5\ncellsize", "given already"),
        ("cellsize 10", "cellsize 10m", "not a number"),
        ("cellsize 10", "cellsize 0", "no size"),
        ("cellsize 10", "cellsize 10\ndy 20", "disagrees"),
        ("yllcorner 5000000", "", "no 'yllcorner'"),
        ("ncols 3", "ncols 3.5", "no count"),
    ],
)
def test_a_bad_header_is_refused(grid, old, new, message):
    with refused(message):
        grid(HEADER.replace(old, new) + BODY)


def test_each_axis_has_its_own_origin(grid):
    terrain = grid(HEADER.replace("xllcorner", "XLLCENTRE") + BODY, crs="EPSG:32612")
    assert terrain.georeference.transform == (10, 0, 499_995, 0, -10, 5_000_020)


@pytest.mark.parametrize("space", ["\t", " \f ", "\N{NO-BREAK SPACE}", "\r\n\r\n"])
def test_any_white_space(grid, space):
    assert np.array_equal(grid(space + (HEADER + BODY).replace(" ", space)).heights, HEIGHTS)


@pytest.mark.parametrize("size", [31, 64, 1000])
def test_a_window_of_an_ascii_grid_is_what_gdal_reads(tmp_path, monkeypatch, size):
    monkeypatch.setattr("emberplan.adapters.terrain.ascii_grids._BYTES_AT_ONCE", size)
    values = np.random.default_rng(size).normal(0, 1000, (9, 11))
    values[3, 4] = -9999
    place = rasterio.Affine(30, 0, 500_000, 0, -20, 5_000_000)
    with rasterio.open(tmp_path / "a.asc", "w", "AAIGrid", 11, 9, 1, UTM, place, "float64", -9999) as file:
        file.write(values, 1)
        file.scales, file.offsets, file.units = [0.5], [7], ["cm"]
    with (
        open_raster(tmp_path / "a.asc") as ours,
        rasterio.open(tmp_path / "a.asc", DATATYPE="Float64") as gdal,
    ):
        read, missing = ours.read(range(2, 9), range(3, 8))
        assert np.array_equal(read, gdal.read(1)[2:, 3:8])
        assert np.argwhere(missing).tolist() == [[1, 1]]
        assert ours.frame.transform == tuple(gdal.transform)[:6]
        assert rasterio.CRS.from_wkt(ours.frame.crs) == gdal.crs
        assert (ours.scale, ours.offset, ours.height_unit) == (0.5, 7, 0.01)


@pytest.mark.parametrize(
    ("unit", "metres"),
    [
        *[("cm", 0.01), ("Millimeters", 0.001), ("dm", 0.1), ("km", 1000), ("in", 0.0254), ("unknown", 1)],
        *[("m a.s.l.", 1), ("height in metres", 1), ("Foot_US", 1200 / 3937), ("ftUS", 1200 / 3937)],
    ],
)
def test_a_bands_unit(tiff, unit, metres):
    np.testing.assert_allclose(tiff(units=[unit]).heights, HEIGHTS * metres, rtol=1e-12)


@pytest.mark.parametrize("unit", ["furlongs", "0.1 m", "m/s", "shift", "degrees"])
def test_an_unknown_unit_must_be_settled(tiff, unit):
    with refused(repr(unit)):
        tiff(units=[unit])
    np.testing.assert_allclose(tiff(units=[unit], keys={"height_unit": "dm"}).heights, HEIGHTS / 10)


@pytest.mark.parametrize(("unit", "metres"), [("FEET", 0.3048), ("NO", 1), ("METERS", 1)])
def test_zunits(grid, unit, metres):
    terrain = grid(prj=ARC_INFO.format(unit))
    np.testing.assert_allclose(terrain.heights, HEIGHTS * metres)
    assert to_lon_lat(terrain, [(0, 0)])[0] == pytest.approx((-111, 45.153), abs=1e-3)


def test_arc_seconds(grid):
    terrain = grid(placed(36_000, 215_970, 30), "Projection GEOGRAPHIC\nDatum WGS84\nUnits DS\nParameters")
    assert terrain.cell_widths[0] == pytest.approx(465, abs=0.5)


@pytest.mark.parametrize("dtype", ["int16", "uint16", "float32"])
@pytest.mark.parametrize("nodata", [None, 300])
def test_an_alpha_band_hides_heights(tiff, dtype, nodata):
    colours = [rasterio.enums.ColorInterp.gray, rasterio.enums.ColorInterp.alpha]
    terrain = tiff([HEIGHTS, 255 * (HEIGHTS != 200)], dtype, colorinterp=colours, nodata=nodata)
    assert np.array_equal(np.isnan(terrain.heights), np.isin(HEIGHTS, [200, nodata]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", ["WKT1_ESRI", "WKT2_2019", "code", "keywords"])
def test_a_prj_in_any_form(grid, form, encoding):
    text = {"code": "EPSG:32612", "keywords": ARC_INFO.format("NO")}.get(form) or UTM.to_wkt(version=form)
    terrain = grid(prj=f"\r\n{text}\r\n", encoding=encoding)
    assert to_lon_lat(terrain, [(0, 0)])[0] == pytest.approx((-111, 45.153), abs=1e-3)


@pytest.mark.parametrize("version", ["WKT1_ESRI", "WKT1_GDAL", "WKT2_2019"])
def test_a_vertical_crs_gives_the_unit(grid, version):
    terrain = grid(prj=rasterio.CRS.from_user_input("EPSG:26912+6360").to_wkt(version=version))
    np.testing.assert_allclose(terrain.heights, HEIGHTS * 1200 / 3937)


@pytest.mark.parametrize("text", ["UTM 12", UTM.to_wkt()[:90], rasterio.CRS.from_epsg(4978).to_wkt()])
def test_an_unusable_crs_is_named(grid, text):
    with refused("'crs: EPSG:32612'"):
        grid(prj=text)
    assert grid(prj=text, crs="EPSG:32612").georeference


def test_a_prj_serves_a_tiff_that_has_no_crs(tiff, tmp_path):
    (tmp_path / "a.prj").write_text(UTM.to_wkt())
    assert "12N" in tiff(crs=None).georeference.crs


def test_a_local_grid_in_feet(grid, tiff):
    site = 'LOCAL_CS["site",UNIT["foot",0.3048]]'
    assert tiff(crs=site, units=["m"]).cell_height == pytest.approx(3.048)
    with refused("add 'height_unit: feet'"):
        grid(prj=site)
    assert grid(prj=site, height_unit="feet").cell_height == pytest.approx(3.048)


def test_an_srtm_tile(load, tmp_path):
    tile = np.full((1201, 1201), 1500, ">i2")
    tile[0, :3] = -32768, 258, -5
    tile.tofile(tmp_path / "N59W114.hgt")
    terrain = load("N59W114.hgt", window={"rows": [0, 2], "cols": [0, 3]})
    np.testing.assert_array_equal(terrain.heights[0], [np.nan, 258, -5])
    assert to_lon_lat(terrain, [(0, 0)])[0] == pytest.approx((-114, 60))
    assert terrain.cell_widths[0] == pytest.approx(55_800 / 1200, rel=1e-4)
    (tmp_path / "N59W114.hgt").rename(tmp_path / "hills.hgt")
    with refused("a name such as N43W114.hgt"):
        load("hills.hgt")
