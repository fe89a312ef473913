"""The fire, against Behave's figures and against the ellipse that it should grow."""

import csv
import math
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from emberplan.core.budget import Budget
from emberplan.core.terrain import Terrain
from emberplan.domains.wildfire.fire.behaviour import ECCENTRICITY, FLAME, RATE, Behaviour
from emberplan.domains.wildfire.fire.fuels import FUEL_MODELS
from emberplan.domains.wildfire.fire.spread import Fire
from emberplan.domains.wildfire.rules import Ignition, Moisture, Weather, WildfireProblem


def plane(model=1, size=3, slope=0.0, cell=(10.0, 10.0), **weather):
    """It rises to the east, and the fire starts in the middle."""
    heights = np.tile(np.arange(size) * cell[1] * slope, (size, 1))
    return WildfireProblem(
        terrain=Terrain(heights=heights, cell_widths=np.full(size, cell[1]), cell_height=cell[0]),
        fuel=np.full((size, size), model, np.int8),
        impassable=np.zeros((size, size), bool),
        weather=Weather(**weather),
        ignitions=(Ignition((size // 2, size // 2)),),
        team=None,
    )


def lit(problem):
    return Fire(problem, Behaviour.of(problem), Budget())


def burning(fire):
    return (fire.arrival <= fire.minute) & (fire.minute < fire.burned_out())


def reference(name):
    if not (folder := os.environ.get("EMBERPLAN_REFERENCE_DATA")):
        pytest.skip("EMBERPLAN_REFERENCE_DATA is not set")
    with Path(folder, "terrain", name).open(encoding="utf-8") as file:
        return [{key: float(value) for key, value in row.items()} for row in csv.DictReader(file)]


def test_short_grass_burns_as_behave_says():
    head = Behaviour.of(plane(slope=0.3, wind_speed=2, wind_from=270)).cells[1, 1]
    assert (head[RATE], head[FLAME]) == pytest.approx((30.491, 1.3795), rel=0.001)


def test_every_reference_head_fire():
    for row in reference("rothermel.csv"):
        moistures = (row[key] for key in ("m_1h", "m_10h", "m_100h", "m_herb", "m_woody"))
        moisture = Moisture(**dict(zip(Moisture.__annotations__, moistures, strict=True)))
        weather = {"wind_speed": row["midflame_wind_m_s"], "wind_from": 270, "moisture": moisture}
        free, limited = (
            Behaviour.of(
                plane(int(row["fuel_model"]), slope=row["slope_pct"] / 100, wind_limit=limit, **weather)
            )
            for limit in (False, True)
        )
        found = (free.cells[1, 1, RATE], free.cells[1, 1, FLAME], limited.cells[1, 1, RATE])
        assert found == pytest.approx(
            (row["ros_m_min"], row["flame_length_m"], row["ros_wind_limited_m_min"]), rel=0.001
        )


def test_the_fuel_models_are_behaves():
    for row in reference("fuel_models.csv"):
        model = FUEL_MODELS[int(row["fuel_model"])]
        loads = [value for key, value in row.items() if key.startswith("load")]
        expected = (row["depth_ft"], row["dead_extinction_moisture"], *loads, row["sav_1h_per_ft"])
        assert (
            model.depth,
            model.extinction,
            *model.dead_loads,
            *model.live_loads,
            model.fine_ratio,
        ) == expected


@pytest.mark.parametrize("speed", [0, 2, 5, 15])
@pytest.mark.parametrize(
    ("wind_from", "cell"), [*((b, (10, 10)) for b in (0, 3, 45, 112.5, 200, 283)), (30, (7, 10))]
)
def test_the_front_moves_at_the_head_rate_in_any_direction(speed, wind_from, cell):
    middle = 700 // min(cell) + 1
    fire = lit(plane(size=2 * middle + 1, cell=cell, wind_speed=speed, wind_from=wind_from))
    rate = fire.behaviour.cells[0, 0, RATE]
    fire.advance(690 / rate)
    rows, columns = np.nonzero(np.isfinite(fire.arrival))
    north, east = (middle - rows) * cell[0], (columns - middle) * cell[1]
    downwind = -north * math.cos(math.radians(wind_from)) - east * math.sin(math.radians(wind_from))
    assert 0.95 * 690 <= downwind.max() <= 690.001


def test_the_burn_is_the_ellipse_and_its_flanks_are_mild():
    fire = lit(plane(size=201, wind_speed=2, wind_from=270))
    rate, eccentricity, flame = fire.behaviour.cells[0, 0, [RATE, ECCENTRICITY, FLAME]]
    fire.advance(900 / rate)
    half_length = 900 / (1 + eccentricity)
    area = math.pi * half_length**2 * math.sqrt(1 - eccentricity**2)
    assert np.isfinite(fire.arrival).sum() * 100 == pytest.approx(area, rel=0.05)
    assert fire.flame[100, 150] == pytest.approx(flame)
    assert fire.behaviour.front((0, 0), (0, 1)) == pytest.approx((rate, flame))
    assert fire.flame[100, 98] == pytest.approx(fire.behaviour.front((0, 0), (0, -1))[1])
    assert fire.flame[100, 98] < fire.flame[85, 130] < 0.8 * flame


def test_wind_bearings_are_true_whatever_the_grid():
    turned, plain = (
        lit(plane(size=41, wind_speed=3, **wind)) for wind in ({"wind_from": 14, "grid_turn": -14}, {})
    )
    for fire in (turned, plain):
        fire.advance(3)
    assert turned.arrival == pytest.approx(plain.arrival)
    assert np.isfinite(plain.arrival[30, 20])


def test_fire_runs_uphill_and_wet_fuel_does_not_burn():
    fire = lit(plane(size=21, slope=0.4))
    fire.advance(500)
    assert fire.arrival[10, 15] < fire.arrival[15, 10] < fire.arrival[10, 5]
    assert fire.has_reached_the_edge
    wet = lit(plane(moisture=Moisture(dead_1h=0.2)))
    wet.advance(500)
    assert wet.is_stopped
    assert np.isinf(wet.arrival).all()


@pytest.mark.parametrize("has_gap", [False, True])
def test_a_diagonal_line_holds_even_when_built_after_rays_have_set_out(has_gap):
    fire = lit(plane(size=41, wind_speed=6, wind_from=263))
    fire.advance(0)
    rows, columns = np.indices((41, 41)) - 20
    steps = abs(rows) + abs(columns)
    assert not fire.build_line((20, 20))
    assert all(fire.build_line(tuple(cell)) for cell in np.argwhere(steps == 6)[has_gap:])
    assert not fire.is_stopped
    fire.advance(10_000)
    assert fire.is_stopped
    assert np.isfinite(fire.arrival[steps < 6]).all()
    assert np.isfinite(fire.arrival[steps > 6]).any() == fire.has_reached_the_edge == has_gap
    assert not burning(fire).any()


def test_only_the_edge_burns_and_a_later_ignition_waits_its_turn():
    problem = plane(size=41)
    fire = lit(replace(problem, ignitions=(Ignition((2, 2), 80), *problem.ignitions)))
    fire.advance(60)
    assert (burning(fire)[20, 20], burning(fire)[20, 28], fire.arrival[2, 2]) == (False, True, math.inf)
    fire.advance(81)
    assert fire.arrival[2, 2] == 80
