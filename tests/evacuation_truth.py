"""An evacuation's best (lost, distress, length) by brute force, and seeded small towns to try it on.

It reads a scenario's plain mapping and imports nothing of the product.
"""

import json
import math
import random
from fractions import Fraction
from functools import cache
from operator import add
from pathlib import Path


def load_cases(which="cases"):
    """By name: a scenario's mapping, and its best score, or None if it has no plan. Or "fleets"."""
    lines = (Path(__file__).parent / "data" / f"evacuation_{which}.jsonl").read_text(encoding="utf-8")
    return {
        case["name"]: (
            case["scenario"],
            None if case["length"] is None else (case["lost"], case["distress"], case["length"]),
        )
        for case in map(json.loads, lines.splitlines())
    }


def arrival_turns(town, place, turn):
    """By place that can be reached: the turn of arrival. Roads are relaxed until nothing changes."""
    tick = town.get("turn_seconds", 60)
    ways = [
        (start, end, _exact(road["seconds"]), _exact(road["closes"]) if "closes" in road else math.inf)
        for road in town["roads"]
        for start, end in [(road["from"], road["to"]), (road["to"], road["from"])][
            : 2 - road.get("one_way", 0)
        ]
    ]
    seconds, before = {place: turn * tick}, None
    while seconds != before:
        before = dict(seconds)
        for start, end, takes, closes in ways:
            if start in seconds and seconds[start] + takes <= min(closes, seconds.get(end, math.inf)):
                seconds[end] = seconds[start] + takes
    return {end: -(-second // tick) for end, second in seconds.items()}


def best_score(town):
    """None if there is no plan. Every day of every truck is tried, and every sharing out of the groups."""
    arrivals = cache(lambda place, turn: arrival_turns(town, place, turn))
    shelters = [one if isinstance(one, dict) else {"at": one} for one in town["shelters"]]
    shelters = [one for one in shelters if one.get("usable", True)]
    if not shelters:
        return None
    together = {(frozenset(), (0,) * len(shelters)): (0, 0)}
    for truck in town["trucks"]:
        if arrivals(truck["at"], truck.get("ready", 0)).keys().isdisjoint(one["at"] for one in shelters):
            continue  # it is stranded
        days = _best_days(town, shelters, truck, arrivals)
        together = _least_by_key(
            ((fetched | more, both), (distress + added, max(length, ends)))
            for (fetched, housed), (distress, length) in together.items()
            for (more, brought), (added, ends) in days.items()
            if not fetched & more and _has_room(shelters, both := tuple(map(add, housed, brought)))
        )
    weights = [_weight(group) for group in town["people"]]
    scores = [
        (sum(weights) - sum(weights[one] for one in saved), *rest) for (saved, _), rest in together.items()
    ]
    return min((score for score in scores if town.get("leave_behind", True) or not score[0]), default=None)


def _best_days(town, shelters, truck, arrivals):
    """The least (distress, length) with which this truck saves just a set of groups.

    By that set, and the people that it brings to each shelter that has a capacity.
    """
    horizon, seats = town.get("horizon", math.inf), truck.get("seats", math.inf)
    nobody = (0,) * len(shelters)

    @cache
    def onwards(place, turn, seated, wheeled, fetched, has_unloaded):
        days = [((fetched, nobody), (0, turn))] if has_unloaded else []
        reach = arrivals(place, turn)
        for number, group in enumerate(town["people"]):
            if number not in fetched and group["at"] in reach:
                ends = reach[group["at"]] + group.get("boarding", town.get("boarding", 1))
                chairs = group.get("wheelchairs", 0)
                aboard = seated + group.get("count", 1) - chairs, wheeled + chairs
                fits = aboard[0] <= seats and aboard[1] <= truck.get("wheelchairs", 0)
                if fits and ends <= min(horizon, group.get("deadline", math.inf)):
                    rest = onwards(group["at"], ends, *aboard, fetched | {number}, False).items()
                    days += [(key, (cost + _weight(group) * ends, last)) for key, (cost, last) in rest]
        for shelter in [] if has_unloaded else shelters:  # two in a row would only be a delay
            if (
                shelter["at"] in reach
                and (ends := reach[shelter["at"]] + town.get("unloading", 1)) <= horizon
            ):
                heads = [(seated + wheeled) * (one is shelter and "capacity" in one) for one in shelters]
                for (all_, later), value in onwards(shelter["at"], ends, 0, 0, fetched, True).items():
                    if _has_room(shelters, housed := tuple(map(add, heads, later))):
                        days.append(((all_, housed), value))
        return _least_by_key(days)

    aboard = truck.get("aboard", (0, 0))  # in seats and in wheelchairs; no scenario has this key
    days = onwards(truck["at"], truck.get("ready", 0), *aboard, frozenset(), False)
    may_stay = not any(aboard) and any(one["at"] == truck["at"] for one in shelters)
    return days | {(frozenset(), nobody): (0, 0)} if may_stay else days


def _has_room(shelters, housed):
    return all(heads <= one.get("capacity", heads) for one, heads in zip(shelters, housed, strict=True))


def _least_by_key(pairs):
    least = {}
    for key, value in pairs:
        least[key] = min(value, least.get(key, value))
    return least


def _weight(group):
    return group.get("count", 1) * group.get("priority", 1)


@cache
def _exact(number):
    return number if isinstance(number, int) else Fraction(str(number))


def random_town(seed, most_groups=5):
    """A scenario's mapping that mixes all the rules. Some have no plan."""
    chance = random.Random(seed).random  # the one method whose sequence Python keeps

    def between(least, most):
        return least + int(chance() * (most - least + 1))

    def pick(options):
        return options[between(0, len(options) - 1)]

    def sometimes(share, **keys):
        return keys if chance() < share else {}

    def seconds(least, most):
        """Half turns make trucks arrive just as a turn ends or a road closes."""
        if style == "halves":
            return between(2 * least, 2 * most) * tick / 2
        return (
            between(least * tick, most * tick) if style == "whole" else between(least, 10 * most * tick) / 10
        )

    tick, style = pick([60, 60, 60, 1, 7, 45, 300]), pick(["halves", "whole", "tenths"])
    closing, hurry = pick([0, 0.3, 0.6, 0.9]), pick([0, 0.5, 0.9])
    places = "abcdefg"[: between(2, 7)]
    ends = [(place, pick(places[:number])) for number, place in enumerate(places) if number]
    ends += [(pick(places), pick(places)) for _ in range(between(0, 6))]  # some parallel, some loops
    roads = [
        {"from": start, "to": end, "seconds": seconds(0, 3) or tick}
        | sometimes(closing, closes=seconds(1, 18))
        | sometimes(0.1 if number < len(places) - 1 else 0.4, one_way=True)
        for number, (start, end) in enumerate(ends)
    ]
    shelters = list(dict.fromkeys(pick(places) for _ in range(pick([1, 1, 2, 3]))))
    trucks = []
    for _ in range(pick([1, 1, 2, 2, 3])):
        truck = {"at": pick(shelters if chance() < 0.2 else places)} | sometimes(0.8, seats=between(2, 5))
        trucks.append(dict(trucks[-1]) if trucks and chance() < 0.3 else truck)
    largest = min(4, max(truck.get("seats", 4) for truck in trucks))
    people = [
        {"at": pick(places)}
        | sometimes(0.7, count=between(1, largest))
        | sometimes(0.3, priority=between(2, 5))
        | sometimes(hurry, deadline=between(1, 16))
        for _ in range(max(between(1, most_groups), between(1, most_groups)))
    ]
    return _kept_whole(
        {"kind": "evacuation", "roads": roads, "people": people, "trucks": trucks, "shelters": shelters}
        | ({} if tick == 60 else {"turn_seconds": tick})
        | sometimes(0.3, boarding=between(2, 3))
        | sometimes(0.3, unloading=between(2, 3))
        | sometimes(0.25, horizon=between(3, 20))
        | sometimes(0.2, leave_behind=False)
    )


def random_fleet_town(seed, most_groups=5):
    """A `random_town` with wheelchairs, slow boarders, late trucks and shelters that fill, in any mix.

    No group is divided.
    """
    town, chance = random_town(seed, most_groups), random.Random(f"fleet {seed}").random
    people, trucks = town["people"], town["trucks"]

    def between(least, most):
        return least + int(chance() * (most - least + 1))

    def pick(options):
        return options[between(0, len(options) - 1)]

    if len(trucks) == 1 and chance() < 0.5:
        trucks.append({"at": pick(town["roads"])["to"], "seats": between(2, 5)})
    if chance() < 0.65:
        for truck in [pick(trucks), *(one for one in trucks if chance() < 0.3)]:
            truck["wheelchairs"] = between(1, 2)
        if len(trucks) > 1 and chance() < 0.15:
            pick(trucks).update(seats=0, wheelchairs=between(1, 3))
        for group in people:
            truck, count = pick(trucks), group.get("count", 1)
            chairs = min(count, between(0 if truck.get("seats", 1) else 1, 2), truck.get("wheelchairs", 0))
            group.update(count=min(count, chairs + truck.get("seats", count)), wheelchairs=chairs)
    for group in people if chance() < 0.6 else []:
        if chance() < 0.5:
            group["boarding"] = between(1, 5)
    for truck in trucks if chance() < 0.6 else []:
        if chance() < 0.6:
            truck["ready"] = between(1, 8)
    if len(trucks) < 3 and chance() < 0.2:
        trucks.append(dict(pick(trucks)))
    if chance() < 0.65:
        everybody = sum(group.get("count", 1) for group in people)
        places = town["shelters"] + [pick(town["roads"])["to"] for _ in range(3 - len(town["shelters"]))]
        town["shelters"] = [  # some share a place
            {"at": at} | ({"capacity": between(0, max(1, 3 * everybody // 4))} if chance() < 0.8 else {})
            for at in places[: max(len(town["shelters"]), between(1, 3))]
        ]
    return _kept_whole(town)


def _kept_whole(town):
    """A group that fits only stranded trucks would be divided, which the brute force does not do."""
    havens = [one["at"] if isinstance(one, dict) else one for one in town["shelters"]]
    working = [
        truck
        for truck in town["trucks"]
        if not arrival_turns(town, truck["at"], truck.get("ready", 0)).keys().isdisjoint(havens)
    ]
    for group in town["people"] if working else []:
        chairs = group.get("wheelchairs", 0)
        seated = group.get("count", 1) - chairs
        if all(seated > one.get("seats", seated) or chairs > one.get("wheelchairs", 0) for one in working):
            group["parts"] = 1
    return town
