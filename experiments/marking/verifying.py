"""Grades people's plans: the scenario is solved once, and the referee replays each plan."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from ...adapters.outputs.csv_files import is_table
from ...adapters.scenarios.sources import STDIN
from ...adapters.submissions.plan_files import plan_paths, read_plan_text
from ...checking.constraints import constrained, under_constraints
from ...checking.loading import ScenarioLike
from ...checking.reasons import cost_in_full
from ...checking.settings import DEFAULT_TIME_LIMIT, ConstraintLike, Settings, Watcher
from ...checking.solving import solve_for_proof
from ...checking.timed_loading import is_large, load_in_time
from ...core.breaches import Holding, foreign
from ...core.budget import Budget, OutOfBudgetError, Progress
from ...core.claims import Score
from ...core.errors import IllegalPlanError, ScenarioError, SolverError
from ...core.grades import COLUMNS, Finding, VerifyResult, VerifyResults
from ...core.results import PROVED_BEST, PROVED_IMPOSSIBLE, score_of
from ...core.scenario import Scenario
from ...domains.answers.submissions import PlanReader
from ...kinds import KINDS, Planning
from ..open_models.subjects import subject_of
from .held_plans import Held, PlanLike, as_json, listed
from .mistakes import MistakeFinder
from .result_claims import contradictions

if TYPE_CHECKING:
    from ...domains.answers.submissions import Submission

_BRIEF_SECONDS = 5.0  # for the optimum of a scenario that is slow to prove
_LEAST_SECONDS_TO_EXAMINE = 2.0
_REPLANNED = (
    "the plan was made anew in mid-course, so it is not ranked, and what it marks as done is not judged"
)
_DIVIDED = (
    "the scenario now divides a group in another way, so the plan is judged with its own parts, unranked"
)


class _Unstated(float):
    """The default time limit, as against the same number from the caller."""


_UNSTATED_LIMIT = _Unstated(DEFAULT_TIME_LIMIT)


class Answer(NamedTuple):
    path: str
    held: Held | None = None  # stands in for the file


def verify(
    scenario: ScenarioLike,
    plans: PlanLike | Iterable[PlanLike],
    *,
    origin: int | None = None,
    horizon: int | None = None,
    constraints: Sequence[ConstraintLike] = (),
    time_limit: float | None = _UNSTATED_LIMIT,
) -> VerifyResults:
    """Grade plan files, folders of them, results, or mappings such as {"plan": plan}. Returns a list.

    `origin` says whether coordinates count from 0 or 1; by default each plan's starts decide.
    Without a `time_limit`, the optimum of an evacuation of over 25 groups is sought for only 5 seconds.
    Raises ScenarioError for a bad scenario or option. A bad plan file only costs its own result.
    """
    settings = Settings(horizon=horizon, constraints=constraints, time_limit=time_limit)
    loaded, settings = load_in_time(scenario, settings)
    given = listed(loaded, plans)
    gather_plans(loaded, [item for item in given if isinstance(item, str)])  # refuses before the solve
    grader = Grader(loaded, settings, Watcher(), origin, is_brief=time_limit is _UNSTATED_LIMIT)
    answers: list[Answer] = []
    for index, item in enumerate(given):
        if isinstance(item, str):
            answers += map(Answer, _plans_at(loaded, [item]))
        else:
            answers.append(Answer(f"<plans[{index}]>", item))
    return grader.grade_all(answers)


def gather_plans(scenario: Scenario, paths: list[str]) -> list[str]:
    if [scenario.path, *paths].count(STDIN) > 1:
        raise ScenarioError("standard input (-) can be read only once")
    plans = _plans_at(scenario, paths)
    if paths and not plans:
        table = plan_paths(paths, scenario_path=scenario.path)[0]
        raise ScenarioError(f"{table}: this is a table of grades, and there is no plan beside it")
    return plans


def _plans_at(scenario: Scenario, paths: list[str]) -> list[str]:
    return [path for path in plan_paths(paths, scenario_path=scenario.path) if not is_table(path, COLUMNS)]


def require_plan_reader(scenario: Scenario) -> tuple[Planning, PlanReader[Any, Any]]:
    planning = KINDS[scenario.kind].planning
    if planning is None or planning.load_plan_reader is None:
        raise ScenarioError(f"{scenario.path}: a {scenario.kind} scenario has no plans to verify")
    return planning, planning.load_plan_reader()


class Grader:
    """Solves the scenario when it is made. The searches for first mistakes get what is left of the time."""

    def __init__(
        self,
        scenario: Scenario,
        settings: Settings,
        watcher: Watcher,
        origin: int | None,
        *,
        is_brief: bool = False,
    ) -> None:
        planning, self._reader = require_plan_reader(scenario)
        if origin not in (None, 0, 1):
            raise ScenarioError(f"the origin must be 0 or 1, not {origin!r}")
        scenario = constrained(scenario, settings)
        self._supervised = partial(under_constraints, scenario=scenario, settings=settings, watcher=watcher)
        self._problem, self._planning, self._origin = scenario.problem, planning, origin
        self._subject = cache(lambda: subject_of(scenario, settings.options_for(scenario).horizon))
        self._budget = Budget(
            settings.time_limit,
            interrupt=watcher.interrupt,
            on_progress=partial(watcher.on_progress, "first mistakes"),
        )
        self._interrupt = watcher.interrupt
        self.was_brief = is_brief and planning.is_slow_to_prove(scenario.problem)
        if self.was_brief:
            settings = replace(settings, time_limit=_BRIEF_SECONDS)
        elif planning.examine and settings.time_limit and is_large(scenario):
            settings = replace(settings, time_limit=settings.time_limit / 2)  # the rest is for the replays
        self.best = solve_for_proof(scenario, settings, watcher)
        self._proved = self.best.status in PROVED_BEST | PROVED_IMPOSSIBLE
        self._finder = cache(lambda: MistakeFinder(planning, scenario.problem, self.best))

    def grade_all(self, answers: Sequence[Answer]) -> VerifyResults:
        return self._supervised(lambda _: self._grade_each(answers))

    def _grade_each(self, answers: Sequence[Answer]) -> VerifyResults:
        grades = VerifyResults()
        for done, answer in enumerate(answers):
            self._budget.report(Progress("grading", share_done=done / len(answers)))
            row, plan, problem = self._grade(*answer)
            if plan is not None and self._planning.examine:
                seconds = max(self._budget.remaining / (len(answers) - done), _LEAST_SECONDS_TO_EXAMINE)
                budget = Budget(seconds, interrupt=self._interrupt)
                row = _with_holding(row, self._planning.examine(problem, plan, self.best.horizon, budget))
            if plan is not None and self._planning.openings and not row.optimal_cost:
                # A hard plan gets more than an even share of the time, but leaves most to the others.
                seconds = self._budget.remaining / math.sqrt(len(answers) - done)
                row = self._with_mistake(row, plan, self._budget.share(seconds))
            grades.append(row)
        return grades

    def ungraded(self, path: str, verdict: Finding, reason: str | None = None) -> VerifyResult:
        row = VerifyResult(path=path, verdict=verdict, reason=reason)
        row = replace(row, holding=Holding() if self._planning.examine else None)
        row = replace(row, warnings=self._planning.warnings(self._problem, None))
        if not self._proved:
            return row
        row = replace(row, best_lost=self.best.lost, best_cost=self.best.cost, best_length=self.best.length)
        return replace(row, optimal_cost=False, optimal_length=False)

    def _with_mistake(self, row: VerifyResult, plan: Any, budget: Budget) -> VerifyResult:
        if not self._proved:
            return replace(row, mistake_unproved="the best plan was not proved")
        if self.best.plan is None:
            return row
        try:
            return replace(row, first_mistake=self._finder().first_mistake(plan, budget))
        except OutOfBudgetError as stop:
            is_late = budget.stop_reason not in (None, "interrupted")
            return replace(row, mistake_unproved="the search ran out of time" if is_late else str(stop))

    def _grade(self, path: str, held: Held | None) -> tuple[VerifyResult, Any, Any]:
        """Also gives the plan, legal or not, if one could be read, and the problem that it speaks of."""
        row, plan, problem = self.ungraded(path, "illegal"), None, self._problem
        try:
            answer = self._read(read_plan_text(path) if held is None else as_json(held))
            if answer.plan is None and answer.claims.get("changes"):
                raise ScenarioError("it has no plan, and speaks of a changed model, not of the scenario")
            plan, problem = answer.plan, answer.problem or problem
            score = None if plan is None else self._planning.referee(problem, plan, self.best.horizon)
            ranked = score and (score if self._planning.plans_have_length else replace(score, length=0))
            slips = list(contradictions(answer.claims, ranked, self.best, is_ranked=answer.is_ranked))
        except ScenarioError as error:
            return replace(row, verdict="unreadable", reason=str(error)), None, problem
        except IllegalPlanError as broken:
            if plan is None and self._planning.examine:
                return _with_holding(row, foreign(broken)), None, problem
            return replace(row, reason=str(broken)), plan, problem
        if score is not None:
            row = self._grade_score(row, score, answer)
            if answer.cost:
                row = replace(row, stated_cost=answer.cost.text)
            if answer.length and self._planning.plans_have_length:
                row = replace(row, stated_length=answer.length.text)
            slips = self._misstatements(answer, score) + slips
        elif answer.is_replanned:
            row = replace(row, verdict="undecided", reason="it says that there is no plan, given what stood")
        elif not slips:
            row = self._grade_denial(row)
        return replace(row, verdict="misstated", reason="; ".join(slips)) if slips else row, plan, problem

    def _read(self, text: str) -> "Submission[Any]":
        """Another solver's file, or else a plan as people and this program write it."""
        solutions = (read(text, self._subject) for read in self._planning.load_solution_readers())
        answer: Submission[Any] | None = next(filter(None, solutions), None)
        return answer or self._reader.read(self._problem, text, self._origin)

    def _grade_denial(self, row: VerifyResult) -> VerifyResult:
        if self.best.plan is not None:
            return replace(row, reason="it says that there is no plan, but there is one")
        if self._proved:
            return replace(row, verdict="optimal", optimal_cost=True, optimal_length=True)
        return replace(row, verdict="undecided", reason=f"it says that there is no plan; {self.best.reason}")

    def _grade_score(self, row: VerifyResult, score: Score, answer: "Submission[Any]") -> VerifyResult:
        length = score.length if self._planning.plans_have_length else None
        row = replace(row, verdict="legal", lost=score.lost, cost=score.cost, length=length)
        row = replace(row, warnings=self._planning.warnings(answer.problem or self._problem, length))
        if not answer.is_ranked:
            note = _REPLANNED if answer.is_replanned else _DIVIDED
            return replace(
                row, optimal_cost=None, optimal_length=None, warnings=(note, *(row.warnings or ()))
            )
        if not self._proved:
            return row
        best = score_of(self.best)
        if best is None or replace(score, length=length or 0) < best:
            raise SolverError(f"the legal plan in {row.path} refutes the proof by {self.best.method}")
        least = (score.lost, score.cost) == (best.lost, best.cost)
        return replace(
            row,
            verdict="optimal" if least else "legal",
            gap=score.cost - best.cost if score.lost == best.lost else None,
            optimal_cost=least,
            optimal_length=least and length == self.best.length,
        )

    def _misstatements(self, answer: "Submission[Any]", score: Score) -> list[str]:
        slips = []
        if answer.cost and not answer.cost.fits(score.cost):
            hint = self._reader.hint_at_cost(self._problem, answer.plan, answer.cost)
            truth = cost_in_full(score.cost, self.best)
            slip = f"it states the {self._reader.vocabulary.cost_words[0]} {answer.cost.text}, not {truth}"
            slips.append(f"{slip}: {hint}" if hint else slip)
        if answer.length and self._planning.plans_have_length and not answer.length.fits(score.length):
            slips.append(f"it states the length {answer.length.text}, not {score.length}")
        return slips


def _with_holding(row: VerifyResult, holding: Holding) -> VerifyResult:
    if holding.unfinished:
        row = replace(row, warnings=(holding.unfinished, *(row.warnings or ())))
    return replace(
        row, holding=holding, reason=holding.breaches[0].message if holding.breaches else row.reason
    )
