"""The beginnings of somebody's rescue plan, and how a better plan differs from it."""

from bisect import bisect_left
from itertools import takewhile, zip_longest

from ...core.errors import IllegalPlanError
from .compiler import CompiledRescue
from .opening import Opening
from .referee import require_legal_moves
from .rules import Plan
from .task import Paths

_VERBS = {"U": "go up", "D": "go down", "L": "go left", "R": "go right", "W": "wait"}


class RescueOpenings:
    def __init__(self, compiled: CompiledRescue, plan: Plan, horizon: int | None) -> None:
        """Raises IllegalPlanError if the plan is not even for these trucks."""
        self._compiled, self._plan, self._horizon = compiled, plan, horizon
        tracks = require_legal_moves(compiled.problem, plan, horizon, before_turn=0)
        turns = range(1, max(map(len, plan), default=0) + 1)
        is_broken = self._is_broken_by(len(turns))
        self.legal_turns = bisect_left(turns, True, key=self._is_broken_by) if is_broken else len(turns)
        self._paths = [
            [compiled.place_at[cell] for cell in tracks.cells_of(truck)] for truck in range(len(plan))
        ]

    def after(self, turn: int) -> Opening:
        return Opening(self._compiled.task, turn, [path[: turn + 1] for path in self._paths])

    def completed(self, turn: int, solution: Paths) -> Plan:
        # A corner may have two exits, so the plan keeps its own letters.
        pairs = zip(self._plan, self._compiled.plan_of(solution), strict=True)
        return tuple(own[:turn] + found[turn:] for own, found in pairs)

    def turns_shared_with(self, other: Plan) -> int:
        turns = zip(zip_longest(*self._plan), zip_longest(*other), strict=False)
        return min(self.legal_turns, sum(1 for _ in takewhile(lambda both: both[0] == both[1], turns)))

    def smaller_changes(self, turn: int, better: Plan) -> list[Plan]:
        trucks, own = self._differing(turn, better), [moves[:turn] for moves in self._plan]
        return [(*own[:at], better[at][:turn], *own[at + 1 :]) for at in trucks] if len(trucks) > 1 else []

    def advice(self, turn: int, better: Plan) -> str:
        return "; ".join(
            self._advice_to(truck, turn, better[truck]) for truck in self._differing(turn, better)
        )

    def _advice_to(self, truck: int, turn: int, moves: str) -> str:
        if len(moves) < turn:
            return f"truck {truck + 1} has exited, and should make no more moves"
        should = f"exit ({moves[-1]})" if len(moves) == turn else _VERBS[moves[turn - 1]]
        own = self._plan[truck][turn - 1 : turn]
        played = _VERBS.get(own, "")
        if should.startswith("go "):
            played = played.removeprefix("go ")
        return f"truck {truck + 1} should {should}" + f", not {played}" * bool(played)

    def _differing(self, turn: int, other: Plan) -> list[int]:
        return [truck for truck, moves in enumerate(self._plan) if moves[:turn] != other[truck][:turn]]

    def _is_broken_by(self, turn: int) -> bool:
        try:
            require_legal_moves(self._compiled.problem, self._plan, self._horizon, before_turn=turn + 1)
        except IllegalPlanError:
            return True
        return False
