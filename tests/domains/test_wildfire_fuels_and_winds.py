"""Scott and Burgan's fuels, codes of one's own, shapes alight, and winds with units, heights and times."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
import rasterio
import yaml
from rasterio import Affine

import emberplan
from emberplan.core.budget import Budget
from emberplan.core.errors import ScenarioError
from emberplan.domains.wildfire.fire.behaviour import ECCENTRICITY, FLAME, RATE, Behaviour
from emberplan.domains.wildfire.fire.spread import Fire
from emberplan.domains.wildfire.schema import WildfireSchema
from emberplan.domains.wildfire.team.forecast import forecast
from emberplan.domains.wildfire.team.knowledge import BURNING, FireMap, PocketMap
from emberplan.domains.wildfire.team.windows import Window

DATA = Path(__file__).parents[1] / "data"


def read(size=9, folder=DATA, **keys):
    usual = {"terrain": [[0] * size] * size, "cell_size": 10, "fuel": "GR2", "ignitions": [[1, 1]]}
    keys = {key: value for key, value in (usual | keys).items() if value is not None}
    return WildfireSchema.read({"kind": "wildfire"} | keys).build(folder)


def burn(problem, minutes):
    fire = Fire(problem, Behaviour.of(problem), Budget())
    fire.advance(minutes)
    return fire


def alight(problem):
    return set(map(tuple, np.argwhere(burn(problem, 0).arrival == 0).tolist()))


def test_all_forty_burn_as_behave_says():
    lines = (DATA / "scott_burgan_head_fires.csv").read_text(encoding="utf-8").splitlines()
    rows = list(csv.DictReader(line for line in lines if not line.startswith("#")))
    assert len({row["model"] for row in rows}) == 40
    for row in rows:
        problem = read(
            terrain=[[column * 10 * float(row["slope"]) for column in range(3)]] * 3,
            fuel=row["code"],
            moisture={key: float(row[key]) for key in row if key.startswith(("dead", "live"))},
            wind={"speed": float(row["wind_m_s"]), "height": row["height"], "from": "west"},
        )
        assert problem.fuel[1, 1] == int(row["model"])
        expected = float(row["rate_m_min"]), float(row["flame_m"])
        assert Behaviour.of(problem).cells[1, 1, [RATE, FLAME]] == pytest.approx(expected, 1e-3, 1e-6), row


def test_a_scenario_of_the_forty_runs():
    assert emberplan.simulate(DATA / "faults" / "fbfm40.yaml").burned_hectares > 0.09


def test_a_raster_with_codes_of_its_own_and_a_fire_from_geojson(tmp_path):
    grid = {"width": 3, "height": 2, "count": 1, "crs": "EPSG:32612", "dtype": "int16"}
    grid["transform"] = Affine(30, 0, 500_000, 0, -30, 4_800_000)
    for name, values in (("z", [[5] * 3] * 2), ("fuel", [[204, 300, 91], [255, 1, 98]])):
        with rasterio.open(tmp_path / f"{name}.tif", "w", driver="GTiff", **grid) as raster:
            raster.write(np.array(values, np.int16), 1)
    line = {"type": "LineString", "coordinates": [[499_900, 4_799_985], [500_200, 4_799_985]]}
    (tmp_path / "fire.geojson").write_text(json.dumps(line))
    keys = {"terrain": "z.tif", "cell_size": None, "fuel": "fuel.tif", "folder": tmp_path}
    keys["ignitions"] = {"geojson": "fire.geojson", "crs": "EPSG:32612"}
    problem = read(fuel_codes={300: "tl3", "255": 2, 1: "NB8"}, **keys)
    assert problem.fuel.tolist() == [[204, 183, 0], [2, 0, 0]]
    assert problem.impassable.tolist() == [[False] * 3, [False, True, True]]
    assert alight(problem) == {(0, 0), (0, 1)}
    with pytest.raises(ScenarioError, match=r"300 is not a fuel model.*fuel_codes"):
        read(**keys)


def test_lines_and_polygons_light_their_cells():
    assert alight(read(ignitions={"line": [[0, 0], [2, 2], [2, 4]]})) == {
        (0, 0),
        (1, 1),
        (2, 2),
        (2, 3),
        (2, 4),
    }
    diamond = {(r, c) for r in range(9) for c in range(9) if abs(r - 4) + abs(c - 4) <= 4}
    assert alight(read(ignitions={"polygon": [[0, 4], [4, 8], [8, 4], [4, 0]]})) == diamond


@pytest.mark.parametrize(("written", "speed"), [("36 km/h", 10), ("10MPH", 4.4704), ("2.5 m/s", 2.5)])
def test_speeds_have_units(written, speed):
    assert read(wind={"speed": written, "from": 0}).weather.wind_speed == pytest.approx(speed)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("wind: {speed: 3 furlongs, from: 0}", "km/h, mph"),
        ("wind: {speed: 90 mph, from: 0}", "40.2 m/s"),
        ("wind: {speed: 3, from: 0, height: 10}", "20 ft or 10 m"),
        ("wind: {speed: 3, from: 0, adjustment: 0.2}", "goes with"),
        ("wind: [{speed: 0, minute: 5}]", "minute 0"),
        ("wind: [{speed: 0}, {speed: 1, from: 0}]", "later than 0"),
        ("wind: [{speed: 0}, {sped: 1}]", "sped"),
        ("fuel_codes: {14: GR10}", "GR10"),
        ("ignitions: {line: [[0, 0], [1, 1]], row: 1, col: 1}", "give one of"),
        ("{fuel: NB1, ignitions: {line: [[0, 0], [1, 1]]}}", "cannot burn"),
    ],
)
def test_slips_are_named(text, message):
    with pytest.raises(ScenarioError, match=message):
        read(**yaml.safe_load(text))


def test_repeating_a_wind_changes_nothing():
    wind = {"speed": 2, "from": 250}
    keys = {
        "terrain": {"generate": "plains", "size": 24},
        "fuel": {"mix": ["GR2", "TL8"]},
        "ignitions": [[12, 3]],
    }
    steady = burn(read(wind=wind, **keys), 120)
    repeated = burn(read(wind=[wind | {"minute": 7 * step} for step in range(12)], **keys), 120)
    assert np.isfinite(steady.arrival).sum() > 20
    np.testing.assert_allclose(repeated.arrival, steady.arrival, rtol=0.02)


def test_the_fire_under_two_winds_is_the_sum_of_their_ellipses():
    winds = [{"speed": 2, "from": "west"}, {"minute": 40, "speed": 3, "from": 200}]
    problem = read(61, wind=winds, ignitions=[[50, 10]])
    burned = (np.argwhere(np.isfinite(burn(problem, 65).arrival)) - (50, 10)) * 10
    for angle in np.radians(np.arange(0, 360, 30)):
        way = np.sin(angle), np.cos(angle)
        reach = sum(
            Behaviour.of(problem, at).front((5, 5), way)[0] * span for at, span in ((0, 40), (40, 25))
        )
        assert 0.95 * reach - 15 <= (burned @ way).max() <= reach + 1e-6


def test_a_run_keeps_its_progress_through_a_change():
    problem = read(fuel="TL3", wind=[{"speed": 0}, {"minute": 20, "speed": 3, "from": "west"}])
    calm, windy = (Behaviour.of(problem, minute).cells[1, 1] for minute in (0, 20))
    assert calm[ECCENTRICITY] == 0 < 20 * calm[RATE] < 10
    assert burn(problem, 400).arrival[1, 2] == pytest.approx(20 + (10 - 20 * calm[RATE]) / windy[RATE])


def test_the_leaders_forecast_follows_the_wind():
    winds = [{"speed": 1, "from": "west"}, {"minute": 30, "speed": 2, "from": "east"}]
    problem = read(15, fuel="TL8", wind=winds, ignitions=[[7, 7]], team={"start": [0, 0]})
    known = FireMap(problem, PocketMap(problem, 32))
    known.marks[7, 7] = BURNING
    for now, heading in ((0, 1), (31, -1)):
        expected = forecast(problem, known, Window.holding((7, 7)), now, Budget())
        np.testing.assert_allclose(expected.due + now, burn(problem, now + 480).arrival)
        assert expected.heading == pytest.approx((0, heading), abs=1e-9)
