"""What is known of each fleet and delay: a refereed plan, a proved bound, and what follows for the others."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from ...checking.refereeing import attempt, require_sound
from ...checking.settings import Settings, Watcher
from ...core.budget import Budget
from ...core.claims import Enough
from ...core.errors import SolverError
from ...core.results import PROVED_IMPOSSIBLE, Result
from ...core.scenario import Scenario
from ...domains.evacuation.compiler import compile_evacuation
from ...domains.evacuation.driving import road_map_of
from ...domains.evacuation.leg_table import Measured
from ...domains.evacuation.rules import EvacuationProblem
from ...domains.evacuation.variants import cut_off_places, dominates_fleet, variant, with_groups
from ...kinds import Planning

NO_PLAN = 1 << 62  # as a weight lost
_TABLES_KEPT = 4
_SHARE_FOR_THE_PRESSED = 0.4  # of a trial's time
_MOST_PRESSED = 0.7  # of the groups; more are hardly quicker to solve than all

Fleet = tuple[int, ...]  # the scenario's numbers, in order


class Witness(NamedTuple):
    """A plan that the referee has passed."""

    lost: int
    people: int
    length: int
    saved: dict[int, int]  # the weight, by each truck of its fleet


@dataclass(eq=False)
class Case:
    fleet: Fleet
    delay: int
    problem: EvacuationProblem
    witness: Witness | None = None  # its own, or that of a case that it covers
    bound: int = 0
    left: frozenset[int] = frozenset()  # the groups that any plan of its own has left behind
    seconds_in_vain: float = 0.0  # the longest trial that did not find enough

    @property
    def lost(self) -> int:
        return self.witness.lost if self.witness else NO_PLAN

    @cached_property
    def stranded(self) -> frozenset[int]:
        return road_map_of(self.problem).stranded_trucks


class Trial(NamedTuple):
    case: Case
    enough: Enough

    @staticmethod
    def exact(case: Case, below: int = NO_PLAN) -> "Trial":
        """For its least loss, if that is below this."""
        return Trial(case, Enough(case.bound, min(case.lost, below)))

    @property
    def is_settled(self) -> bool:
        return self.enough.is_met(self.case.lost, self.case.bound)


class Cases:
    """Only the whole fleet is ever delayed, and no other case is made until it has a plan without delay."""

    def __init__(self, scenario: Scenario, planning: Planning, settings: Settings, watcher: Watcher) -> None:
        self._scenario, self._settings, self._watcher = scenario, settings, watcher
        # Nobody sees these results, so they need no words.
        self._planning = replace(planning, add_figures=lambda _, result: result, warnings=lambda *_: ())
        self._measured = lru_cache(_TABLES_KEPT)(lambda groups: Measured())
        self._runs = 0
        self.problem: EvacuationProblem = scenario.problem
        self.horizon = settings.options_for(scenario).horizon
        self._cut_off = cut_off_places(self.problem)
        self.known: dict[tuple[Fleet, int], Case] = {}
        self.whole = self.of(tuple(range(len(self.problem.trucks))))

    def of(self, fleet: Fleet, delay: int = 0) -> Case:
        if (fleet, delay) not in self.known:
            case = Case(fleet, delay, variant(self.problem, fleet, delay))
            for other in self.known.values():
                self._pass_on(other, case)
            self.known[fleet, delay] = case
        return self.known[fleet, delay]

    def decision(self, case: Case) -> Trial:
        return Trial(case, Enough(self.whole.lost, self.whole.lost + 1))

    def will_do(self, case: Case) -> bool:
        """Whether it loses no more than the whole fleet's best plan so far."""
        return case.lost <= self.whole.lost

    def run(self, trial: Trial, budget: Budget) -> None:
        """Leaving groups out can only lose less, so the few that are pressed for time give a quick bound."""
        (case, enough), groups, seconds = trial, trial.case.problem.groups, budget.remaining
        pressed = [
            one
            for at, one in enumerate(groups)
            if one.deadline is not None or one.at in self._cut_off or at in case.left
        ]
        if 0 < len(pressed) <= _MOST_PRESSED * len(groups):
            relaxed = with_groups(case.problem, pressed)
            self._note_bound(case, self._solve(relaxed, enough, _SHARE_FOR_THE_PRESSED * seconds))
        if not (trial.is_settled or budget.is_interrupted):
            enough = enough._replace(lost=max(enough.lost, case.bound))
            result = self._solve(case.problem, enough, budget.remaining)
            self._note_bound(case, result)
            self._note_plan(case, result)
        if not trial.is_settled:
            case.seconds_in_vain = seconds
        for other in self.known.values():
            self._pass_on(case, other)

    def _solve(self, problem: EvacuationProblem, enough: Enough, seconds: float) -> Result:
        self._runs += 1  # a second try at a case should not repeat the first
        seed = (self._settings.seed + self._runs) % (1 << 31)
        settings = replace(self._settings, time_limit=max(seconds, 1e-3), seed=seed, enough=enough)
        compiler = partial(compile_evacuation, shared=self._measured(problem.groups))
        planning, scenario = (
            replace(self._planning, compile=compiler),
            replace(self._scenario, problem=problem),
        )
        chain = planning.solvers[planning.native]
        return require_sound(attempt(scenario, planning, chain, settings, self._watcher)).result

    def _note_bound(self, case: Case, result: Result) -> None:
        case.bound = (
            NO_PLAN if result.status in PROVED_IMPOSSIBLE else max(case.bound, result.lost_bound or 0)
        )

    def _note_plan(self, case: Case, result: Result) -> None:
        if result.plan is None:
            return
        groups = case.problem.groups
        fetched = [[stop["group"] for stop in stops if "group" in stop] for stops in result.plan]
        left = frozenset(range(len(groups))).difference(*fetched)
        case.left |= left
        weights = (sum(groups[group].weight for group in own) for own in fetched)
        saved, heads = dict(zip(case.fleet, weights, strict=True)), sum(groups[at].size for at in left)
        if (lost := result.lost or 0) <= case.lost:
            case.witness = Witness(lost, heads, result.length or 0, saved)

    def _pass_on(self, source: Case, case: Case) -> None:
        if source.lost < case.lost and self._covers(case, source):
            case.witness = source.witness
        if source.bound > case.bound and self._covers(source, case):
            case.bound = source.bound
        if case.bound > case.lost:
            raise SolverError(
                f"a bound rules out a plan that loses {case.lost}, which the referee has passed, "
                f"for the trucks {list(case.fleet)} and a delay of {case.delay}"
            )

    def _covers(self, case: Case, other: Case) -> bool:
        """Whether it can match every plan of the other.

        A truck that is not stranded must unload by the horizon, so a longer delay can bring a plan back.
        """
        return (
            case.delay <= other.delay
            and case.problem.groups == other.problem.groups
            and dominates_fleet(case.problem.trucks, other.problem.trucks)
            and (self.horizon is None or not case.delay or case.stranded == other.stranded)
        )
