"""The checker's least routes, against every route written out."""

import json
import random
from itertools import product

import numpy as np
import pytest
from certified import ROUNDS
from every_route import UNTIL, every_route, town_with_one_truck

from emberplan.certificate import Effort
from emberplan.certificate.evacuation import Evacuation
from emberplan.certificate.labelling import BARRED, Tariff, Trio, cheapest, memory_of
from emberplan.certificate.network import FAR


@pytest.mark.parametrize("seed", range(30 * ROUNDS))
def test_against_every_route(seed):
    town, chance = town_with_one_truck(seed), random.Random(seed)
    network, groups = Evacuation(town, Effort()).network, range(len(town["people"]))
    horizon, weights = chance.choice([12, 20, 999]), [person.weight for person in network.people]
    stops = np.arange(UNTIL + 1)[:, None] * weights - [chance.randrange(25 * weight) for weight in weights]
    stops[np.arange(UNTIL + 1)[:, None] > network.latest(horizon)] = BARRED
    room = [chance.choice([0, 1, 4, 15]) * (one < FAR) for one in network.rooms]
    pool_of = {shelter: at for at, pool in enumerate(network.pools) for shelter in pool}
    barred = {(chance.choice(groups), chance.choice(pool_of)) for _ in range(seed % 3)}
    routes = [
        route
        for route in every_route(town, horizon)
        if barred.isdisjoint((group, pool_of[shelter]) for group, shelter in route.taken_to.items())
    ]
    trios = [
        Trio(chance.sample(groups, 3), groups, chance.randrange(20)) for _ in range(2 * (len(groups) > 2))
    ]
    marked = np.array([[chance.random() < 0.2 for _ in groups] for _ in range(UNTIL + 1)])

    def reduced(route):
        fines = sum(trio.amount * (len(route.pickups.keys() & trio.people) > 1) for trio in trios)
        charges = sum(stops[turn, group] for group, turn in route.pickups.items())
        return fines + charges + np.dot(room, route.unloaded)

    least = min(map(reduced, routes))
    straying = [one for one in routes if any(marked[turn, group] for group, turn in one.pickups.items())]
    least_marked = min(map(reduced, straying), default=BARRED)
    everything = memory_of(network, [list(product(groups, groups))] * len(groups))
    for memory, waits in product((everything, memory_of(network, [])), (False, True)):
        tariff = Tariff(stops, trios, (), waits, [room[pool[0]] for pool in network.pools], horizon, barred)
        [found], [found_marked] = (
            cheapest(network, tariff._replace(marked=one), memory, Effort()) for one in (None, marked)
        )
        assert found == least if memory is everything else found <= least
        assert found_marked <= least_marked
        assert found_marked == least_marked or waits or memory is not everything


@pytest.mark.parametrize("seed", range(12 * ROUNDS))
def test_a_timetable_can_be_driven_just_if_two_routes_make_it_and_the_shelters_hold_them(seed):
    town, horizon = town_with_one_truck(seed), random.Random(seed).choice([12, 20, 999])
    routes = every_route(town, horizon)
    rules = Evacuation(town | {"trucks": town["trucks"] * 2}, Effort())
    rooms = [shelter.get("capacity", FAR) for shelter in town["shelters"]]
    alike = {}
    for route in routes:
        alike.setdefault(frozenset(route.pickups.items()), set()).add(route.unloaded)
    fits = {}
    for one, other in product(alike, repeat=2):
        if not dict(one).keys() & dict(other).keys():
            loads = (np.add(*pair) for pair in product(alike[one], alike[other]))
            fits[one | other] = fits.get(one | other) or any((load <= rooms).all() for load in loads)
    for timetable in random.Random(seed).sample(list(fits), min(len(fits), 40)):
        assert rules.can_drive(dict(timetable), horizon) == fits[timetable], json.dumps(town)
