"""Draws declared rules for a generated map."""

from collections.abc import Collection
from dataclasses import replace

from ....core.errors import ScenarioError
from ....core.scenario import MAX_HORIZON
from ...dice import Dice
from ...generating import MIXED, names_in
from ..rulebook import Rulebook
from ..rules import FIRE, SIDES, WALL, Exit, Needs, RescueProblem
from .witness import Witness, drive_greedily

RULES = ("walls", "exits", "spread", "burns", "priorities", "deadlines", "leave-behind", "no-following")
_MAY_MAKE_A_PLAN = ("exits", "leave-behind")


def with_rules(problem: RescueProblem, names: str, seed: int, *, solvable: bool) -> RescueProblem:
    """`names` are rules between commas. A solvable map stays solvable, and an unsolvable one unsolvable."""
    dice = Dice(f"rules {seed}")
    rules = _chosen(names, dice, solvable)
    problem = replace(problem, leave_behind="leave-behind" in rules, following="no-following" not in rules)
    if "walls" in rules:
        problem = _with_walls(problem, dice)
    if "exits" in rules:
        problem = _with_exits(problem, dice)
    rescue = escape = Witness(length=problem.height + problem.width)
    if solvable and rules & {"spread", "burns", "deadlines"}:
        rescue = drive_greedily(problem, fetches=True)
        escape = drive_greedily(problem, fetches=False) if problem.leave_behind else rescue
    if "spread" in rules:
        quickest, safe = (_least_pace(problem, witness) for witness in (escape, rescue))
        problem = replace(problem, spreads_every=quickest + dice.below(max(safe - quickest, 0) // 2 + 2))
    if "burns" in rules:
        problem = _with_burns(problem, escape, rescue.length, dice)
    return replace(problem, declared_needs=_needs(problem, rules, rescue, dice))


def _chosen(names: str, dice: Dice, solvable: bool) -> set[str]:
    rules = names_in(names, "rule", RULES)
    if {"spread", "burns"} <= rules:
        raise ScenarioError("the rules spread and burns are two kinds of fire; choose one")
    if not solvable and (clash := sorted(rules & {*_MAY_MAKE_A_PLAN})):
        raise ScenarioError(f"the rule {clash[0]} could give an unsolvable map a plan; leave one of them out")
    for rule in dice.shuffled(RULES) if MIXED in rules else ():
        is_second_fire = rule in ("spread", "burns") and rules & {"spread", "burns"}
        if dice.below(2) and not is_second_fire and (solvable or rule not in _MAY_MAKE_A_PLAN):
            rules.add(rule)
    return rules


def _with_walls(problem: RescueProblem, dice: Dice) -> RescueProblem:
    """Most of the fire becomes wall, which leaves the open ground as it was."""
    fires, rows = dice.shuffled(problem.cells_with(FIRE)), [list(row) for row in problem.rows]
    for row, column in fires[(len(fires) + 4) // 6 :]:
        rows[row][column] = WALL
    return replace(problem, rows=tuple(map("".join, rows)))


def _with_exits(problem: RescueProblem, dice: Dice) -> RescueProblem:
    rows = problem.rows
    edges = {
        "left": [row[0] for row in rows],
        "right": [row[-1] for row in rows],
        "top": rows[0],
        "bottom": rows[-1],
    }
    gaps = {
        side: [at for at, letter in enumerate(edges[side]) if letter not in (FIRE, WALL)] for side in SIDES
    }
    sides = dice.shuffled(side for side in SIDES if gaps[side])[: 1 + dice.below(2)]
    exits = (Exit(side, dice.pick(gaps[side]) if side == "left" or dice.below(2) else None) for side in sides)
    return replace(problem, exits=tuple(exits) or problem.exits)


def _least_pace(problem: RescueProblem, witness: Witness) -> int:
    """The fewest turns for each cell of spread that let the witness through."""
    steps = Rulebook(replace(problem, spreads_every=1)).burn_turns
    paces = (turn // steps[cell] + 1 for cell, turn in witness.last_visits.items() if cell in steps)
    return min(max(paces, default=1), MAX_HORIZON // 2)


def _with_burns(problem: RescueProblem, escape: Witness, length: int, dice: Dice) -> RescueProblem:
    def turn(row: int, column: int) -> int | None:
        if problem.rows[row][column] in (FIRE, WALL) or dice.below(3):
            return None
        return max(escape.last_visits.get((row, column), 0) + 1, 1 + dice.below(length + 1))

    burns = tuple(
        tuple(turn(row, column) for column in range(problem.width)) for row in range(problem.height)
    )
    return replace(problem, burns=burns)


def _needs(problem: RescueProblem, rules: Collection[str], rescue: Witness, dice: Dice) -> tuple[Needs, ...]:
    needs = []
    for number, cell in enumerate(dice.shuffled(problem.people)):
        is_special = number == 0 or dice.below(2)
        priority = 2 + dice.below(4) if "priorities" in rules and is_special else 1
        turn = rescue.pickups.get(cell, rescue.length)
        deadline = max(1, turn + dice.below(2) - problem.leave_behind * dice.below(turn // 2 + 2))
        has_deadline = "deadlines" in rules and (number == 0 or dice.below(2)) and deadline <= MAX_HORIZON
        needs.append(Needs(cell, priority, deadline if has_deadline else None))
    return tuple(sorted(each for each in needs if each != Needs(each.cell)))
