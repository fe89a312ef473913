"""Every solver reads the times that were derived from the fire, so the referee must derive them again."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import shapely

import emberplan
from emberplan.domains.evacuation.maps import deriving
from emberplan.domains.evacuation.maps.fire_check import derivation_faults


def layer(name, features):
    rows = [
        {"type": "Feature", "properties": own, "geometry": shape.__geo_interface__} for shape, own in features
    ]
    Path(name).write_text(json.dumps({"type": "FeatureCollection", "features": rows}))
    return {"file": name, "crs": "metres"}


def town(source, seed=0):
    """A fire spreads from the west over a grid of streets, and reaches the first of two shelters."""
    chance = np.random.default_rng(seed)
    corners = np.stack(np.meshgrid(np.arange(1000, 4001, 600), np.arange(1000, 2201, 600)), -1)
    corners = corners + chance.uniform(-90, 90, corners.shape).round()
    roads = layer(
        "roads.geojson", [(shapely.LineString(row), {}) for row in (*corners, *corners.swapaxes(0, 1))]
    )
    if source == "raster":
        minutes = np.hypot(*np.meshgrid(np.arange(16), np.arange(-7, 8))) * 9 + chance.integers(
            0, 9, (15, 16)
        )
        header = "ncols 16\nnrows 15\nxllcorner 50\nyllcorner 50\ncellsize 200\n"
        Path("fire.asc").write_text(header + "\n".join(" ".join(map(str, row)) for row in minutes.round()))
        fire = {"file": "fire.asc", "crs": "metres"}
    else:
        rings = [shapely.Point(200 + 250 * hour, 1600).buffer(300 + 650 * hour, 4) for hour in range(4)]
        rings[2] |= shapely.Point(2900, 1000).buffer(100)  # a spot fire
        fire = layer("fire.geojson", [(ring, {"t": 60 * hour}) for hour, ring in enumerate(rings)])
        fire |= {"time": "t"} | ({"between": "step"} if source == "steps" else {})
    places = [dict(zip("xy", (corners[1, column] + (130, 170)).tolist(), strict=True)) for column in range(6)]
    return {
        "kind": "evacuation",
        "roads": roads,
        "fire": fire | {"unit": "minutes"},
        **{"start": 10, "margin": 4, "clearance": [120, 0][seed % 2]},
        "people": [places[1], places[2] | {"deadline": 500}, places[5]],
        "trucks": [places[5]],
        "shelters": [places[2], places[5]],
    }


def with_each(part, change):
    def derive(true, problem, *rest):
        derived = true(problem, *rest)
        return replace(derived, **{part: tuple(map(change, getattr(derived, part)))})

    return derive


def misreading(**changes):
    return lambda true, problem, layout, evidence: true(problem, layout, replace(evidence, **changes))


def misreading_fires(change):
    return lambda true, problem, layout, evidence: true(
        problem, layout, replace(evidence, fires=change(evidence.fires))
    )


def deadlines(turns):
    return with_each("groups", lambda one: one._replace(deadline=one.deadline and one.deadline + turns))


def closings(minutes):
    return with_each("roads", lambda one: one._replace(closes=one.closes and one.closes + minutes * 60_000))


FAULTS = {
    "deadlines 36 minutes late": deadlines(36),
    "deadlines a little late": deadlines(2),
    "deadlines a little early": deadlines(-3),
    "deadlines forgotten": with_each("groups", lambda one: one._replace(deadline=None)),
    "a deadline from nowhere": with_each("groups", lambda one: one._replace(deadline=one.deadline or 999)),
    "closings late": closings(1),
    "closings early": closings(-2),
    "closings forgotten": with_each("roads", lambda one: one._replace(closes=None)),
    "a burning shelter kept": with_each("shelters", lambda one: one._replace(usable=True)),
    "a safe shelter dropped": with_each("shelters", lambda one: one._replace(usable=False)),
    "no margin": misreading(margin=0),
    "a later start": misreading_fires(lambda fires: [fires[0]._replace(start=14)]),
    "no clearance": misreading(clearance=0),
    "too much clearance": misreading(clearance=400),
}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def faults_of(scenario):
    problem = emberplan.load(scenario).problem
    return list(derivation_faults(problem, problem.geography, problem.geography.evidence))


def plant(monkeypatch, fault):
    true = deriving.on_the_map
    monkeypatch.setattr(deriving, "on_the_map", lambda *arguments: fault(true, *arguments))


@pytest.mark.parametrize("source", ["perimeters", "steps", "raster"])
@pytest.mark.parametrize("fault", FAULTS)
def test_the_referee_finds_a_fault_in_either_direction(monkeypatch, fault, source):
    plant(monkeypatch, FAULTS[fault])
    assert faults_of(town(source))


def test_a_fault_that_every_solver_reads_is_a_disagreement(monkeypatch):
    assert emberplan.check(town("perimeters")).verdict == "agree"
    plant(monkeypatch, deadlines(36))
    checked = emberplan.check(town("perimeters"))
    assert checked.verdict == "disagree"
    assert "deadline" in checked.reason


def test_perimeters_that_are_not_interpolated_are_a_fault(monkeypatch):
    def stepped(fires):
        return [fire._replace(forecast=replace(fire.forecast, is_stepped=True)) for fire in fires]

    plant(monkeypatch, misreading_fires(stepped))
    assert faults_of(town("perimeters"))


@pytest.mark.parametrize(
    "change",
    [
        lambda fires: fires[:1],
        lambda fires: fires[1:],
        lambda fires: [fires[0], fires[1]._replace(start=fires[0].start)],
    ],
    ids=["the second forgotten", "the first forgotten", "one start for both"],
)
def test_a_fault_with_one_of_several_fires_is_found(monkeypatch, change):
    scenario = town("raster") | {"start": "2024-08-09 14:10"}
    from_the_east = layer("east.geojson", [(shapely.box(3500, 0, 5000, 3000), {"time": 60})])
    scenario["fire"] = [
        scenario["fire"] | {"began": "2024-08-09 14:00"},
        from_the_east | {"unit": "minutes", "began": "2024-08-09 13:40"},
    ]
    scenario["shelters"][1] = scenario["shelters"][1] | {"refuge": True}
    assert faults_of(scenario) == []
    plant(monkeypatch, misreading_fires(change))
    assert faults_of(scenario)


@pytest.mark.parametrize("source", ["perimeters", "steps", "raster"])
@pytest.mark.parametrize("seed", range(4))
def test_a_true_derivation_has_no_fault(source, seed):
    assert faults_of(town(source, seed)) == []
