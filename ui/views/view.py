"""What a kind that has plans must provide to be shown."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from ...core.results import Result
from .films.film import Film
from .text import brief, exact, measured

Exporter = Callable[[Result], None]  # writes the plan of a result that has one


@dataclass(frozen=True, kw_only=True)
class View:
    cost_name: str
    length_unit: str
    plan_lines: Callable[[Any, Any], Iterator[str]]  # from the problem and a legal plan
    trace_lines: Callable[[Any, Result], Iterator[str]]  # the result has a plan, a trace or both
    film: Callable[[Any, Result], Film]  # here and in `plot`, the result may have no plan
    plot: Callable[[Path, Any, Result], None]
    cost_unit: Callable[[Result], str] | None = None  # for costs that are measurements, not fractions
    figure_facts: Callable[[Result], Iterable[tuple[str, str]]] = lambda result: ()
    require_playable: Callable[[Any], None] = lambda problem: None  # refuses one too large for a film
    exporter: Callable[[Path, Any], Exporter] | None = None  # refuses a file or problem that cannot be served

    def cost_text(self, result: Result, cost: Fraction, *, in_full: bool = False) -> str:
        """A cost, bound or gap in the scenario that this result answers."""
        if self.cost_unit:
            return measured(cost, self.cost_unit(result), in_full=in_full)
        return exact(cost) if in_full else brief(cost)
