"""The table of kinds: for each, its schema, its referee and its solvers.

Schemas and solvers are imported when called, because pydantic, NumPy and OR-Tools are slow to import.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from .problems.budget import Budget
from .problems.claims import Claim, Options, Score
from .problems.rescue import cut_off as rescue_cut_off
from .problems.rescue import referee as rescue_referee
from .problems.rescue import rules as rescue_rules

if TYPE_CHECKING:
    from .problems.schema import Schema

ProblemT = TypeVar("ProblemT")
PlanT = TypeVar("PlanT")
Solve = Callable[[ProblemT, Options, Budget], Claim[PlanT]]


@dataclass(frozen=True, kw_only=True)
class Solver(Generic[ProblemT, PlanT]):
    name: str  # as in --solver
    load: Callable[[], Solve[ProblemT, PlanT]]
    heuristics: tuple[str, ...] = ()  # the default comes first


@dataclass(frozen=True, kw_only=True)
class Planning(Generic[ProblemT, PlanT]):
    """How a kind's plans are found and judged."""

    native: Solver[ProblemT, PlanT]  # the default, which `check` holds against `cpsat`
    cpsat: Solver[ProblemT, PlanT]
    referee: Callable[[ProblemT, PlanT, int | None], Score]  # raises IllegalPlanError
    explain_no_plan: Callable[[ProblemT], str | None]
    plans_have_length: bool = True

    @property
    def solvers(self) -> dict[str, Solver[ProblemT, PlanT]]:
        return {solver.name: solver for solver in (self.native, self.cpsat)}


@dataclass(frozen=True, kw_only=True)
class Kind:
    load_schema: Callable[[], "type[Schema]"]
    planning: Planning[Any, Any] | None  # None: the kind has no optimum


def _rescue_schema() -> "type[Schema]":
    from .problems.rescue.schema import RescueSchema

    return RescueSchema


def _rescue_astar() -> Solve[rescue_rules.RescueProblem, rescue_rules.Plan]:
    from .astar.rescue import solve

    return solve


def _rescue_cpsat() -> Solve[rescue_rules.RescueProblem, rescue_rules.Plan]:
    from .cpsat.rescue import solve

    return solve


KINDS: dict[str, Kind] = {
    "rescue": Kind(
        load_schema=_rescue_schema,
        planning=Planning(
            native=Solver(name="astar", load=_rescue_astar, heuristics=("prices", "nearest", "zero")),
            cpsat=Solver(name="cpsat", load=_rescue_cpsat),
            referee=rescue_referee.score,
            explain_no_plan=rescue_cut_off.explain_no_plan,
        ),
    ),
}
