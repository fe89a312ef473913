"""What a kind provides. A part that a plain solve can do without is Deferred, or is given by its loader."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from ..core.breaches import Holding
from ..core.budget import Budget
from ..core.claims import Claim, Options, Score
from ..core.constraints import Constraint, Mismatch
from ..core.experiments import ScenarioSize
from ..core.model_files import ModelText, Subject
from ..core.results import Result

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel

    from ..astar.audit import Auditor
    from ..domains.answers.openings import Openings, Resume
    from ..domains.answers.submissions import PlanReader, Submission
    from ..domains.generating import Generator
    from ..domains.schema import Schema
    from ..domains.wildfire.record import Record

    AnyAuditor = Auditor[Any]

CPSAT = "cpsat"

# A problem is compiled into a task. A solver's solution to that is turned back into a plan.
ProblemT = TypeVar("ProblemT")
TaskT = TypeVar("TaskT")
SolutionT = TypeVar("SolutionT")
PlanT = TypeVar("PlanT")
CompiledT = TypeVar("CompiledT")  # the problem itself, if the kind has no compiler
TaskT_co = TypeVar("TaskT_co", covariant=True)
SolutionT_contra = TypeVar("SolutionT_contra", contravariant=True)
PlanT_co = TypeVar("PlanT_co", covariant=True)

Horizon = int | None
SolveOf = Callable[[TaskT, Options, Budget], Claim[SolutionT]]
Solve = SolveOf[Any, Any]
Fits = Callable[[TaskT, Horizon], bool]
MakeResumer = Callable[[TaskT, Horizon], "Resume"]
MakeOpenings = Callable[[CompiledT, PlanT, Horizon], "Openings"]
MakeAuditor = Callable[[CompiledT, Horizon, Budget, Solve], "AnyAuditor"]
MakeModel = Callable[[CompiledT, Horizon], "CpModel"]
# In a task with one constraint, from some solutions and the horizons at which a solver posted it.
FindMismatch = Callable[[Any, Sequence[Any], Sequence[int], Options, Budget], Mismatch[Any] | None]
WriteModel = Callable[[Subject], ModelText]
# Each reads the text of one other solver's file, and gives None for any other text.
SolutionReaders = Sequence[Callable[[str, Callable[[], Subject]], "Submission[Any] | None"]]


class Compiled(Protocol[TaskT_co, SolutionT_contra, PlanT_co]):
    @property
    def task(self) -> TaskT_co:
        """All that a solver gets."""

    def plan_of(self, solution: SolutionT_contra, /) -> PlanT_co:
        """A solver's plan in the scenario's terms, for the referee."""

    def proof_of(self, proof: dict[str, Any], /) -> dict[str, Any]:
        """A solver's proof in the scenario's terms, for a certificate."""


@dataclass(frozen=True, kw_only=True)
class MethodOf(Generic[TaskT, SolutionT]):
    name: str  # as in --method
    solver: str  # as in --solver
    solve: SolveOf[TaskT, SolutionT]
    heuristics: tuple[str, ...] = ()  # the default comes first
    takes_user_heuristic: bool = False
    records_search: bool = False  # it fills in `Options.search_log`
    writes_proofs: bool = False  # it answers `Options.certify`
    own_options: tuple[str, ...] = ()  # those of `Settings.own_options` that it takes
    # Whether it can be expected to finish. If not, the next method takes its place.
    fits: Fits[TaskT] = lambda task, horizon: True
    resumer: MakeResumer[TaskT] | None = None
    honours_constraints: bool = False  # with its resumer. If not, neither is given a task that has any
    posts_constraints: bool = False  # it reads their `post`, and not their automaton


@dataclass(frozen=True, kw_only=True)
class ConstraintsOf(Generic[ProblemT]):
    """For a kind whose problems may have constraints."""

    of: Callable[[ProblemT], tuple[Constraint, ...]]
    keeping: Callable[[ProblemT, tuple[Constraint, ...]], ProblemT]  # the problem with these alone
    is_own: Callable[[Constraint], bool]  # a user's, and not one that a scenario declares
    find_mismatch: FindMismatch
    exports: tuple[str, ...] = ()  # the suffixes of the models that honour them


@dataclass(frozen=True, kw_only=True)
class PlanningOf(Generic[ProblemT, TaskT, SolutionT, PlanT]):
    """How a kind's plans are found and judged. A job whose part is None refuses the kind."""

    # The first is the native solver's. Each solver tries its own in this order.
    methods: tuple[MethodOf[TaskT, SolutionT], ...]
    referee: Callable[[ProblemT, PlanT, Horizon], Score]  # raises IllegalPlanError
    explain_no_plan: Callable[[ProblemT, Horizon], str | None]  # once that is proved
    size_of: Callable[[ProblemT], ScenarioSize] | None = None  # what `compare` plots effort against
    compile: Callable[[ProblemT], Compiled[TaskT, SolutionT, PlanT]] | None = None  # None: it is its own task
    task_fault: Callable[[ProblemT, Any], str | None] | None = (
        None  # the referee's check of what was compiled
    )
    state_viewer: Callable[[Any], Callable[[Any], object]] | None = None  # for users' heuristics, if compiled
    constraints: ConstraintsOf[ProblemT] | None = None
    plans_have_length: bool = True  # and so a horizon means something
    costs_are_measured: bool = False  # in millionths of a unit, and so never shown as fractions
    add_figures: Callable[[ProblemT, Result], Result] = lambda problem, result: result  # of a legal plan
    # For each of its results, from the length of the plan, if there is one.
    warnings: Callable[[ProblemT, int | None], tuple[str, ...] | None] = lambda problem, length: None
    # For `verify`: every breach of a plan, or what a legal one can stand.
    examine: Callable[[ProblemT, PlanT, Horizon, Budget], Holding] | None = None
    # If so, `verify` tries only briefly for the optimum, unless it is asked for more.
    is_slow_to_prove: Callable[[ProblemT], bool] = lambda problem: False
    load_plan_reader: "Callable[[], PlanReader[ProblemT, PlanT]] | None" = None
    load_solution_readers: Callable[[], SolutionReaders] = lambda: ()
    openings: MakeOpenings[Any, PlanT] | None = (
        None  # for first mistakes, with each native method's `resumer`
    )
    auditor: MakeAuditor[Any] | None = None
    plain_model: MakeModel[Any] | None = None
    # For other solvers, by suffix. A writer raises TooLargeError before it builds much.
    model_writers: Mapping[str, WriteModel] = field(default_factory=dict)
    # Refuses MPS and LP for what was compiled, before a horizon is sought.
    require_linear_room: Callable[[Any], None] = lambda compiled: None
    models_without_horizon: tuple[str, ...] = ()  # the suffixes whose writers can do without one
    open_model: Callable[[Any, int], Any] | None = None  # the handles of `build_model`, at a horizon
    # If so, `check` can reach no verdict, and does not wait long for the native solver.
    too_large_for_cpsat: Callable[[ProblemT, Horizon], bool] = lambda problem, horizon: False

    @property
    def native(self) -> str:
        """The default solver, which `check` holds against CP-SAT."""
        return self.methods[0].solver

    @property
    def prover(self) -> MethodOf[TaskT, SolutionT] | None:
        """The method whose proofs go into certificates."""
        return next((method for method in self.methods if method.writes_proofs), None)

    @property
    def solvers(self) -> dict[str, tuple[MethodOf[TaskT, SolutionT], ...]]:
        names = dict.fromkeys(method.solver for method in self.methods)
        return {name: tuple(method for method in self.methods if method.solver == name) for name in names}


@dataclass(frozen=True, kw_only=True)
class KindOf(Generic[ProblemT]):
    schema: "type[Schema]"
    planning: PlanningOf[ProblemT, Any, Any, Any] | None = None  # None: the kind has no optimum
    simulate: "Callable[[ProblemT, int, Budget], Record] | None" = None  # runs a problem with a seed
    load_generator: "Callable[[], Generator] | None" = None
    spell_out: Callable[[ProblemT], dict[str, Any]] | None = None  # its keys, with all that was derived
    add_constraints: Callable[[ProblemT, Sequence[Constraint]], ProblemT] | None = None
    first_trucks: Callable[[ProblemT, int], ProblemT] | None = None  # only so many of them, for a sweep
    warm_up: Callable[[], None] = lambda: None  # runs the kind's own kernels on a tiny input


# For code that serves every kind.
Method = MethodOf[Any, Any]
Planning = PlanningOf[Any, Any, Any, Any]
Kind = KindOf[Any]
