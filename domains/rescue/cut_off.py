"""Says why a rescue map has no plan. It explains a solver's proof, and is no part of one."""

from dataclasses import replace
from itertools import combinations

from ...core.constraints import name_of
from .obstacles import Obstacles
from .rules import WALL, Cell, Exit, RescueProblem

_MOST_CELLS_NAMED = 12
_MOST_FINDINGS = 4


def explain_no_plan(problem: RescueProblem, horizon: int | None = None) -> str | None:
    """Only for a map that is proved to have none. None if it is plain, and only the horizon is to blame."""
    if problem.people and not problem.trucks:
        return "the map has people but no truck"
    obstacles = Obstacles(problem, horizon)
    needed = range(0 if problem.leave_behind else len(problem.people))
    findings = []
    stranded, trapped = _walled_off(problem, obstacles)
    if stranded:
        findings.append(f"no truck can reach {_name(stranded, 'person', 'people')}")
    if trapped:
        way_out = "column 0 to exit" if problem.exits == (Exit("left"),) else "an exit"
        findings.append(f"{_name(trapped, 'truck', 'trucks')} cannot reach {way_out}")
    if findings or _is_plain(problem):
        return "; ".join(findings) or None
    findings = list(filter(None, map(obstacles.against_truck, problem.trucks)))
    findings = findings or list(filter(None, map(obstacles.against_person, needed)))
    if len(findings) > _MOST_FINDINGS:
        findings[_MOST_FINDINGS:] = [f"and {len(findings) - _MOST_FINDINGS} more cannot make it either"]
    rivalries = (obstacles.against_both(*pair) for pair in combinations(needed, 2))
    otherwise = _constrained(problem, horizon) if problem.constraints else _together(bool(needed), horizon)
    return "; ".join(findings) or next(filter(None, rivalries), None) or otherwise


def cells_at_fault(problem: RescueProblem, horizon: int | None = None) -> tuple[Cell, ...]:
    """Of a map with no plan: all who are cut off or, if nobody is, all who could not make it even alone."""
    obstacles = Obstacles(problem, horizon)
    stranded, trapped = _walled_off(problem, obstacles)
    if stranded or trapped:
        return (*stranded, *trapped)
    needed = () if problem.leave_behind else problem.people
    late_people = (cell for person, cell in enumerate(needed) if obstacles.against_person(person))
    return tuple(filter(obstacles.against_truck, problem.trucks)) or tuple(late_people)


def _walled_off(problem: RescueProblem, obstacles: Obstacles) -> tuple[list[Cell], list[Cell]]:
    """The people that must be saved and cannot be reached, and the trucks that are shut in."""
    needed = () if problem.leave_behind else problem.people
    stranded = [cell for person, cell in enumerate(needed) if obstacles.is_cut_off(person)]
    return stranded, list(filter(obstacles.is_shut_in, problem.trucks))


def _is_plain(problem: RescueProblem) -> bool:
    has_walls = any(WALL in row for row in problem.rows)
    return not has_walls and replace(problem, charge_pickup_turn=False) == RescueProblem(problem.rows)


def _constrained(problem: RescueProblem, horizon: int | None) -> str:
    names = [name_of(constraint) for constraint in problem.constraints]
    which = " and ".join(names) if len(names) <= _MOST_FINDINGS else f"all {len(names)} constraints"
    return f"no plan keeps the rules and {which}" + (
        "" if horizon is None else f" within the horizon of {horizon}"
    )


def _together(must_save: bool, horizon: int | None) -> str:
    within = "" if horizon is None else f" within the horizon of {horizon}"
    if must_save:
        return (
            "each person could be saved by a truck on its own, "
            f"but no plan saves everybody and gets every truck out{within}"
        )
    return (
        f"each truck could get out on its own, but they cannot all do so{within}, "
        "as they are in each other's way"
    )


def _name(cells: list[Cell], one: str, many: str) -> str:
    if len(cells) == 1:
        return f"the {one} at {cells[0]}"
    named = [str(cell) for cell in cells[:_MOST_CELLS_NAMED]]
    last = named.pop() if len(named) == len(cells) else f"{len(cells) - len(named)} more"
    return f"the {many} at {', '.join(named)} and {last}"
