"""Tasks to try solvers on, and their true answers by a search over all joint moves."""

import json
import random
from fractions import Fraction
from functools import cache
from itertools import accumulate, pairwise, product
from pathlib import Path

import numpy as np

from emberplan.core.budget import Budget
from emberplan.core.claims import Options, Outcome, Score
from emberplan.domains.pickups import NEVER, CostCurve, Person
from emberplan.domains.rescue.rules import Exit, Needs, RescueProblem
from emberplan.domains.rescue.task import NO_PLACE, RescueTask
from emberplan.solvers.routing.columns import Column


def problem_of(keys):
    """From a scenario's keys, without the schema."""
    rows = [list(row) for row in keys["map"]]
    needs = [
        Needs((entry["row"], entry["col"]), entry.get("priority", 1), entry.get("deadline"))
        for entry in keys.get("people", ())
    ]
    for (row, column), *_ in needs:
        rows[row][column] = "P"
    fire = keys.get("fire", {})
    burns = tuple(tuple(None if w == "." else int(w) for w in row.split()) for row in fire.get("burns", ()))
    return RescueProblem(
        tuple(map("".join, rows)),
        keys.get("charge_pickup_turn", False),
        tuple(
            Exit(way) if isinstance(way, str) else Exit(way["side"], way.get("row", way.get("col")))
            for way in keys.get("exits", ["left"])
        ),
        fire.get("spreads_every"),
        burns or None,
        tuple(needs),
        keys.get("leave_behind", False),
        keys.get("following", True),
    )


@cache
def declared_cases():
    """By name: the keys of a scenario that declares rules (perhaps a horizon too), and its best score."""
    lines = (
        (Path(__file__).parent / "data" / "rescue_declared.jsonl").read_text(encoding="utf-8").splitlines()
    )
    return {
        row["name"]: (
            row["scenario"],
            None if row["distress"] is None else Score(Fraction(row["distress"]), row["length"], row["lost"]),
        )
        for row in map(json.loads, lines)
    }


def random_task(seed):
    """A small graph that is no grid: one-way moves, closings, last turns, and costs that bend either way."""
    dice = random.Random(seed)
    places, trucks = dice.randint(5, 11), dice.choice([1, 2, 2, 3, 3])
    moves = {(place, dice.randrange(max(0, place - 3), place)) for place in range(1, places)}
    moves |= {tuple(dice.sample(range(places), 2)) for _ in range(dice.randint(0, 4))}
    one_way = dice.choice([0, 0.3])
    moves |= {(end, origin) for origin, end in sorted(moves) if dice.random() >= one_way}
    successors = np.full((places, places), NO_PLACE, np.int32)
    for place in range(places):
        ends = sorted(end for origin, end in moves if origin == place)
        successors[place, : len(ends)] = ends
    closing, hurry = dice.choice([0, 0.3]), dice.choice([0, 0.5])
    closes = [dice.randint(2, 10) if dice.random() < closing else NEVER for _ in range(places)]
    taken = dice.sample(range(places), min(places, trucks + dice.randint(1, 4)))

    def person(place):
        turns = (1, *sorted(dice.sample(range(2, 9), dice.choice([0, 0, 1, 2]))))
        slopes = tuple(dice.randint(1, 9) for _ in turns)
        rises = (slope * (end - turn) for slope, (turn, end) in zip(slopes, pairwise(turns), strict=False))
        deadline = dice.randint(1, 7) if dice.random() < hurry else NEVER
        return Person(
            place=place,
            weight=dice.randint(1, 3),
            last_turn=min(deadline, NEVER if closes[place] == NEVER else closes[place] - 1),
            cost=CostCurve(turns, tuple(accumulate(rises, initial=dice.randint(0, 3))), slopes),
        )

    return RescueTask(
        successors=successors,
        exits=np.array([place == 0 or dice.random() < 0.1 for place in range(places)]),
        closes=np.array(closes, np.int64),
        starts=tuple(taken[:trucks]),
        people=tuple(map(person, taken[trucks:])),
        scale=dice.choice([1, 6]),
        may_leave_behind=dice.random() < 0.5,
        may_follow=dice.random() < 0.6,
    )


def _joint_moves(task, fleet, turn):
    def choices(place):
        ends = [place, *(end for end in task.successors[place].tolist() if end != NO_PLACE)]
        allowed = [end for end in ends if task.may_follow or end == place or end not in fleet]
        return [end for end in allowed if task.closes[end] > turn] + [None] * bool(task.exits[place])

    fleets = {tuple(sorted(end for end in ends if end is not None)) for ends in product(*map(choices, fleet))}
    return [after for after in fleets if len(set(after)) == len(after)]


@cache
def best_score(task, horizon=None, after=None):
    """The least (lost, cost, length) within the horizon, or None if there is no plan.

    `after` is where to begin: the turn, the trucks, the people who wait, and the grains paid.
    Once nothing changes any more, a state that was met before matters only if it is now cheaper.
    """
    people = task.people
    turn, fleet, waiting, grains = after or (0, task.starts, range(len(people)), 0)
    layer, best, cheapest = {(tuple(sorted(fleet)), frozenset(waiting)): grains}, None, {}
    joint_moves = cache(lambda fleet, turn: _joint_moves(task, fleet, turn))
    while layer and (horizon is None or turn <= horizon):
        following = {}
        for (fleet, waiting), grains in layer.items():
            if not fleet:
                if task.may_leave_behind or not waiting:
                    score = Score(Fraction(grains, task.scale), turn, sum(people[p].weight for p in waiting))
                    best = min(score, best or score)
                continue
            if turn > task.last_change:
                accrued = grains + sum(people[p].cost(turn) for p in waiting if people[p].last_turn == NEVER)
                if (fleet, waiting) in cheapest and _no_better(
                    task, cheapest[fleet, waiting], grains, accrued
                ):
                    continue
                cheapest.setdefault((fleet, waiting), []).append((grains, accrued))
            for after in joint_moves(fleet, min(turn + 1, task.last_change + 1)):
                met = {p for p in waiting if people[p].place in after and turn < people[p].last_turn}
                state, total = (after, waiting - met), grains + sum(people[p].cost(turn + 1) for p in met)
                following[state] = min(total, following.get(state, total))
        layer, turn = following, turn + 1
    return best


def _no_better(task, earlier, grains, accrued):
    """Those who wait may yet be left behind, and then what has accrued to them is never charged."""
    if task.may_leave_behind:
        return any(paid <= grains for paid, _ in earlier)
    return any(so_far <= accrued for _, so_far in earlier)


def assert_legal(task, paths, horizon=None):
    assert [path[0] for path in paths] == list(task.starts)
    assert all(task.exits[path[-1]] and len(path) <= (horizon or len(path)) for path in paths)
    for turn in range(1, max(map(len, paths), default=0)):
        before = [path[turn - 1] for path in paths if turn <= len(path)]
        steps = [(path[turn - 1], path[turn]) for path in paths if turn < len(path)]
        assert len({end for _, end in steps}) == len(steps)
        for origin, end in steps:
            assert task.closes[end] > turn
            assert end == origin or (
                end in task.successors[origin] and (task.may_follow or end not in before)
            )
    assert task.may_leave_behind or None not in task.pickup_turns(paths)


def assert_proves(solve, task, best, horizon=None, **options):
    claim = solve(task, Options(horizon=horizon, **options), Budget(60))
    expected = Outcome.INFEASIBLE if best is None else Outcome.OPTIMAL
    assert (claim.outcome, claim.score) == (expected, best), claim.reason
    if best is not None:
        assert_legal(task, claim.plan, horizon)
        assert task.score(claim.plan) == best
        assert (claim.lost_bound, claim.lower_bound) == (best.lost, best.cost)


def routes_of(travel, tours):
    """Each truck's people in order, fetched without waiting."""
    routes = []
    for truck, tour in enumerate(tours):
        stops = [(travel.classes[truck].start, 0)]
        for person in tour:
            stops.append((person, travel.legs.arrival(*stops[-1], person)))
        routes.append(Column(truck, tuple(stops[1:])))
    return routes
