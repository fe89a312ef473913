"""Runs a fire and its team minute by minute, beside the same fire left alone."""

import sys
from collections.abc import Mapping

import numpy as np

from ...adapters.kernel import Floats
from ...core.budget import Budget, OutOfBudgetError, Progress
from ...core.terrain import Terrain
from .fire.behaviour import Behaviour
from .fire.spread import Fire
from .record import Record
from .rules import Ignition, Weather, WildfireProblem
from .team.loop import MessageLoop
from .team.marks import update_marks
from .team.routing import Router, is_joined
from .team.windows import Window


def run(problem: WildfireProblem, routers: Mapping[str, Router], seed: int, budget: Budget) -> Record:
    """Until no more can ignite, or the scenario's minutes are up. Out of budget, it gives the run so far."""
    fire = Fire(problem, Behaviour.of(problem), budget)
    unfought = Fire(problem, fire.behaviour, budget) if problem.team else fire
    team = MessageLoop(problem, problem.team, fire, routers, seed, budget) if problem.team else None
    stopped_early = False
    try:
        _play(problem.minutes, fire, unfought, team, budget)
    except OutOfBudgetError:
        stopped_early = True
    ending = "stopped early" if stopped_early else _ending(fire)
    return Record(
        contained=ending in ("contained", "burned out"),
        ending=ending,
        minutes=float(fire.minute),
        stopped_early=stopped_early,
        arrival=fire.arrival,
        burned_out=fire.burned_out(),
        line_built=fire.line_built,
        unfought_arrival=unfought.arrival,
        agents=tuple(agent.record() for agent in team.agents) if team else (),
        messages=tuple(team.log.messages) if team else (),
    )


def left_to_burn(problem: WildfireProblem, budget: Budget) -> Floats:
    """Each cell's minute of arrival, with no team and whatever the scenario's minutes."""
    fire = Fire(problem, Behaviour.of(problem), budget)
    fire.advance(sys.float_info.max)
    return fire.arrival


def _play(minutes: int, fire: Fire, unfought: Fire, team: MessageLoop | None, budget: Budget) -> None:
    fire.advance(0.0)
    for now in map(float, range(minutes)):
        budget.check()
        budget.report(Progress("simulating", share_done=now / minutes))
        if team:
            team.talk(now)
        unfought.advance(now + 1)
        fire.advance(now + 1)
        if team:
            team.act(now, now + 1)
        if fire.is_stopped:
            break
    if team:
        team.report(fire.minute)
        unfought.advance(minutes)


def _ending(fire: Fire) -> str:
    if fire.has_reached_the_edge:
        return "reached the edge"
    if not fire.is_stopped:
        return "still spreading"
    return "contained" if np.isfinite(fire.line_built).any() else "burned out"


def warm_up() -> None:
    """Run each kernel once."""
    shape = (64, 64)
    problem = WildfireProblem(
        terrain=Terrain(heights=np.zeros(shape), cell_widths=np.ones(shape[0]), cell_height=1.0),
        fuel=np.ones(shape, np.int16),
        impassable=np.zeros(shape, np.bool_),
        weather=Weather(),
        ignitions=(Ignition((0, 0)),),
        team=None,
        minutes=1,
    )
    fire = Fire(problem, Behaviour.of(problem), Budget())
    fire.advance(1.0)
    update_marks(np.zeros(shape, np.int8), Window.holding((0, 0)), fire, 1.0, 1.0, Budget())
    is_joined(problem.impassable, (0, 0), (0, 1), Budget())
