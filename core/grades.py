"""What `verify` and `grade` find of each answer, as users and their scripts see it."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from .breaches import Breach, Holding, Tolerance
from .display import Shown
from .results import number_and_fraction

Finding = Literal["optimal", "legal", "misstated", "illegal", "unreadable", "undecided", "missing"]
_NESTED = ("warnings", "breaches", "tolerance", "fires")  # what no cell of a table holds


@dataclass(frozen=True, kw_only=True)
class Mistake:
    """The first turn after which the least cost was out of reach."""

    turn: int
    better: Any  # a best plan that agrees with the one handed in before that turn
    advice: str  # what it does differently on that turn
    effect: Literal["costs", "loses", "dead-end", "illegal", "unknown"]
    saves: Fraction | None = None  # against the best plan that the turn as played still allows
    saves_lost: int | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "turn": self.turn,
            "better": list(self.better),
            "advice": self.advice,
            "effect": self.effect,
            **number_and_fraction("saves", self.saves),
            "saves_lost": self.saves_lost,
        }


@dataclass(frozen=True, kw_only=True)
class VerifyResult(Shown):
    """One plan file, graded. `cost` and `length` are the referee's; the rest needs a proved optimum."""

    path: str
    verdict: Finding
    reason: str | None = None
    cost: Fraction | None = None
    length: int | None = None
    best_cost: Fraction | None = None
    best_length: int | None = None
    gap: Fraction | None = None
    optimal_cost: bool | None = None
    optimal_length: bool | None = None
    stated_cost: str | None = None  # as written, if it was checked
    stated_length: str | None = None
    lost: int | None = None
    best_lost: int | None = None
    first_mistake: Mistake | None = None
    mistake_unproved: str | None = None  # why there may be a first mistake that is not named
    warnings: tuple[str, ...] | None = None  # as in a result; None for a kind that gives none
    holding: Holding | None = None  # only for an evacuation

    @property
    def breaches(self) -> tuple[Breach, ...] | None:
        return self.holding.breaches if self.holding else None

    @property
    def tolerance(self) -> Tolerance | None:
        return self.holding.tolerance if self.holding else None

    @property
    def fires(self) -> tuple[Holding, ...]:
        """The plan under each fire alone, where there are several."""
        return self.holding.fires if self.holding else ()

    @property
    def valid(self) -> bool | None:
        """None for a "no plan" that the solver could neither prove nor refute in time."""
        return None if self.verdict == "undecided" else self.verdict in ("optimal", "legal")

    def to_dict(self) -> dict[str, Any]:
        """The object that `verify --json` prints, ready for `json.dumps`."""
        return {
            "path": self.path,
            "verdict": self.verdict,
            "valid": self.valid,
            "reason": self.reason,
            **number_and_fraction("cost", self.cost),
            "length": self.length,
            **number_and_fraction("best_cost", self.best_cost),
            "best_length": self.best_length,
            **number_and_fraction("gap", self.gap),
            "optimal_cost": self.optimal_cost,
            "optimal_length": self.optimal_length,
            "stated_cost": self.stated_cost,
            "stated_length": self.stated_length,
            "lost": self.lost,
            "best_lost": self.best_lost,
            "first_mistake": self.first_mistake and self.first_mistake.to_dict(),
            "mistake_unproved": self.mistake_unproved,
            **(self.holding.to_dict() if self.holding else {}),
            **({} if self.warnings is None else {"warnings": list(self.warnings)}),
        }

    def to_row(self) -> dict[str, Any]:
        """The same for a table, where the first mistake is its turn alone."""
        row = {key: value for key, value in self.to_dict().items() if key not in _NESTED}
        return row | {"first_mistake": self.first_mistake and self.first_mistake.turn}


class VerifyResults(list[VerifyResult], Shown):
    """The list that `verify` returns."""

    def rows(self) -> list[dict[str, Any]]:
        """The rows of `verify --csv`, ready for `pandas.DataFrame`."""
        return [grade.to_row() for grade in self]


# Spreadsheets turn a fraction such as 8/3 into a date, so the decimal columns stand beside the exact ones.
COLUMNS = tuple(VerifyResult(path="", verdict="legal").to_dict())
