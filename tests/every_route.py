"""Every route of one truck in a small town, written out from the roads."""

import json
from typing import NamedTuple

from evacuation_truth import arrival_turns, random_fleet_town, random_town

import emberplan

UNTIL = 30  # no pickup is later


class Route(NamedTuple):
    pickups: dict  # by group: the turn
    unloaded: tuple  # by shelter
    length: int
    taken_to: dict  # by group: the shelter


def town_with_one_truck(seed):
    """As `compile` prints it. Three in four have the rules of a real fleet."""
    town = (random_fleet_town if seed % 4 else random_town)(seed, 4)
    town = json.loads(json.dumps(emberplan.compile_scenario(town)))
    shelters = [{"at": one} if isinstance(one, str) else one for one in town["shelters"]]
    return town | {"shelters": shelters, "trucks": [town["trucks"][0] | {"at": shelters[0]["at"]}]}


def every_route(town, horizon):
    """It may overfill a shelter. Of those that cannot fill it uses one that makes the next stop soonest."""
    [truck], people, shelters = town["trucks"], town["people"], town["shelters"]
    everybody = sum(group["count"] for group in people)
    roomy = {at for at, shelter in enumerate(shelters) if shelter.get("capacity", everybody) >= everybody}
    known = {}

    def arrival(place, turn, goal):
        if (place, turn) not in known:
            known[place, turn] = arrival_turns(town, place, turn)
        return known[place, turn].get(goal, 10**6)

    def handiest(turns):
        best = min(roomy, key=turns.__getitem__, default=None)
        return [(at, turn) for at, turn in enumerate(turns) if at == best or at not in roomy]

    def route_of(pickups, taken_to, length):
        heads = [
            sum(people[one]["count"] for one in pickups if taken_to[one] == at) for at in range(len(shelters))
        ]
        return Route(pickups, tuple(heads), length, taken_to)

    def onwards(place, turn, aboard, pickups, taken_to):
        def emptied(shelter):
            return dict.fromkeys(pickups, shelter) | taken_to

        ends = [arrival(place, turn, shelter["at"]) + town["unloading"] for shelter in shelters]
        for shelter, end in handiest(ends) if aboard else ():
            if end <= horizon:
                yield route_of(pickups, emptied(shelter), end)
        for number, group in enumerate(people):
            ways = [(arrival(place, turn, group["at"]), [*aboard, group], taken_to)]
            after = [arrival(one["at"], end, group["at"]) for one, end in zip(shelters, ends, strict=True)]
            ways += [(there, [group], emptied(at)) for at, there in handiest(after) if aboard]
            for there, load, sheltered in ways if number not in pickups else ():
                pickup = there + group.get("boarding", town["boarding"])
                chairs = sum(one.get("wheelchairs", 0) for one in load)
                seated = sum(one["count"] for one in load) - chairs
                fits = seated <= truck.get("seats", 99) and chairs <= truck.get("wheelchairs", 0)
                if fits and pickup <= min(UNTIL, group.get("deadline", UNTIL)):
                    yield from onwards(group["at"], pickup, load, pickups | {number: pickup}, sheltered)

    return [route_of({}, {}, 0), *onwards(truck["at"], truck.get("ready", 0), [], {}, {})]
