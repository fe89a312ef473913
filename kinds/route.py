"""The row for crew routes."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ..core.claims import Score
from ..core.results import Result
from .row import BuildModel, Kind, Planning, Solve, Solver

if TYPE_CHECKING:
    from ..domains.generating import Generator
    from ..domains.route.rules import Plan, RouteProblem
    from ..domains.schema import Schema
    from ..domains.submissions import PlanReader


def _schema() -> "type[Schema]":
    from ..domains.route.schema import RouteSchema

    return RouteSchema


def _generator() -> "Generator":
    from ..domains.route.generating import GENERATOR

    return GENERATOR


def _astar() -> "Solve[RouteProblem, Plan]":
    from ..astar.route import solve

    return solve


def _cpsat() -> "Solve[RouteProblem, Plan]":
    from ..solvers.cpsat.route import solve

    return solve


def _too_large_for_cpsat(problem: "RouteProblem", horizon: int | None) -> bool:
    from ..solvers.cpsat.route import is_too_large

    return is_too_large(problem, horizon)


def _greedy() -> "Solve[RouteProblem, Plan]":
    from ..solvers.local_search.route.greedy import solve

    return solve


def _annealing() -> "Solve[RouteProblem, Plan]":
    from ..solvers.local_search.route.annealing import solve

    return solve


def _referee(problem: "RouteProblem", plan: "Plan", horizon: int | None) -> Score:
    from ..domains.route.referee import score

    return score(problem, plan, horizon)


def _add_figures(problem: "RouteProblem", result: Result) -> Result:
    from ..domains.route.figures import figures_of

    return replace(result, route=figures_of(problem, result.plan))


def _explain_no_plan(problem: "RouteProblem") -> str | None:
    from ..domains.route.cut_off import explain_no_plan

    return explain_no_plan(problem)


def _plan_reader() -> "PlanReader[RouteProblem, Plan]":
    from ..domains.route.plan_text import READER

    return READER


def _model_builder() -> "BuildModel[RouteProblem]":
    from ..solvers.cpsat.route import plain_model

    return plain_model


def _warm_up() -> None:
    from ..astar.route import warm_up

    warm_up()


KIND = Kind(
    load_schema=_schema,
    load_generator=_generator,
    warm_up=_warm_up,
    planning=Planning(
        native=Solver(name="astar", load=_astar, heuristics=("terrain", "zero")),
        cpsat=Solver(name="cpsat", load=_cpsat),
        baselines=(Solver(name="greedy", load=_greedy), Solver(name="annealing", load=_annealing)),
        too_large_for_cpsat=_too_large_for_cpsat,
        referee=_referee,
        add_figures=_add_figures,
        explain_no_plan=_explain_no_plan,
        load_plan_reader=_plan_reader,
        load_model_builder=_model_builder,
    ),
)
