"""Each kind's scenario at a glance, before it is solved."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from .text import counted, counted_people

if TYPE_CHECKING:
    from ...core.terrain import Terrain
    from ...domains.convoy.rules import ConvoyProblem
    from ...domains.evacuation.rules import EvacuationProblem
    from ...domains.parking.rules import ParkingProblem
    from ...domains.rescue.rules import RescueProblem
    from ...domains.route.rules import RouteProblem
    from ...domains.wildfire.rules import WildfireProblem

# Larger ones would keep a notebook waiting for their picture.
_MOST_MAP_CELLS, _MOST_TERRAIN_CELLS, _MOST_ROADS = 64 * 64, 1_000_000, 5_000
_MOST_CONSTRAINTS = 10


class Outline(NamedTuple):
    facts: list[tuple[str, str]]
    lines: Sequence[str] = ()
    has_picture: bool = False  # that of a result with no plan


def rescue(problem: "RescueProblem") -> Outline:
    from .constraints import in_words

    facts = [("Map", f"{problem.height} x {problem.width}"), ("Trucks", str(len(problem.trucks)))]
    facts += [("People", str(len(problem.people)))]
    facts += [("Constraint", in_words(problem, each)) for each in problem.constraints[:_MOST_CONSTRAINTS]]
    if more := len(problem.constraints[_MOST_CONSTRAINTS:]):
        facts.append(("More constraints", f"{more:,}"))
    return Outline(facts, has_picture=problem.height * problem.width <= _MOST_MAP_CELLS)


def convoy(problem: "ConvoyProblem") -> Outline:
    from .convoy import start_and_goal

    return Outline([("Compound", f"{problem.height} x {problem.width}")], [*start_and_goal(problem)])


def parking(problem: "ParkingProblem") -> Outline:
    return Outline([("Lot", f"{problem.size:,} x {problem.size:,}"), ("CCVs", f"{problem.size:,}")])


def route(problem: "RouteProblem") -> Outline:
    terrain = problem.terrain
    ends = [("Start", str(terrain.to_raster(problem.start))), ("Goal", str(terrain.to_raster(problem.goal)))]
    return Outline([_ground(terrain), *ends], has_picture=terrain.heights.size <= _MOST_TERRAIN_CELLS)


def evacuation(problem: "EvacuationProblem") -> Outline:
    from ...domains.evacuation.assumptions import warnings_of
    from ...domains.evacuation.time_words import time_of, when
    from .evacuation import in_wheelchairs

    heads = counted_people(sum(group.size for group in problem.groups))
    heads += in_wheelchairs(sum(group.wheelchairs for group in problem.groups))
    trucks, shelters = str(len(problem.trucks)), str(len(problem.shelters))
    if places := sum(truck.wheelchairs for truck in problem.trucks):
        trucks += f", with {counted(places, 'wheelchair place')}"
    if late := [truck.ready for truck in problem.trucks if truck.ready]:
        trucks += f"; {len(late)} late, and all ready {when(problem, max(late))}"
    rooms = [shelter.capacity for shelter in problem.shelters if shelter.usable]
    if limits := [room for room in rooms if room is not None]:
        unlimited = len(rooms) - len(limits)
        shelters += f", with room for {sum(limits):,}" + f" and {unlimited:,} with no limit" * (unlimited > 0)
    facts = [
        ("Roads", f"{len(problem.roads):,}"),
        ("Groups", f"{len(problem.groups):,}, with {heads}"),
        ("Trucks", trucks),
        ("Shelters", shelters),
        *([("Fires", ", ".join(problem.binding.names))] if problem.binding else []),
        *[("Clock", f"{time_of(problem, 0)} on turn 0")] * (problem.clock is not None),
        *(("Warning", warning) for warning in warnings_of(problem, None)),
    ]
    return Outline(facts, has_picture=len(problem.roads) <= _MOST_ROADS)


def wildfire(problem: "WildfireProblem") -> Outline:
    team = f"a leader and {counted(len(problem.team.workers), 'worker')}" if problem.team else "none"
    facts = [
        _ground(problem.terrain),
        ("Weather", problem.weather.wind_in_words + " at first" * bool(problem.weather.later)),
        ("Ignitions", str(len(problem.ignitions))),
        ("Team", team),
        ("Longest run", counted(problem.minutes, "minute")),
    ]
    return Outline(facts + [("Places", f"{len(problem.places):,}")] * bool(problem.places))


def _ground(terrain: "Terrain") -> tuple[str, str]:
    return "Terrain", f"{terrain.rows:,} x {terrain.columns:,} cells of {terrain.cell_height:.4g} m"


OUTLINES: dict[str, Callable[[Any], Outline]] = {
    "rescue": rescue,
    "evacuation": evacuation,
    "convoy": convoy,
    "parking": parking,
    "route": route,
    "wildfire": wildfire,
}
