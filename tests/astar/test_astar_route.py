"""The route search and its heuristic, against Bellman-Ford on the rules' own steps."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from sweeps import quick_slice

from emberplan.adapters.kernel import Kernel
from emberplan.astar import route
from emberplan.astar.route.heuristic import HEURISTICS
from emberplan.core.budget import Budget
from emberplan.core.claims import Options, Outcome, Score
from emberplan.core.terrain import Terrain
from emberplan.domains.route import referee
from emberplan.domains.route.rules import COST_MODELS, MICRO, Costs, RouteProblem


def rough_ground(seed):
    dice, random_heights = random.Random(seed), np.random.default_rng(seed)
    rows, columns, width = dice.randint(1, 9), dice.randint(2, 9), dice.choice([0.05, 1, 10, 30])
    heights = random_heights.integers(0, dice.choice([1, 3, 6, 12]), (rows, columns)) * width / 10
    terrain = Terrain(
        heights=heights.astype(dice.choice([np.float32, np.float64])),
        cell_widths=width * np.linspace(1, dice.choice([1, 1, 1.3]), rows),
        cell_height=width * dice.choice([1, 1, 0.6, 2]),
    )
    closed = random_heights.random((rows, columns)) < dice.choice([0, 0.15])
    start, goal = (0, dice.randrange(columns)), (rows - 1, dice.randrange(columns))
    closed[start] = closed[goal] = False
    costs = Costs(model=dice.choice(list(COST_MODELS)))
    if dice.random() < 0.4:
        most = dice.choice([0.1, 0.5, 2])
        bonus, penalty = dice.choice([0, 0.9]) / most, dice.choice([0, 20])
        costs = replace(
            costs, max_slope=most, easy_slope=dice.random() / 2, climb_penalty=penalty, descent_bonus=bonus
        )
    return RouteProblem(terrain=terrain, closed=closed, start=start, goal=goal, costs=costs)


def best_by_steps(problem):
    """The score at each number of steps where the least cost drops."""
    least, front, steps = {problem.start: 0}, [], 0
    while True:
        if problem.goal in least and (not front or Fraction(least[problem.goal], MICRO) < front[-1].cost):
            front.append(Score(Fraction(least[problem.goal], MICRO), steps))
        following = dict(least)
        for cell, cost in least.items():
            for beside, step in problem.steps_from(cell):
                following[beside] = min(cost + step, following.get(beside, cost + step))
        if following == least:
            return front
        least, steps = following, steps + 1


@pytest.mark.parametrize("interpreted_seconds", [0.0, float("inf")], ids=["compiled", "interpreted"])
@pytest.mark.parametrize("heuristic", quick_slice(HEURISTICS, 2))
def test_least_cost_and_then_steps_at_every_horizon(heuristic, interpreted_seconds, monkeypatch):
    monkeypatch.setattr(Kernel, "interpreted_seconds_left", interpreted_seconds)
    lengths_of_fronts = set()
    for seed in range(40 if interpreted_seconds else 200):
        problem = rough_ground(seed)
        front = best_by_steps(problem)
        lengths_of_fronts.add(min(len(front), 2))
        for horizon in [None, *(point.length - short for point in front for short in (0, 1) if point.length)]:
            best = min((point for point in front if horizon is None or point.length <= horizon), default=None)
            claim = route.solve(problem, Options(heuristic=heuristic, horizon=horizon), Budget())
            assert (claim.outcome, claim.score) == (Outcome.OPTIMAL if best else Outcome.INFEASIBLE, best), (
                seed
            )
            assert best is None or referee.score(problem, claim.plan, horizon) == best
    assert lengths_of_fronts == {0, 1, 2}


@pytest.mark.parametrize("name", HEURISTICS)
def test_f_rises_by_a_whole_bucket_on_every_step(name):
    for seed in range(100):
        problem = rough_ground(seed)
        heuristic = HEURISTICS[name](problem)
        assert heuristic.at(problem, problem.goal) == 0
        for cell in filter(problem.is_open, product(range(9), repeat=2)):
            for beside, step in problem.steps_from(cell):
                rise = step + heuristic.at(problem, beside) - heuristic.at(problem, cell)
                assert rise >= heuristic.least_rise_of_f, seed


def test_a_short_trip_on_a_large_raster_stays_near():
    shape = (3000, 3000)
    terrain = Terrain(heights=np.zeros(shape, np.float32), cell_widths=np.full(3000, 30.0), cell_height=30)
    problem = RouteProblem(terrain=terrain, closed=np.zeros(shape, bool), start=(900, 900), goal=(910, 930))
    guided, blind = (route.solve(problem, Options(heuristic=name), Budget()) for name in ("terrain", "zero"))
    assert guided.score == blind.score
    assert 5 * guided.expanded < blind.expanded < 5000
