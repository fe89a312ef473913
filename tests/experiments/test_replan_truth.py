"""Seeded chains of replans on small towns, each against a brute force that starts from what stands."""

import copy
import json
import random

import pytest
from evacuation_scenarios import scenario_of
from evacuation_truth import arrival_turns, best_score, random_fleet_town

import emberplan
from emberplan.domains.evacuation import referee
from emberplan.domains.evacuation.plan_text import READER
from emberplan.domains.evacuation.replanning.history import History


def worsened(town, at, chance):
    """With some roads closing, a new group, an earlier deadline or less room."""
    town = copy.deepcopy(town)
    for road in town["roads"]:
        if chance.random() < 0.15:
            closes = chance.randint(0, at + 4) * town.get("turn_seconds", 60)
            road["closes"] = min(closes, road.get("closes", closes))
    if chance.random() < 0.4 and len(town["people"]) < 6:
        town["people"].append({"at": chance.choice(town["roads"])["to"], "parts": 1})
    if chance.random() < 0.15:
        chance.choice(town["people"])["deadline"] = at + chance.randint(0, 2)
    if chance.random() < 0.15:
        chance.choice(town["shelters"]).update(chance.choice([{"capacity": 2}, {"usable": False}]))
    return town


def standing_of(day, ready, at):
    """The stops that were begun before the turn, and the halts that follow them."""
    stops = []
    for stop in day:
        if (stops[-1]["turn"] if stops else ready) >= at and not {"halt", "breakdown"} & {*stop}:
            break
        stops.append(stop)
    return stops


def best_after(town, plan, at):
    """The least (lost, distress, length) of the plans that begin as this one does, or None."""
    people, shelters = town["people"], copy.deepcopy(town["shelters"])
    weights = [group.get("count", 1) * group.get("priority", 1) for group in people]
    days = [
        standing_of(day, truck.get("ready", 0), at) for day, truck in zip(plan, town["trucks"], strict=True)
    ]
    fetched = {(stop.get("group"), stop.get("from")) for day in days for stop in day}
    waiting = [group for number, group in enumerate(people) if (number, None) not in fetched]
    trucks, lost, distress, length = [], 0, 0, 0
    for number, (truck, day) in enumerate(zip(town["trucks"], days, strict=True)):
        place, aboard = truck["at"], {}
        for stop in day:
            if "shelter" in stop:
                shelter, length = shelters[stop["shelter"]], max(length, stop["turn"])
                if "capacity" in shelter:
                    heads = sum(people[group].get("count", 1) for group in aboard)
                    shelter["capacity"] = max(0, shelter["capacity"] - heads)
                distress += sum(weights[group] * turn for group, turn in aboard.items())
                place, aboard = shelter["at"], {}
            elif "group" in stop:
                place = plan[stop["from"]][-1]["breakdown"] if "from" in stop else people[stop["group"]]["at"]
                aboard[stop["group"]] = stop["turn"]
            else:
                place = stop.get("halt") or stop["breakdown"]
        ready = max(at, day[-1]["turn"] if day else truck.get("ready", 0))
        if day and "breakdown" in day[-1]:
            there = [group.get("deadline", 10**6) for group in people if group["at"] == place]
            moved = {"at": place, "deadline": max(there, default=10**6)}
            waiting += [people[group] | moved for group in aboard if (group, number) not in fetched]
        elif not any(
            one.get("usable", True) and one["at"] in arrival_turns(town, place, ready) for one in shelters
        ):
            lost += sum(weights[group] for group in aboard)
        else:
            distress += sum(weights[group] * turn for group, turn in aboard.items())
            chairs = sum(people[group].get("wheelchairs", 0) for group in aboard)
            heads = sum(people[group].get("count", 1) for group in aboard)
            trucks.append(truck | {"at": place, "ready": ready, "aboard": (heads - chairs, chairs)})
    rest = best_score(town | {"people": waiting, "trucks": trucks, "shelters": shelters})
    if rest is None or length > town.get("horizon", length) or (lost and not town.get("leave_behind", True)):
        return None
    return lost + rest[0], distress + rest[1], max(length, rest[2])


def run_chain(seed, **options):
    """Gives the words for what its replans met."""
    town, chance, met = random_fleet_town(seed), random.Random(seed), set()
    town["shelters"] = [one if isinstance(one, dict) else {"at": one} for one in town["shelters"]]
    town["people"] = [group | {"parts": 1} for group in town["people"]]
    result, at = emberplan.solve(scenario_of(town)), 0
    for _ in range(3):
        if result.plan is None or result.length < at:
            break
        at, earlier = chance.randint(at, (at + result.length) // 2), result
        broken = [truck for truck in range(len(town["trucks"])) if chance.random() < 0.2]

        same = emberplan.replan(scenario_of(town), earlier, at=at, **options)
        assert (same.lost, same.cost, same.length) == (earlier.lost, earlier.cost, earlier.length)
        assert (same.changed, same.drivers) == ((), ()), (at, earlier.plan, same.plan)

        scenario = scenario_of(town := worsened(town, at, chance))
        result = emberplan.replan(scenario, earlier, at=at, broken=broken, **options)
        if result.plan is None:
            assert result.status.startswith("infeasible")
            plan = READER.read(scenario.problem, json.dumps(earlier.to_dict())).plan
            halted = History(scenario.problem, plan, at, broken, keeps_legs=False)
            assert best_after(town, [truck.stops for truck in halted.trucks], at) is None
            return met | {"no plan"}
        found = result.lost, result.cost, result.length
        assert result.status.startswith("optimal")
        assert found == best_after(town, result.plan, at)
        assert (result.lost_bound, result.lower_bound) == found[:2]
        for old, new in zip(earlier.plan, result.plan, strict=True):
            made = [
                (stop.get("group"), stop["turn"]) for stop in old if stop["turn"] <= at and "halt" not in stop
            ]
            assert (
                made == [(stop.get("group"), stop["turn"]) for stop in new if "halt" not in stop][: len(made)]
            )
        read = READER.read(scenario.problem, json.dumps(result.to_dict())).plan
        score = referee.score(scenario.problem, read, scenario.horizon)
        assert (score.lost, score.cost, score.length) == found
        met |= {key for day in result.plan for stop in day for key in stop}
        met |= {"cut off"} if result.cut_off else set()
    return met


def test_chains_of_replans_are_the_best_given_what_stands():
    met = set().union(*map(run_chain, range(60)))
    assert met >= {"halt", "breakdown", "from", "done", "roads", "cut off", "no plan"}


@pytest.mark.slow
@pytest.mark.parametrize("method", ["branch-and-price", "whole-model", "staged"])
def test_every_method_takes_the_loads(method):
    assert "from" in set().union(*(run_chain(seed, method=method) for seed in range(30)))
