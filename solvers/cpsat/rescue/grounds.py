"""Puts into words what a finished proof of the staged method rests on."""

from dataclasses import dataclass

from ....core.claims import Claim, ModelSize
from ....domains.rescue.task import Paths
from .bounds import Bounds, infeasible_claim
from .distances import FAR
from .gates import GatedTable


@dataclass(frozen=True)
class Grounds:
    table: GatedTable
    longest_horizon: int  # of the models that proved something
    collisions_matter: bool

    def claim(self, bounds: Bounds, size: ModelSize | None) -> Claim[Paths]:
        if bounds.upper is None:
            horizon = self.table.most_turns if self._is_limited else self.longest_horizon
            return infeasible_claim(self.table, self._why_no_plan(), horizon, size)
        horizon = max(self.longest_horizon, bounds.upper.length)
        return bounds.optimal_claim(horizon, f"{self._reach(horizon)} {self._why_no_better()}", size)

    @property
    def _is_limited(self) -> bool:
        return self.table.most_turns != FAR

    def _reach(self, horizon: int) -> str:
        if horizon >= self.table.most_turns:
            return f"The models span the whole horizon of {self.table.most_turns} turn(s)."
        among = " that fits the horizon" if self._is_limited else ""
        return f"A lower bound on distress rules out a better plan of over {horizon} turn(s){among}."

    def _why_no_better(self) -> str:
        if self.collisions_matter:
            return "The cell-by-turn model then proved that collisions allow nothing better."
        if self.table.queues:
            return "The cell-by-turn plan meets a bound that ignores all collisions but the queues at gates."
        return "The cell-by-turn plan meets the best score that is possible even without collisions."

    def _why_no_plan(self) -> str:
        if self.collisions_matter:
            reach = "at this horizon" if self._is_limited else "even for a plan's first turns"
            return f"The cell-by-turn model has no solution {reach}."
        if self.table.queues:
            return "With no collisions but the queues at gates, no routes fetch everybody and exit in time."
        return "Even with collisions ignored, no routes fetch everybody and exit in time."
