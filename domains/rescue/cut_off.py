"""Says why a rescue map has no plan. It explains a solver's proof, and is no part of one."""

from collections.abc import Iterable

from .rulebook import Rulebook, rulebook_of
from .rules import Cell, RescueProblem

_MOST_CELLS_NAMED = 12


def explain_no_plan(problem: RescueProblem) -> str | None:
    """Who is cut off, in words. None if nobody is, and then a plan exists."""
    if problem.people and not problem.trucks:
        return "the map has people but no truck"
    rules = rulebook_of(problem)
    served = _reachable(rules, problem.trucks)
    exits = [(row, 0) for row in range(problem.height) if rules.is_open((row, 0))]
    with_a_way_out = _reachable(rules, exits)
    findings = []
    if stranded := [person for person in problem.people if person not in served]:
        findings.append(f"no truck can reach {_name(stranded, 'person', 'people')}")
    if trapped := [truck for truck in problem.trucks if truck not in with_a_way_out]:
        findings.append(f"{_name(trapped, 'truck', 'trucks')} cannot reach column 0 to exit")
    return "; ".join(findings) or None


def _reachable(rules: Rulebook, starts: Iterable[Cell]) -> set[Cell]:
    seen = set(starts)
    frontier = list(seen)
    while frontier:
        for cell in rules.neighbours(frontier.pop()):
            if cell not in seen:
                seen.add(cell)
                frontier.append(cell)
    return seen


def _name(cells: list[Cell], one: str, many: str) -> str:
    if len(cells) == 1:
        return f"the {one} at {cells[0]}"
    named = [str(cell) for cell in cells[:_MOST_CELLS_NAMED]]
    last = named.pop() if len(named) == len(cells) else f"{len(cells) - len(named)} more"
    return f"the {many} at {', '.join(named)} and {last}"
