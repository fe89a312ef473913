"""A simulated fire as text, and the files that can be made of it."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ...adapters.outputs.result_files import write_text
from ...domains.wildfire.outcome import AgentReport, SimulationResult
from .plots.figures import check_plot_suffix
from .text import counted, facts, printable, table
from .wildfire_events import Event, events_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ...domains.wildfire.record import Record
    from ...domains.wildfire.rules import WildfireProblem

Writer = Callable[[SimulationResult, "Record"], None]

CAUTION = "A teaching and research model, not a tool for decisions on a live fire."
_MOST_EVENTS = 30


def result_lines(problem: "WildfireProblem", result: SimulationResult) -> Iterator[str]:
    yield from _event_lines(problem, result)
    if result.agents:
        rows = [["agent", "router", "arrived, min", "health", "notes"], *map(_agent_row, result.agents)]
        yield from table(rows, right={0, 2, 3})
        yield ""
    yield from _place_lines(result)
    yield from facts(_summary(problem, result))
    yield CAUTION


def _summary(problem: "WildfireProblem", result: SimulationResult) -> list[tuple[str, str]]:
    pairs = [("Scenario", f"{result.name}, seed {result.seed}"), ("Outcome", _outcome(result))]
    pairs += [("Burned", _area(result))]
    if problem.team:
        kinds = Counter(message["kind"] for message in result.messages)
        sent = ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common())
        pairs += [
            ("Team", _team(result)),
            ("Casualties", str(result.casualties)),
            ("Line built", f"{result.line_metres:,.0f} m, in {counted(len(result.line), 'cell')}"),
            ("Messages", f"{sent} (see --log)" if sent else "none"),
        ]
    return pairs


def log_lines(result: SimulationResult) -> Iterator[str]:
    rows = [["minute", "from", "to", "message", "cell", "note"]]
    for message in result.messages:
        people = (str(message["sender"]), str(message["receiver"]))
        rows.append(
            [_minute(message["minute"]), *people, message["kind"], _cell(message["cell"]), message["note"]]
        )
    yield from table(rows, right={0, 1, 2})
    yield ""


def _team(result: SimulationResult) -> str:
    return f"a leader and {counted(len(result.agents) - 1, 'worker')}, tactic {result.tactic}"


def _outcome(result: SimulationResult) -> str:
    minute = f"minute {_minute(result.minutes).removesuffix('.0')}"
    if result.contained:
        return f"{result.ending} at {minute}"
    if result.reason:
        return f"{result.ending} at {minute} ({result.reason})"
    return f"not contained by {minute}: {result.ending}"


def _area(result: SimulationResult) -> str:
    burned, unfought = result.burned_hectares, result.unfought_hectares
    if result.tactic is None:
        return f"{_hectares(burned)}, with no team"
    alone = f"{_hectares(unfought)} if left alone to minute {result.unfought_minutes:g}"
    text = f"{_hectares(burned)}, against {alone}"
    return f"{text} ({int(100 * (1 - burned / unfought))}% saved)" if burned < unfought else text


def plotter(file: Path, problem: "WildfireProblem") -> Writer:
    """Refuses a bad name now, before the run. So does `exporter`."""
    check_plot_suffix(file, also=(".gif", ".html"))

    def plot(result: SimulationResult, record: "Record") -> None:
        from .plots.fire_animation import animate_fire
        from .plots.fire_map import plot_fire

        draw = animate_fire if file.suffix.lower() == ".gif" else plot_fire
        draw(file, problem, record, result, _title(result))

    def write_page(result: SimulationResult, record: "Record") -> None:
        from .ground_pages.wildfire import page

        about = [pair for pair in _summary(problem, result) if pair[0] != "Messages"]
        events = events_of(problem, result)
        events.append(Event(record.minutes, _outcome(result)))
        write_text(file, page(problem, record, result, [*about, ("Caution", CAUTION)], events))

    return write_page if file.suffix.lower() == ".html" else plot


def figure_of(result: SimulationResult) -> "Figure":
    from .plots.fire_map import plot_fire

    return plot_fire(None, *result.require_run(), result, _title(result))


def _title(result: SimulationResult) -> list[str]:
    team = [f"{_team(result)}; casualties: {result.casualties}"] if result.agents else []
    return [_outcome(result), f"burned {_area(result)}", *team, CAUTION]


def exporter(file: Path, problem: "WildfireProblem") -> Writer:
    from ...domains.wildfire.exports import require_exportable, write_arrival

    require_exportable(file, problem.terrain)
    return lambda result, record: write_arrival(file, problem.terrain, record)


def _place_lines(result: SimulationResult) -> Iterator[str]:
    def when(minute: float | None, end: float) -> str:
        return f"not by {end:g}" if minute is None else _minute(minute)

    rows = [["place", "cell", "fire arrives, min", "if left alone", ""]]
    for place in result.places:
        fought = when(place["arrival"], result.minutes)
        unfought = when(place["unfought_arrival"], result.unfought_minutes)
        note = "" if place["has_fuel"] else "no fuel here, so this is for the cells beside it"
        rows.append([printable(place["name"]), _cell(place["cell"]), fought, unfought, note])
    if result.tactic is None:
        rows = [[*row[:3], "", row[4]] for row in rows]
    if result.places:
        yield from table(rows, right={2, 3})
        yield ""


def _event_lines(problem: "WildfireProblem", result: SimulationResult) -> Iterator[str]:
    events = events_of(problem, result)
    rows = [[_minute(minute), text] for minute, text, _ in events]
    if (hidden := len(rows) - _MOST_EVENTS) > 1:
        rows[_MOST_EVENTS // 2 : -_MOST_EVENTS // 2] = [["...", f"{hidden} more"]]
    yield from table([["minute", "event"], *rows], right={0})
    yield ""


def _agent_row(agent: AgentReport) -> list[str]:
    notes = ["first leader"] if agent["number"] == 0 else []
    if agent["number"] and agent["led_from"] is not None:
        notes.append(f"leader from minute {_minute(agent['led_from'])}")
    if agent["died"] is not None:
        notes.append(f"died at minute {_minute(agent['died'])}")
    arrived = "-" if agent["arrived"] is None else _minute(agent["arrived"])
    return [str(agent["number"]), agent["router"] or "-", arrived, f"{agent['health']:.0%}", "; ".join(notes)]


def _minute(minute: float) -> str:
    return f"{minute:.1f}"


def _cell(cell: list[int] | None) -> str:
    return "" if cell is None else str(tuple(cell))


def _hectares(area: float) -> str:
    return f"{area:,.2f} ha" if area >= 0.1 or not area else f"{area:.2g} ha"
