"""What a kind provides. Each function may be given as a Lazy name, and each value is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from ..core.budget import Budget
from ..core.claims import Claim, Options, Score
from ..core.lazy import Lazy
from ..core.model_files import ModelText, Subject
from ..core.results import Result

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel

    from ..astar.audit import Auditor
    from ..domains.answers.openings import Openings, Resume
    from ..domains.wildfire.record import Record

    AnyAuditor = Auditor[Any]

CPSAT = "cpsat"

Solve = Callable[[Any, Options, Budget], Claim[Any]]  # from a task


class Compiled(Protocol):
    @property
    def task(self) -> Any:
        """All that a solver gets."""

    def plan_of(self, solution: Any) -> Any:
        """A solver's plan in the scenario's terms, for the referee."""


@dataclass(frozen=True, kw_only=True)
class Method:
    name: str  # as in --method
    solver: str  # as in --solver
    solve: Solve
    heuristics: tuple[str, ...] = ()  # the default comes first
    takes_user_heuristic: bool = False
    own_options: tuple[str, ...] = ()  # those of `Settings.own_options` that it takes
    # Whether it can be expected to finish a task at a horizon. If not, the next method takes its place.
    fits: Callable[[Any, int | None], bool] = lambda task, horizon: True
    resumer: "Callable[[Any, int | None], Resume] | None" = None  # for a task at a horizon


@dataclass(frozen=True, kw_only=True)
class Planning:
    """How a kind's plans are found and judged. A job whose part is None refuses the kind."""

    methods: tuple[Method, ...]  # the first is the native solver's; each solver tries its own in this order
    referee: Callable[[Any, Any, int | None], Score]  # from the problem and a plan; raises IllegalPlanError
    explain_no_plan: Callable[[Any, int | None], str | None]  # once that is proved, at a horizon
    compile: Callable[[Any], Compiled] | None = None  # None: the problem is already a task
    task_fault: Callable[[Any, Any], str | None] | None = None  # the referee's check of what was compiled
    state_viewer: Callable[[Any], Callable[[Any], object]] | None = None  # for users' heuristics, if compiled
    plans_have_length: bool = True  # and so a horizon means something
    costs_are_measured: bool = False  # in millionths of a unit, and so never shown as fractions
    add_figures: Callable[[Any, Result], Result] = lambda problem, result: result  # of a legal plan
    # For each of its results, from the problem and the length of the plan, if there is one.
    warnings: Callable[[Any, int | None], tuple[str, ...] | None] = lambda problem, length: None
    plan_reader: Lazy | None = None  # a PlanReader
    # For first mistakes, with a `resumer` in each native method.
    openings: "Callable[[Any, Any, int | None], Openings] | None" = None
    # These two take what was compiled, or else the problem, and a horizon.
    auditor: "Callable[[Any, int | None, Budget, Solve], AnyAuditor] | None" = None
    plain_model: "Callable[[Any, int | None], CpModel] | None" = None
    # For other solvers, by suffix. A writer raises TooLargeError before it builds much.
    model_writers: Mapping[str, Callable[[Subject], ModelText]] = field(default_factory=dict)
    # Refuses MPS and LP for what was compiled, before a horizon is sought.
    require_linear_room: Callable[[Any], None] = lambda compiled: None
    models_without_horizon: tuple[str, ...] = ()  # the suffixes whose writers can do without one
    # From the text of another solver's file, a Submission; None if the file is not of that solver.
    solution_readers: tuple[Callable[[str, Callable[[], Subject]], Any], ...] = ()
    open_model: Callable[[Any, int], Any] | None = None  # the handles of `build_model`, at a horizon
    # At a horizon. If so, `check` can reach no verdict, and does not wait long for the native solver.
    too_large_for_cpsat: Callable[[Any, int | None], bool] = lambda problem, horizon: False

    @property
    def native(self) -> str:
        """The default solver, which `check` holds against CP-SAT."""
        return self.methods[0].solver

    @property
    def solvers(self) -> dict[str, tuple[Method, ...]]:
        names = dict.fromkeys(method.solver for method in self.methods)
        return {name: tuple(method for method in self.methods if method.solver == name) for name in names}


@dataclass(frozen=True, kw_only=True)
class Views:
    """How a kind's plans are shown. Each takes the problem, and a result that may have no plan."""

    text: Lazy  # a View
    plot: Callable[[Path | None, Any, Result], Any]  # gives the figure, and saves it if there is a file
    film: Callable[[Any, Result], Any] | None = None  # None: it has no GIF, and needs a `page`
    page: Callable[[Any, Result], str] | None = None  # its own HTML, in place of the film's
    # From what was compiled, the Scenes of its first method, an A*. None: its search cannot be recorded.
    scenes: Callable[[Any], Any] | None = None
    exporter: Callable[[Path, Any], Callable[[Result], None]] | None = None  # refuses what it cannot serve


@dataclass(frozen=True, kw_only=True)
class Kind:
    schema: Lazy  # a Schema class
    planning: Planning | None = None  # None: the kind has no optimum
    views: Views | None = None
    simulate: "Callable[[Any, int, Budget], Record] | None" = None  # runs a problem with a seed
    outline: Callable[[Any], Any] | None = None  # a problem's Outline, for a notebook
    generator: Lazy | None = None  # a Generator
    spell_out: Callable[[Any], dict[str, Any]] | None = None  # a problem's keys, with all that was derived
    # A problem with only so many of its `trucks`, for a sweep.
    first_trucks: Callable[[Any, int], Any] | None = None
    warm_ups: tuple[Callable[[], object], ...] = ()  # they run each of the kind's kernels on a tiny input
