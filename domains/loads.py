"""What a truck carries: a count for each resource, such as seats, packed into one machine word.

Loads add as integers do. Above each count lies a guard bit, so one subtraction compares them all.
"""

from collections.abc import Sequence
from itertools import accumulate

from ..adapters.kernel import inlined_helper
from ..core.budget import TooLargeError

Amounts = tuple[int, ...]  # by resource


class Packing:
    def __init__(self, demands: Sequence[Amounts]) -> None:
        """There is room for all these demands together."""
        self._totals = [sum(counts) for counts in zip(*demands, strict=True)]
        self._shifts = [0, *accumulate(total.bit_length() + 1 for total in self._totals)]
        if self._shifts[-1] > 62:
            raise TooLargeError("the loads are too many to count")
        self.guards = sum(1 << shift - 1 for shift in self._shifts[1:])

    def pack(self, amounts: Amounts) -> int:
        """A capacity for more than everybody is one for everybody."""
        fields = zip(amounts, self._totals, self._shifts, strict=False)
        return sum(min(amount, total) << shift for amount, total, shift in fields)

    def fits(self, load: int, room: int) -> bool:
        return fits(load, room, self.guards)

    def scarce(self, capacity: int) -> int:
        """A mask of the resources of which this capacity cannot take everybody's."""
        fields = zip(self._totals, self._shifts, strict=False)
        masks = (((1 << total.bit_length()) - 1 << shift, total << shift) for total, shift in fields)
        return sum(mask for mask, total in masks if capacity & mask < total)


@inlined_helper
def fits(load: int, room: int, guards: int) -> bool:
    return ((room | guards) - load) & guards == guards


@inlined_helper
def first_count(load: int, guards: int) -> int:
    """Of the first resource."""
    return load & (guards & -guards) - 1
