"""Lays out roads that have no coordinates, so that distances on the page follow driving times."""

from collections import Counter

import numpy as np

from ....adapters.kernel import Floats
from ....domains.evacuation.geography import Geography, Position
from ....domains.evacuation.rules import EvacuationProblem

_MOST_PLACES, _MOST_ROADS = 40, 80
_ROUNDS = 300
_BEND = 0.16  # of its length, for a second road between the same places


def schematic(problem: EvacuationProblem) -> Geography | None:
    """None if there is too much to read."""
    if len(problem.places) > _MOST_PLACES or not 0 < len(problem.roads) <= _MOST_ROADS:
        return None
    return laid_out(problem, _stress_majorization(_distances(problem)))


def laid_out(problem: EvacuationProblem, points: Floats, points_per_road: int = 13) -> Geography:
    """With a point for each place."""
    places = {name: (float(x), float(y)) for name, (x, y) in zip(problem.places, points, strict=True)}
    lines, drawn = [], Counter[frozenset[str]]()
    along = np.linspace(0, 1, points_per_road)[:, None]
    for road in problem.roads:
        start, end, ends = np.array(places[road.start]), np.array(places[road.end]), frozenset(road[:2])
        side = (end - start)[::-1] * (1, -1) * (1 if road.start < road.end else -1)
        bend = _BEND * ((drawn[ends] + 1) // 2) * (-1) ** drawn[ends]
        lines.append(start + along * (end - start) + 4 * along * (1 - along) * bend * side)
        drawn[ends] += 1
    return Geography(
        crs=None,
        places=places,
        lines=lines,
        groups=[Position(places[group.at]) for group in problem.groups],
        trucks=[Position(places[truck.at]) for truck in problem.trucks],
        shelters=[Position(places[shelter.at]) for shelter in problem.shelters],
    )


def _distances(problem: EvacuationProblem) -> Floats:
    """Floyd-Warshall. Every road is lengthened, so that a short one still has room for its label."""
    count, longest = len(problem.places), max(road.milliseconds for road in problem.roads) or 1
    distances = np.full((count, count), np.inf)
    for road in problem.roads:
        start, end = problem.places[road.start], problem.places[road.end]
        length = min(distances[start, end], 1 + road.milliseconds / longest)
        distances[start, end] = distances[end, start] = length
    np.fill_diagonal(distances, 0)
    for via in range(count):
        distances = np.minimum(distances, distances[:, [via]] + distances[[via], :])
    return np.where(np.isinf(distances), distances[np.isfinite(distances)].max() + 1, distances)


def _stress_majorization(distances: Floats) -> Floats:
    """SMACOF, from classical scaling."""
    count = len(distances)
    centring = np.eye(count) - 1 / count
    values, vectors = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
    points = np.random.default_rng(0).normal(0, 0.05, (count, 2))  # parts places that would coincide
    points += vectors[:, :-3:-1] * np.sqrt(np.abs(values[:-3:-1]))
    for _ in range(_ROUNDS):
        apart = np.linalg.norm(points[:, None] - points, axis=2)
        ratios = distances / np.maximum(apart, 1e-9)
        points = (np.diag(ratios.sum(axis=1)) - ratios) @ points / count
    return points
