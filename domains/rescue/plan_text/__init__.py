"""Reads rescue plans as we print them and as people type them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, permutations
from typing import Any

from ....core.errors import IllegalPlanError
from ...answers.statements import Stated, Vocabulary
from ...answers.submissions import PlanReader
from ...answers.tokens import Line, require_at_most, require_whole
from ..referee import score
from ..rulebook import rulebook_of
from ..rules import Plan, RescueProblem
from .following import plan_of
from .grammar import read_steps

_MAX_MOVES = 20_000_000
_MOST_MOVES_REORDERED = 5_000
_MOST_ORDERS = 24
_MAX_CHARACTERS = 200_000
_OUR_HEADING = re.compile(r"turn(\s+truck \d{1,3})+")
_OUR_ENTRY = r"([udlrw] (?:\(\d+, \d+\)|exit)|-)(?: p\d+)?"
_OUR_ROW = re.compile(rf"\d+(\s+{_OUR_ENTRY})+")


def _from_lines(problem: RescueProblem, lines: Sequence[Line], origin: int | None) -> Plan:
    require_whole(line for line in lines if line.text.startswith("the plan is too long to list"))
    if printed := _printed(lines):
        lines, origin = printed, 0
    elif not problem.trucks and any(line.text.startswith("status:") for line in lines):
        return ()
    else:
        require_at_most(_MAX_CHARACTERS, sum(len(line.text) for line in lines), "characters; use JSON")
    return _in_truck_order(problem, plan_of(rulebook_of(problem), read_steps(lines), origin))


def _printed(lines: Sequence[Line]) -> list[Line]:
    """The tables that `solve` prints, as they would be typed. Nothing for somebody's own table."""
    typed, trucks = [], []
    for line in lines:
        if _OUR_HEADING.fullmatch(line.text):
            trucks = re.findall(r"\d+", line.text)
        elif trucks and line.text[:1].isdigit():
            entries = re.findall(_OUR_ENTRY, line.text)
            if not _OUR_ROW.fullmatch(line.text) or len(entries) != len(trucks):
                return []
            text = " ".join(f"t{truck} {entry}" for truck, entry in zip(trucks, entries, strict=True))
            typed.append(Line(line.number, text.replace("exit", "(-1, -1)")))
        elif not line.text.startswith("start"):
            trucks = []
    return typed


def _from_list(problem: RescueProblem, items: list[Any], origin: int | None) -> Plan | None:
    are_letters = all(isinstance(moves, str) and not moves.strip("UDLRW") for moves in items)
    if not are_letters or len(items) not in (0, len(problem.trucks)):
        return None
    require_at_most(_MAX_MOVES, sum(map(len, items)), "moves")
    return _in_truck_order(problem, tuple(items))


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


def _hint_at_cost(problem: RescueProblem, plan: Plan, stated: Stated) -> str | None:
    if not stated.fits(score(replace(problem, charge_pickup_turn=not problem.charge_pickup_turn), plan).cost):
        return None
    if problem.charge_pickup_turn:
        return "that figure leaves out the turn of each pickup, which is charged here"
    return "that figure charges the turn of each pickup too, as --charge-pickup-turn does"


READER = PlanReader(
    vocabulary=Vocabulary(cost_words=("distress", "cost"), length_units=("turns", "steps")),
    from_lines=_from_lines,
    from_list=_from_list,
    hint_at_cost=_hint_at_cost,
)
