"""Branch-and-price on a list of a town's routes, against a brute force."""

import random
from dataclasses import replace

import numpy as np
import pytest
from evacuation_scenarios import scenario_of
from evacuation_truth import best_score, random_fleet_town, random_town

import emberplan
from emberplan.core.budget import Budget
from emberplan.solvers.branch_and_price import tree
from emberplan.solvers.branch_and_price.incumbent import Incumbent
from emberplan.solvers.routing.column_generation import ColumnGeneration
from emberplan.solvers.routing.columns import Column
from emberplan.solvers.routing.inspection import ListedPricing
from emberplan.solvers.routing.listing import Routes
from emberplan.solvers.routing.reduced_costs import FORBIDDEN, ReducedCosts
from emberplan.solvers.routing.subset_rows import PairCounter, SubsetRow


@pytest.fixture
def lists(monkeypatch):
    """No heuristic and no good prices, so that the list must hold the best plan. It has all the lists."""
    made, list_routes, converge = [], tree.list_routes, ColumnGeneration._converge
    monkeypatch.setattr(tree, "list_routes", lambda *given: made.append(list_routes(*given)) or made[-1])
    monkeypatch.setattr(Incumbent, "run_heuristic", lambda *_: None)
    monkeypatch.setattr(Incumbent, "take_hint", lambda *_: None)
    monkeypatch.setattr(
        ColumnGeneration,
        "_converge",
        lambda own, *rest: (own._pricing.is_listed or own._objective.has_charges) and converge(own, *rest),
    )
    return made


def test_the_best_plan_is_among_the_listed_routes(lists):
    for seed in range(36):
        town = random_town(seed) if seed % 4 else random_fleet_town(seed, most_groups=4)
        if not any(isinstance(shelter, dict) for shelter in town["shelters"]):
            result = emberplan.solve(scenario_of(town), method="branch-and-price")
            assert result.status not in ("feasible", "unknown")
            assert (result.plan and (result.lost, result.cost, result.length)) == best_score(town), seed
    assert sum(routes is not None for routes in lists) > 7


def random_rows(dice, people, *, forgets):
    trios = [tuple(dice.sample(range(people), 3)) for _ in range(5)]
    others = [dice.sample(range(people), 2 if forgets else people) for _ in trios]
    return [
        SubsetRow(trio=trio, memory=frozenset([*trio, *more]))
        for trio, more in zip(trios, others, strict=True)
    ]


def test_pairs_are_counted_as_each_row_counts_them():
    dice = random.Random(0)
    rows = random_rows(dice, 7, forgets=True)
    columns = [Column(0, tuple((dice.randrange(7), 1) for _ in range(dice.randrange(9)))) for _ in range(60)]
    owners, people = np.array([(at, p) for at, one in enumerate(columns) for p, _ in one.stops]).T.copy()
    counts = PairCounter(rows, 7, Budget()).counts(owners, people, len(columns))
    assert counts.tolist() == [[row.coefficient(column) for row in rows] for column in columns]
    assert counts.max() > 1


def test_inspection_prices_each_route_and_drops_the_dear_ones():
    dice, people, turns = random.Random(1), 6, 5
    rows = {row: dice.randrange(30) for row in random_rows(dice, people, forgets=False)}
    table = np.array(
        [[dice.choice([FORBIDDEN, *range(-40, 10, 5)]) for _ in range(turns)] for _ in range(people)]
    )
    tours = [
        list(zip(dice.sample(range(people), dice.randint(1, 4)), range(1, 5), strict=False))
        for _ in range(40)
    ]
    stops = np.array(
        [[(*stop, -1) for stop in one] + [(-1,) * 3] * (4 - len(one)) for one in tours], np.int32
    )
    nothing = np.zeros_like(table)
    costs = ReducedCosts(table, nothing, nothing, nothing, nothing[0, :0], np.zeros(1, np.int64), rows)
    truth = {
        (column := Column(0, tuple(tour))): sum(map(table.item, tour))
        + sum(penalty * row.coefficient(column) for row, penalty in rows.items())
        for tour in tours
    }
    pricing = ListedPricing(Routes(np.zeros(len(tours), np.int64), stops), Budget())
    found = pricing.cheapest(costs)
    assert found.least.tolist() == [min(truth.values())]
    assert set(found.columns(len(tours))) == {column for column, cost in truth.items() if cost < 0}
    near = {column for column, cost in truth.items() if cost <= found.least[0] + 25}
    is_made = pricing.is_within(costs, found.least, 25)
    assert set(map(tuple, np.argwhere(is_made).tolist())) == {stop for one in near for stop in one.stops}
    assert set(filter(pricing.allow, truth)) == near


def test_column_generation_recovers_from_a_box_with_no_feasible_prices(monkeypatch):
    """Priced above what leaving them behind is charged, people make the master problem unbounded."""
    converge, outcomes = ColumnGeneration._converge, []

    def from_afar(own, master, best, windows, ceiling, is_enough):
        if own._objective.has_charges:
            far = replace(best, duals=replace(best.duals, people=best.duals.people + 1e4))
            outcomes.append(converge(own, master, far, windows, ceiling, lambda _: False))
        return converge(own, master, best, windows, ceiling, is_enough)

    monkeypatch.setattr(ColumnGeneration, "_converge", from_afar)
    monkeypatch.setattr(Incumbent, "run_heuristic", lambda *_: None)
    for seed in range(8):
        emberplan.solve(scenario_of(random_town(seed) | {"leave_behind": True}), method="branch-and-price")
    assert outcomes
    assert all(outcomes)
