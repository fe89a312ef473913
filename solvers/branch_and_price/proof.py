"""Writes a tree down as the `proof` of a certificate, which docs/certificates.md specifies."""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from typing import Any, Generic, NamedTuple

import numpy as np

from ...core.budget import Budget, OutOfBudgetError
from ...core.claims import Options, Score
from ..routing.bounds import Bound
from ..routing.columns import LEFT_BEHIND, Stop
from ..routing.cuts import Counted, Cut
from ..routing.objective import UNITS
from ..routing.reduced_costs import FORBIDDEN
from ..routing.rooms import Placing
from ..routing.windows import Windows
from .incumbent import Forbidden
from .problem import Plan, Problem
from .stages import LostRow, Stage

Json = dict[str, Any]


class _Prices(NamedTuple):
    value: int
    horizon: int | None
    penalties: dict[Cut, int]
    keys: Json


class _Split(NamedTuple):
    value: int  # that the steps before it have proved
    keys: Json
    outside: "Branch"
    inside: "Branch"


class Branch:
    """What a node has inferred since its last split. Unless it `is_kept`, it notes nothing."""

    def __init__(self, stage: Stage, *, is_kept: bool) -> None:
        self.stage, self.is_kept = stage, is_kept
        self.steps: list[_Prices | _Split | Cut] = []

    def price(
        self, bound: Bound, horizon: int | None, narrowing: tuple[Windows, Windows] | None = None
    ) -> None:
        """A step that narrows nothing gives way to a next one with as good a bound and the same horizon."""
        if not self.is_kept:
            return
        keys: Json = {"prices": bound.prices.tolist(), "until": bound.until, "waits": bound.routes.waits}
        if bound.room_prices.any():
            keys["room"] = bound.room_prices.tolist()
        if narrowing and narrowing[1].sizes.any():
            before, after = narrowing
            keys["keep"] = [
                [person, _runs(np.flatnonzero(after.allowed[person]).tolist(), self.stage.objective.put_off)]
                for person in np.flatnonzero(after.sizes < before.sizes).tolist()
            ]
        match self.steps[-1:]:
            case [_Prices(value, own, _, known)] if (
                own == horizon and value <= bound.value and "keep" not in known
            ):
                self.steps.pop()
        penalties = {
            cut: amount for cut, amount in bound.penalties.items() if cut.counted is not Counted.HEADS
        }
        self.steps.append(_Prices(bound.value, horizon, penalties, keys))

    def split(self, stop: Stop, value: int) -> tuple["Branch", "Branch"]:
        """In the order of `Windows.split`."""
        return self._split({"split": stop[0], "turns": [0, stop[1]]}, value)

    def place(self, placing: Placing, value: int) -> tuple["Branch", "Branch"]:
        """In the order of `Rooms.split`."""
        return self._split({"split": placing[0], "shelter": placing[1]}, value)

    def _split(self, keys: Json, value: int) -> tuple["Branch", "Branch"]:
        if not self.is_kept:
            return self, self
        outside, inside = Branch(self.stage, is_kept=True), Branch(self.stage, is_kept=True)
        self.steps.append(_Split(value, keys, outside, inside))
        return outside, inside

    def close(self, cut: Cut) -> None:
        """Every timetable that is left has all the stops that this cut forbids."""
        if self.is_kept:
            self.steps.append(cut)


class ProofWriter(Generic[Plan]):
    def __init__(self, problem: Problem[Plan], optimum: Score | None, budget: Budget) -> None:
        """A lemma that outlasts the budget is left out, so that the checker finds a weaker claim."""
        self._problem, self._optimum, self._budget = problem, optimum, budget
        self._numbers: dict[Cut, int] = {}
        self._cuts: list[Json] = []
        self._lemmas: dict[Cut, list[Json]] = {}

    def proof(self, lost: Branch | None, distress: Branch | None, enough: int) -> Json:
        """Nothing is written below a node that has proved a cost of `enough` grains."""
        proof: Json = {"lost": self._steps(lost, None) if lost else []}
        self._numbers = {}  # the cuts' lemmas now hunt other rivals
        proof["distress"] = self._steps(distress, enough) if distress else []
        return proof | {"memory": self._problem.pricing.ng_sets.memory(), "cuts": self._cuts}

    def _steps(self, branch: Branch, enough: int | None) -> list[Json]:
        steps = []
        for step in branch.steps:
            if isinstance(step, _Prices):
                steps.append(self._prices(step, branch.stage))
            elif isinstance(step, Cut):
                steps += self._lemma(step, branch.stage)
            elif enough is None or step.value < enough:
                inside, outside = self._steps(step.inside, enough), self._steps(step.outside, enough)
                steps.append(step.keys | {"inside": inside, "outside": outside})
        return steps

    def _prices(self, step: _Prices, stage: Stage) -> Json:
        objective, amounts = stage.objective, step.penalties.items()
        prices, most = list(step.keys["prices"]), FORBIDDEN // (step.keys["until"] + 2)
        for cut, amount in amounts:  # the checker's row counts everybody
            for person, weight in cut.given_up.items() if isinstance(cut, LostRow) else ():
                prices[person] = min(prices[person] + amount * weight, most)
        return step.keys | {
            "prices": prices,
            "rate": str(Fraction(UNITS * self._problem.scale, objective.grains)),
            "loss": -objective.in_units(-stage.loss) + sum(amount for cut, amount in amounts if cut.weights),
            "penalties": [[self._number(cut, stage), amount] for cut, amount in amounts if not cut.weights],
        }

    def _number(self, cut: Cut, stage: Stage) -> int:
        if cut not in self._numbers:
            self._numbers[cut] = len(self._cuts)
            if isinstance(cut, Forbidden):
                sets = [[p, _runs([turn], stage.objective.put_off)] for p, turn in sorted(cut.stops)]
                self._cuts.append({"not_all": sets, "because": self._lemma(cut, stage)})
            else:
                self._cuts.append(cut.witness)
        return self._numbers[cut]

    def _lemma(self, cut: Cut, stage: Stage) -> list[Json]:
        assert isinstance(cut, Forbidden)
        hope, best, horizon = cut.hope, self._optimum, cut.horizon
        if hope:
            if not (best and (hope.lost, hope.cost) == (best.lost, best.cost) and hope < best):
                return []  # the windows alone show that it is no better
            horizon = best.length - 1
        if cut not in self._lemmas:
            stops = [stop for stop in sorted(cut.stops) if LEFT_BEHIND < stop[1] < stage.objective.put_off]
            with suppress(OutOfBudgetError):
                self._lemmas[cut] = self._problem.witness(stops, horizon, self._budget)
        return self._lemmas.get(cut, [])


def without_steps(options: Options) -> Json | None:
    """For what the checker sees by itself."""
    return {"lost": [], "distress": [], "memory": [], "cuts": []} if options.certify else None


def _runs(turns: Iterable[int], put_off: int) -> list[int | None]:
    """Ascending turns as a proof's set, in which `put_off` has no end."""
    members = dict.fromkeys(turns)
    runs: list[int | None] = [t for t in members for beside in (t - 1, t + 1) if beside not in members]
    return [*runs[:-1], None] if put_off in members else runs
