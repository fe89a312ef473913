"""Seeded towns at the stated limits, each under a moving fire."""

import csv
import json
import math
import os
import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from measure import Answer

import emberplan
from emberplan.domains.evacuation.rules import MAX_GROUPS, MAX_TRUCKS

REAL = {"paradise": "places/paradise.yaml", "maldon": "maldon/maldon.yaml"}
_BLOCK, _SPEED = 100, 30 / 3.6  # metres, and metres a second
_METRES_A_DEGREE = 111_320
_FIRE_MINUTES, _PERIMETERS = 240, 12

Point = tuple[float, float]


class Town(NamedTuple):
    roads: str  # a real town's name, or the suffix of a grid's file
    side: int = 0  # of a grid; 500 junctions make 499,000 roads
    groups: int = MAX_GROUPS
    trucks: int = MAX_TRUCKS
    turn_seconds: int = 60


TOWNS = {
    "paradise": Town("paradise"),
    "paradise-5s": Town("paradise", turn_seconds=5),
    "maldon": Town("maldon"),
    "maldon-5s": Town("maldon", turn_seconds=5),
    "grid": Town(".csv", 70),
    "grid-5s": Town(".csv", 70, turn_seconds=5),
    "county-csv": Town(".csv", 500, 60, 8),
    "county-geojson": Town(".geojson", 500, 60, 8),
    "county-gpkg": Town(".gpkg", 500, 60, 8),
    "county-full": Town(".gpkg", 500),
}


def write_town(name: str, folder: str, seed: int) -> Answer:
    """The note is its path. It has a process of its own, as a child's peak memory starts at its parent's."""
    roads, side, *size = TOWNS[name]
    Path(folder).mkdir(parents=True, exist_ok=True)
    if roads in REAL:
        source = Path(os.environ["EMBERPLAN_REFERENCE_DATA"], "evacuation", REAL[roads]).resolve()
        return Answer("written", note=str(_real_town(Path(folder), source, *size, seed)))
    return Answer("written", note=str(_grid_town(Path(folder), side, roads, *size, seed)))


def _real_town(folder: Path, source: Path, groups: int, trucks: int, turn_seconds: int, seed: int) -> Path:
    """The roads, fire and shelters of `source`. New people and trucks stand at junctions near its own."""
    dice, scenario = random.Random(seed), emberplan.load(source)
    keys, geography = dict(scenario.written), scenario.problem.geography
    near = [one.point for one in geography.groups]
    spots = [point for point in geography.places.values() if min(math.dist(point, p) for p in near) < 0.02]
    keys["roads"] = str(source.parent / keys["roads"])
    keys["fire"] = keys["fire"] | {"file": str(source.parent / keys["fire"]["file"])}
    keys["shelters"] = [{"lon": lon, "lat": lat} for (lon, lat), *_ in geography.shelters]
    places = [{"lon": lon, "lat": lat} for lon, lat in dice.choices(spots, k=groups + 1 + trucks // 10)]
    return _scenario(folder, keys | {"snap_limit": 5000}, places, groups, trucks, turn_seconds, dice)


def _grid_town(
    folder: Path, side: int, suffix: str, groups: int, trucks: int, turn_seconds: int, seed: int
) -> Path:
    """Crooked blocks of 100 m. A fire spreads from the west, over two thirds of the way to the shelters."""
    dice, roads = random.Random(seed), folder / f"roads{suffix}"
    points = [
        (_BLOCK * (column + dice.uniform(-0.3, 0.3)), _BLOCK * (row + dice.uniform(-0.3, 0.3)))
        for row in range(side)
        for column in range(side)
    ]
    streets = [(one, one + 1) for one in range(side * side) if (one + 1) % side]
    streets += [(one, one + side) for one in range(side * side - side)]
    width = _BLOCK * side
    origin, pace = (-width / 6, width / 2), width * 5 / 6 / _FIRE_MINUTES  # metres a minute
    spots = dice.choices(range(len(points)), k=groups + 1 + trucks // 10)
    havens = [side * (side * quarter // 4) + side - 1 for quarter in (1, 2, 3)]
    if suffix == ".csv":
        burns = [math.dist(point, origin) / pace for point in points]
        with roads.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(_road_rows(streets, points, burns))
        places: list[dict[str, Any]] = [{"at": f"j{spot}"} for spot in spots]
        for place, spot in zip(places[:groups], spots, strict=False):
            place["deadline"] = int(burns[spot] * 60 / turn_seconds) if burns[spot] < _FIRE_MINUTES else ""
        keys: dict[str, Any] = {"shelters": [f"j{haven}" for haven in havens]}
    else:
        lines = (("LineString", [_degrees(points[end]) for end in street], {}) for street in streets)
        _write_layer(roads, lines)
        _write_layer(folder / "fire.geojson", _perimeters(origin, pace))
        places = [dict(zip(("lon", "lat"), _degrees(points[spot]), strict=True)) for spot in spots]
        keys = {
            "shelters": [dict(zip(("lon", "lat"), _degrees(points[one]), strict=True)) for one in havens],
            "fire": {"file": "fire.geojson", "unit": "minutes"},
            "clearance": 50,
        }
    return _scenario(folder, keys | {"roads": roads.name}, places, groups, trucks, turn_seconds, dice)


def _scenario(
    folder: Path,
    keys: dict[str, Any],
    places: Sequence[dict[str, Any]],
    groups: int,
    trucks: int,
    turn_seconds: int,
    dice: random.Random,
) -> Path:
    """The first of `places` are the groups', and the others are depots."""
    people = [
        one | {"count": dice.randint(1, 4), "priority": dice.choice((1, 1, 3))} for one in places[:groups]
    ]
    with (folder / "people.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, people[0])
        table.writeheader()
        table.writerows(people)
    depots = [place.get("at", place) for place in places[groups:]]
    keys = keys | {
        "kind": "evacuation",
        "people": "people.csv",
        "trucks": [{"at": dice.choice(depots), "seats": dice.choice((8, 8, 12))} for _ in range(trucks)],
        "turn_seconds": turn_seconds,
        "boarding": math.ceil(120 / turn_seconds),
        "unloading": math.ceil(120 / turn_seconds),
    }
    (folder / "town.yaml").write_text(json.dumps(keys, indent=1), encoding="utf-8")
    return folder / "town.yaml"


def _road_rows(
    streets: Iterable[tuple[int, int]], points: Sequence[Point], burns: Sequence[float]
) -> Iterator[tuple[object, ...]]:
    yield "from", "to", "seconds", "closes"
    for start, end in streets:
        seconds, minute = math.dist(points[start], points[end]) / _SPEED, min(burns[start], burns[end])
        yield f"j{start}", f"j{end}", f"{seconds:.1f}", int(60 * minute) if minute < _FIRE_MINUTES else ""


def _perimeters(origin: Point, pace: float) -> Iterator[tuple[str, object, dict[str, int]]]:
    for minute in range(_FIRE_MINUTES, 0, -_FIRE_MINUTES // _PERIMETERS):
        angles, radius = (math.tau * (step % 360) / 360 for step in range(361)), pace * minute
        ring = [(origin[0] + radius * math.cos(one), origin[1] + radius * math.sin(one)) for one in angles]
        yield "Polygon", [list(map(_degrees, ring))], {"time": minute}


def _degrees(point: Point) -> Point:
    """On the equator, at 30 degrees east."""
    return round(30 + point[0] / _METRES_A_DEGREE, 7), round(point[1] / _METRES_A_DEGREE, 7)


def _write_layer(path: Path, shapes: Iterable[tuple[str, object, dict[str, int]]]) -> None:
    features = [
        {"type": "Feature", "properties": fields, "geometry": {"type": kind, "coordinates": points}}
        for kind, points, fields in shapes
    ]
    geojson = path.with_suffix(".geojson")
    geojson.write_text(json.dumps({"type": "FeatureCollection", "features": features}), encoding="utf-8")
    if path != geojson:
        from pyogrio import raw

        layer, _, geometries, _ = raw.read(geojson)
        raw.write(path, geometries, [], [], geometry_type=layer["geometry_type"], crs=layer["crs"])
        geojson.unlink()
