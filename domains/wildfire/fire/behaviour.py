"""How fire behaves on each cell: an ellipse whose rear focus is the point that it spreads from."""

import math
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

import numpy as np

from ....adapters.kernel import Floats
from ....core.terrain import Cell
from ..rules import NO_FUEL, Weather, WildfireProblem
from .fuels import FUEL_MODELS
from .rothermel import FuelBed

_METRES_PER_FOOT = 0.3048
_FEET_A_MINUTE_PER_MPH = 88
_TEN_METRES_OVER_TWENTY_FEET = 1.15  # of the wind's speed
_MOST_LENGTH_FOR_BREADTH = 8
FLAME_EXPONENT = 0.46  # Byram's: flame length grows as this power of the rate

# The layers of `Behaviour.cells`. Directions point down the rows and along the columns.
RATE, ECCENTRICITY, HEADING_DOWN, HEADING_RIGHT, SLOPE_DOWN, SLOPE_RIGHT, FLAME = range(7)


@dataclass(frozen=True, eq=False)
class Behaviour:
    """By row, column and layer. The head's RATE is in metres a minute along the ground; FLAME in metres."""

    cells: Floats
    since: float = 0.0  # the minute at which its wind began
    # Fires on the same ground share what each wind does, for as long as one of them needs it.
    _by_wind: "WeakValueDictionary[float, Behaviour]" = field(default_factory=WeakValueDictionary)

    @staticmethod
    def of(problem: WildfireProblem, minute: float = 0.0) -> "Behaviour":
        weather, heights = problem.weather.at(minute), problem.terrain.heights.astype(np.float64)
        cells = np.zeros((*heights.shape, 7))
        cells[..., SLOPE_DOWN] = _gradient(heights, problem.terrain.cell_height)
        cells[..., SLOPE_RIGHT] = _gradient(heights.T, problem.cell_width).T
        listed = cells.reshape(-1, 7)
        for number in set(np.flatnonzero(np.bincount(problem.fuel.ravel())).tolist()) - {NO_FUEL}:
            bed = FuelBed.of(FUEL_MODELS[number], weather.moisture)
            here = np.flatnonzero(problem.fuel == number)
            uphill = listed[here, SLOPE_DOWN : SLOPE_RIGHT + 1]
            wind = _midflame_wind(weather, FUEL_MODELS[number].depth)
            wind_factor = bed.wind_coefficient * (wind * 60 / _METRES_PER_FOOT) ** bed.wind_exponent
            push = bed.slope_coefficient * np.hypot(*uphill.T)[:, np.newaxis] * uphill
            push += wind_factor * np.array(weather.downwind)
            factor = np.hypot(*push.T)
            heading = np.arctan2(*push.T)
            listed[here, HEADING_DOWN], listed[here, HEADING_RIGHT] = np.sin(heading), np.cos(heading)

            # The wind that alone would push as hard as wind and slope together.
            effective_wind = (factor / bed.wind_coefficient) ** (1 / bed.wind_exponent)
            if weather.wind_limit:
                effective_wind = np.minimum(effective_wind, 0.9 * bed.reaction_intensity)
            rate = bed.calm_rate * (1 + bed.wind_coefficient * effective_wind**bed.wind_exponent)
            elongation = np.minimum(
                1 + 0.25 * effective_wind / _FEET_A_MINUTE_PER_MPH, _MOST_LENGTH_FOR_BREADTH
            )
            intensity = bed.reaction_intensity * bed.residence_minutes * rate / 60
            listed[here, RATE] = rate * _METRES_PER_FOOT
            listed[here, ECCENTRICITY] = np.sqrt(1 - elongation**-2.0)
            listed[here, FLAME] = 0.45 * intensity**FLAME_EXPONENT * _METRES_PER_FOOT
        return Behaviour(cells, weather.since)

    def at(self, problem: WildfireProblem, minute: float) -> "Behaviour":
        """Of the same problem, under the wind of that minute."""
        since = problem.weather.at(minute).since
        if since == self.since:
            return self
        if (found := self._by_wind.get(since)) is None:
            found = Behaviour(Behaviour.of(problem, since).cells, since, self._by_wind)
            self._by_wind[since] = found
        return found

    def front(self, cell: Cell, normal: tuple[float, float]) -> tuple[float, float]:
        """The rate and the flame length of a front that faces this way, given as a unit vector."""
        rate, eccentricity, down, right, _, _, flame = self.cells[cell].tolist()
        ahead = down * normal[0] + right * normal[1]
        reach = eccentricity * ahead + math.sqrt(1 - eccentricity**2 * max(0, 1 - ahead**2))
        share = reach / (1 + eccentricity)
        return rate * share, flame * share**FLAME_EXPONENT


def _midflame_wind(weather: Weather, depth: float) -> float:
    """Over a fuel bed this many feet deep, by Albini and Baughman's profile (1979) for unsheltered fuel."""
    if weather.wind_height == "midflame":
        return weather.wind_speed
    at_twenty_feet = weather.wind_speed / (
        _TEN_METRES_OVER_TWENTY_FEET if weather.wind_height == "10 m" else 1
    )
    return at_twenty_feet * (weather.wind_adjustment or 1.83 / math.log((20 + 0.36 * depth) / (0.13 * depth)))


def _gradient(heights: Floats, spacing: float) -> Floats:
    """Down the rows: the mean of the slopes on either side, as far as they are known."""
    slopes = np.diff(heights, axis=0, prepend=np.nan, append=np.nan) / spacing
    either_side = np.stack((slopes[:-1], slopes[1:]))
    gradient: Floats = np.nansum(either_side, axis=0) / np.maximum(np.isfinite(either_side).sum(axis=0), 1)
    return gradient
