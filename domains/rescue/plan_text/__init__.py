"""Reads rescue plans as we print them and as people type them."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, permutations

from ....core.errors import IllegalPlanError, ScenarioError
from ...statements import Stated, Vocabulary
from ...submissions import Line, PlanReader
from ..referee import score
from ..rules import Plan, RescueProblem
from .printed import read_printed
from .typed import read_typed

MAX_MOVES = 2_000_000  # one replay must not hold up a class
_MOST_MOVES_REORDERED = 5_000
_MOST_ORDERS = 24


def _from_lines(problem: RescueProblem, lines: Sequence[Line], origin: int | None) -> Plan:
    return _in_truck_order(problem, read_printed(problem, lines) or read_typed(problem, lines, origin))


def _from_json(problem: RescueProblem, value: object, origin: int | None) -> Plan:
    return _in_truck_order(problem, _read_json(problem, value, origin))


def _in_truck_order(problem: RescueProblem, plan: Plan) -> Plan:
    """Refuses, with a hint, an illegal plan that would be legal if the trucks traded their moves."""
    if len(plan) < 2 or sum(map(len, plan)) > _MOST_MOVES_REORDERED or not (fault := _fault(problem, plan)):
        return plan
    trucks = range(len(plan))
    for order in (trucks[::-1], *islice(permutations(trucks), 1, _MOST_ORDERS)):
        if not _fault(problem, tuple(plan[truck] for truck in order)):
            raise IllegalPlanError(
                f"{fault}; it is legal with trucks in the order {', '.join(str(at + 1) for at in order)}: "
                "trucks are numbered in the map's reading order"
            )
    return plan


def _fault(problem: RescueProblem, plan: Plan) -> IllegalPlanError | None:
    try:
        score(problem, plan)
    except IllegalPlanError as broken:
        return broken
    return None


def _read_json(problem: RescueProblem, value: object, origin: int | None) -> Plan:
    if isinstance(value, str):
        texts = value.splitlines()
    elif isinstance(value, dict):
        texts = [f"{truck}: {json.dumps(moves)}" for truck, moves in value.items()]
    elif not isinstance(value, list):
        raise ScenarioError("'plan' must be a list with the moves of each truck")
    elif all(isinstance(moves, str) for moves in value) and _are_ours(problem, value):
        if sum(map(len, value)) > MAX_MOVES:
            raise ScenarioError(f"the plan has more than the limit of {MAX_MOVES:,} moves")
        return tuple(value)
    else:
        texts = [json.dumps(part, ensure_ascii=False) for part in value]
    try:
        return read_typed(problem, [Line(at, text.lower()) for at, text in enumerate(texts, start=1)], origin)
    except ScenarioError as error:
        raise ScenarioError(f"in 'plan': {str(error).replace('line ', 'item ')}") from None


def _are_ours(problem: RescueProblem, strings: list[str]) -> bool:
    return len(strings) == len(problem.trucks) and not any(moves.strip("UDLRW") for moves in strings)


def _hint_at_cost(problem: RescueProblem, plan: Plan, stated: Stated) -> str | None:
    if not stated.fits(score(replace(problem, charge_pickup_turn=not problem.charge_pickup_turn), plan).cost):
        return None
    if problem.charge_pickup_turn:
        return "that figure leaves out the turn of each pickup, which is charged here"
    return "that figure charges the turn of each pickup too, as --charge-pickup-turn does"


READER = PlanReader(
    vocabulary=Vocabulary(cost_words=("distress", "cost"), length_units=("turns", "steps")),
    from_lines=_from_lines,
    from_json=_from_json,
    hint_at_cost=_hint_at_cost,
)
