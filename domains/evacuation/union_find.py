"""Which of some numbered things are tied to each other."""

import numpy as np

from ...adapters.kernel import Ints


def leaders_of(count: int, ones: Ints, others: Ints) -> Ints:
    """By node: the lowest of those that the pairs tie it to. Union-find, on all pairs at once."""
    leaders = np.arange(count)
    while (ones != others).any():
        np.minimum.at(leaders, np.maximum(ones, others), np.minimum(ones, others))
        while (leaders != leaders[leaders]).any():
            leaders = leaders[leaders]
        ones, others = leaders[ones], leaders[others]
    return leaders
