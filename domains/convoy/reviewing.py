"""The beginnings of somebody's sorting plan, and how a better plan differs from it."""

from contextlib import suppress
from itertools import islice, takewhile

from ...core.errors import IllegalPlanError
from .referee import Frame, replay
from .rules import ConvoyProblem, Plan


class ConvoyOpenings:
    def __init__(self, problem: ConvoyProblem, plan: Plan, horizon: int | None) -> None:
        self._problem, self._plan = problem, plan
        self._frames: list[Frame] = []
        with suppress(IllegalPlanError):
            for frame in replay(problem, plan, horizon):
                self._frames.append(frame)
        self.legal_turns = len(self._frames) - 1

    def after(self, turn: int) -> Frame:
        return self._frames[turn]

    def completed(self, turn: int, solution: Plan) -> Plan:
        return (*self._plan[:turn], *solution)

    def turns_shared_with(self, other: Plan) -> int:
        pairs = zip(self._plan[: self.legal_turns], other, strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

    def smaller_changes(self, turn: int, better: Plan) -> list[Plan]:
        return []

    def advice(self, turn: int, better: Plan) -> str:
        if len(better) < turn:
            return "the trucks are sorted, so the plan should stop"
        move = next(islice(replay(self._problem, better), turn, None))
        own = f", not truck {self._plan[turn - 1]}" if turn <= len(self._plan) else ""
        return f"truck {move.truck} should drive {move.direction}{own}"
