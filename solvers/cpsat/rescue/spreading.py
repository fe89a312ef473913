"""Breadth-first search."""

from ....adapters.kernel import Ints, Kernel, SmallInts


@Kernel
def spread(
    distances: SmallInts, far: int, queue: SmallInts, count: int, moves: SmallInts, closes: Ints
) -> None:
    """The first `count` places of the queue have their distances. Fill in those that are still `far`.

    A place is entered only before it closes. `moves` is padded with negative numbers.
    """
    head = 0
    while head < count:
        here = queue[head]
        head += 1
        for end in moves[here]:
            if end >= 0 and distances[end] == far and distances[here] + 1 < closes[end]:
                distances[end] = distances[here] + 1
                queue[count] = end
                count += 1
