"""Altered and made-up proofs. Whatever the checker accepts, it must never rule out a plan that is best.

One open branch is enough to refuse a certificate, and would hide a wrong step in another. So these tests look
at the branches that are left open, and expect to find the best plan in one of them.
"""

import json
import random
from collections import Counter
from fractions import Fraction
from itertools import accumulate

import pytest
from certified import (
    DROPPED,
    KINDS,
    ROUNDS,
    certificate_of,
    edited,
    is_false,
    near_misses,
    parts_of,
    random_rescue,
    random_scenario,
    refusal,
)
from evacuation_truth import random_fleet_town, random_town
from sweeps import quick_slice

from emberplan.adapters.checker_effort import BudgetedEffort
from emberplan.certificate import Unproved, Unreadable
from emberplan.certificate.evacuation import Evacuation
from emberplan.certificate.network import FAR
from emberplan.certificate.rescue import Rescue
from emberplan.certificate.steps import Follower
from emberplan.certificate.traffic import Traffic
from emberplan.certificate.windows import Rival
from emberplan.core.budget import Budget

MOVES = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1), "W": (0, 0)}

# Their proofs fork, and rest on lemmas and cuts.
RICH = {
    "rescue": [
        *map(random_rescue, (26, 75, 128, 178, 266)),
        {"kind": "rescue", "map": [".#TP", "..P.", "#TTP"]},
    ],
    "evacuation": [random_town(11, 7), random_town(181, 7), random_town(456, 4)],
    "fleet": [random_fleet_town(seed, 6) for seed in (2, 3)],
}


class Best:
    """A certified best plan, as the rival that a proof must fail to rule out."""

    def __init__(self, document):
        assert not is_false(document)
        self.document, scenario = document, document["scenario"]
        self.is_rescue = scenario["kind"] == "rescue"
        self.rules = (Rescue if self.is_rescue else Evacuation)(scenario, BudgetedEffort(Budget()))
        pickups, self.length = self.rules.replay(document["plan"])
        self.turns = [pickups.get(person, 0) for person in range(len(self.rules.people))]
        self.sheltered = set() if self.is_rescue else set(self._pools_of_the_saved())
        self.lost = document["claim"]["lost"]
        self.cost = int(Fraction(document["claim"]["cost_exact"]) * self.rules.scale)
        self.horizon = scenario.get("horizon", FAR - 1)
        self.nodes = {
            (cell, turn)
            for start, moves in (
                zip(self.rules.starts, document["plan"], strict=True) if self.is_rescue else ()
            )
            for turn, cell in enumerate(accumulate(moves[:-1], _moved, initial=start))
        }

    def _pools_of_the_saved(self):
        """The shelters of these towns are all usable."""
        pool_of = {shelter: at for at, pool in enumerate(self.rules.network.pools) for shelter in pool}
        for day in self.document["plan"]:
            for at, stop in enumerate(day):
                if "group" in stop:
                    yield stop["group"], pool_of[next(one["shelter"] for one in day[at:] if "shelter" in one)]

    def assert_survives(self, proof, *, is_tight=True):
        """Returns the reasons of the open branches that hold it."""
        rival = Rival(self.horizon, self.lost, *((self.cost, self.length) if is_tight else ()))
        try:
            gaps = list(Follower(self.rules, proof, rival).gaps(proof.get("distress", [])))
        except Unreadable as error:
            return [str(error)]
        reasons = [gap.reason for gap in gaps if self._is_in(gap.branch)]
        assert reasons, json.dumps(self.document | {"proof": proof})
        return reasons

    def _is_in(self, branch):
        return (
            all(own >> turn & 1 for own, turn in zip(branch.windows, self.turns, strict=True))
            and branch.floor <= self.cost
            and branch.lost_floor <= self.lost
            and branch.horizon >= self.length
            and not branch.barred & self.sheltered
            and branch.taken <= self.nodes
            and not branch.empty & self.nodes
        )


def _moved(cell, letter):
    return cell[0] + MOVES[letter][0], cell[1] + MOVES[letter][1]


def rich(kind):
    more = (random_scenario(kind, seed) for seed in range(10 * (ROUNDS - 1)))
    return [one for one in map(certificate_of, (*RICH[kind], *more)) if one["plan"]]


def one_of_each_sort(parts, dice, count):
    """Parts are of a sort if the same keys lead to them, whatever the depth and the positions in lists."""
    sorts = {}
    for path, part in parts:
        sorts.setdefault(([key for key in path if isinstance(key, str)][-1], type(part)), []).append(
            (path, part)
        )
    return [one for alike in sorts.values() for one in dice.sample(alike, min(count, len(alike)))]


def altered(value):
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return {value - 1, value + 1, 2 * value, value // 2, 0, -value} - {value}
    if value is None:
        return [1, 5]
    if value in ("before", "after"):
        return ["before", "after"]
    return [str(Fraction(value) * factor) for factor in (0, Fraction(1, 2), 2)] if value[0].isdigit() else []


@pytest.mark.parametrize("kind", quick_slice(KINDS, 2))
def test_no_altered_number_rules_out_the_best_plan(kind):
    dice, reasons = random.Random(0), set()
    for document in rich(kind):
        best, proof = Best(document), document["proof"]
        false = near_misses(document["scenario"])
        numbers = [(path, part) for path, part in parts_of(proof) if not isinstance(part, dict | list)]
        for path, number in one_of_each_sort(numbers, dice, ROUNDS):
            for other in altered(number):
                forged = edited(proof, path, other)
                reasons.update(best.assert_survives(forged))
            assert refusal(dice.choice(false) | {"proof": forged})
    assert len(reasons) > 3


@pytest.mark.parametrize(
    ("kind", "needed"),
    [
        ("rescue", {"distress", "taken", "empty", "because", "gates", "crowd", "penalties"}),
        ("evacuation", {"lost", "distress", "penalties"}),
    ],
)
def test_a_dropped_part_is_missed_and_helps_no_false_claim(kind, needed):
    dice, missed = random.Random(0), set()
    for document in rich(kind):
        best, proof = Best(document), document["proof"]
        false = near_misses(document["scenario"])
        lists = [(path, part) for path, part in parts_of(proof) if isinstance(part, list) and part]
        for path, part in one_of_each_sort(
            [one for one in lists if isinstance(one[0][-1], str)], dice, 2 * ROUNDS
        ):
            for forged in (
                edited(proof, path, []),
                edited(proof, (*path, dice.randrange(len(part))), DROPPED),
            ):
                best.assert_survives(forged)
                assert refusal(dice.choice(false) | {"proof": forged})
                if refusal(document | {"proof": forged}):
                    missed.add(path[-1])
    assert missed >= needed


class Forger:
    """Makes up steps and cuts that are aimed at the best plan, and are as nearly right as chance allows."""

    def __init__(self, best, seed):
        self.best, self.dice, self.cuts = best, random.Random(seed), []
        self.people = range(len(best.turns))
        proof = best.document["proof"]
        self.honest = [part for _, part in parts_of(proof) if isinstance(part, dict) and "prices" in part]

    def proof(self, kind):
        steps = self.prices(kind) if kind in ("trio", "not_all", "into", "out_of") else getattr(self, kind)()
        memory = [
            [self.some(self.people, 2, 2) for _ in range(4 * (len(self.people) > 1))] for _ in self.people
        ]
        return {"distress": steps, "cuts": self.cuts, "memory": memory}

    def some(self, choices, least, most):
        return self.dice.sample(list(choices), min(self.dice.randint(least, most), len(choices)))

    def around(self, person):
        turn = self.best.turns[person]
        return [max(turn - self.dice.choice([0, 0, 1, 9]), 0), turn + self.dice.choice([0, 0, 1])]

    def pinned(self, people, steps):
        for person in people:
            turns = [self.best.turns[person]] * 2
            steps = [{"split": person, "turns": turns, "inside": steps, "outside": []}]
        return steps

    def prices(self, cut=None):
        dice, best = self.dice, self.best
        if self.honest and dice.random() < 0.5:
            step = dice.choice(self.honest)
            step = {key: step[key] for key in ("prices", "rate", "until", "loss", "room") if key in step}
        else:  # at about what each costs in the best plan, the bound is about tight
            costs = [one.curve.at(turn or 9) for one, turn in zip(best.rules.people, best.turns, strict=True)]
            prices = [round(cost * dice.choice([1, 1, 1.2, 2])) for cost in costs]
            step = {
                "prices": prices,
                "rate": str(best.rules.scale),
                "until": dice.randint(0, best.length + 2),
            }
            step["loss"] = dice.choice([0, 1, max(prices)])
        if not best.is_rescue:
            step["waits"] = dice.random() < 0.5
            if min(rooms := best.rules.network.rooms) < FAR and not ("room" in step and dice.random() < 0.5):
                step["room"] = [dice.choice([0, 1, 3, 30]) * (room < FAR) for room in rooms]
                rise, people = dice.choice(step["room"]), best.rules.people
                step["prices"] = [
                    own + rise * one.heads for own, one in zip(step["prices"], people, strict=True)
                ]
        if cut:
            self.cuts.append(getattr(self, cut)())
            amount = round(max(1, *step["prices"]) * dice.choice([0.1, 0.5, 1, 5]))
            step["penalties"] = [[len(self.cuts) - 1, amount]]
            step["prices"] = [price + amount * dice.randint(0, 1) for price in step["prices"]]
        return self.pinned(self.some(self.people, 0, 4) if dice.random() < 0.4 else (), [step])

    def keep(self):
        steps, person = self.prices(self.dice.choice([None, "trio"])), self.dice.choice(self.people)
        turn = self.best.turns[person]
        last = next(part for _, part in parts_of(steps) if isinstance(part, dict) and "prices" in part)
        last["keep"] = [[person, [0, turn - 1, turn + 1, None] if turn else [1, None]]]
        return steps

    def shelter(self):
        steps, rooms = self.dice.choice([self.prices, self.keep])(), self.best.rules.network.rooms
        scarce = [at for at, room in enumerate(rooms) if room < FAR]
        for person in self.some(self.people, 1, 3) if scarce else ():
            steps = [
                {"split": person, "shelter": self.dice.choice(scarce), "inside": steps, "outside": steps}
            ]
        return steps

    def timetable(self):
        return self.pinned(self.some(self.people, 1, 4), [{"timetable": "undrivable"}])

    def crowd(self):
        dice, nodes = self.dice, sorted(self.best.nodes)
        turn = dice.choice(nodes)[1]
        crowd = self.some([node for node in nodes if 0 <= node[1] - turn <= dice.randint(0, 2)], 1, 3)
        crowd += crowd[:1] * (dice.random() < 0.1)
        step = {"crowd": [[*cell, turn] for cell, turn in crowd], "side": dice.choice(["before", "after"])}
        steps = [step | self.gates(turn, len(crowd) - dice.choice([0, 1, 1, 1]))]
        for cell, near in [*self.some(crowd, len(crowd) - 1, 9), *self.some(nodes, 0, 2)]:
            steps = [{"cell": [*cell, near], "taken": steps, "empty": []}]
        for cell, near in self.some(sorted(self.nearby(turn) - self.best.nodes), 0, 12):
            steps = [{"cell": [*cell, near], "taken": [], "empty": steps}]
        return steps

    def nearby(self, turn):
        height, width = self.best.rules.shape
        cells = [(row, column) for row in range(height) for column in range(width)]
        return {(cell, near) for cell in cells for near in range(max(turn - 1, 0), turn + 3)}

    def gates(self, turn, count):
        nodes = self.nearby(turn) & self.best.nodes if self.dice.random() < 0.8 else self.nearby(turn)
        gates = [[*cell, near] for cell, near in self.some(sorted(nodes), count, count)]
        return {"gates": gates, "span": self.dice.choice([1, 1, 2])}

    def trio(self):
        return {"trio": (self.some(self.people, 3, 3) * 3)[:3], "memory": self.some(self.people, 0, 4)}

    def not_all(self):
        lemma = self.dice.choice([list, self.prices, self.crowd if self.best.is_rescue else self.timetable])
        because = lemma() if self.dice.random() < 0.8 else self.prices("not_all")
        stops = self.stops()
        if self.dice.random() < 0.5:  # too late to be best, so the lemma holds, with nothing to spare
            stops[0][1] = [999, 999]
        return {"not_all": stops, "because": because}

    def into(self):
        turn = self.dice.randint(0, self.best.length)
        return {"into": self.stops(), **self.gates(turn, self.dice.randint(0, 2))}

    def out_of(self):
        cut = self.into()
        return {
            "out_of": cut.pop("into"),
            "trucks": self.some(range(len(self.best.rules.starts)), 0, 2),
            **cut,
        }

    def stops(self):
        return [[person, self.around(person)] for person in self.some(self.people, 1, 3)]


SHARED = ["prices", "keep", "trio", "not_all"]
FORGED = {"rescue": [*SHARED, "crowd", "into", "out_of"], "evacuation": [*SHARED, "timetable"]}
FORGED["fleet"] = ["prices", "keep", "timetable", "shelter"]


@pytest.mark.parametrize(("kind", "forged"), [(kind, one) for kind in FORGED for one in FORGED[kind]])
def test_no_made_up_step_rules_out_the_best_plan(kind, forged):
    reasons = Counter()
    for seed in range(14 * ROUNDS):
        if (document := certificate_of(random_scenario(kind, seed)))["plan"]:
            best = Best(document)
            for attempt in range(6):
                proof = Forger(best, 100 * seed + attempt).proof(forged)
                reasons.update(best.assert_survives(proof, is_tight=attempt % 3 > 0))
    unreadable = sum(
        count for reason, count in reasons.items() if " must be " in reason and "crowd" not in reason
    )
    assert unreadable < reasons.total() / 2, reasons


def test_no_crowd_rules_out_a_legal_plan():
    """With all else known to be empty, a few gates on the trucks' own ways come close to holding them up."""
    dice, faults = random.Random(0), set()
    for seed in range(30 * ROUNDS):
        if not (document := certificate_of(random_rescue(seed)))["plan"]:
            continue
        best = Best(document)
        traffic, nodes = Traffic(best.rules), sorted(best.nodes)
        others = set().union(*map(Forger(best, seed).nearby, range(best.length))) - best.nodes
        elsewhere = sorted(others)
        for _ in range(120):
            turn = dice.choice(nodes)[1]
            near = [node for node in nodes if abs(node[1] - turn) <= 1]
            crowd = dice.choices([*near, dice.choice(elsewhere)], k=dice.choice([1, 2, 2, 3]))
            gates = dice.choices(near, k=len(crowd) - dice.choice([0, 1, 1, 1]))
            step = {
                "crowd": [[*cell, turn] for cell, turn in crowd],
                "gates": [[*cell, turn] for cell, turn in gates],
                "side": dice.choice(["before", "after"]),
                "span": dice.choice([1, 1, 2]),
            }
            taken, empty = dice.choice([(best.nodes, others), (best.nodes, others), (near, ())])
            with pytest.raises((Unproved, Unreadable)) as refused:
                traffic.require_crowd(step, taken, empty, best.length + dice.choice([0, 9]))
            faults.add(str(refused.value))
    assert len(faults) >= 4
