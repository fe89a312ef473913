"""Avoided rasters on other grids, Moving AI's symbols, and routes across the antimeridian."""

import json
import random
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import rasterio
from rasterio import Affine
from rasterio.warp import transform

import emberplan
from emberplan.domains.route.exports import exported_route, exporter

FAULTS = Path(__file__).parents[1] / "data" / "faults"
UTM = Affine(30, 0, 300000, 0, -30, 4700000)


def write(file, values, place=UTM, crs="EPSG:32619", description=None):
    rows, columns = np.shape(values)
    with rasterio.open(file, "w", "GTiff", columns, rows, 1, crs, place, "float32", -9999) as dataset:
        dataset.write(np.array(values, np.float32), 1)
        dataset.descriptions = (description,)


def load(folder, **keys):
    keys = {"kind": "route", "terrain": "land.tif", "start": [0, 0], "goal": [0, 0], **keys}
    (folder / "trip.yaml").write_text("".join(f"{key}: {value}\n" for key, value in keys.items()))
    return emberplan.load(folder / "trip.yaml")


def area_within(polygon, row, column):
    """By Sutherland and Hodgman's clipping."""
    polygon = [(x - column, y - row) for x, y in polygon]
    for axis, edge, sign in ((0, 0, 1), (0, 1, -1), (1, 0, 1), (1, 1, -1)):
        clipped = []
        for p, q in pairwise(polygon + polygon[:1]):
            u, v = sign * (p[axis] - edge), sign * (q[axis] - edge)
            clipped += [p] if u >= 0 else []
            if u * v < 0:
                clipped.append(tuple(a + (b - a) * u / (u - v) for a, b in zip(p, q, strict=True)))
        polygon = clipped
    return abs(sum(p[0] * q[1] - p[1] * q[0] for p, q in pairwise(polygon + polygon[:1]))) / 2


@pytest.mark.parametrize("crs", ["EPSG:32619", "EPSG:4326", "EPSG:5070"])
@pytest.mark.parametrize(("size", "angle"), [(30, 45), (7, 20), (100, 200), (10, 0), (90, 0)])
def test_exactly_the_overlapped_cells_close(tmp_path, crs, size, angle):
    write(tmp_path / "land.tif", np.zeros((60, 60)))
    (x,), (y,) = transform("EPSG:32619", crs, *zip(UTM @ (30, 30)))
    side = size / (1e5 if crs == "EPSG:4326" else 1)
    place = Affine.translation(x, y) @ Affine.rotation(angle) @ Affine(side, 0, -4 * side, 0, -side, 4 * side)
    marked = np.array(random.Random(size).choices([0, 1], k=64)).reshape(8, 8)
    write(tmp_path / "mask.tif", marked, place, crs)
    areas = np.zeros((60, 60))
    for row, column in np.argwhere(marked):
        corners = [place @ (column + right, row + down) for right, down in ((0, 0), (1, 0), (1, 1), (0, 1))]
        moved = transform(crs, "EPSG:32619", *zip(*corners, strict=True))
        polygon = [~UTM @ point for point in zip(*moved, strict=True)]
        (left, top), (right, bottom) = np.min(polygon, 0).astype(int), np.max(polygon, 0).astype(int)
        for cell in np.ndindex(bottom - top + 1, right - left + 1):
            areas[top + cell[0], left + cell[1]] += area_within(polygon, top + cell[0], left + cell[1])
    expected = areas > 1e-10
    assert np.array_equal(load(tmp_path, avoid="{raster: mask.tif}").problem.closed, expected)
    part = load(tmp_path, avoid="{raster: mask.tif}", window="{rows: [0, 30], cols: [0, 32]}", resample=2)
    assert np.array_equal(part.problem.closed, expected[:30, :32].reshape(15, 2, 16, 2).any(axis=(1, 3)))


@pytest.mark.parametrize(
    ("keys", "closed"),
    [("", [0, 1, 1, 1]), (", minute: 0", [0, 1, 0, 0]), (", minute: 30.1", [0, 1, 1, 0])],
)
def test_an_arrival_raster_closes_its_ignition(tmp_path, keys, closed):
    write(tmp_path / "land.tif", np.zeros((1, 4)))
    write(tmp_path / "fire.tif", [[-9999, 0, 30.1, 31]], description="simulated arrival of fire")
    assert load(tmp_path, avoid=f"{{raster: fire.tif{keys}}}").problem.closed.tolist() == [closed]


def test_a_minute_past_the_end_of_a_simulated_fire_is_refused(cli):
    write("land.tif", np.zeros((20, 20)))
    fire = "{kind: wildfire, terrain: land.tif, fuel: 1, ignitions: [[10, 10]], minutes: 30}"
    Path("fire.yaml").write_text(fire)
    assert cli("simulate", "fire.yaml", "--export", "fire.tif").code == 0
    assert load(Path(), avoid="{raster: fire.tif, minute: 30}").problem.closed[10, 10]
    with pytest.raises(emberplan.ScenarioError, match="ended at minute 30"):
        load(Path(), avoid="{raster: fire.tif, minute: 31}")


@pytest.mark.parametrize(
    ("filler", "keys", "is_ground"),
    [(-32768, {}, False), (0, {}, False), (0, {"nodata": "nan"}, True), (32767, {"height_unit": "cm"}, True)],
)
def test_undeclared_nodata_is_no_cliff(tmp_path, filler, keys, is_ground):
    heights = 1000.0 + np.arange(144).reshape(12, 12)
    heights[5, 5] = filler
    write(tmp_path / "land.tif", heights)
    missing = np.isnan(load(tmp_path, **keys).problem.terrain.heights)
    assert np.argwhere(missing).tolist() == ([] if is_ground else [[5, 5]])


@pytest.mark.parametrize("solver", ["astar", "cpsat"])
@pytest.mark.parametrize(("name", "metres"), [("warehouse", 4), ("water", 2)])
def test_the_symbols_of_real_maps(name, metres, solver):
    assert emberplan.solve(emberplan.load(FAULTS / f"{name}.yaml"), solver=solver).cost == metres


def test_no_step_joins_land_and_water(tmp_path):
    (tmp_path / "a.map").write_text("type octile\nwidth 3\nheight 1\nmap\nW.T\n")
    assert load(tmp_path, terrain="a.map").problem.closed.tolist() == [[False, True, True]]
    with pytest.raises(emberplan.ScenarioError, match="open only from water"):
        load(tmp_path, terrain="a.map", start=[0, 1])
    with pytest.raises(emberplan.ScenarioError, match="stays on water"):
        load(tmp_path, terrain="a.map", goal=[0, 1])


@pytest.mark.parametrize("west", [179.998, 179.9975, 179.9977, -180.002])
@pytest.mark.parametrize(("start", "goal"), [([0, 0], [3, 3]), ([0, 3], [3, 0])])
def test_a_route_is_cut_at_the_antimeridian_and_reads_back(tmp_path, west, start, goal):
    write(tmp_path / "land.tif", np.zeros((4, 4)), Affine(0.001, 0, west, 0, -0.001, -16), "EPSG:4326")
    trip = load(tmp_path, start=start, goal=goal)
    result = emberplan.solve(trip)
    exporter(tmp_path / "a.geojson", trip.problem)(result)
    text = (tmp_path / "a.geojson").read_text()
    one, other = json.loads(text)["features"][0]["geometry"]["coordinates"]
    assert abs(one[-1][0]) == 180
    assert other[0] == [-one[-1][0], *one[-1][1:]]
    assert all(0 < abs(p[0] - q[0]) < 0.0011 for part in (one, other) for p, q in pairwise(part))
    assert exported_route(trip.problem, text) == tuple(map(tuple, result.plan))
    single = json.dumps({"type": "MultiLineString", "coordinates": [[one[0], one[0]]]})
    assert exported_route(trip.problem, single) == (tuple(start),)
