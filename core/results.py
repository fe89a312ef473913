"""Refereed answers, as users and their scripts see them."""

from collections.abc import Iterable
from dataclasses import InitVar, asdict, dataclass, field, fields
from enum import StrEnum, auto
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypedDict

from . import display
from .claims import ModelSize, Score, SolvedModel
from .display import Shown
from .scenario import Scenario

if TYPE_CHECKING:
    from os import PathLike

    from matplotlib.figure import Figure

JSON_FORMAT = 1
_LONGEST_PLAN_IN_REPR = 1000


class Status(StrEnum):
    """What a solver found, and what it proved."""

    OPTIMAL = auto()
    OPTIMAL_WITHIN_HORIZON = auto()
    FEASIBLE = auto()
    INFEASIBLE = auto()
    INFEASIBLE_WITHIN_HORIZON = auto()
    UNKNOWN = auto()


PROVED_BEST = frozenset({Status.OPTIMAL, Status.OPTIMAL_WITHIN_HORIZON})
PROVED_IMPOSSIBLE = frozenset({Status.INFEASIBLE, Status.INFEASIBLE_WITHIN_HORIZON})


class Verdict(StrEnum):
    """What two solvers' answers show when they are held against each other."""

    AGREE = auto()
    CERTIFIED = auto()
    DISAGREE = auto()
    INCONCLUSIVE = auto()
    ERROR = auto()
    SKIPPED = auto()


class RouteFigures(TypedDict):
    """What walking a route is like. Slopes are rise over run."""

    cost_unit: str
    distance_m: float  # horizontal
    climb_m: float
    descent_m: float
    steepest_step: float  # up or down
    steepest_ground: float  # under any of its cells, in any direction
    time_s: float
    time_model: str  # the cost model that gave the time


@dataclass(frozen=True, kw_only=True)
class Result(Shown):
    """One solver's answer. `plan` is always legal, and `cost` and `length` are the referee's."""

    name: str
    kind: str
    solver: str
    status: Status
    method: str | None = None
    lost: int | None = None
    lost_bound: int | None = None
    cost: Fraction | None = None
    length: int | None = None
    lower_bound: Fraction | None = None
    horizon: int | None = None
    proof_horizon: int | None = None
    plan: Any = None  # its type depends on the kind
    expanded: int | None = None
    nodes: int | None = None
    columns: int | None = None
    steps: int | None = None
    seconds: float = 0.0
    reason: str | None = None
    proof: str | None = None
    model_size: ModelSize | None = None
    horizons: tuple[SolvedModel, ...] = field(default=(), repr=False, compare=False)
    route: RouteFigures | None = field(default=None, hash=False)
    people: tuple[dict[str, Any], ...] | None = field(default=None, hash=False, repr=False)
    trucks: tuple[dict[str, Any], ...] | None = field(default=None, hash=False, repr=False)
    shelters: tuple[dict[str, Any], ...] | None = field(default=None, hash=False, repr=False)
    warnings: tuple[str, ...] | None = None  # about the scenario; None for a kind that gives none
    changes: tuple[str, ...] = ()  # to the model of `build_model`; the status speaks of the changed model
    rejected_plan: Any = None  # a plan that failed its replay, kept as evidence by `check`
    trace: Any = field(
        default=None, repr=False, compare=False
    )  # not public: what --trace shows of the search
    # Not public: what `plot` draws on. It is no field, so that `asdict` and pandas do not copy a raster.
    scenario: InitVar[Scenario | None] = None

    def __post_init__(self, scenario: Scenario | None) -> None:
        object.__setattr__(self, "scenario", scenario)

    def __repr__(self) -> str:
        """A notebook stores this beside the HTML, so a plan of millions is only counted."""
        texts = (f"{one.name}={_brief(getattr(self, one.name))}" for one in fields(self) if one.repr)
        return f"{type(self).__name__}({', '.join(texts)})"

    def plot(self) -> "Figure":
        """The picture that `solve --plot` saves, as a Matplotlib figure."""
        return display.presenter().figure(self)

    def export(self, file: "str | PathLike[str]") -> None:
        """Writes what `solve --export` does, by the file's suffix. Raises ScenarioError."""
        display.presenter().export(file, self)

    def to_dict(self) -> dict[str, Any]:
        """The object that `solve --json` prints, ready for `json.dumps`."""
        return {
            "format": JSON_FORMAT,
            "name": self.name,
            "kind": self.kind,
            "solver": self.solver,
            "method": self.method,
            "status": self.status.value,
            "lost": self.lost,
            "lost_bound": self.lost_bound,
            **number_and_fraction("cost", self.cost),
            "length": self.length,
            **number_and_fraction("lower_bound", self.lower_bound),
            "horizon": self.horizon,
            "proof_horizon": self.proof_horizon,
            "plan": _as_lists(self.plan),
            "people": None if self.people is None else [dict(person) for person in self.people],
            "expanded": self.expanded,
            "nodes": self.nodes,
            "columns": self.columns,
            "steps": self.steps,
            "seconds": round(self.seconds, 4),
            "reason": self.reason,
            "proof": self.proof,
            "model_size": asdict(self.model_size) if self.model_size else None,
            "horizons": [model_as_dict(model) for model in self.horizons],
            **({} if self.route is None else {"route": dict(self.route)}),
            **({} if self.trucks is None else {"trucks": [dict(one) for one in self.trucks]}),
            **({} if self.shelters is None else {"shelters": [dict(one) for one in self.shelters]}),
            **({} if self.warnings is None else {"warnings": list(self.warnings)}),
            **({"changes": list(self.changes)} if self.changes else {}),
            **({} if self.rejected_plan is None else {"rejected_plan": _as_lists(self.rejected_plan)}),
        }


@dataclass(frozen=True, kw_only=True)
class Difference:
    """A plan that one half of a user's constraint allows, and the other forbids."""

    constraint: str
    forbidden_by: str  # "step" or "post"
    turn: int  # that step refuses, or the first after which the model has no solution
    why: str
    plan: Any

    def __str__(self) -> str:
        other = "post" if self.forbidden_by == "step" else "step"
        return (
            f"your constraint {self.constraint} is at fault, as its halves differ: {other} allows a plan "
            f"that {self.forbidden_by} forbids on turn {self.turn}{self.why and f' ({self.why})'}"
        )


@dataclass(frozen=True, kw_only=True)
class CheckResult(Shown):
    """The cross-check of one scenario."""

    name: str
    path: str
    verdict: Verdict
    reason: str | None = None
    results: tuple[Result, ...] = ()  # a native one, one of CP-SAT's, then any others; none if no solver ran
    without_presolve: Result | None = None  # CP-SAT's second answer, after a disagreement
    difference: Difference | None = None

    def to_dict(self) -> dict[str, Any]:
        """The object that `check --json` prints, ready for `json.dumps`."""
        return {
            "name": self.name,
            "path": self.path,
            "verdict": self.verdict.value,
            "reason": self.reason,
            "results": [result.to_dict() for result in self.results],
            "without_presolve": self.without_presolve.to_dict() if self.without_presolve else None,
            **(
                {"difference": asdict(found) | {"plan": _as_lists(found.plan)}}
                if (found := self.difference)
                else {}
            ),
        }


def scenario_behind(result: Result) -> Scenario | None:
    """None for a result that was restored from a log, or sent by a campaign's worker."""
    return vars(result).get("scenario")


def score_of(result: Result) -> Score | None:
    """What the referee made of its plan, to rank it by."""
    return None if result.cost is None else Score(result.cost, result.length or 0, result.lost or 0)


def is_proved(result: Result) -> bool:
    return result.status in PROVED_BEST | PROVED_IMPOSSIBLE


def best_of(results: Iterable[Result]) -> Result:
    """The one with the best plan, and among equals a proved one."""
    return min(results, key=lambda one: (one.cost is None, score_of(one) or 0, not is_proved(one)))


def number_and_fraction(key: str, value: Fraction | None) -> dict[str, float | str | None]:
    if value is None:
        return {key: None, f"{key}_exact": None}
    return {key: float(value), f"{key}_exact": str(value)}


def model_as_dict(model: SolvedModel) -> dict[str, Any]:
    return asdict(model) | number_and_fraction("bound", model.bound) | {"seconds": round(model.seconds, 4)}


def _brief(value: object) -> str:
    if isinstance(value, tuple | list) and len(value) > _LONGEST_PLAN_IN_REPR:
        return f"<{len(value):,} items>"
    return repr(value)


def _as_lists(plan: object) -> object:
    if not isinstance(plan, tuple | list):
        return plan
    is_flat = set(map(type, plan)) <= {int, str}  # a call for each of a million columns would be slow
    return list(plan) if is_flat else [_as_lists(part) for part in plan]
