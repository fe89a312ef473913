"""Cuts against going round and round a cluster, where ng-sets that held it all would make too many labels.

A real route that is in a cluster at some level has entered it less than the cluster's weight before. With a
penalty for each cluster and level, a visit pays that level's, and an entry earns those of all the levels that
it could cover. No real route pays more than it earns, whatever the clusters and the penalties are.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ....adapters.kernel import Floats, Ints

_FEWEST = 7  # people: the first ng-sets see to fewer
_REMOTE = 2.0  # the way out, over the mean link within
_NESTED = 0.8  # the most that a cluster has of the people of one around it, or of everybody
_MOST_CLUSTERS = 12
_KNOTS = 8  # a cluster's penalties are linear in the level between so many
_FIRST_REWARD = 0.5  # for an entry, of what crossing the gap around the cluster costs


class Tariff(NamedTuple):
    """Every visit earns as if it were an entry, and a leg within a cluster pays that back."""

    visits: Ints  # by level and person: what a visit pays, less what it earns
    legs: Ints  # by the level that a leg leads to, and its `Clusters.shared`
    sums: Ints  # by level and cluster: the penalties up to there


class Clusters:
    """Any two are nested or apart."""

    def __init__(self, drives: Ints, weights: Ints) -> None:
        people, around = len(weights), np.full(len(weights), len(weights))
        self.members = np.zeros((0, people), np.int64)  # by cluster and person
        self.shared = np.zeros((people, people), np.int64)  # 1 + the least cluster that has both, or 0
        moats: list[int] = []
        for cluster, moat in reversed(list(_remote_clusters(drives))):
            if len(cluster) <= _NESTED * around[cluster[0]] and len(moats) < _MOST_CLUSTERS:
                self.members = np.vstack((self.members, np.bincount(cluster, minlength=people)))
                moats.append(moat)
                self.shared[np.ix_(cluster, cluster)], around[cluster] = len(moats), len(cluster)
        self._weights, self._sizes = weights, self.members @ weights
        self._levels, knots = np.arange(weights.sum() + 1), np.linspace(0, weights.sum(), _KNOTS)
        self._shares = np.column_stack([np.interp(self._levels, knots, one) for one in np.eye(_KNOTS)])
        self._holds = np.pad(self.members @ (1 - self.members.T) == 0, ((1, 0), (0, 0))).T.astype(np.int64)
        self.first_penalties: Floats = np.outer(knots, _FIRST_REWARD * np.array(moats) / self._sizes).ravel()

    def tariff(self, prices: Ints, wanted: Floats, most: int) -> Tariff:
        """The penalties are `wanted` at the knots, whatever their signs. No entry earns more than `most`."""
        penalties = self._shares @ np.abs(wanted).reshape(_KNOTS, -1)
        paid = np.minimum(penalties, most // (len(self._levels) * _MOST_CLUSTERS)).astype(np.int64)
        sums = paid.cumsum(axis=0)
        earned = sums - np.take_along_axis(sums, (self._levels[:, np.newaxis] - self._sizes).clip(0), axis=0)
        return Tariff((paid - earned) @ self.members - prices, earned @ self._holds, sums)

    def slope(self, route: Sequence[int], wanted: Floats) -> Floats:
        """Of what this route pays."""
        levels, inside = self._weights[route][::-1].cumsum()[::-1], self.members.T[route]
        stops, clusters = np.nonzero(np.diff(inside, axis=0, prepend=0) > 0)
        sums, covered = self._shares.cumsum(axis=0), np.zeros((*inside.shape, _KNOTS))
        covered[stops, clusters] = sums[levels[stops]] - sums[(levels[stops] - self._sizes[clusters]).clip(0)]
        slope: Floats = (self._shares[levels].T @ inside - covered.sum(axis=0).T).ravel()
        return np.where(wanted < 0, -slope, slope)


def _remote_clusters(drives: Ints) -> Iterator[tuple[Ints, int]]:
    """By single linkage, so each comes before those around it. With how much longer the way out is."""
    apart = drives - drives.diagonal()  # a slow boarder is no further away
    ones, others = np.triu_indices(len(drives), 1)
    links = np.minimum(apart, apart.T)[ones, others]
    order, names = links.argsort(kind="stable"), np.arange(len(drives))
    spans, longest = [0] * len(drives), [0] * len(drives)  # by name: of the links within
    for one, other, link in np.column_stack((ones, others, links - links[order[:1]]))[order].tolist():
        if (first := names.item(one)) != (second := names.item(other)):
            for name in (first, second):
                cluster = np.flatnonzero(names == name)
                if len(cluster) >= _FEWEST and link * (len(cluster) - 1) > _REMOTE * spans[name]:
                    yield cluster, link - longest[name]
            names[cluster] = first
            spans[first], longest[first] = spans[first] + spans[second] + link, link
