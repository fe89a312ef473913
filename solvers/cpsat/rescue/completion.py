"""The dynamic program behind the dual prices: the least reduced cost with which a route can go on."""

import numpy as np

from ....adapters.kernel import Flags, Floats, Kernel, SmallInts


@Kernel
def fill_onward(
    onward: Floats,
    reduced: Floats,
    travel: SmallInts,
    first_state: SmallInts,
    following: SmallInts,
    overlaps: Flags,
    rivals: SmallInts,
    hopes: Floats,
) -> None:
    """onward[turn, state] is that pickup's reduced[turn, person], plus the least of what may follow.

    A person's first state has nobody else in mind, so it is their cheapest. It is also where every state of
    a person leads whose ng-set does not overlap theirs. `rivals` and `hopes` are room to work in.
    """
    turns, people = reduced.shape
    for turn in range(turns - 1, 0, -1):
        layer = min(turn, len(travel) - 1)
        for person in range(people):
            own = reduced[turn, person]
            if own == np.inf:
                continue
            for_all, count = 0.0, 0  # a route may end here
            for other in range(people):
                arrival = turn + travel[layer, person, other]
                if arrival < turns:
                    hope = onward[arrival, first_state[other]]
                    if hope >= for_all:
                        continue
                    if not overlaps[person, other]:
                        for_all = hope
                        continue
                    slot = count
                    while slot and hopes[slot - 1] > hope:
                        rivals[slot], hopes[slot] = rivals[slot - 1], hopes[slot - 1]
                        slot -= 1
                    rivals[slot], hopes[slot] = other, hope
                    count += 1
            for state in range(first_state[person], first_state[person + 1]):
                least = for_all
                for slot in range(count):
                    if hopes[slot] >= least:
                        break
                    other = rivals[slot]
                    after = following[state, other]
                    if after >= 0:
                        least = min(least, onward[turn + travel[layer, person, other], after])
                onward[turn, state] = own + least
