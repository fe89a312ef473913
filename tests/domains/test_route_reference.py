"""Routes on real rasters and maps, against answers that others computed."""

import csv
import os
import random
import runpy
from pathlib import Path

import numpy as np
import pytest

import emberplan
from emberplan.adapters.terrain.coordinates import to_lon_lat, true_north

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "route_reference.py"))


@pytest.fixture
def data():
    if not (folder := os.environ.get("EMBERPLAN_REFERENCE_DATA")):
        pytest.skip("EMBERPLAN_REFERENCE_DATA is not set, and the rasters and maps are not ours to bundle")
    return Path(folder, "terrain").resolve()


@pytest.fixture
def load(data, tmp_path):
    pytest.importorskip("rasterio")

    def loaded(terrain, start, goal, **keys):
        keys = {"kind": "route", "terrain": data / terrain, "start": start, "goal": goal, **keys}
        (tmp_path / "trip.yaml").write_text("".join(f"{key}: {value}\n" for key, value in keys.items()))
        return emberplan.load(tmp_path / "trip.yaml")

    return loaded


@pytest.fixture
def routes(data, load):
    with (data / "routes.csv").open() as file:
        rows = list(csv.DictReader(file))
    ends = [[[int(row[f"{end}_row"]), int(row[f"{end}_col"])] for end in ("start", "goal")] for row in rows]
    return [
        (row, load(row["terrain"], *pair, cost_model=row["cost_model"]))
        for row, pair in zip(rows, ends, strict=True)
    ]


def test_every_reference_cost(routes):
    assert len(routes) == 12
    for row, scenario in routes:
        assert float(emberplan.solve(scenario).cost) == pytest.approx(float(row["cost"]), abs=0.002), row


def test_degrees_give_nearly_the_costs_of_metres(routes, load):
    in_utm = [(row, scenario.problem) for row, scenario in routes if row["terrain"] == "mackay_utm.asc"]
    assert len(in_utm) == 6
    for row, trip in in_utm:
        ends = [{"lon": lon, "lat": lat} for lon, lat in to_lon_lat(trip.terrain, [trip.start, trip.goal])]
        scenario = load("mackay_degrees.tif", *ends, nodata=0, cost_model=row["cost_model"])
        assert float(emberplan.solve(scenario).cost) == pytest.approx(float(row["cost"]), rel=0.05), row


def test_a_point_on_undeclared_zeros_is_noticed(load):
    heights = load("mackay_degrees.tif", [40, 40], [41, 41], nodata=0).problem.terrain.heights
    with pytest.raises(emberplan.ScenarioError, match="add 'nodata: 0'"):
        load("mackay_degrees.tif", np.argwhere(np.isnan(heights))[0].tolist(), [41, 41])


def test_water_and_north_at_worcester(load, data):
    import rasterio

    water = [{"raster": str(data / "worcester_fuel13.tif"), "values": [98]}]
    trip = load("worcester_elevation.tif", [191, 293], [398, 317], avoid=water).problem
    with rasterio.open(data / "worcester_fuel13.tif") as fuel:
        assert np.array_equal(trip.closed, np.isin(fuel.read(1), [98, 32767]))
    assert true_north(trip.terrain) == pytest.approx(-14.1, abs=0.1)


@pytest.mark.parametrize("name", BENCHMARK["MAPS"])
def test_a_sample_of_published_lengths(data, name):
    trips = random.Random(1).sample(BENCHMARK["published_trips"](data / name), 25)
    assert max(BENCHMARK["errors"](data / name, trips)) <= 0.002
