"""The row of route."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..astar import route as a_star
from ..core.deferred import Deferred
from ..core.experiments import ScenarioSize
from ..domains.route import cut_off, figures, referee
from ..domains.route.rules import Plan, RouteProblem
from ..domains.route.schema import RouteSchema
from .row import (
    CPSAT,
    KindOf,
    MakeAuditor,
    MakeModel,
    MethodOf,
    PlanningOf,
    SolveOf,
)

if TYPE_CHECKING:
    from ..domains.answers.submissions import PlanReader
    from ..domains.generating import Generator


@Deferred
def _whole_model() -> SolveOf[RouteProblem, Plan]:
    from ..solvers.cpsat.route import solve

    return solve


@Deferred
def _greedy() -> SolveOf[RouteProblem, Plan]:
    from ..solvers.local_search.route.greedy import solve

    return solve


@Deferred
def _annealing() -> SolveOf[RouteProblem, Plan]:
    from ..solvers.local_search.route.annealing import solve

    return solve


@Deferred
def _too_large_for_cpsat() -> Callable[[RouteProblem, int | None], bool]:
    from ..solvers.cpsat.route import is_too_large

    return is_too_large


@Deferred
def _auditor() -> MakeAuditor[RouteProblem]:
    from ..astar.route.audited import auditor

    return auditor


@Deferred
def _plain_model() -> MakeModel[RouteProblem]:
    from ..solvers.cpsat.route import plain_model

    return plain_model


def _plan_reader() -> "PlanReader[RouteProblem, Plan]":
    from ..domains.route.plan_text import READER

    return READER


def _generator() -> "Generator":
    from ..domains.route.generating import GENERATOR

    return GENERATOR


KIND = KindOf[RouteProblem](
    schema=RouteSchema,
    load_generator=_generator,
    planning=PlanningOf[RouteProblem, RouteProblem, Plan, Plan](
        methods=(
            MethodOf(
                name="a-star",
                solver="astar",
                solve=a_star.solve,
                heuristics=("terrain", "zero"),
                takes_user_heuristic=True,
                records_search=True,
            ),
            MethodOf(name="whole-model", solver=CPSAT, solve=_whole_model),
            MethodOf(name="greedy", solver="greedy", solve=_greedy),
            MethodOf(name="annealing", solver="annealing", solve=_annealing),
        ),
        too_large_for_cpsat=_too_large_for_cpsat,
        referee=referee.score,
        size_of=lambda problem: ScenarioSize(problem.closed.size, "cells"),
        explain_no_plan=cut_off.explain_no_plan,
        costs_are_measured=True,
        add_figures=figures.with_figures,
        load_plan_reader=_plan_reader,
        auditor=_auditor,
        plain_model=_plain_model,
    ),
    warm_up=a_star.warm_up,
)
