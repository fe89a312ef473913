"""Honest proofs, offered for claims that are false. The brute forces say which are."""

import random
from fractions import Fraction
from itertools import islice

import pytest
from certified import (
    KINDS,
    ROUNDS,
    assert_proof_fails,
    certificate_of,
    edited,
    is_false,
    near_misses,
    random_scenario,
    refusal,
    with_plan,
    without_turns,
)

from emberplan.adapters.checker_effort import BudgetedEffort
from emberplan.certificate import Unproved, strongest_claim
from emberplan.certificate.evacuation import Evacuation
from emberplan.certificate.rescue import Rescue
from emberplan.core.budget import Budget


def scenarios(kind, count):
    return (random_scenario(kind, seed) for seed in range(count * ROUNDS))


@pytest.mark.parametrize("kind", KINDS)
def test_an_honest_certificate_passes_and_states_the_truth(kind):
    for scenario in scenarios(kind, 14):
        document = certificate_of(scenario)
        assert refusal(document) is None, scenario
        assert not is_false(document), scenario
        assert document["plan"] is None or document["claim"]["status"].startswith("optimal"), scenario


@pytest.mark.parametrize("kind", KINDS)
def test_a_worse_plan_with_its_true_score_is_not_called_best(kind):
    worse_in = set()
    for scenario in scenarios(kind, 14):
        for document in near_misses(scenario):
            assert_proof_fails(document)
            weaker = document | {"claim": strongest_claim(document, BudgetedEffort(Budget()))[0]}
            assert not is_false(weaker), weaker
            assert refusal(weaker) is None, weaker
            claim = certificate_of(scenario)["claim"]
            worse_in.add(
                next(key for key in ("lost", "cost_exact", "length") if document["claim"][key] != claim[key])
            )
    assert worse_in == {"lost", "cost_exact", "length"}


def as_the_checker_scores_it(document, plan):
    """So that a plan is not refused for its score alone. None if the checker cannot drive it."""
    is_rescue = document["scenario"]["kind"] == "rescue"
    rules = (Rescue if is_rescue else Evacuation)(document["scenario"], BudgetedEffort(Budget()))
    try:
        pickups, length = rules.replay(plan := plan if is_rescue else without_turns(plan))
    except Unproved:
        return None
    lost = sum(one.weight for at, one in enumerate(rules.people) if at not in pickups)
    cost = Fraction(sum(rules.people[at].curve.at(turn) for at, turn in pickups.items()), rules.scale)
    score = {"lost": lost, "cost_exact": str(cost), "length": length}
    return document | {"plan": plan, "claim": document["claim"] | score}


@pytest.mark.parametrize("kind", KINDS)
def test_the_checker_replays_a_plan_as_the_referee_does(kind):
    dice, verdicts = random.Random(0), set()
    for document in filter(lambda one: one["plan"], map(certificate_of, scenarios(kind, 14))):
        for _ in range(8):
            plan, truck = list(document["plan"]), dice.randrange(len(document["plan"]))
            if kind == "rescue":
                new = dice.choice("UDLRW")
            else:
                noun, key = dice.choice([("group", "people"), ("shelter", "shelters")])
                new = [{noun: dice.randrange(len(document["scenario"][key]))}]
            at = dice.randint(0, len(plan[truck]))
            plan[truck] = plan[truck][:at] + new + plan[truck][at + dice.randint(0, 1) :]
            legal = with_plan(document, plan)
            verdicts.add(legal is None)
            no_bounds = {"status": "feasible", "lost_bound": None, "lower_bound_exact": None}
            stated = legal or as_the_checker_scores_it(document, plan)
            error = stated and refusal(stated | {"claim": stated["claim"] | no_bounds})
            assert (bool(stated) and error is None) == bool(legal), (document["scenario"], plan)
    assert verdicts == {True, False}


def each(part, change):
    """Eases one entry of a list in the scenario at a time."""

    def ease(scenario):
        for at, entry in enumerate(scenario[part]):
            yield edited(scenario, [part, at], change(entry))

    return ease


def without(key):
    return lambda entry: {other: value for other, value in entry.items() if other != key}


def whole(change):
    return lambda scenario: [change(scenario)]


def redrawn(old, new):
    def ease(scenario):
        for row, line in enumerate(scenario["map"]):
            for at in (at for at, letter in enumerate(line) if letter == old):
                eased = edited(scenario, ["map", row], line[:at] + new + line[at + 1 :])
                if old != "F" or "fire" not in scenario:
                    yield eased

    return ease


def slower_fire(scenario):
    for burns in scenario.get("fire", {}).values():
        later = [" ".join(w if w in ".0" else str(int(w) + 9) for w in row.split()) for row in burns]
        yield scenario | {"fire": {"burns": later}}


def more_shelters(scenario):
    return [scenario | {"shelters": [*scenario["shelters"], group["at"]]} for group in scenario["people"]]


def roomier(scenario):
    """A shelter can still fill, so the proof's prices of room still apply."""
    everybody = sum(group["count"] for group in scenario["people"])
    for at, shelter in enumerate(scenario["shelters"]):
        holds = shelter.get("capacity", everybody) if isinstance(shelter, dict) else everybody
        for capacity in range(holds + 1, everybody):
            yield edited(scenario, ["shelters", at, "capacity"], capacity)


EASED = {
    "rescue": {
        "a wall": redrawn("#", "."),
        "a fire": redrawn("F", "."),
        "the fire's speed": slower_fire,
        "an exit": whole(lambda scenario: scenario | {"exits": [*scenario["exits"], "top", "bottom"]}),
        "a deadline": each("people", without("deadline")),
        "a priority": each(
            "people", lambda person: person | {"priority": 1 if person["priority"] > 1 else 9}
        ),
        "following": whole(lambda scenario: scenario | {"following": True}),
        "leave_behind": whole(lambda scenario: scenario | {"leave_behind": True}),
        "the horizon": whole(without("horizon")),
        "a truck more": redrawn(".", "T"),
        "a truck fewer": redrawn("T", "."),
    },
    "evacuation": {
        "a road's seconds": each("roads", lambda road: road | {"seconds": max(road["seconds"] // 2, 0.1)}),
        "a road's closing": each("roads", without("closes")),
        "a road's direction": each("roads", without("one_way")),
        "seats": each("trucks", without("seats")),
        "boarding": whole(lambda scenario: scenario | {"boarding": 1}),
        "unloading": whole(lambda scenario: scenario | {"unloading": 1}),
        "a shelter": more_shelters,
        "a deadline": each("people", without("deadline")),
        "a priority": each("people", lambda group: group | {"priority": 1 if group["priority"] > 1 else 9}),
        "leave_behind": whole(lambda scenario: scenario | {"leave_behind": True}),
        "the horizon": whole(without("horizon")),
        "a truck": whole(lambda scenario: scenario | {"trucks": scenario["trucks"] + scenario["trucks"][:1]}),
    },
    "fleet": {
        "a group's wheelchairs": each("people", without("wheelchairs")),
        "a truck's wheelchairs": each("trucks", lambda truck: truck | {"wheelchairs": 9}),
        "a truck's seats": each("trucks", lambda truck: truck | {"seats": 9}),
        "a group's boarding": each("people", lambda group: group | {"boarding": 1}),
        "ready": each("trucks", without("ready")),
        "a capacity": roomier,
    },
}


def moved(document, scenario):
    """The proof under another scenario: for the same plan if that is still legal, and for its bounds."""
    document, claim = document | {"scenario": scenario}, document["claim"]
    if document["plan"] is None:
        status = claim["status"] if "horizon" in scenario else claim["status"].removesuffix("_within_horizon")
        yield document | {"claim": claim | {"status": status}}
        return
    if restated := with_plan(document, document["plan"]):
        yield restated
    no_plan = {"status": "unknown", "lost": None, "cost_exact": None, "length": None}
    yield document | {"plan": None, "claim": claim | no_plan}


@pytest.mark.parametrize(("kind", "rule"), [(kind, rule) for kind in EASED for rule in EASED[kind]])
def test_a_proof_does_not_move_to_an_easier_scenario(kind, rule):
    documents = (certificate_of(scenario) for scenario in scenarios(kind, 400))
    candidates = (
        one
        for document in documents
        for scenario in EASED[kind][rule](document["scenario"])
        if scenario != document["scenario"] and "".join(scenario.get("map", "")).count("T") <= 3
        for one in moved(document, scenario)
    )
    false = list(islice(filter(is_false, candidates), 2 * ROUNDS))
    assert len(false) >= 2
    for document in false:
        assert_proof_fails(document)
