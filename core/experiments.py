"""What a horizon sweep, a comparison and a model export give back."""

from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from . import display
from .claims import SolvedModel
from .display import Shown
from .results import Result, Status, Verdict, model_as_dict, number_and_fraction

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, kw_only=True)
class HorizonPoint:
    """The cross-check at one horizon. Status, lost, cost and length are those of the better answer."""

    horizon: int | None
    status: Status
    cost: Fraction | None
    length: int | None
    verdict: Verdict
    reason: str | None
    results: tuple[Result, ...]  # the native solver's and CP-SAT's
    without_presolve: Result | None = None
    lost: int | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "horizon": self.horizon,
            "status": self.status.value,
            "lost": self.lost,
            **number_and_fraction("cost", self.cost),
            "length": self.length,
            "verdict": self.verdict.value,
            "reason": self.reason,
            "results": [result.to_dict() for result in self.results],
            "without_presolve": self.without_presolve.to_dict() if self.without_presolve else None,
        }


@dataclass(frozen=True, kw_only=True)
class Sweep(Shown):
    """One scenario at many horizons. What the solvers did not both prove is None."""

    name: str
    path: str
    kind: str | None = None  # None for a file that could not be read
    verdict: Verdict
    reason: str | None = None
    first_feasible: int | None = None
    first_optimal: int | None = None
    proof_horizon: int | None = None
    first_proving: int | None = None  # the least horizon whose open-ended model proves the optimum
    open_models: tuple[SolvedModel, ...] = ()  # by rising horizon
    points: tuple[HorizonPoint, ...] = ()  # by rising horizon
    unlimited: HorizonPoint | None = None  # with no horizon; None if no solver ran

    def rows(self) -> list[dict[str, Any]]:
        """The rows of `horizon --csv`, ready for `pandas.DataFrame`."""
        return display.presenter().rows(self)

    def plot(self) -> "Figure":
        """The picture that `horizon --plot` saves, as a Matplotlib figure."""
        return display.presenter().figure(self)

    def to_dict(self) -> dict[str, Any]:
        """The object that `horizon --json` prints, ready for `json.dumps`."""
        return {
            "name": self.name,
            "path": self.path,
            "kind": self.kind,
            "verdict": self.verdict.value,
            "reason": self.reason,
            "first_feasible": self.first_feasible,
            "first_optimal": self.first_optimal,
            "proof_horizon": self.proof_horizon,
            "first_proving": self.first_proving,
            "open_models": [model_as_dict(model) for model in self.open_models],
            "points": [point.to_dict() for point in self.points],
            "unlimited": self.unlimited.to_dict() if self.unlimited else None,
        }


@dataclass(frozen=True)
class ScenarioSize:
    size: int
    size_unit: str
    trucks: int | None = None
    people: int | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class ComparedResult(Result):
    """One run of a comparison."""

    heuristic: str | None = None
    excess: Fraction | None = None  # its cost minus the least that any of the runs proved
    conflict: str | None = None  # how another run's plan shows this answer to be wrong
    scenario_size: ScenarioSize | None = None

    def to_dict(self) -> dict[str, Any]:
        """The object that `compare --json` prints, ready for `json.dumps`."""
        conflict = {"conflict": self.conflict} if self.conflict else {}
        size = self.scenario_size and asdict(self.scenario_size)
        return {**super().to_dict(), "heuristic": self.heuristic, "scenario_size": size, **conflict}


class Comparison(list[ComparedResult], Shown):
    """The list that `compare` returns."""

    def rows(self) -> list[dict[str, Any]]:
        """The rows of `compare --csv`, ready for `pandas.DataFrame`."""
        return display.presenter().rows(self)

    def plot(self) -> "Figure":
        """The picture that `compare --plot` saves, as a Matplotlib figure."""
        return display.presenter().figure(self)


@dataclass(frozen=True, kw_only=True)
class ExportedModel:
    """A model that was written to a file."""

    name: str
    kind: str
    file: str
    horizon: int | None
    holds_optimum: bool  # True if the horizon was chosen by a proof, and False if nothing is known
    objective: str  # in words
    variables: int
    constraints: int
    exact: bool = True  # False if the objective's weights had to be rounded, or a solver must round them
    domain_file: str | None = None  # PDDL's second file

    def to_dict(self) -> dict[str, Any]:
        """The object that `export-model --json` prints, ready for `json.dumps`."""
        return asdict(self)
