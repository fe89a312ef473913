"""What each kind must say about its plans."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ...core.results import Result
from .text import brief, counted_people, decimal_first, exact, measured


@dataclass(frozen=True, kw_only=True)
class View:
    cost_name: str
    length_unit: str
    plan_lines: Callable[[Any, Any], Iterator[str]]  # from the problem and a legal plan
    trace_lines: Callable[[Any, Result], Iterator[str]]  # the result has a plan, a trace or both
    # From the problem and a legal plan, how things stand after a turn.
    state_lines: Callable[[Any, Any, int], Iterable[str]] = lambda problem, plan, turn: ()
    cost_unit: Callable[[Result], str] | None = None  # for costs that are measurements, not fractions
    figure_facts: Callable[[Result], Iterable[tuple[str, str]]] = lambda result: ()
    problem_facts: Callable[[Any], Iterable[tuple[str, str]]] = lambda problem: ()
    # These two take entries of a result's `people`.
    person_title: Callable[[int, Mapping[str, Any]], str] = lambda index, person: f"Person {index + 1}"
    head_count: Callable[[Sequence[Mapping[str, Any]]], str] = lambda people: counted_people(len(people))
    require_playable: Callable[[Any], None] = lambda problem: None  # refuses one too large for a film
    film_needs_trace: bool = False  # it shows the solver's run, and not only the plan

    def cost_text(self, result: Result, cost: Fraction, *, in_full: bool = False) -> str:
        """A cost, bound or gap in the scenario that this result answers."""
        if self.cost_unit:
            return measured(cost, self.cost_unit(result), in_full=in_full)
        return exact(cost) if in_full else brief(cost)

    def cost_on_page(self, result: Result, cost: Fraction, *, in_full: bool = False) -> str:
        return self.cost_text(result, cost, in_full=in_full) if self.cost_unit else decimal_first(cost)
