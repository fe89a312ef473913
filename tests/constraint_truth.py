"""The best score of a small rescue with constraints, by trying every joint move of named trucks.

The constraints are written out here from their definitions, with no automaton. Fire, exits and distress
come from the referee's rulebook.
"""

import random
from fractions import Fraction
from functools import cache
from itertools import product

import emberplan
from emberplan.core.claims import Score
from emberplan.domains.rescue.rulebook import Rulebook


def optimum(keys, horizon):
    """For a scenario's mapping, among plans of at most `horizon` turns. None if there is none."""
    problem = emberplan.load({key: value for key, value in keys.items() if key != "constraints"}).problem
    rules, constraints = Rulebook(problem), keys.get("constraints", [])
    distress, seats = cache(rules.distress), min((c["seats"] for c in constraints if "seats" in c), default=0)
    person_at = {cell: person for person, cell in enumerate(problem.people)}

    @cache
    def targets(cell, turn):
        if cell is None:
            return [None]
        near = [there for there in (cell, *rules.neighbours(cell)) if rules.is_open(there, turn)]
        return near + [None] * bool(rules.exit_letters(cell))

    scores = []
    layer = {(problem.trucks, (0,) * len(problem.trucks), frozenset()): Fraction(0)}
    for turn in range(horizon + 1):
        earlier, layer = layer, {}
        for (trucks, loads, saved), cost in earlier.items():
            if not any(trucks):
                lost = sum(needs.priority for needs in problem.needs if needs.cell not in saved)
                scores += [Score(cost, turn, lost)] * (problem.leave_behind or not lost)
                continue
            in_time = {cell for cell, _, deadline in problem.needs if turn < (deadline or turn + 1)} - saved
            for after in product(*(targets(cell, turn + 1) for cell in trucks)):
                cells = list(filter(None, after))
                follows = any(b and b != a and b in trucks for a, b in zip(trucks, after, strict=True))
                if len(set(cells)) < len(cells) or (follows and not problem.following):
                    continue
                picked = in_time.intersection(cells)
                carried = tuple(
                    n + (at in picked) if seats and at else 0 for n, at in zip(loads, after, strict=True)
                )
                if max(carried) > seats or any(
                    _breaks(c, turn + 1, cells, picked, saved) for c in constraints
                ):
                    continue
                state = after, carried, saved | picked
                total = sum((distress(person_at[cell], turn + 1) for cell in picked), cost)
                if state not in layer or total < layer[state]:
                    layer[state] = total
    return min(scores, default=None)


def _breaks(constraint, turn, cells, picked, saved):
    if "first" in constraint:
        return tuple(constraint["then"]) in picked and tuple(constraint["first"]) not in saved
    if "closed" in constraint:
        is_closed = constraint["from"] <= turn <= constraint["to"]
        return is_closed and any(list(cell) in constraint["closed"] for cell in cells)
    if "at_most" in constraint:
        return sum(list(cell) in constraint["in"] for cell in cells) > constraint["at_most"]
    return False


def random_keys(seed, height=2, width=4, trucks=2):
    """A small scenario that mixes constraints and rules."""
    dice = random.Random(seed)
    letters = "T" * dice.randint(1, trucks) + "P" * dice.randint(2, 3) + dice.choice(["", "F", "F", "#"])
    letters = dice.sample(letters.ljust(height * width, "."), height * width)
    cells = [list(divmod(at, width)) for at in range(height * width)]
    people = [cell for cell, letter in zip(cells, letters, strict=True) if letter == "P"]
    first, then = dice.sample(people, 2)
    since = dice.randint(1, 3)
    constraints = [
        {"first": first, "then": then},
        {"closed": dice.sample(cells, 2), "from": since, "to": since + dice.randint(0, 3)},
        {"at_most": dice.choice([0, 1, 1]), "in": dice.sample(cells, dice.randint(1, 4))},
        {"seats": dice.randint(1, 2)},
    ]
    row, col = dice.choice(people)
    rules = {
        "leave_behind": True,
        "following": False,
        "charge_pickup_turn": True,
        "exits": ["top", "left"],
        "fire": {"spreads_every": dice.randint(2, 4)},
        "people": [{"row": row, "col": col, "priority": dice.randint(1, 3), "deadline": dice.randint(1, 6)}],
    }
    return {
        "kind": "rescue",
        "map": ["".join(letters[at : at + width]) for at in range(0, height * width, width)],
        "constraints": dice.sample(constraints, dice.randint(1, 3)),
        **{
            key: value
            for key, value in rules.items()
            if dice.random() < (0.5 if key == "leave_behind" else 0.3)
        },
    }
