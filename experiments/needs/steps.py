"""The rows of a table, at figures that are round in minutes too."""

from itertools import count

_MOST_STEPS = 12
_ROUND_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300)


def round_steps(last: int) -> range:
    """From 0 to the first that reaches `last`."""
    steps = (step * 600**power for power in count() for step in _ROUND_STEPS)
    step = next(step for step in steps if step * _MOST_STEPS >= last)
    return range(0, last + step, step)
