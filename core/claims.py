"""What a solver is asked and what it answers, for every kind."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from fractions import Fraction
from functools import total_ordering
from typing import Any, Generic, NamedTuple, TypeVar

from .search_log import SearchLog

PlanT = TypeVar("PlanT", covariant=True)

ADDED_CONSTRAINTS, OWN_OBJECTIVE = "constraints", "objective"  # what a user can change in a model
HORIZON_OPTIONS = ("first_horizon", "horizon_growth")
WHOLE_MODEL = "whole"  # it holds every plan within its horizon, and the start of every longer one


@dataclass(frozen=True, kw_only=True)
class SolvedModel:
    """One model that CP-SAT solved, with the effort summed over its objectives."""

    horizon: int | None = None  # None if it is not expanded in time
    model: str | None = None  # WHOLE_MODEL, or what else it holds, such as "routes"
    variables: int = 0
    constraints: int = 0
    outcome: str = "unknown"  # of this model alone: optimal, feasible, infeasible or unknown
    lost_bound: int | None = None  # none of its solutions loses less
    bound: Fraction | None = None  # none that loses only that much costs less
    seconds: float = 0.0
    branches: int = 0
    conflicts: int = 0
    deterministic_time: float = 0.0


class Enough(NamedTuple):
    """For a run in which only `lost` matters. It may stop at either of these, or once they meet."""

    lost: int  # a plan that loses no more
    bound: int  # a proof that none loses less

    def is_met(self, lost: int, bound: int) -> bool:
        return lost <= max(self.lost, bound) or bound >= self.bound


@dataclass(frozen=True, kw_only=True)
class Options:
    """A solver's settings. It ignores those that do not concern it."""

    horizon: int | None = None
    heuristic: str | None = None
    user_heuristic: Callable[[Any], Any] | None = None  # from a view of a state to what remains
    seed: int = 0
    cores: int | None = None  # None: all of them
    has_successor: bool = False  # another method takes over if this one stops, so it need not struggle on
    trace: bool = False  # keep what --trace shows of the search
    search_log: SearchLog | None = None  # for A* to fill in
    certify: bool = False  # write down the proof, for `Claim.certificate`
    presolve: bool = True  # False forbids CP-SAT's presolve in every stage
    first_horizon: int | None = None  # of `whole-model`. None leaves this and the next to the solver
    horizon_growth: float | None = None  # the factor from one of its horizons to the next
    one_model: bool = False  # it stops after its first horizon
    enough: Enough | None = None  # branch-and-price then proves nothing of the cost
    horizons: list[SolvedModel] = field(default_factory=list, compare=False)  # for CP-SAT's engine to fill in
    # For local search. None leaves the choice to the solver.
    tries: int | None = None  # the most repairs after one start
    restarts: int | None = None
    start: str | None = None  # "random" or "greedy"

    @property
    def steers_horizons(self) -> bool:
        return self.first_horizon is not None or self.horizon_growth is not None


class Outcome(Enum):
    """How far a solver got, among the plans that fit `Options.horizon`."""

    OPTIMAL = auto()
    FEASIBLE = auto()
    INFEASIBLE = auto()
    UNKNOWN = auto()


@total_ordering
@dataclass(frozen=True)
class Score:
    """A plan's worth. Less is better: first the weight that it leaves behind, then cost, then length."""

    cost: Fraction
    length: int
    lost: int = 0

    def __lt__(self, other: "Score") -> bool:
        return (self.lost, self.cost, self.length) < (other.lost, other.cost, other.length)


@dataclass(frozen=True)
class ModelSize:
    variables: int
    constraints: int


class Node(NamedTuple):
    """In a proof: a place of the task at the end of a turn."""

    place: int
    turn: int


@dataclass(frozen=True)
class Claim(Generic[PlanT]):
    """A solver's answer, which nobody trusts until the referee has replayed it."""

    outcome: Outcome
    plan: PlanT | None = None
    score: Score | None = None  # by the solver's own reckoning
    lower_bound: Fraction | None = None  # on the cost of the plans that lose no more than `plan`, if any
    expanded: int | None = None  # the states that a search took off its open list
    lost_bound: int = 0  # no plan loses less
    nodes: int | None = None  # of branch-and-price's tree
    columns: int | None = None  # that it generated
    proof_horizon: int | None = None
    proof: str | None = None  # in words, how the outcome was proved
    model_size: ModelSize | None = None  # of the largest model built
    reason: str | None = None  # in words, why there is no plan or no proof
    trace: Any = None  # for the kind's view, if `Options.trace` asked for it
    best_on_trust: bool = False  # the plan is optimal if the user's heuristic is admissible
    steps: int | None = None  # the repairs of a local search
    gave_up: bool = False  # a search that can prove nothing used all of its tries
    changes: tuple[str, ...] = ()  # a user's, to the model: the outcome then speaks of that model alone
    certificate: dict[str, Any] | None = None  # the `proof` of a certificate, in the task's terms
