"""Every bound and every pruning, held against enumeration on small maps."""

import random
from itertools import combinations_with_replacement, pairwise, permutations, product

import numpy as np
import pytest
from rescue_truth import optimum

from emberplan.core.budget import Budget
from emberplan.domains.rescue.generator import FAMILIES, generate
from emberplan.domains.rescue.referee import score
from emberplan.domains.rescue.rules import RescueProblem, spell_moves
from emberplan.models.rescue.routes import Leg
from emberplan.solvers.cpsat.rescue.atlas import FAR, Atlas
from emberplan.solvers.cpsat.rescue.corridors import places_on, trips_along
from emberplan.solvers.cpsat.rescue.first_guess import first_schedule
from emberplan.solvers.cpsat.rescue.memory import Memory
from emberplan.solvers.cpsat.rescue.price_search import rising_pricings
from emberplan.solvers.cpsat.rescue.prices import UNIT, Pricing
from emberplan.solvers.cpsat.rescue.queueing import queued_paths
from emberplan.solvers.cpsat.rescue.schedules import first_visits, pickup_turns, schedule_length, schedule_of

MAPS = [
    generate(kind, seed=seed, height=4, width=5, trucks=2, people=4) for kind in FAMILIES for seed in (0, 1)
]
MAPS.append(RescueProblem(("T.PP", "FFFF", "P.TP")))  # two regions


def every_schedule(atlas, waits=(0,)):
    """Every split and order of the people, with every choice of waits before the legs."""
    people = len(atlas.people)
    for order, cuts, delays in product(
        permutations(atlas.people),
        combinations_with_replacement(range(people + 1), len(atlas.trucks) - 1),
        product(waits, repeat=people),
    ):
        schedule = []
        for truck, (start, end) in zip(atlas.trucks, pairwise((0, *cuts, people)), strict=True):
            turn = 0
            for origin, person in pairwise((truck, *order[start:end])):
                departure = turn + delays[person]
                turn = departure + int(atlas.between[origin, person])
                schedule.append(Leg(origin, departure, person, turn))
        if max(pickup_turns(schedule)) < FAR:
            yield atlas.cost(pickup_turns(schedule)), schedule_length(atlas, schedule), schedule


def pricings(atlas, horizon):
    """The best prices, and some random ones."""
    *_, best = rising_pricings(atlas, first_schedule(atlas, FAR, Budget()), horizon, Budget())
    dice = random.Random(0)
    drawn = [np.array([float(dice.randrange(20 * UNIT)) for _ in atlas.people]) for _ in range(2)]
    return [best, *(Pricing(atlas, Memory.of_nearest(atlas), each, horizon, Budget()) for each in drawn)]


@pytest.mark.parametrize("problem", MAPS)
def test_the_best_schedule_is_the_optimum_without_collisions(problem):
    atlas = Atlas(problem, Budget())
    cost, length, _ = min(every_schedule(atlas))
    truth = optimum(problem, collisions=False)
    assert (atlas.distress(cost), length) == (truth.cost, truth.length)
    assert atlas.cost(atlas.first_pickup) <= cost
    assert atlas.least_length <= min(length for _, length, _ in every_schedule(atlas))


@pytest.mark.parametrize("problem", MAPS)
@pytest.mark.parametrize("may_wait", [False, True])
@pytest.mark.parametrize("tight", [False, True])
def test_no_prices_overstate_the_cost_or_prune_a_leg_of_a_cheap_schedule(problem, may_wait, tight):
    atlas = Atlas(problem, Budget())
    schedules = list(every_schedule(atlas, (0, 2) if may_wait else (0,)))
    horizon = min(length for _, length, _ in schedules) + 1 if tight else None
    schedules = [each for each in schedules if horizon is None or each[1] <= horizon]
    costs = sorted({cost for cost, _, _ in schedules})
    for pricing in pricings(atlas, horizon):
        assert pricing.bound <= costs[0]
        for limit in (*costs[:3], costs[-1]):
            needed = {leg for cost, _, schedule in schedules if cost <= limit for leg in schedule}
            assert needed <= set(pricing.legs_within(limit, horizon, may_wait=may_wait))


def test_the_best_prices_leave_only_the_best_route_along_a_line():
    atlas = Atlas(RescueProblem(("P.P.P..T.P.PP",)), Budget())
    cost, _, schedule = min(every_schedule(atlas))
    pricing = pricings(atlas, None)[0]
    assert pricing.bound == cost
    assert len(pricing.legs_within(cost, None, may_wait=False)) <= 4 * len(schedule)


def test_a_longer_memory_forbids_the_loop_but_no_real_route():
    atlas = Atlas(RescueProblem(("PPP.T.PPP",)), Budget())
    short, loop = Memory.of_nearest(atlas), (0, 5, 0)
    longer = short.against([loop])
    assert short.allows(loop)
    assert not longer.allows(loop)
    assert all(map(longer.allows, permutations(atlas.people)))
    assert longer.against([loop]) is None


@pytest.mark.parametrize("problem", MAPS)
@pytest.mark.parametrize("seed", range(3))
def test_corridors_hold_any_wandering_that_keeps_to_the_legs(problem, seed):
    atlas, dice = Atlas(problem, Budget()), random.Random(seed)
    paths = [[cell] for cell in problem.trucks]
    while not set(problem.people) <= {cell for path in paths for cell in path}:
        for path in paths:
            path.append(dice.choice([path[-1], *problem.neighbours(path[-1])]))
    for path in paths:
        while path[-1][1] > 0:
            path.append(dice.choice(list(problem.neighbours(path[-1]))))
    turns = first_visits(atlas, paths)
    legs = [
        Leg(origin, turns[person] - (arrival - departure), person, turns[person])
        for origin, departure, person, arrival in schedule_of(atlas, paths)
    ]
    places = places_on(atlas, trips_along(atlas, legs, max(map(len, paths))), Budget())
    assert {(cell, turn) for path in paths for turn, cell in enumerate(path)} <= set(places)


@pytest.mark.parametrize("problem", MAPS)
@pytest.mark.parametrize("most_turns", [5, FAR])
def test_the_first_guess_is_a_real_schedule(problem, most_turns):
    atlas = Atlas(problem, Budget())
    guess = set(first_schedule(atlas, most_turns, Budget()))
    assert any(guess == set(schedule) for _, _, schedule in every_schedule(atlas))


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("seed", range(4))
def test_queueing_gives_a_legal_plan_on_a_crowded_map(family, seed):
    problem = generate(family, seed=seed, height=6, width=7, trucks=16, people=10)
    atlas = Atlas(problem, Budget())
    paths = queued_paths(atlas, first_schedule(atlas, FAR, Budget()), Budget())
    refereed = score(problem, [spell_moves(path) for path in paths])
    assert refereed.cost == atlas.distress(atlas.cost(first_visits(atlas, paths)))
