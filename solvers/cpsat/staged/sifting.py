"""Drops from a list of routes those that no good plan uses, by reduced costs under subset-row cuts.

Of any three people or lone trucks, at most one route of a plan has two or more. Give each person and class of
trucks any price, and each such cut a toll. A plan then costs at least the prices, less the tolls, plus its
routes' reduced costs. A shelter's room is a row like a cut's, but what is left of it has a cost already. The
linear program only suggests prices and cuts: the sums that decide are of whole numbers.
"""

import numpy as np

from ....adapters.kernel import Flags, Ints
from ....core.budget import Budget
from ...routing.columns import TOLERANCE, Column, MasterSolution
from ...routing.simplex import LinearProgram
from ...routing.subset_rows import violated_subset_rows
from .goal import Goal
from .listing import Routes

_FEW_ROUTES = 250  # CP-SAT needs no help with these
_ROUTES_PER_ROUND = 150
_MAX_CUTS = 600  # in all rounds together
_DEAREST = 4  # the greatest price or toll, in slacks


def sifted(
    goal: Goal,
    routes: Routes,
    excess: Ints,
    leaving: dict[int, int],
    waste: list[int],
    slack: int,
    budget: Budget,
) -> tuple[Ints, Flags]:
    """Those that a plan might use, if its routes' excess is within the slack, and the cuts that each is in.

    `leaving` has the excess of leaving a person behind, for those who may be, and `waste` that of each place
    that stays empty in a pool of shelters.
    """
    if len(excess) <= _FEW_ROUTES:
        return np.arange(len(excess)), np.zeros((len(excess), 0), np.bool_)
    pool = _Pool(goal, routes, excess, leaving, waste, slack, budget)
    while len(pool.kept) > _FEW_ROUTES and pool.program.solve() and (pool.reprice() or pool.add_cuts()):
        pass
    is_listed = pool.kept < len(excess)
    return pool.kept[is_listed], pool.cuts.T[is_listed] > 0


class _Pool:
    """The routes still in play, and the linear program over some of them, whose unit is the slack.

    To leave a person behind is a route too, of one more class, which has no row.
    """

    def __init__(
        self,
        goal: Goal,
        routes: Routes,
        excess: Ints,
        leaving: dict[int, int],
        waste: list[int],
        slack: int,
        budget: Budget,
    ) -> None:
        fleet, people = [trucks.number for trucks in goal.network.fleet], np.array(goal.people, np.int64)
        self._slack, self._budget, self._cuts_left = slack, budget, _MAX_CUTS
        self._excess = np.array([*excess, *leaving.values()], np.int64)
        self._classes = np.append(routes.trucks, np.full(len(leaving), len(fleet)))
        self._most_used = np.array([*fleet, len(leaving)])
        self._sides = np.array([1] * len(people) + fleet + goal.rooms)
        self._members, self._first_cut = len(people) + len(fleet), len(self._sides)
        self._rooms = slice(self._members, self._first_cut)
        self._waste = np.array([min(one, _DEAREST * slack) for one in waste], np.int64)
        self._dearest_room = (1 << 60) // (sum(goal.rooms) + 1)  # so that no sum overflows
        self.kept = np.arange(len(self._excess))
        # [row, kept route]. The rows are the people, the classes, the rooms, and then the cuts.
        fetches = np.hstack([(routes.turns > 0).T[people], people[:, None] == list(leaving)])
        unloaded = np.pad(routes.unloaded.T, ((0, 0), (0, len(leaving))))
        rows = [fetches, self._classes == np.arange(len(fleet))[:, None], unloaded]
        self._uses = np.concatenate(rows, dtype=np.min_scalar_type(max([1, *goal.rooms])), casting="unsafe")
        self._uses = np.ascontiguousarray(self._uses)
        self._restart([])

    @property
    def cuts(self) -> Ints:
        return self._uses[self._first_cut :]

    def _restart(self, columns: list[int]) -> None:
        self.program, self._columns = LinearProgram(self._sides.astype(np.float64), self._budget), list[int]()
        self._as_columns: list[Column] = []
        self.program.costs[:] = _DEAREST
        self.program.costs[self._rooms] = self._waste / (self._slack + 1)
        self.program.costs[self._first_cut : len(self._sides)] = 0
        self._add(np.flatnonzero(np.isin(self.kept, columns)))

    def _add(self, places: Ints) -> None:
        self._columns += self.kept[places].tolist()
        uses, costs = self._uses[:, places], self._excess[self.kept[places]] / (self._slack + 1)
        once = uses[: self._members] * (self._sides[: self._members, None] == 1)  # people and lone trucks
        for truck, fetches in zip(self._classes[self.kept[places]], once.T, strict=True):
            self._as_columns.append(Column(truck, tuple((row, 1) for row in fetches.nonzero()[0].tolist())))
        columns, rows = np.nonzero(uses.T)
        sizes = np.count_nonzero(uses, axis=0).tolist()
        self.program.add(costs.tolist(), sizes, rows.tolist(), uses[rows, columns].tolist())

    def reprice(self) -> bool:
        """Drop the routes that the prices rule out. Say whether any others then joined the program."""
        duals = np.clip(np.nan_to_num(self.program.duals), -_DEAREST, _DEAREST)
        prices = (duals * (self._slack + 1)).astype(np.int64)
        prices[self._first_cut :] = np.minimum(prices[self._first_cut :], 0)
        prices[self._rooms] = prices[self._rooms].clip(
            -self._dearest_room, self._waste.clip(0, self._dearest_room)
        )
        reduced, classes = self._excess[self.kept], self._classes[self.kept]
        for row in np.flatnonzero(prices).tolist():
            reduced -= np.multiply(self._uses[row], prices[row], dtype=np.int64)
        least = np.zeros_like(self._most_used)
        np.minimum.at(least, classes, reduced)
        is_kept = reduced - least[classes] <= self._slack - prices @ self._sides - least @ self._most_used
        if not is_kept.all():
            self.kept, self._uses = self.kept[is_kept], self._uses.compress(is_kept, axis=1)
            reduced = reduced[is_kept]
        fresh = np.flatnonzero((reduced < -self._slack / 1000) & ~np.isin(self.kept, self._columns))
        self._add(fresh[np.argsort(reduced[fresh], kind="stable")[:_ROUTES_PER_ROUND]])
        return len(fresh) > 0

    def add_cuts(self) -> bool:
        """Say whether the program's solution broke any. They replace those that have no toll."""
        shares = self.program.solution()[2 * self.program.rows :]
        columns = {
            self._as_columns[place]: shares.item(place) for place in np.flatnonzero(shares > TOLERANCE)
        }
        cuts = violated_subset_rows(MasterSolution(self._members, columns))[: self._cuts_left]
        if cuts:
            self._cuts_left -= len(cuts)
            binds = (np.arange(len(self._sides)) < self._first_cut) | (self.program.duals < -TOLERANCE)
            tolled = (self._uses[sorted(set(cut.trio))].sum(axis=0, dtype=np.uint8) > 1 for cut in cuts)
            self._uses = np.vstack([self._uses[binds], *tolled])
            self._sides = np.append(self._sides[binds], [1] * len(cuts))
            self._restart(self._columns)
        return bool(cuts)
