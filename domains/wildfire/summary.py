"""From the record of a run to the figures that users see."""

import math

import numpy as np

from ...core.terrain import Cell, Terrain
from .outcome import AgentReport, MessageReport, PlaceReport, Run, SimulationResult
from .record import AgentRecord, Message, Minutes, Record
from .rules import NO_FUEL, WildfireProblem

_PLACES = 3


def summarise(
    problem: WildfireProblem, record: Record, *, name: str, kind: str, seed: int, reason: str | None
) -> SimulationResult:
    terrain, compared_at = problem.terrain, _minute_of_comparison(problem, record)
    line = np.argwhere(np.isfinite(record.line_built))
    line = line[np.argsort(record.line_built[tuple(line.T)], kind="stable")]
    burned = int(np.count_nonzero(record.arrival <= record.minutes))
    unfought = int(np.count_nonzero(record.unfought_arrival <= compared_at))
    return SimulationResult(
        name=name,
        kind=kind,
        seed=seed,
        tactic=problem.team.tactic if problem.team else None,
        contained=bool(record.contained),
        ending=record.ending,
        minutes=_rounded(record.minutes),
        reason=reason,
        burned_hectares=round(burned * problem.hectares_per_cell, 8),
        unfought_hectares=round(unfought * problem.hectares_per_cell, 8),
        unfought_minutes=_rounded(compared_at),
        casualties=sum(agent.died is not None for agent in record.agents),
        line_metres=_rounded(len(line) * math.sqrt(problem.cell_width * terrain.cell_height)),
        line=[_in_raster(terrain, cell) for cell in line.tolist()],
        agents=[_agent(terrain, agent) for agent in record.agents],
        messages=[_message(terrain, message) for message in record.messages],
        places=[_place(problem, record, compared_at, *place) for place in problem.places],
        run=Run(problem, record),
    )


def _minute_of_comparison(problem: WildfireProblem, record: Record) -> float:
    """A fire that is left burning is compared at that minute, lest an early end look like a saving."""
    is_burning = (record.arrival <= record.minutes) & (record.burned_out > record.minutes)
    is_over = record.contained or not (record.stopped_early or is_burning.any())
    return problem.minutes if is_over else record.minutes


def _place(
    problem: WildfireProblem, record: Record, compared_at: float, name: str, cell: Cell
) -> PlaceReport:
    """A house on bare ground never ignites, and would pass for safe with the fire all around it."""
    has_fuel = bool(problem.fuel[cell] != NO_FUEL)
    reach = 0 if has_fuel else 1
    around = tuple(slice(max(at - reach, 0), at + reach + 1) for at in cell)

    def first(arrival: Minutes, until: float) -> float | None:
        minute = arrival[around].min()
        return _rounded(minute) if minute <= until else None

    return PlaceReport(
        name=name,
        cell=_in_raster(problem.terrain, cell),
        has_fuel=has_fuel,
        arrival=first(record.arrival, record.minutes),
        unfought_arrival=first(record.unfought_arrival, compared_at),
    )


def _agent(terrain: Terrain, agent: AgentRecord) -> AgentReport:
    arrived, died, led_from = (
        None if minute is None else _rounded(minute) for minute in (agent.arrived, agent.died, agent.led_from)
    )
    return AgentReport(
        number=agent.number,
        router=agent.router,
        arrived=arrived,
        died=died,
        led_from=led_from,
        health=_rounded(agent.health),
        route=[_in_raster(terrain, cell) for _, cell in agent.track],
    )


def _message(terrain: Terrain, message: Message) -> MessageReport:
    return MessageReport(
        minute=_rounded(message.minute),
        sender=message.sender,
        receiver=message.receiver,
        kind=message.kind,
        cell=None if message.cell is None else _in_raster(terrain, message.cell),
        note=message.note,
    )


def _in_raster(terrain: Terrain, cell: tuple[int, int] | list[int]) -> list[int]:
    return list(terrain.to_raster((int(cell[0]), int(cell[1]))))


def _rounded(value: float) -> float:
    return round(float(value), _PLACES)
