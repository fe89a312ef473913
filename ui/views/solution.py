"""What `solve` prints. The summary comes last, where a long plan leaves it on the screen."""

from collections.abc import Iterable, Iterator

from ...core.replans import ReplanResult
from ...core.results import Result, Status
from ...core.scenario import Scenario
from .effort import model_lines, search_effort
from .text import counted, facts, method_title, printable
from .view import view_of

_MOST_REASONS_SUMMARISED = 12
_MEANING = {
    Status.OPTIMAL: "proved best among all plans",
    Status.OPTIMAL_WITHIN_HORIZON: "proved best among the plans that fit the horizon",
    Status.FEASIBLE: "a legal plan, not proved best",
    Status.INFEASIBLE: "proved to have no plan",
    Status.INFEASIBLE_WITHIN_HORIZON: "proved to have no plan that fits the horizon",
    Status.UNKNOWN: "stopped with no plan",
}


def trace_lines(scenario: Scenario, result: Result) -> Iterator[str]:
    if result.plan is not None or result.trace is not None:
        yield from view_of(result.kind).trace_lines(scenario.problem, result)


def solution_lines(
    scenario: Scenario, result: Result, more: Iterable[tuple[str, str]] = (), after_plan: Iterable[str] = ()
) -> Iterator[str]:
    if result.plan is not None:
        yield from view_of(result.kind).plan_lines(scenario.problem, result.plan)
    yield from after_plan
    if reasons := _left_behind(result):
        yield from (f"{who} is left behind: {why}." for who, why in reasons)
        yield ""
    yield from model_lines(result)
    may_lose = getattr(scenario.problem, "leave_behind", False)
    notes = view_of(result.kind).problem_facts(scenario.problem)
    warnings = [("Warning", printable(warning)) for warning in result.warnings or ()]
    yield from facts([*_answer(result, may_lose), *_effort(result), *notes, *more, *warnings])


def summary(result: Result, with_reasons: bool = True) -> list[tuple[str, str]]:
    """For a page, which may have no other place for the reasons."""
    reasons = [(who, f"left behind: {why}") for who, why in _left_behind(result)[:_MOST_REASONS_SUMMARISED]]
    return [
        *_answer(result, may_lose=False, on_page=True),
        *(reasons if with_reasons else ()),
        *_effort(result),
    ]


def lost_prefix(result: Result) -> str:
    """What stands before a cost, as plans are ranked by it first."""
    return f"lost {result.lost}, " if result.lost else ""


def headline(result: Result) -> str:
    """The answer in a few words, for a picture."""
    view, words = view_of(result.kind), f"{result.status}, by {method_title(result.method)}"
    words += _changed(result)
    if result.cost is not None:
        words += f"; {lost_prefix(result)}{view.cost_name} {view.cost_on_page(result, result.cost)}"
    return words if result.length is None else f"{words} in {counted(result.length, view.length_unit)}"


def _changed(result: Result) -> str:
    if isinstance(result, ReplanResult):
        return f", given what stands on turn {result.at}"
    return f", with your {' and '.join(result.changes)}" if result.changes else ""


def _left_behind(result: Result) -> list[tuple[str, str]]:
    title, people = view_of(result.kind).person_title, enumerate(result.people or ())
    return [(title(index, person), person["reason"]) for index, person in people if person.get("reason")]


def _loss(result: Result) -> Iterator[tuple[str, str]]:
    if result.lost is not None:
        left = [person for person in result.people or () if person.get("reason")]
        who = f"{view_of(result.kind).head_count(left)}, " if left else ""
        yield "Left behind", f"{who}lost {result.lost}" if result.lost else "nobody"
    if (result.lost or result.lost_bound) and result.status in (Status.FEASIBLE, Status.UNKNOWN):
        yield "Bound on lost", f"at least {result.lost_bound or 0}"


def _answer(result: Result, may_lose: bool, on_page: bool = False) -> Iterator[tuple[str, str]]:
    view = view_of(result.kind)
    cost_text = view.cost_on_page if on_page else view.cost_text
    yield "Scenario", result.name
    yield "Status", f"{result.status} ({_MEANING[result.status]}{_changed(result)})"
    if result.reason:
        yield "Reason", result.reason
    if may_lose or result.lost or result.lost_bound:
        yield from _loss(result)
    if result.cost is not None:
        yield f"Total {view.cost_name}", cost_text(result, result.cost, in_full=True)
    if result.lower_bound is not None and result.status in (Status.FEASIBLE, Status.UNKNOWN):
        gap = f", a gap of {float(1 - result.lower_bound / result.cost):.2%}" if result.cost else ""
        yield "Lower bound", cost_text(result, result.lower_bound, in_full=True) + gap
    if result.length is not None:
        yield "Length", counted(result.length, view.length_unit)
    if result.horizon is not None:
        yield "Horizon", counted(result.horizon, view.length_unit)
    yield from view.figure_facts(result)


def _effort(result: Result) -> Iterator[tuple[str, str]]:
    yield "Solver", f"{method_title(result.method)}, {result.seconds:.2f} s"
    yield "Method", str(result.method)
    if result.nodes is not None:
        yield "Tree nodes", f"{result.nodes:,}"
        yield "Columns", f"{result.columns or 0:,}"
    elif result.expanded is not None:
        yield "Nodes expanded", f"{result.expanded:,}"
    if result.steps is not None:
        yield "Repairs", f"{result.steps:,}"
    if size := result.model_size:
        yield (
            "Largest model",
            f"{counted(size.variables, 'variable')}, {counted(size.constraints, 'constraint')}",
        )
    if result.horizons:
        yield "Search", search_effort(result)
    if result.proof_horizon is not None:
        yield "Proof horizon", counted(result.proof_horizon, view_of(result.kind).length_unit)
    if result.proof:
        yield "Proof", result.proof
