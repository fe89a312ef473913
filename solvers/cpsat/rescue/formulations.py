"""Seeks a plan on which a constraint's automaton and what it posts differ. To find none proves nothing."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise

from ortools.sat.python.cp_model import CpModel, LiteralT

from ....core.budget import Budget, OutOfBudgetError, Progress, TooLargeError
from ....core.claims import Options
from ....core.constraints import Mismatch
from ....domains.pickups import NEVER
from ....domains.rescue import distance_table
from ....domains.rescue.task import Paths, RescueTask
from ...routing.rescue.constrained.router import Router
from ...routing.rescue.constrained.sampling import PlanSampler
from ..engine import Engine, Minimum
from ..tuning import LIGHT
from .distances import DistanceTable
from .time_expanded import TimeExpandedModel, require_room_for_traffic

_SAMPLES = 120
_MOST_ALLOWED_PLANS = 40  # each takes a run of CP-SAT
_MOST_VARIABLES_LOADED = 400_000  # by those runs together
_WEIGHT_NEAR_A_REFUSAL = 20
_PROPAGATING = (
    "num_workers: 1 cp_model_presolve: false cp_model_probing_level: 0 symmetry_level: 0 "
    "linearization_level: 0"
)
_AT_A_GLANCE = f"{_PROPAGATING} max_number_of_conflicts: 20"
_BRIEFLY = f"{_PROPAGATING} max_deterministic_time: 1"

Opening = tuple[Paths, int]  # a plan, up to a turn


def find_mismatch(
    task: RescueTask, known: Sequence[Paths], horizons: Iterable[int], options: Options, budget: Budget
) -> Mismatch[Paths] | None:
    """Of a task with one constraint, from plans that keep its other rules, and the horizons of a solver.

    Raises OutOfBudgetError if the test cannot be finished.
    """
    budget.report(Progress("comparing the constraint's halves"))
    longest = max(len(path) for plan in known for path in plan)
    horizon = min(3 * longest // 2 + 4, options.horizon or NEVER)
    try:
        posted = _Posted(task, horizon, horizon, options, budget)
    except TooLargeError:
        posted = _Posted(task, longest, longest, options, budget)
    allowed = [plan for plan in known if task.keeps_constraints(plan)]
    refused = [(plan, posted.horizon) for plan in known if plan not in allowed]
    if found := posted.forbids_any(allowed) or posted.allows_any(refused):
        return found
    # A model that is open at its end may allow too much, but must hold the start of every plan.
    for early in sorted({turn for turn in (longest // 2, *horizons) if 0 < turn < longest}):
        if allowed and (found := _Posted(task, early, options.horizon, options, budget).forbids_any(allowed)):
            return found
    return _among_samples(task, known, posted, options.seed, budget)


def _among_samples(
    task: RescueTask, known: Sequence[Paths], posted: "_Posted", seed: int, budget: Budget
) -> Mismatch[Paths] | None:
    router = Router(distance_table.DistanceTable(task, budget), posted.horizon, budget)
    sampler = PlanSampler(router, known, seed)
    drafts = [draft for _ in range(_SAMPLES) for draft in sampler.drafts()]
    refused = [(plan, turn) for plan, turn in drafts if turn]
    one_of_a_sort = {
        (turn, *(tuple(path[turn - 1 : turn + 1]) for path in plan)): (plan, turn) for plan, turn in refused
    }
    allowed = _most_varied([plan for plan, turn in drafts if not turn], sampler.refused_at)
    runs = min(_MOST_ALLOWED_PLANS, 2 + _MOST_VARIABLES_LOADED // posted.variables)
    return posted.allows_any(list(one_of_a_sort.values())) or posted.forbids_any(islice(allowed, runs))


def _most_varied(plans: Sequence[Paths], refused_at: set[int]) -> Iterator[Paths]:
    """Each has the most that those before it lack: places on turns, and moves."""

    def features(plan: Paths) -> set[tuple[int, str, int]]:
        visits = {(place, "on", turn) for path in plan for turn, place in enumerate(path)}
        return visits | {(end, "from", place) for path in plan for place, end in pairwise(path)}

    def worth(number: int) -> int:
        return sum(_WEIGHT_NEAR_A_REFUSAL if place in refused_at else 1 for place, _, _ in unseen[number])

    unseen = dict(enumerate(map(features, plans)))
    while unseen:
        number = max(unseen, key=worth)
        yield plans[number]
        seen = unseen.pop(number)
        for rest in unseen.values():
            rest -= seen


class _Posted:
    """The model of `horizon` turns, of the plans of at most `most_turns`."""

    def __init__(
        self, task: RescueTask, horizon: int, most_turns: int | None, options: Options, budget: Budget
    ) -> None:
        self.horizon, self._budget, self._engine = horizon, budget, Engine(options, budget)
        self._tuning = _PROPAGATING if horizon == most_turns else LIGHT  # an open end leaves much to search
        table = DistanceTable(task, most_turns, budget)
        require_room_for_traffic(table, horizon)
        whole = TimeExpandedModel(table, horizon, budget)
        self._traffic = whole.add_traffic()
        self._unconstrained = whole.cp_model.clone()
        whole.add_constraints()
        self._model, self.variables = whole.cp_model, len(whole.cp_model.proto.variables)

    def forbids_any(self, plans: Iterable[Paths]) -> Mismatch[Paths] | None:
        """Of plans that the automaton allows."""
        for plan in plans:
            whole = plan, self.horizon
            if not self._holds(self._model, whole) and self._holds(self._unconstrained, whole):
                return Mismatch(plan, self.horizon, self._dead_end(plan))
        return None

    def _dead_end(self, plan: Paths) -> int:
        """If time runs out the difference still stands, with the earliest turn that was shown to be dead.

        Dead ends mostly show without a search, and to complete an opening is slow, so that is done last.
        """

        def is_plainly_dead(turn: int) -> bool:
            found = self._solve(self._model, (plan, turn), _AT_A_GLANCE)
            return found.finished and not found.solution

        dead = bisect_left(range(min(self.horizon, max(map(len, plan)))), True, key=is_plainly_dead)
        with suppress(OutOfBudgetError):
            while dead and not self._holds(self._model, (plan, dead - 1)):
                dead -= 1
        return dead

    def allows_any(self, openings: Sequence[Opening]) -> Mismatch[Paths] | None:
        """Of openings that the automaton refuses. One run seeks a solution that begins with any of them."""
        model = self._model.clone()
        choices = [model.new_bool_var("") for _ in openings]
        for choice, opening in zip(choices, openings, strict=True):
            model.add_bool_and(self._literals(opening)).only_enforce_if(choice)
        model.add_bool_or(choices)
        plan = self._engine.satisfy(model, self._traffic.read, _BRIEFLY).solution
        self._budget.check()
        return None if plan is None else Mismatch(plan, self.horizon)

    def _solve(self, model: CpModel, opening: Opening, tuning: str) -> Minimum[bool]:
        model = model.clone()
        model.add_bool_and(self._literals(opening))
        visits = {(place, turn) for path in opening[0] for turn, place in enumerate(path)}
        if opening[1] < self.horizon:  # the rest of the plan is likely to be near a solution
            for node, occupied in self._traffic.occupied.items():
                model.add_hint(occupied, node in visits)
        return self._engine.satisfy(model, lambda solver: True, tuning)

    def _holds(self, model: CpModel, opening: Opening) -> bool:
        found = self._solve(model, opening, self._tuning)
        if not found.finished:
            raise OutOfBudgetError(self._budget.stop_reason)
        return bool(found.solution)

    def _literals(self, opening: Opening) -> list[LiteralT]:
        (plan, last_turn), literals = opening, list[LiteralT]()
        for path in plan:
            for turn, place in enumerate(path[:last_turn]):
                moves = self._traffic.moves.get((place, turn), {})
                is_exit = turn + 1 == len(path)
                literals += (
                    [~move for move in moves.values()] if is_exit else [moves.get(path[turn + 1], False)]
                )
        return literals
