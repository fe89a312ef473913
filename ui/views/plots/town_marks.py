"""Groups, trucks and shelters on a map. Numbered marks keep clear of each other, and point to their spots."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from ....adapters.kernel import Floats
from ....core.results import Result
from ....domains.evacuation.geography import Geography, Point
from ....domains.evacuation.rules import EvacuationProblem
from ....domains.evacuation.timetable import Day
from .evacuation_timeline import APART, BROKEN, GROUP, LEFT, RED, SHELTER, draw_mark, truck_colour
from .figures import GREY
from .town import HALO, Town
from .town_frame import stranded_in

START: dict[str, Any] = SHELTER | {"marker": "^", "markersize": 10}
STRANDED: dict[str, Any] = START | {"color": RED, "markeredgecolor": "white", "markersize": 13}
UNUSABLE: dict[str, Any] = SHELTER | {"color": RED, "markeredgecolor": "black"}

_MOST_NUMBERED = 100  # of a kind, on one map
_STEPS = np.mgrid[-40:41, -40:41].reshape(2, -1).T * APART / 4
_SHIFTS = _STEPS[np.argsort(np.hypot(*_STEPS.T), kind="stable")]  # points, the shortest first
_LETTER = 4.6  # points across


class Mark(NamedTuple):
    point: Point
    look: dict[str, Any]
    number: int | None = None
    flag: str = ""  # stands beside it, in red
    is_dot: bool = False  # small, unnumbered and just on its spot


def marks_of(
    problem: EvacuationProblem, result: Result, days: Sequence[Day], town: Town, close_up: Town | None
) -> list[Mark]:
    """The groups in the close-up are numbered only there. Of very many, only those left behind."""
    geography = town.geography
    groups = [*_groups(geography, result, days)]
    own = [one for one in groups if town.holds(one.point) and not (close_up and close_up.holds(one.point))]
    left = [one for one in own if one.look is LEFT]
    numbered = next(some for some in (own, left, []) if len(some) <= _MOST_NUMBERED)
    stranded = stranded_in(problem, days)
    starts = dict.fromkeys(one.point for at, one in enumerate(geography.trucks) if at not in stranded)
    marks = [
        *(
            Mark(one.point, SHELTER, at)
            if problem.shelters[at].usable
            else Mark(one.point, UNUSABLE, at, "unusable")
            for at, one in enumerate(geography.shelters)
        ),
        *(Mark(geography.trucks[at].point, STRANDED, flag=f"truck {at} stranded") for at in stranded),
        *_trucks_in_trouble(geography, days),
        *(one._replace(is_dot=one not in numbered) for one in groups),
        *(Mark(point, START, is_dot=len(starts) > _MOST_NUMBERED / 4) for point in starts),
    ]
    return [mark for mark in marks if town.holds(mark.point)]


def _groups(geography: Geography, result: Result, days: Sequence[Day]) -> Iterator[Mark]:
    """A mark for each pickup. A group that is lost on the way is crossed out where its truck stopped."""
    calls = [(truck, entry.call) for truck, day in enumerate(days) for entry in day]
    last_seen = [group.point for group in geography.groups]
    for truck, call in sorted(calls, key=lambda pair: pair[1].ends):
        if call.group is not None:
            yield Mark(last_seen[call.group], GROUP | {"color": truck_colour(truck)}, call.group)
            last_seen[call.group] = geography.places[days[truck][-1].call.place]
    for number, point in enumerate(last_seen):
        if not result.people:
            yield Mark(point, GROUP | {"color": GREY}, number)
        elif result.people[number]["truck"] is None:
            yield Mark(point, LEFT, flag=str(number))


def _trucks_in_trouble(geography: Geography, days: Sequence[Day]) -> Iterator[Mark]:
    for truck, day in enumerate(days):
        if day and (fate := {"breakdown": "broken down", "halt": "cut off"}.get(day[-1].noun)):
            yield Mark(geography.places[day[-1].call.place], BROKEN, flag=f"truck {truck} {fate}")


def draw_marks(axes: Axes, town: Town, marks: Sequence[Mark]) -> None:
    """The axes must have their final size, as marks are kept apart in points."""
    scale = axes.bbox.width * 72 / axes.figure.dpi / town.size[0]  # points in a metre
    reach, taken, leaders = town.size * scale / 2 - APART / 2, np.empty((0, 2)), []
    _draw_dots(axes, town, [mark for mark in marks if mark.is_dot])
    for mark in (mark for mark in marks if not mark.is_dot):
        spot = town.on_page(mark.point)
        body = np.array([(APART * step, 0) for step in range(1 + int(-(-len(mark.flag) * _LETTER // APART)))])
        free = _nearest_free((spot - town.centre) * scale, body, taken, reach)
        taken, there = np.vstack([taken, free + body]), town.centre + free / scale
        if np.hypot(*(there - spot)) * scale > APART / 2:
            leaders.append([spot, there])
        draw_mark(axes, there[0], there[1], mark.look, mark.number)
        if mark.flag:
            look: dict[str, Any] = {"color": RED, "fontsize": 7, "fontweight": "bold", "path_effects": HALO}
            axes.text(there[0] + 0.6 * APART / scale, there[1], mark.flag, va="center", zorder=7, **look)
    if leaders:
        axes.add_collection(
            LineCollection(leaders, colors="black", linewidths=0.5, zorder=5.6), autolim=False
        )
        axes.plot(*np.array(leaders)[:, 0].T, "o", color="black", markersize=1.8, zorder=5.6)


def _draw_dots(axes: Axes, town: Town, dots: Sequence[Mark]) -> None:
    by_look = defaultdict(list)
    for dot in dots:
        by_look[tuple(dot.look.items())].append(dot.point)
    for items, points in by_look.items():
        look = dict(items)
        small = {"markersize": 0.5 * look["markersize"], "markeredgewidth": 0.4}
        axes.plot(*town.on_page(points).T, zorder=5 + (look == LEFT) / 2, **look | small)


def _nearest_free(spot: Floats, body: Floats, taken: Floats, reach: Floats) -> Floats:
    """A mark and its flag are a row of discs. Where the map is full, it stays on its spot."""
    near = taken[(np.abs(taken - spot) < _SHIFTS.max() + APART + body.max()).all(axis=1)]
    for shifts in np.array_split(_SHIFTS, 40):
        discs = spot + shifts[:, None] + body
        is_clear = (np.linalg.norm(discs[:, :, None] - near, axis=3) >= APART).all(axis=(1, 2))
        if (is_free := is_clear & (np.abs(discs) <= reach).all(axis=(1, 2))).any():
            free: Floats = spot + shifts[is_free.argmax()]
            return free
    return spot
