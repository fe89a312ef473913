"""Wildfire scenarios, as users type them and as agencies publish their rasters."""

import json
import math
import os
from pathlib import Path

import numpy as np
import pytest
import rasterio
import yaml
from rasterio import Affine

import emberplan

FLAT = {"terrain": [[0] * 6] * 6, "cell_size": 30, "fuel": "humus", "ignitions": [[0, 0]]}
NORTH_UP = Affine(30, 0, 500_000, 0, -30, 4_800_000)  # on the zone's central meridian


@pytest.fixture(autouse=True)
def own_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def read(**keys):
    values = {key: value for key, value in (FLAT | keys).items() if value is not ...}
    Path("a.yaml").write_text("kind: wildfire\n" + yaml.safe_dump(json.loads(json.dumps(values))))
    return emberplan.load("a.yaml").problem


def raster(name, values, transform=NORTH_UP, crs="EPSG:32612"):
    bands = np.array(values, "float32", ndmin=3)
    size = dict(zip(("count", "height", "width"), bands.shape, strict=True))
    with rasterio.open(
        name, "w", driver="GTiff", dtype="float32", transform=transform, crs=crs, **size
    ) as file:
        file.write(bands)
    return name


def on_raster(transform=NORTH_UP, crs="EPSG:32612", **keys):
    return read(terrain=raster("heights.tif", np.ones((6, 6)), transform, crs), cell_size=..., **keys)


@pytest.mark.parametrize(
    ("typed", "model"),
    [
        ("ground plants", 1),
        ("Ground_Plants", 1),
        ("humus", 8),
        ("TREES", 10),
        ("sticks", 11),
        (13, 13),
        (9.0, 9),
    ],
)
def test_one_fuel_everywhere(typed, model):
    problem = read(fuel=typed)
    assert (problem.fuel == model).all()
    assert (problem.team, problem.weather.wind_speed, problem.minutes) == (None, 0, 480)


@pytest.mark.parametrize(
    "rows", [[[1, 98, 91], [0, "trees", 13]], "1 98 91\n\n0 trees 13\n", ["1, water, 91", "none, 10, 13"]]
)
def test_rows_of_fuel(rows):
    problem = read(terrain=[[0] * 3] * 2, fuel=rows)
    assert problem.fuel.tolist() == [[1, 0, 0], [0, 10, 13]]
    assert np.argwhere(problem.impassable).tolist() == [[0, 1]]


def test_a_mix_is_seeded_patchy_even_and_unmoved_by_a_window():
    keys = {"terrain": {"generate": "plains", "size": 200}, "ignitions": [[60, 60]]}
    first, again, other = (read(**keys, fuel={"mix": ["humus", 1], "seed": seed}).fuel for seed in (1, 1, 2))
    assert (first == again).all()
    assert 0.35 < (first != other).mean() < 0.65
    assert np.unique(first).tolist() == [1, 8]
    assert 0.4 < (first == 1).mean() < 0.6
    assert (first[1:] == first[:-1]).mean() > 0.9
    part = read(**keys, fuel={"mix": [8, 1], "seed": 1}, window={"rows": [7, 90], "cols": [31, 99]}).fuel
    assert (part == first[7:90, 31:99]).all()


@pytest.mark.parametrize("source", ["rows", "raster", "finer raster", "second band"])
def test_a_window_is_coarsened_to_the_commonest_fuel(source):
    codes = np.full((6, 6), 5)
    codes[1:4, 1:6] = [[2, 9, 98, 3, 91], [9, 9, 3, 3, 93], [1, 91, 99, 99, 7]]
    fuel = {
        "rows": codes.tolist(),
        "raster": raster("fuel.tif", codes),
        "finer raster": raster("fine.tif", np.kron(codes, np.ones((2, 2))), NORTH_UP @ Affine.scale(0.5)),
        "second band": {"raster": raster("stack.tif", [codes * 100, codes]), "band": 2},
    }[source]
    problem = on_raster(fuel=fuel, window={"rows": [1, 4], "cols": [1, 6]}, resample=2, ignitions=[3, 5])
    assert problem.fuel.tolist() == [[9, 3, 0], [1, 0, 7]]
    assert np.argwhere(problem.impassable).tolist() == [[0, 1]]
    assert problem.ignitions[0].cell == (1, 2)


def test_unknown_fuel_is_off_the_map():
    problem = on_raster(fuel=raster("fuel.tif", [[8, 8, -9999]] * 6))
    assert np.isnan(problem.terrain.heights).tolist() == [[False] * 2 + [True] * 4] * 6
    assert (problem.impassable == np.isnan(problem.terrain.heights)).all()
    assert [file.name for file in emberplan.load("a.yaml").named_files] == ["heights.tif", "fuel.tif"]
    with pytest.raises(emberplan.ScenarioError, match="fuel raster has no data"):
        on_raster(fuel="fuel.tif", ignitions=[0, 4])


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (166, "166 is not a fuel model.*fuel_codes"),
        (1101, "1101 is not a fuel model"),
        (8.5, "nearest neighbour"),
    ],
)
def test_a_raster_of_something_else(code, cause):
    with pytest.raises(emberplan.ScenarioError, match=cause):
        on_raster(fuel=raster("fuel.tif", [[91] * 5 + [code]] * 6))


@pytest.mark.parametrize(
    ("typed", "bearing"), [("west", 270), ("NNE", 22.5), ("South-East", 135), ("north west", 315), (360, 0)]
)
def test_compass_words(typed, bearing):
    assert read(wind={"speed": 1, "from": typed}).weather.wind_from == bearing


@pytest.mark.parametrize("crs", ["EPSG:32612", None])
@pytest.mark.parametrize("mirror", [(1, 1), (1, -1), (-1, 1)])
@pytest.mark.parametrize("turn", [0, 40])
def test_the_wind_blows_the_same_way_over_the_map_on_any_grid(crs, mirror, turn):
    grid = NORTH_UP @ Affine.rotation(turn) @ Affine.scale(*mirror)
    down, right = on_raster(grid, crs, wind={"speed": 2, "from": 250}).weather.downwind
    east, north = np.subtract(grid @ (right, down), grid @ (0, 0))
    assert math.degrees(math.atan2(east, north)) == pytest.approx(70, abs=0.01)


def test_moisture():
    moisture = read(moisture={"dead_1h": "7 %", "live_herb": 1.5}).weather.moisture
    assert (moisture.dead_1h, moisture.dead_10h, moisture.live_herb) == (0.07, 0.07, 1.5)


def test_counted_workers_stay_on_their_own_bank_and_out_of_the_fire():
    team = read(fuel=[[8, 98, 8, 8, 8, 8]] * 6, team={"start": [2, 0], "workers": 6, "router": "greedy"}).team
    assert [worker.start[0] for worker in team.workers] == [2, 1, 3, 4, 5, 2]
    assert {(worker.start[1], worker.router) for worker in team.workers} == {(0, "greedy")}
    assert team.leader == (2, 0)


def test_listed_workers_and_points_of_any_form():
    workers = [[1, 2], {"x": 500_100, "y": 4_799_990, "router": "Annealing"}]
    problem = on_raster(
        ignitions={"x": 500_040, "y": 4_799_900, "minute": 7.5},
        team={"leader": [5, 5], "workers": workers, "tactic": "Head on", "sight": 90, "crew_size": 4},
    )
    team = problem.team
    assert [(worker.start, worker.router) for worker in team.workers] == [
        ((1, 2), "astar"),
        ((0, 3), "annealing"),
    ]
    assert (team.leader, team.tactic, team.sight, team.crew_size) == ((5, 5), "head-on", 90, 4)
    assert [(fire.cell, fire.minute) for fire in problem.ignitions] == [((3, 1), 7.5)]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"horizon": 5}, "'minutes' limits"),
        ({"fuel": ...}, "'fuel' is missing"),
        ({"fuel": "grass"}, "'grass' .* 1 to 13.*GR2.*ground plants"),
        ({"fuel": 14}, "14 is not a fuel model"),
        ({"fuel": "gone.tif"}, "does not exist"),
        ({"fuel": ["humus", "trees"]}, r"write \{mix"),
        ({"fuel": [[8] * 6]}, "terrain has 6 rows.*fuel has 1"),
        ({"fuel": {"mix": [8, "moss"]}}, r"fuel.mix\[1\].*moss"),
        ({"fuel": {"mix": [8], "band": 1}}, "'band' goes with raster"),
        ({"fuel": 93}, "row 0, col 0 is on ground that cannot burn"),
        ({"wind": {"speed": 1}}, "'wind.from' is missing"),
        ({"wind": {"speed": 1, "to": 90}}, "unknown key 'to'"),
        ({"wind": {"speed": 1, "from": "up"}}, "compass point"),
        ({"wind": {"speed": "nan", "from": 0}}, "wind.speed"),
        ({"moisture": {"dead_1h": 6}}, "for 6 per cent, write 0.06"),
        ({"moisture": {"dead_1h": 1}}, "for 1 per cent, write 0.01"),
        ({"moisture": {"live_woody": 120}}, "write 1.2"),
        ({"ignitions": []}, "from 1 to"),
        ({"ignitions": [[0, 0], [6, 0]]}, r"ignitions\[1\].*outside the raster"),
        ({"ignitions": {"row": 0, "col": 0, "minute": 480}}, "too late"),
        ({"team": {"workers": 3}}, "'team.start' is missing"),
        ({"team": {"start": [1, 1], "workers": 0}}, "'team.workers' must be at least 1"),
        ({"team": {"start": [1, 1], "tactic": "run"}}, "'flanks' or 'head-on'"),
        ({"team": {"start": [1, 1], "workers": [[9, 9]]}}, r"team.workers\[0\].*outside"),
        ({"team": {"start": [0, 1]}, "fuel": [[8, 98] * 3] * 6}, "'team.start'.*in open water"),
        ({"team": {"start": [1, 1], "workers": 65}}, "limit of 64"),
        ({"team": {"start": [1, 1], "workers": [[1, 1]] * 65}}, "limit of 64"),
        ({"ignitions": [[0, 0]] * 101}, "limit of 100"),
        ({"minutes": 10_081}, "limit of 10,080"),
    ],
)
def test_bad_input_names_its_cause(keys, cause):
    with pytest.raises(emberplan.ScenarioError, match=cause):
        read(**keys)


def test_too_many_cells_are_refused_before_any_is_made(monkeypatch):
    monkeypatch.delattr("emberplan.domains.ground.schema.landscape")
    with pytest.raises(emberplan.ScenarioError, match=r"2,001 x 2,001 cells .* limit of 4,000,000"):
        read(terrain={"generate": "plains", "size": 4001}, resample=2)


@pytest.mark.skipif("EMBERPLAN_REFERENCE_DATA" not in os.environ, reason="EMBERPLAN_REFERENCE_DATA is unset")
def test_landfire():
    folder = Path(os.environ["EMBERPLAN_REFERENCE_DATA"], "terrain")
    heights, fuel = (str(folder / f"worcester_{layer}.tif") for layer in ("elevation", "fuel13"))
    problem = read(terrain=heights, cell_size=..., fuel=fuel, ignitions=[300, 280])
    with rasterio.open(fuel) as file:
        codes = file.read(1)
    assert (problem.fuel == np.where(codes <= 13, codes, 0)).all()
    assert (problem.impassable == np.isin(codes, (98, 32767))).all()
    assert problem.weather.grid_turn == pytest.approx(-14.1, abs=0.05)
