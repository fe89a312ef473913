"""What a kind must provide. Each `load` imports when called, which keeps start-up quick."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ..core.budget import Budget
from ..core.claims import Claim, Options, Score
from ..core.results import Result

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel

    from ..astar.audit import Auditor
    from ..domains.generating import Generator
    from ..domains.schema import Schema
    from ..domains.submissions import PlanReader
    from ..domains.wildfire.record import Record

    AnyAuditor = Auditor[Any]

ProblemT = TypeVar("ProblemT")
PlanT = TypeVar("PlanT")
Solve = Callable[[ProblemT, Options, Budget], Claim[PlanT]]
BuildModel = Callable[[ProblemT, int | None], "CpModel"]


@dataclass(frozen=True, kw_only=True)
class Solver(Generic[ProblemT, PlanT]):
    name: str  # as in --solver
    load: Callable[[], Solve[ProblemT, PlanT]]
    heuristics: tuple[str, ...] = ()  # the default comes first
    takes_user_heuristic: bool = False
    own_options: tuple[str, ...] = ()  # those of `Settings.own_options` that it takes


@dataclass(frozen=True, kw_only=True)
class Planning(Generic[ProblemT, PlanT]):
    """How a kind's plans are found and judged. A job whose part is None refuses the kind."""

    native: Solver[ProblemT, PlanT]  # the default, which `check` holds against `cpsat`
    cpsat: Solver[ProblemT, PlanT]
    baselines: tuple[Solver[ProblemT, PlanT], ...] = ()
    referee: Callable[[ProblemT, PlanT, int | None], Score]  # raises IllegalPlanError
    explain_no_plan: Callable[[ProblemT], str | None]
    plans_have_length: bool = True  # and so a horizon means something
    add_figures: Callable[[ProblemT, Result], Result] = lambda problem, result: result  # of a legal plan
    load_plan_reader: "Callable[[], PlanReader[ProblemT, PlanT]] | None" = None
    load_auditor: "Callable[[ProblemT, int | None, Budget], AnyAuditor] | None" = None
    load_model_builder: Callable[[], BuildModel[ProblemT]] | None = None
    # At a horizon. If so, `check` can reach no verdict, and does not wait long for the native solver.
    too_large_for_cpsat: Callable[[ProblemT, int | None], bool] = lambda problem, horizon: False

    @property
    def solvers(self) -> dict[str, Solver[ProblemT, PlanT]]:
        return {solver.name: solver for solver in (self.native, self.cpsat, *self.baselines)}


@dataclass(frozen=True, kw_only=True)
class Kind:
    load_schema: Callable[[], "type[Schema]"]
    planning: Planning[Any, Any] | None  # None: the kind has no optimum
    simulate: "Callable[[Any, int, Budget], Record] | None" = None  # runs a problem with a seed
    load_generator: "Callable[[], Generator] | None" = None
    warm_up: Callable[[], object] = lambda: None  # runs each of the kind's kernels once, on a tiny input
