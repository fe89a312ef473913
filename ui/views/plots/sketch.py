"""Lays out a network with no coordinates that is too large for a labelled schematic."""

from dataclasses import replace

import numpy as np

from ....adapters.kernel import Floats, Ints
from ....domains.evacuation.driving import RoadMap
from ....domains.evacuation.geography import Geography
from ....domains.evacuation.rules import MILLISECONDS, EvacuationProblem
from ..pace import current_pace
from .schematic import laid_out

_MOST_ROADS = 20_000
_PIVOTS, _ROUNDS = 40, 80
_PULL_OF_PIVOTS = 20  # each stands for the places around it


def sketch(problem: EvacuationProblem) -> Geography | None:
    """Pivot MDS, and then stress majorization over the roads and the pivots. None if that would be slow."""
    if len(problem.places) < 2 or len(problem.roads) > _MOST_ROADS or current_pace().interrupt.is_set():
        return None
    # Every road is lengthened, so that no two places coincide.
    extra = MILLISECONDS + int(np.median([road.milliseconds for road in problem.roads])) // 2
    roads = (
        one._replace(milliseconds=one.milliseconds + extra, closes=None, one_way=False)
        for one in problem.roads
    )
    eased = replace(problem, roads=tuple(roads), turn_seconds=1)
    road_map = RoadMap(eased)
    pivots, seconds = _far_apart_pivots(road_map)
    lengths = np.array([road.milliseconds / MILLISECONDS for road in eased.roads])
    points = _relaxed(_pivot_mds(pivots, seconds), road_map.ends, lengths, pivots, seconds)
    return laid_out(problem, points, points_per_road=3)


def _far_apart_pivots(road_map: RoadMap) -> tuple[list[int], Floats]:
    """And the seconds from each place (a row) to each of them."""
    places, pivots, columns = list(road_map.problem.places), list[int](), []
    nearest = np.full(len(places), np.inf)
    for _ in range(min(_PIVOTS, len(places))):
        pivots.append(int(nearest.argmax()))
        drives = road_map.leaving(places[pivots[-1]], 0)
        columns.append(np.array([drives.arrival_turn(place) for place in places], float))
        nearest = np.fmin(nearest, columns[-1])
    seconds = np.column_stack(columns)
    return pivots, np.nan_to_num(seconds, nan=np.nanmax(seconds) + 1)


def _pivot_mds(pivots: list[int], seconds: Floats) -> Floats:
    squares = seconds**2 - (seconds**2).mean(axis=0)
    vectors, values, _ = np.linalg.svd(squares - squares.mean(axis=1, keepdims=True), full_matrices=False)
    points: Floats = np.random.default_rng(0).normal(0, 1e-4, (len(seconds), 2))  # parts twin places
    points += vectors[:, :2] * np.sqrt(values[:2] / (values[0] or 1))
    return points * float(seconds.sum() / np.linalg.norm(points[:, None] - points[pivots], axis=2).sum())


def _relaxed(points: Floats, ends: Ints, lengths: Floats, pivots: list[int], seconds: Floats) -> Floats:
    count = len(points)
    moved = np.concatenate([ends, np.repeat(np.arange(count), len(pivots))])
    anchor = np.concatenate([ends.reshape(-1, 2)[:, ::-1].ravel(), np.tile(pivots, count)])
    wanted = np.concatenate([np.repeat(lengths, 2), seconds.ravel()])
    weights = np.maximum(wanted, 1) ** -2.0
    weights[len(ends) :] *= _PULL_OF_PIVOTS
    total, places = np.bincount(moved, weights), points @ np.array([1, 1j])
    for _ in range(_ROUNDS):
        if current_pace().interrupt.is_set():
            break
        apart = places[moved] - places[anchor]
        pulls = weights * (places[anchor] + wanted * apart / np.maximum(abs(apart), 1e-9))
        places = (places + (np.bincount(moved, pulls.real) + 1j * np.bincount(moved, pulls.imag)) / total) / 2
    return np.column_stack([places.real, places.imag])
