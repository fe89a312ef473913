"""What a bound hands to the pricing problem."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ...adapters.kernel import Ints
from .rooms import Rooms
from .subset_rows import SubsetRow

FORBIDDEN = 1 << 60  # the reduced cost of a stop that is not allowed
MAX_MARKS = 62  # the bits of one word


@dataclass(frozen=True)
class ReducedCosts:
    """What a route pays, in whole units. The tables are by person and turn, and no route's sum overflows."""

    stops: Ints
    firsts: Ints  # for beginning here
    lasts: Ints  # for ending here
    marks: Ints  # going on from a stop without a bit to a stop with it costs `penalties[bit]`
    penalties: Ints
    idle: Ints  # by class of truck: for making no stop
    subset_rows: Mapping[SubsetRow, int] = field(default_factory=dict)  # to charge less is safe
    rooms: Rooms | None = None  # if a shelter can fill
    tolls: Ints = field(
        default_factory=lambda: np.zeros(0, np.int64)
    )  # then by shelter: for each head unloaded
