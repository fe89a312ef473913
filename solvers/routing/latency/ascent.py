"""Climbs a concave function by Shor's r-algorithm: subgradient steps in a space that it stretches as it goes.

One long route makes a master problem very degenerate, and this needs none. No proof rests on it.
"""

from collections.abc import Callable

import numpy as np

from ....adapters.kernel import Floats

_STRETCH = 3.0
_LONGER, _SHORTER = 1.2, 0.95  # a step: after several along one line, and after one that went too far
_MOST_STEPS = 30  # along one line


class Ascent:
    def __init__(self, start: Floats, step: float) -> None:
        self._point, self._step, self._space = start, step, np.eye(len(start))

    def climb(self, slope_at: Callable[[Floats], Floats], lines: int) -> None:
        """Along so many lines, or up to a point with no slope. A later call goes on from there."""
        slope = slope_at(self._point)
        for _ in range(lines):
            if not (seen := slope @ self._space).any():
                return
            direction, before = self._space @ _unit(seen), slope
            for steps in range(1, _MOST_STEPS):
                self._point = self._point + self._step * direction
                slope = slope_at(self._point)
                self._step *= _LONGER if steps % 2 == 0 else 1
                if slope @ direction <= 0:
                    break
            self._step *= _SHORTER if steps == 1 else 1
            if (ridge := (slope - before) @ self._space).any():
                self._space += (1 / _STRETCH - 1) * np.outer(self._space @ _unit(ridge), _unit(ridge))


def _unit(vector: Floats) -> Floats:
    return vector / float(np.linalg.norm(vector))
