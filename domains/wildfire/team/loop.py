"""The message loop. In each tick everyone reports, the leader answers, and then everyone acts."""

from collections.abc import Mapping

from ....core.budget import Budget
from ...dice import Dice
from ..fire.spread import Fire
from ..rules import Team, WildfireProblem
from .agent import Agent
from .knowledge import Chart, FireMap, PocketMap
from .leader import Leader
from .messages import Log
from .routing import Navigator, Router
from .worker import Worker
from .world import World

_PACES = [percent / 100 for percent in range(85, 116)]  # an agent's walking speed, against the crew pace


class MessageLoop:
    def __init__(
        self,
        problem: WildfireProblem,
        team: Team,
        fire: Fire,
        routers: Mapping[str, Router],
        seed: int,
        budget: Budget,
    ) -> None:
        world, dice = World(problem, team, fire, budget), Dice(f"wildfire team {seed}")
        self._pocket = pocket = PocketMap(problem, team.pocket_size)
        self._unreported = sorted(problem.ignitions, key=lambda ignition: ignition.minute)
        self.log = Log()
        self._leader = Leader(problem, team, FireMap(problem, pocket), self.log, budget)
        first = Agent(0, team.leader, world, Chart(problem, pocket), dice.pick(_PACES))
        first.led_from = 0.0
        self._workers: dict[int, Worker] = {}
        for number, worker in enumerate(team.workers, start=1):
            navigator = Navigator(routers[worker.router], problem.terrain, dice.below(2**31), budget)
            self._workers[number] = Worker(
                number,
                worker.start,
                world,
                Chart(problem, pocket),
                dice.pick(_PACES),
                worker.router,
                navigator,
            )
        self.agents = [first, *self._workers.values()]
        self._living = self.agents

    def talk(self, now: float) -> None:
        if not self._living:
            return
        self.report(now)
        for order in self._leader.give_orders(now):
            self.log.add_order(now, order, self._leader.number)
            self._workers[order.receiver].obey(order, now)

    def report(self, now: float) -> None:
        """One who died in the last tick is heard once more."""
        leader = self._leader
        while self._living and self._unreported and self._unreported[0].minute <= now:
            for block in self._pocket.blocks_of(self._unreported.pop(0).cells):
                leader.hear_dispatch(block, now)
        for agent in self._living:
            for report in agent.report():
                if agent.number or leader.number:  # the first leader has no need to tell itself
                    self.log.add_report(now, report, leader.number)
                leader.hear(report, now)
        self._living = [agent for agent in self._living if agent.health]
        if leader.hand_over(now):
            self.agents[leader.number].led_from = float(now)

    def act(self, now: float, until: float) -> None:
        for agent in self._living:
            agent.act(now, until)
