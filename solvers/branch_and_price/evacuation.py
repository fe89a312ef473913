"""Branch-and-price for an evacuation. Trucks never meet, so any routes can be driven."""

from collections.abc import Iterator, Sequence

from ...core.budget import Budget, OutOfBudgetError
from ...core.claims import Claim, Options, Outcome, Score
from ...domains.evacuation.task import FAR, EvacuationTask, Tours, Visit
from ..routing.annealing import Annealer
from ..routing.columns import Column, Stop
from ..routing.evacuation.model import EvacuationModel
from ..routing.pricing import NgRoutePricing
from .problem import Problem
from .proof import without_steps
from .search import BranchAndPrice

_WORTH_DIVING = 200  # trucks x groups; below it the tree is small enough to find its own plans

_Fleet = tuple[tuple[Visit, int, int], ...]  # by truck: its last stop, its load and its capacity


def solve(task: EvacuationTask, options: Options, budget: Budget) -> Claim[Tours]:
    try:
        problem = Evacuation(task, options, budget)
        if problem.least_length([]) > (FAR - 1 if options.horizon is None else options.horizon):
            proof = "A truck cannot reach a shelter, even with nobody to fetch."
            return Claim(
                Outcome.INFEASIBLE, nodes=0, columns=0, proof=proof, certificate=without_steps(options)
            )
    except OutOfBudgetError as stop:
        return Claim(Outcome.UNKNOWN, nodes=0, columns=0, reason=str(stop))
    dives = len(task.trucks) * len(task.people) >= _WORTH_DIVING
    return BranchAndPrice[Tours](problem, options, budget).run(dives=dives)


class Evacuation(EvacuationModel, Problem[Tours]):
    def __init__(self, task: EvacuationTask, options: Options, budget: Budget) -> None:
        super().__init__(task, budget)
        self._budget, self.annealer = budget, Annealer(self, options, budget)
        self.pricing = NgRoutePricing(self, options.cores, budget)

    def score(self, plan: Tours) -> Score:
        return self.task.score(plan)

    def settle(self, stops: Sequence[Stop], horizon: int | None) -> Tours | None:
        """Only trucks that never wait are tried: a timetable that needs a wait is beaten by a sooner one."""
        in_order = sorted(stops, key=lambda stop: stop[1])
        classes = [number for number, count in enumerate(self.fleet) for _ in range(count)]
        if (trucks := self._trucks_for(in_order, classes)) is None:
            return None
        shares = list(zip(trucks, in_order, strict=True))
        plan = self.quick_plan(
            [Column(own, tuple(s for by, s in shares if by == truck)) for truck, own in enumerate(classes)]
        )
        assert plan is not None
        return plan

    def witness(self, stops: Sequence[Stop], horizon: int | None, budget: Budget) -> list[dict[str, object]]:
        return [{"timetable": "undrivable"}]

    def _trucks_for(self, stops: Sequence[Stop], classes: list[int]) -> list[int] | None:
        """Depth first, in the order of time."""
        start = tuple(
            ((self.classes[c].start, self.classes[c].ready), 0, self.capacities[c]) for c in classes
        )
        stack: list[tuple[_Fleet, list[int]]] = [(start, [])]
        seen: set[_Fleet] = set()
        while stack:
            self._budget.check()
            fleet, chosen = stack.pop()
            if len(chosen) == len(stops):
                return chosen
            for truck, following in self._making(stops[len(chosen)], fleet):
                if (alike := tuple(sorted(following))) not in seen:
                    seen.add(alike)
                    stack.append((following, [*chosen, truck]))
        return None

    def _making(self, stop: Stop, fleet: _Fleet) -> Iterator[tuple[int, _Fleet]]:
        group, turn = stop
        for truck, (at, load, capacity) in enumerate(fleet):
            if load and self.unloading_first(*at, group)[0] == turn:
                load = 0
            elif self.legs.arrival(*at, group) != turn:
                continue
            if self.packing.fits(load := load + self.demands[group], capacity):
                yield truck, (*fleet[:truck], (stop, load, capacity), *fleet[truck + 1 :])
