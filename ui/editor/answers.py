"""Results as the page shows them."""

from dataclasses import asdict, replace
from typing import Any

from ...core.errors import ScenarioError
from ...core.results import PROVED_IMPOSSIBLE, CheckResult, Result, Status, Verdict, best_of
from ...core.scenario import Scenario
from ...kinds import KINDS
from ..views.kinds import film_of
from ..views.solution import lost_prefix, summary
from ..views.text import counted, decimal, method_title
from ..views.verdicts import finding
from ..views.view import view_of

Answer = dict[str, Any]


def answer_of(scenario: Scenario, result: Result, *, is_disputed: bool = False) -> Answer:
    answer = {
        "status": result.status,
        "lost": result.lost,
        "cost": None if result.cost is None else float(result.cost),
        "length": result.length,
        "method": method_title(result.method),
        "outcome": _outcome(result),
        "explanation": _explanation(result, is_disputed),
        "facts": _facts(result, is_disputed),
        "film": None,
        "cut_off": [],
    }
    try:
        film = film_of(scenario.problem, result)
    except ScenarioError as error:
        return answer | {"explanation": f"{answer['explanation']} Not drawn: {error}.".strip()}
    if result.plan is not None or len(film.captions) > 1:  # repairs that found no plan can be played too
        return answer | {"film": asdict(film)}
    return answer | {"cut_off": film.faults}


def checked_answer(scenario: Scenario, checked: CheckResult) -> Answer:
    """The best of the answers, with the verdict, and the rest as `others`."""
    is_disputed, best = checked.verdict is Verdict.DISAGREE, best_of(checked.results)
    first, *others = (
        answer_of(scenario, result, is_disputed=is_disputed)
        for result in sorted(checked.results, key=lambda result: result is not best)
    )
    if checked.without_presolve:
        again = answer_of(scenario, checked.without_presolve, is_disputed=True)
        others.append(again | {"method": f"{again['method']} without presolve"})
    return first | {"verdict": checked.verdict, "finding": finding(checked, on_page=True), "others": others}


def words_within(scenario: Scenario, result: Result, horizon: int) -> Answer:
    """What changes in an answer under a shorter horizon that its plan still fits."""
    planning = KINDS[scenario.kind].planning
    assert planning is not None
    result = planning.add_figures(scenario.problem, replace(result, horizon=horizon))
    return {"facts": _facts(result), "why_left": [person.get("reason") for person in result.people or ()]}


def _facts(result: Result, is_disputed: bool = False) -> list[tuple[str, str]]:
    facts = dict(summary(result))
    if is_disputed:
        facts["Status"] = f"{result.status}, by its own claim"
    return [fact for fact in facts.items() if fact[0] not in ("Scenario", "Reason")]


def _outcome(result: Result) -> str:
    """In a few words, to tell it from the other answers."""
    if result.cost is None:
        return "no plan exists" if result.status in PROVED_IMPOSSIBLE else "found no plan"
    view = view_of(result.kind)
    if result.length is None:
        return "a legal plan"
    cost = f"{lost_prefix(result)}{view.cost_name} {decimal(result.cost)}"
    return f"{cost} in {counted(result.length, view.length_unit)}"


def _explanation(result: Result, is_disputed: bool) -> str:
    """Why there is no plan, or no proof. Empty if there are both."""
    if result.status in PROVED_IMPOSSIBLE:
        opening = "Claims that there is no plan" if is_disputed else "Impossible"
        if result.status is Status.INFEASIBLE_WITHIN_HORIZON:
            opening += f" within {counted(result.horizon or 0, view_of(result.kind).length_unit)}"
    elif result.status is Status.UNKNOWN:
        opening = "Stopped with no plan"
    elif result.status is Status.FEASIBLE:
        opening = "Not proved best"
    else:
        return ""
    reason = "cancelled" if result.reason == "interrupted" else result.reason
    return f"{opening}: {reason}." if reason else f"{opening}."
