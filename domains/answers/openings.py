"""What a kind provides so that the first mistake of a plan can be found."""

from collections.abc import Callable
from typing import Any, Protocol

from ...core.budget import Budget
from ...core.claims import Score

# A solver's best way on from an opening, in the task's terms, or None if there is none. Given a score, it may
# also give None where that lost weight and cost are out of reach. It raises OutOfBudgetError.
Resume = Callable[[Any, Score | None, Budget], Any]


class Openings(Protocol):
    """The beginnings of one plan, legal or not. It is made from what was compiled, the plan and a horizon."""

    legal_turns: int  # how many it plays before it ends or breaks a rule

    def after(self, turn: int) -> Any:
        """What a solver resumes from."""

    def completed(self, turn: int, solution: Any) -> Any:
        """The plan up to this turn, and from then on the solver's."""

    def turns_shared_with(self, other: Any) -> int: ...

    def smaller_changes(self, turn: int, better: Any) -> list[Any]:
        """Beginnings that take over only a part of what `better` does differently on this turn."""

    def advice(self, turn: int, better: Any) -> str:
        """In words, what `better` does differently on this turn."""
