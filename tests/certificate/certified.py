"""Small seeded scenarios with their certificates, and a judge of claims that knows the truth by brute force.

EMBERPLAN_ROUNDS=20 makes the seeded tests in this folder twenty times as long.
"""

import copy
import json
import os
import random
from fractions import Fraction
from functools import cache

import evacuation_truth
import rescue_truth
import task_truth

import emberplan
from emberplan.adapters.checker_effort import BudgetedEffort
from emberplan.certificate import Unproved, Unreadable, check
from emberplan.core.budget import Budget
from emberplan.core.errors import IllegalPlanError
from emberplan.domains.evacuation import referee as evacuation_referee
from emberplan.domains.rescue import referee as rescue_referee
from emberplan.domains.rescue.compiler import compile_rescue
from emberplan.domains.rescue.rules import RescueProblem

ROUNDS = int(os.environ.get("EMBERPLAN_ROUNDS", 1))
KINDS = ("rescue", "evacuation", "fleet")


def random_rescue(seed):
    """A cramped map, on which trucks get in each other's way, with a mix of all the rules."""
    dice = random.Random(seed)
    height, width = dice.choice([(1, 6), (2, 4), (2, 5), (3, 3), (3, 4)])
    letters = "T" * dice.choice([1, 2, 2, 2, 3]) + "P" * dice.randint(1, 3)
    letters += dice.choice(["", "F", "#", "F#", "F##"]) * (height > 1)
    cells = "".join(dice.sample(letters.ljust(height * width, "."), height * width))
    side, row = dice.choice(["left", "right"]), dice.randrange(height)
    rules = {
        "exits": [{"side": side, "row": row}],
        "fire": {"spreads_every": dice.randint(3, 6)},
        "following": False,
        "leave_behind": True,
        "charge_pickup_turn": True,
        "horizon": dice.randint(4, 9),
        "people": [
            {"row": at // width, "col": at % width, "priority": dice.randint(1, 3)}
            | ({"deadline": dice.randint(1, 5)} if dice.random() < 0.5 else {})
            for at, letter in enumerate(cells)
            if letter == "P"
        ],
    }
    share = dice.choice([0, 0.4, 0.4, 0.7])
    declared = {key: rule for key, rule in rules.items() if dice.random() < share}
    if cells[row * width + (width - 1) * (side == "right")] in "#F":
        declared.pop("exits", None)
    if "F" not in cells:
        declared.pop("fire", None)
    return {
        "kind": "rescue",
        "map": [cells[at : at + width] for at in range(0, len(cells), width)],
    } | declared


def random_scenario(kind, seed):
    """A "fleet" is an evacuation with wheelchairs, late trucks, slow boarders and shelters that fill."""
    towns = {"evacuation": evacuation_truth.random_town, "fleet": evacuation_truth.random_fleet_town}
    return random_rescue(seed) if kind == "rescue" else towns[kind](seed, most_groups=4)


def _by_content(function):
    """Caches a function of a scenario's mapping, and hands out copies."""
    cached = cache(lambda text: function(json.loads(text)))
    return lambda scenario: copy.deepcopy(cached(json.dumps(scenario)))


@_by_content
def certificate_of(scenario):
    return emberplan.certify(scenario, method="branch-and-price").document


@_by_content
def best_score(scenario):
    """The least (lost, distress, length), or None if there is no plan."""
    if scenario["kind"] == "evacuation":
        return evacuation_truth.best_score(scenario)
    problem, horizon = task_truth.problem_of(scenario), scenario.get("horizon")
    if problem == RescueProblem(problem.rows, problem.charge_pickup_turn):
        best = rescue_truth.optimum(problem, horizon)
    else:
        best = task_truth.best_score(compile_rescue(problem).task, horizon)
    return best and (best.lost, best.cost, best.length)


def score_in(claim):
    return claim["lost"], Fraction(claim["cost_exact"]), claim["length"]


def is_false(document):
    """Whether the best plan refutes the claim. That its own plan has the stated score is taken on trust."""
    claim, best = document["claim"], best_score(document["scenario"])
    if claim["status"].startswith("optimal"):
        return best != score_in(claim)
    if best is None or claim["status"].startswith("infeasible"):
        return best is not None or claim["status"] == "feasible"
    return (claim["lost_bound"] or 0) > best[0] or Fraction(claim["lower_bound_exact"] or 0) > best[1]


def refusal(document):
    """None if the certificate passes."""
    try:
        check(document, BudgetedEffort(Budget()))
    except (Unproved, Unreadable) as error:
        return error
    return None


def assert_proof_fails(document):
    """The plan and its score are in order, so it is the proof that is found out."""
    assert str(refusal(document)).startswith(("under '", "a span")), json.dumps(document)


@cache
def _loaded(text):
    return emberplan.load(json.loads(text))


def without_turns(plan):
    return [[{key: stop[key] for key in stop.keys() - {"turn"}} for stop in day] for day in plan]


def with_plan(document, plan):
    """The same proof, offered for this plan with the referee's score. None if the plan is illegal."""
    scenario = _loaded(json.dumps(document["scenario"]))
    try:
        if scenario.kind == "rescue":
            found = rescue_referee.score(scenario.problem, tuple(plan), scenario.horizon)
        else:
            found = evacuation_referee.score(scenario.problem, plan := without_turns(plan), scenario.horizon)
    except IllegalPlanError:
        return None
    score = {"lost": found.lost, "cost_exact": str(found.cost), "length": found.length}
    status = "optimal_within_horizon" if "horizon" in document["scenario"] else "optimal"
    bounds = {"lost_bound": score["lost"], "lower_bound_exact": score["cost_exact"]}
    return document | {"plan": plan, "claim": {"status": status, **score, **bounds}}


def _other_plans(document):
    plan = document["plan"]
    for truck, own in enumerate(plan):
        if document["scenario"]["kind"] == "rescue":
            others = [own[:-1] + "W" * (document["claim"]["length"] + 1 - len(own)) + own[-1], "W" + own]
        else:
            others = [own + own[-1:], own[-1:] + own, own[1:], own[-2::-1] + own[-1:]]
        yield from ([*plan[:truck], other, *plan[truck + 1 :]] for other in others)


@_by_content
def near_misses(scenario):
    """False certificates with an honest proof: worse plans called optimal, and bounds a hair too high."""
    document = certificate_of(scenario)
    if document["plan"] is None:
        return []
    worse = [with_plan(document, plan) for plan in _other_plans(document)]
    worse = [one for one in worse if one and is_false(one)]
    lost, cost, _ = best_score(document["scenario"])
    for one in list(worse):
        claim = one["claim"] | {"status": "feasible", "lost_bound": lost, "lower_bound_exact": "0"}
        if claim["lost"] > lost:
            worse.append(one | {"claim": claim | {"lost_bound": lost + 1}})
        elif Fraction(claim["cost_exact"]) > cost:
            worse.append(one | {"claim": claim | {"lower_bound_exact": str(cost + Fraction(1, 10**9))}})
    status = document["claim"]["status"].replace("optimal", "infeasible")
    return [*worse, document | {"plan": None, "claim": dict.fromkeys(document["claim"]) | {"status": status}}]


def parts_of(value, path=()):
    """Each value inside this one, with the keys that lead to it."""
    inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, part in inner:
        yield (*path, key), part
        yield from parts_of(part, (*path, key))


DROPPED = object()


def edited(value, path, new):
    """A copy with one part replaced, or DROPPED."""
    key, *rest = path
    changed = copy.copy(value)
    if rest or new is not DROPPED:
        changed[key] = edited(value[key], rest, new) if rest else new
    else:
        del changed[key]
    return changed
