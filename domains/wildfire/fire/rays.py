"""The straight runs that fire can make between cells' centres, and the cells that each crosses."""

import math
from functools import cache
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from ....adapters.kernel import Floats, Ints

REACH = 24  # cells; enough to run within 1.2 degrees of any heading


class Rays(NamedTuple):
    numbers: Ints  # by rows and columns of offset, each plus REACH. The shortest rays have the lowest numbers
    offsets: Ints  # by ray
    firsts: Ints  # a ray's pieces are those from `firsts[ray]` up to `firsts[ray + 1]`
    pieces: Ints  # the offset of the cell that each piece lies in
    shares: Floats  # of the ray's length


@cache
def rays() -> Rays:
    span = range(-REACH, REACH + 1)
    offsets = sorted(
        (ray for ray in product(span, span) if math.gcd(*ray) == 1), key=lambda ray: math.hypot(*ray)
    )
    numbers = np.zeros((len(span), len(span)), np.int64)
    firsts, pieces, shares = [0], [], []
    for number, (down, right) in enumerate(offsets):
        numbers[down + REACH, right + REACH] = number
        borders = {(2 * cell + 1) / (2 * abs(cells)) for cells in (down, right) for cell in range(abs(cells))}
        for begin, end in pairwise([0, *sorted(borders), 1]):
            pieces.append((round(down * (begin + end) / 2), round(right * (begin + end) / 2)))
            shares.append(end - begin)
        firsts.append(len(pieces))
    return Rays(numbers, np.array(offsets), np.array(firsts), np.array(pieces), np.array(shares))
