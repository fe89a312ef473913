"""The checker's least routes and its lists of routes, against every route written out."""

import json
import random

import numpy as np
import pytest
from evacuation_truth import arrival_turns, random_town

import emberplan
from emberplan.certificate import Effort
from emberplan.certificate.evacuation import Evacuation
from emberplan.certificate.labelling import BARRED, Tariff, Trio, cheapest, memory_of
from emberplan.solvers.cpsat.staged.listing import routes_within

UNTIL = 30


def every_route(town, truck):
    """Each as its pickups by group, and its length. It unloads, if at all, on the soonest way."""

    def ends(place, turn):
        reach = arrival_turns(town, place, turn)
        return [(at, reach[at] + town["unloading"]) for at in town["shelters"] if at in reach]

    def onwards(place, turn, load, pickups):
        yield pickups, min((end for _, end in ends(place, turn)), default=None)
        for number, group in enumerate(town["people"]):
            for aboard, origins in ((load, [(place, turn)]), (0, ends(place, turn) if pickups else [])):
                arrivals = (arrival_turns(town, *origin).get(group["at"], UNTIL) for origin in origins)
                pickup, aboard = min(arrivals, default=UNTIL) + town["boarding"], aboard + group["count"]
                is_legal = aboard <= truck.get("seats", 99) and pickup <= min(
                    UNTIL, group.get("deadline", UNTIL)
                )
                if is_legal and number not in pickups:
                    yield from onwards(group["at"], pickup, aboard, pickups | {number: pickup})

    return list(onwards(truck["at"], 0, 0, {}))


@pytest.mark.parametrize("seed", range(30))
def test_against_every_route(seed):
    town = json.loads(json.dumps(emberplan.compile_scenario(random_town(seed, 4))))
    town["trucks"] = [town["trucks"][0] | {"at": town["shelters"][0]}]
    network, chance, groups = (
        Evacuation(town, Effort()).network,
        random.Random(seed),
        range(len(town["people"])),
    )
    weights = [person.weight for person in network.people]
    stops = np.arange(UNTIL + 1)[:, None] * weights - [chance.randrange(25 * weight) for weight in weights]
    stops[np.arange(UNTIL + 1)[:, None] > network.latest(10**6)] = BARRED
    routes = [(own, length) for own, length in every_route(town, town["trucks"][0]) if length is not None]
    trios = [
        Trio(chance.sample(groups, 3), groups, chance.randrange(20)) for _ in range(2 * (len(groups) > 2))
    ]
    marked = np.array([[chance.random() < 0.2 for _ in groups] for _ in range(UNTIL + 1)])

    def reduced(pickups, trios=()):
        fines = sum(trio.amount * (len(pickups.keys() & trio.people) > 1) for trio in trios)
        return fines + sum(stops[turn, group] for group, turn in pickups.items())

    least = min(reduced(own, trios) for own, _ in routes)
    straying = [own for own, _ in routes if any(marked[turn, group] for group, turn in own.items())]
    least_marked = min((reduced(own, trios) for own in straying), default=BARRED)
    everything = memory_of(network, [[(one, other) for one in groups for other in groups]] * len(groups))
    for memory in (everything, memory_of(network, [])):
        for waits in (False, True):
            tariff = Tariff(stops, trios, waits=waits)
            [found], [found_marked] = (
                cheapest(network, tariff, memory, Effort(), one) for one in (None, marked)
            )
            assert found == least if memory is everything else found <= least
            assert (
                found_marked == least_marked
                if memory is everything and not waits
                else found_marked <= least_marked
            )

            best = {}
            for own, length in routes:
                if reduced(own) <= least + 15:
                    rank = (
                        sum(weights[at] * turn for at, turn in own.items()),
                        length,
                        [own.get(at, 0) for at in groups],
                    )
                    best[frozenset(own)] = min(rank, best.get(frozenset(own), rank))
            listed = routes_within(network, tariff, memory, [least + 15], Effort())
            assert sorted(listed.turns.tolist()) == sorted(turns for _, _, turns in best.values())
