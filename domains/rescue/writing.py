"""A rescue problem as the keys of a scenario."""

from dataclasses import replace
from typing import Any

from .burn_table import burn_lines
from .constraints.declared import Declared
from .rules import Exit, Needs, RescueProblem


def declared_keys(problem: RescueProblem) -> dict[str, Any]:
    """Only those that differ from the defaults."""
    usual = _all_keys(RescueProblem(problem.rows))
    keys = {
        key: value for key, value in _all_keys(problem).items() if key == "map" or value != usual.get(key)
    }
    if "people" in keys:
        keys["people"] = [_person(needs) for needs in problem.needs if needs != Needs(needs.cell)]
    return keys


def spelled_out(problem: RescueProblem) -> dict[str, Any]:
    """Every key, with a spreading fire as the table that the compiler makes of it."""
    from ..pickups import NEVER
    from .compiler import burn_turns

    if problem.spreads_every or problem.burns:
        burns = tuple(
            tuple(None if turn == NEVER else turn for turn in row) for row in burn_turns(problem).tolist()
        )
        problem = replace(problem, spreads_every=None, burns=burns)
    return _all_keys(problem)


def _all_keys(problem: RescueProblem) -> dict[str, Any]:
    fire: dict[str, Any] = {}
    if problem.spreads_every:
        fire = {"fire": {"spreads_every": problem.spreads_every}}
    elif problem.burns:
        fire = {"fire": {"burns": burn_lines(problem.burns)}}
    declared = [each.keys() for each in problem.constraints if isinstance(each, Declared)]
    return {
        "map": list(problem.rows),
        "exits": [_exit(way) for way in problem.exits],
        **fire,
        "people": [_person(needs) for needs in problem.needs],
        "leave_behind": problem.leave_behind,
        "following": problem.following,
        "charge_pickup_turn": problem.charge_pickup_turn,
        **({"constraints": declared} if declared else {}),
    }


def _exit(way: Exit) -> str | dict[str, Any]:
    key = "row" if way.side in ("left", "right") else "col"
    return way.side if way.at is None else {"side": way.side, key: way.at}


def _person(needs: Needs) -> dict[str, int]:
    keys = {"row": needs.cell[0], "col": needs.cell[1], "priority": needs.priority}
    return keys if needs.deadline is None else keys | {"deadline": needs.deadline}
