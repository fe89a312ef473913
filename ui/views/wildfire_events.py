"""What happened in a simulated fire, in plain words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ...domains.wildfire.outcome import SimulationResult
from .text import counted

if TYPE_CHECKING:
    from ...domains.wildfire.rules import WildfireProblem

_MESSAGES = {
    "REPORT": "agent {sender} notes a fire near {cell}",
    "HELD": "agent {sender} counts the fire near {cell} as held",
    "GOTO": "first order to move: agent {sender} sends agent {receiver} to {cell}",
    "FORM": "first to be ready for work: agent {sender}, at {cell}",
    "PLACE": "first order to dig: agent {sender} has agent {receiver} build line from {cell}",
    "UNREACHABLE": "first dead end: agent {sender} finds no way to {cell}",
    "WITHDRAW": "first retreat: flames keep agent {sender} from {cell}",
    "HANDOVER": "first change of leader: agent {sender} hands the fire map and the roll to agent {receiver}",
}


class Event(NamedTuple):
    minute: float
    text: str
    is_grave: bool = False  # a caption has room for few events, but leaves out none of these


def events_of(problem: "WildfireProblem", result: SimulationResult) -> list[Event]:
    return sorted(_events(problem, result), key=lambda event: event.minute)


def _events(problem: "WildfireProblem", result: SimulationResult) -> Iterator[Event]:
    """Ignitions, deaths, new leaders, the leader's notes, and the first message of each kind."""
    for ignition in problem.ignitions:
        if ignition.minute <= result.minutes:
            more = f" and {counted(count - 1, 'more cell')}" if (count := len(ignition.cells)) > 1 else ""
            yield Event(ignition.minute, f"ignition at {problem.terrain.to_raster(ignition.cell)}{more}")
    for weather in problem.weather.later:
        if weather.since <= result.minutes:
            yield Event(weather.since, weather.wind_in_words)
    for agent in result.agents:
        if agent["died"] is not None:
            yield Event(agent["died"], f"agent {agent['number']} dies at {tuple(agent['route'][-1])}", True)
    for agent in result.agents[1:]:
        if agent["led_from"] is not None:
            yield Event(agent["led_from"], f"agent {agent['number']} takes over as leader", True)
    seen = {"POS"}  # sent all the time
    for message in result.messages:
        kind, sender, receiver = message["kind"], message["sender"], message["receiver"]
        if kind in seen:
            continue
        if kind not in ("REPORT", "HELD"):  # each of those is about another fire
            seen.add(kind)
        text = _MESSAGES[kind].format(sender=sender, receiver=receiver, cell=tuple(message["cell"] or ()))
        yield Event(message["minute"], text)
