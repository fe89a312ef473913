"""Drops from a list of routes those that no cheap schedule uses, by reduced costs under subset-row cuts.

Of any three people, at most one route of a schedule fetches two or more. Give each stop any price, and each
such cut a toll that those routes pay. Then a schedule costs at least the prices, less the tolls, plus its
routes' reduced costs. The LP only suggests prices and tolls: the sums that decide are of whole numbers.
"""

from itertools import chain

import numpy as np
from ortools.linear_solver import pywraplp

from ....adapters.kernel import Flags, Floats, Ints
from ....core.budget import Budget
from ....models.rescue.partition import Route
from .dual_prices import UNITS_PER_STEP, PriceBound

_FEW_ROUTES = 200  # CP-SAT needs no help with these
_ROUTES_PER_ROUND = 150
_CUTS_PER_ROUND = 25
_MAX_CUTS = 400
_LEAST_VIOLATION = 0.05
_LARGEST_DUAL = 1 << 48  # in units, so that no sum overflows


def sifted(routes: list[Route], prices: PriceBound, cost: int, budget: Budget) -> list[Route]:
    """Those that a schedule might use which fetches everybody for at most this cost."""
    if len(routes) <= _FEW_ROUTES or prices.table.task.may_leave_behind:
        return routes
    pool = _Pool(routes, prices, cost)
    while len(pool.numbers) > _FEW_ROUTES and pool.solve():
        budget.check()
        if not pool.reprice() and not pool.add_cuts():
            break
    return [routes[number] for number in pool.numbers.tolist()]


class _Pool:
    """The routes still in play, and the set-partitioning LP over some of them."""

    def __init__(self, routes: list[Route], prices: PriceBound, cost: int) -> None:
        table, units = prices.table, prices.costs.units
        self._people = len(table.people)
        self.numbers = np.arange(len(routes))
        self._truck = np.array([route.truck for route in routes])
        self._visits = np.zeros((len(table.stops), len(routes)), np.bool_)  # [stop, route]
        self._visits[self._truck, self.numbers] = True
        fetched = np.fromiter(chain.from_iterable(route.people for route in routes), np.int64)
        self._visits[fetched, np.repeat(self.numbers, [len(route.people) for route in routes])] = True
        self._tolled = np.zeros((0, len(routes)), np.bool_)  # [cut, route]
        # Costs are taken relative to the prices so far, which keeps the LP's numbers small.
        known = np.concatenate([prices.prices, prices.least]).astype(np.int64)
        self._costs = np.array([units(route.cost) for route in routes]) - _charged(known, self._visits)
        self._limit = units(cost) - int(known.sum())

        self._lp = pywraplp.Solver.CreateSolver("GLOP")
        self._lp.SetSolverSpecificParametersAsString("use_preprocessing: false use_scaling: false")
        self._rows = [self._lp.Constraint(1, 1) for _ in table.stops]
        self._shares: dict[int, pywraplp.Variable] = {}  # by the route's number
        self._members: dict[int, Flags] = {}
        for row in self._rows:
            row.SetCoefficient(self._new_column(2 * self._limit + UNITS_PER_STEP), 1)

    def solve(self) -> bool:
        return bool(self._lp.Solve() == pywraplp.Solver.OPTIMAL)

    def reprice(self) -> bool:
        """Drop the routes that the duals rule out. Say whether any others then joined the LP."""
        stops = len(self._visits)
        duals = np.array([row.dual_value() * UNITS_PER_STEP for row in self._rows])
        duals = np.clip(duals, -_LARGEST_DUAL, _LARGEST_DUAL).astype(np.int64)
        prices, tolls = duals[:stops], np.maximum(-duals[stops:], 0)
        reduced = self._costs - _charged(prices, self._visits) + _charged(tolls, self._tolled)
        least = np.zeros(stops, np.int64)
        np.minimum.at(least, self._truck, reduced)
        slack = self._limit - int(prices.sum() - tolls.sum() + least.sum())
        is_kept = reduced - least[self._truck] <= slack

        promising = np.flatnonzero(is_kept & (reduced < -UNITS_PER_STEP // 100))
        promising = promising[np.argsort(reduced[promising], kind="stable")[:_ROUTES_PER_ROUND]]
        fresh = [route for route in promising.tolist() if self.numbers.item(route) not in self._shares]
        for route in fresh:
            share = self._shares[self.numbers.item(route)] = self._new_column(self._costs.item(route))
            self._members[self.numbers.item(route)] = self._visits[: self._people, route].copy()
            for row in np.flatnonzero(np.append(self._visits[:, route], self._tolled[:, route])).tolist():
                self._rows[row].SetCoefficient(share, 1)
        if not is_kept.all():
            self.numbers, self._truck = self.numbers[is_kept], self._truck[is_kept]
            self._costs = self._costs[is_kept]
            self._visits = self._visits.compress(is_kept, axis=1)
            self._tolled = self._tolled.compress(is_kept, axis=1)
        return bool(fresh)

    def add_cuts(self) -> bool:
        """Say whether the LP's solution broke any."""
        if len(self._tolled) >= _MAX_CUTS or not self._shares:
            return False
        shares = list(self._shares.values())
        members = np.array(list(self._members.values())).T
        values = np.array([share.solution_value() for share in shares])
        triples = _broken_triples(members[:, values > 1e-6], values[values > 1e-6])
        for triple in triples:
            self._rows.append(self._lp.Constraint(-self._lp.infinity(), 1))
            for route in np.flatnonzero(members[triple].sum(axis=0) > 1).tolist():
                self._rows[-1].SetCoefficient(shares[route], 1)
        tolled = (self._visits[triple].sum(axis=0, dtype=np.int8) > 1 for triple in triples)
        self._tolled = np.vstack([self._tolled, *tolled])
        return bool(triples)

    def _new_column(self, units: int) -> pywraplp.Variable:
        column = self._lp.NumVar(0, self._lp.infinity(), "")
        self._lp.Objective().SetCoefficient(column, units / UNITS_PER_STEP)
        return column


def _charged(amounts: Ints, applies: Flags) -> Ints:
    """By route: the sum of the amounts that apply to it."""
    total = np.zeros(applies.shape[1], np.int64)
    for row in np.flatnonzero(amounts).tolist():
        total += amounts[row] * applies[row]
    return total


def _broken_triples(members: Flags, shares: Floats) -> list[list[int]]:
    """The worst few, and at most one for each person. `members` is [person, route]."""
    counts = members.astype(np.float64)
    pairs = (counts * shares) @ counts.T
    found: dict[tuple[int, ...], float] = {}
    for first, own in enumerate(members):
        all_three = (counts[:, own] * shares[own]) @ counts[:, own].T
        load = pairs[first, :, None] + pairs[first] + pairs - 2 * all_three
        np.fill_diagonal(load, 0)
        load[first] = load[:, first] = 0
        if load.max() > 1 + _LEAST_VIOLATION:
            found[tuple(sorted((first, *divmod(int(load.argmax()), len(load)))))] = load.max()
    return [list(triple) for triple in sorted(found, key=found.__getitem__, reverse=True)[:_CUTS_PER_ROUND]]
