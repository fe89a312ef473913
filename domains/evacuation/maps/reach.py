"""Where trucks can drive from and to, while there is no fire."""

from collections.abc import Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from ....adapters.kernel import Floats
from ....adapters.maps.files import require
from ..union_find import leaders_of
from .joining import Mask
from .network import Street

SAME_POINT = 0.1  # metres; coordinates with six decimals are no finer


class Spot(NamedTuple):
    street: int
    along: float  # metres from its start


class Stretches(NamedTuple):
    """By street: the metres along it between which something holds. `first` is past `last` if nowhere."""

    first: Floats
    last: Floats

    def __and__(self, other: "Stretches") -> "Stretches":
        return Stretches(np.maximum(self.first, other.first), np.minimum(self.last, other.last))

    def hold(self, spot: Spot) -> bool:
        return bool(self.first[spot.street] <= spot.along <= self.last[spot.street])


class Reach:
    """Works on circuits: sets of junctions of which each can be reached from every other."""

    def __init__(self, streets: Sequence[Street], lengths: Floats) -> None:
        require("networkx")
        import networkx

        self._lengths = lengths
        names = [end for one in streets for end in one[:2]]
        numbers = dict(zip(dict.fromkeys(names), count()))
        ends = np.array(list(map(numbers.__getitem__, names)))
        ends, is_one_way = ends.reshape(-1, 2), np.array([street.one_way for street in streets])
        # Two-way streets are merged first, which leaves the slower search for circuits little to do.
        ends = leaders_of(len(numbers), *ends[~is_one_way].T)[ends]
        graph = networkx.DiGraph(sorted(set(zip(*ends.T.tolist(), strict=True))))
        self._circuits = networkx.condensation(graph)
        circuit_of, mapping = np.zeros(len(numbers), dtype=int), self._circuits.graph["mapping"]
        circuit_of[list(mapping)] = list(mapping.values())
        self._starts, self._ends = circuit_of[ends].T
        self.is_in_circuit = self._starts == self._ends
        # By street. One that leads from a circuit to another has a number of its own.
        self.circuits = np.where(self.is_in_circuit, self._starts, len(numbers) + np.arange(len(streets)))
        self.pieces = leaders_of(len(self._circuits), self._starts, self._ends)[self._starts]

    def onward_from(self, spots: Sequence[Spot]) -> Stretches:
        sources = [(self._starts if along <= 0 else self._ends)[street] for street, along in spots]
        is_reached = _reached(self._circuits, sources)
        first = np.where(is_reached[self._starts], 0, np.where(is_reached[self._ends], self._lengths, np.inf))
        for street, along in spots:
            first[street] = min(first[street], along)
        return Stretches(first, self._lengths)

    def leading_to(self, spots: Sequence[Spot]) -> Stretches:
        goals = [(self._ends if along >= self._lengths[one] else self._starts)[one] for one, along in spots]
        leads = _reached(self._circuits.reverse(copy=False), goals)
        last = np.where(leads[self._ends], self._lengths, np.where(leads[self._starts], 0, -np.inf))
        for street, along in spots:
            last[street] = max(last[street], along)
        return Stretches(np.zeros_like(last), last)


def _reached(graph: Any, sources: Sequence[int]) -> Mask:
    import networkx

    is_reached = np.zeros(len(graph), dtype=bool)
    for layer in networkx.bfs_layers(graph, list(set(map(int, sources)))):
        is_reached[layer] = True
    return is_reached
