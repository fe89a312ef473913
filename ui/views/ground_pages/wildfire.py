"""A wildfire run's page: the front, the line, the agents and the events, frame by frame."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.colors import to_hex
from numpy.typing import ArrayLike, NDArray

from ....domains.wildfire.outcome import SimulationResult
from ....domains.wildfire.record import AgentRecord, Record
from ....domains.wildfire.rules import WildfireProblem
from ..plots.figures import caption
from ..plots.fire_scene import BARE, BURNED_OUT, BURNING, IGNITION, LINE, ROUTE, Scene
from ..text import capitalised, counted
from ..wildfire_events import Event
from .fire_layers import fire_ground, fire_layers, unfought_outline
from .ground import ground_page, in_view

_MOST_FRAMES = 250  # a frame's number fits in a byte
_SHORT_RUN = 20  # minutes
_COLOURS = {
    "burning": BURNING,
    "burned_out": BURNED_OUT,
    "just_out": "#b83a10",  # since the last frame; a fast front is too thin to see without it
    "bare": BARE,
    "line": LINE["facecolor"],
    "track": ROUTE["color"],
    "ignition": IGNITION["color"],
}


def page(
    problem: WildfireProblem,
    record: Record,
    result: SimulationResult,
    facts: Iterable[tuple[str, str]],
    events: Sequence[Event],
) -> str:
    scene = Scene(problem, record, result.unfought_minutes)
    pace = _minutes_a_frame(record.minutes)
    minutes = np.minimum(np.arange(math.ceil(record.minutes / pace) + 1) * pace, record.minutes)
    minutes[-1] = record.minutes

    def frame_of(minute: float) -> int:
        """The first that shows it: one past the last for what never happened."""
        return int(np.searchsorted(minutes, minute))

    levels, tints = scene.bands()
    hectares = _counts(record.arrival, minutes) * problem.hectares_per_cell
    alone = _counts(record.unfought_arrival, minutes) * problem.hectares_per_cell
    dated = [(frame_of(min(event.minute, record.minutes)), event) for event in events]
    built = np.argwhere(record.line_built <= record.minutes)
    film = {
        "frame_name": "minute" if pace == 1 else "frame",
        "captions": list(_captions(record, minutes, hectares, dated)),
        "opens_at_end": True,
        "minutes": minutes.round(2).tolist(),
        "hectares": hectares.round(4).tolist(),
        "unfought_hectares": alone.round(4).tolist() if problem.team else None,
        "events": [(frame, round(event.minute, 1), event.text) for frame, event in dated],
        "colours": _COLOURS,
        "extent": _extent(scene),
        **fire_ground(scene),
        "layers": fire_layers(scene, minutes),
        "bands": {"minutes": levels.round(6).tolist(), "colours": [to_hex(tint) for tint in tints]},
        "unfought": {"label": scene.unfought_label, "path": unfought_outline(scene)}
        if problem.team
        else None,
        "line": [(frame_of(record.line_built[r, c]), *in_view(scene.relief, (r, c))) for r, c in built],
        "ignitions": [
            (frame_of(fire.minute), *in_view(scene.relief, fire.cell)) for fire in problem.ignitions
        ],
        "winds": [
            (frame_of(weather.since), weather.wind_in_words, weather.downwind if weather.wind_speed else None)
            for weather in (problem.weather, *problem.weather.later)
        ],
        "agents": [_agent(scene, agent, minutes) for agent in record.agents],
        "places": [
            {
                "name": caption(name),
                "cell": in_view(scene.relief, cell),
                "arrival": report["arrival"],
                "frame": None
                if report["arrival"] is None
                else frame_of(min(report["arrival"], record.minutes)),
            }
            for (name, cell), report in zip(problem.places, result.places, strict=True)
        ],
    }
    return ground_page(result.name, film, facts, "FireStage", ["front", "team", "fire"])


def _minutes_a_frame(minutes: float) -> float:
    if minutes < _SHORT_RUN:
        return 0.25
    return next(pace for pace in (1, 2, 5, 10, 20, 30, 60) if minutes <= pace * _MOST_FRAMES)


def _extent(scene: Scene) -> list[list[int]] | None:
    """The first and the last corner of what burned."""
    cells = np.argwhere(scene.burned[scene.part])
    return [cells.min(axis=0).tolist(), cells.max(axis=0).tolist()] if len(cells) else None


def _counts(moments: ArrayLike, minutes: NDArray[np.float64]) -> NDArray[np.int_]:
    """How many of these moments have come by each frame."""
    frames = np.searchsorted(minutes, np.ravel(moments))
    return np.bincount(frames, minlength=len(minutes))[: len(minutes)].cumsum()


def _captions(
    record: Record,
    minutes: NDArray[np.float64],
    hectares: NDArray[np.floating],
    events: Sequence[tuple[int, Event]],
) -> Iterator[str]:
    line = _counts(record.line_built, minutes)
    dead = _counts([agent.died for agent in record.agents if agent.died is not None], minutes)
    for frame, minute in enumerate(minutes):
        state = f"Minute {round(minute, 2):g}: {hectares[frame]:,.2f} ha burned"
        state += f", {counted(int(line[frame]), 'cell')} of line" if record.agents else ""
        state += f", {counted(int(dead[frame]), 'agent')} dead" if dead[frame] else ""
        news = [event for when, event in events if when == frame]
        told = [event for event in news if event.is_grave]
        told += [event for event in news if not event.is_grave][-1 if told else -2 :]
        yield ". ".join([state, *(capitalised(event.text) for event in told)]) + "."


def _agent(scene: Scene, agent: AgentRecord, minutes: NDArray[np.float64]) -> dict[str, Any]:
    """Its track holds a frame, a row and a column for each turn that it takes, and for each frame's end."""
    frames = np.searchsorted(minutes, [minute for minute, _ in agent.track])
    track = np.column_stack([frames, [in_view(scene.relief, cell) for _, cell in agent.track]])
    moves = np.diff(track, axis=0)
    is_kept = np.ones(len(track), bool)
    is_kept[1:-1] = (moves[1:] != moves[:-1]).any(axis=1) | (moves[1:, 0] > 0)
    led_from = agent.led_from if agent.number else 0.0
    return {
        "number": agent.number,
        "track": track[is_kept].tolist(),
        "leads_on": None if led_from is None else int(np.searchsorted(minutes, led_from)),
        "dies_on": None if agent.died is None else int(np.searchsorted(minutes, agent.died)),
    }
