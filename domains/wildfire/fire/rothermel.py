"""Rothermel's surface fire model (1972), with Albini's changes (1976). In feet, pounds and minutes."""

import math
from bisect import bisect
from dataclasses import dataclass
from typing import NamedTuple

from ..rules import Moisture
from .fuels import FuelModel

_DENSITY = 32  # of a particle
_MINERAL_SHARE, _EFFECTIVE_MINERAL_SHARE = 0.0555, 0.01
_RATIO_10H, _RATIO_100H = 109, 30
_SIZE_CLASSES = (16, 48, 96, 192, 1200)  # the ratios at which they part


class _Particle(NamedTuple):
    load: float
    ratio: float  # surface for volume
    moisture: float

    @property
    def surface(self) -> float:
        return self.load * self.ratio

    @property
    def size_class(self) -> int:
        return bisect(_SIZE_CLASSES, self.ratio)


@dataclass(frozen=True)
class FuelBed:
    """How one fuel burns at one moisture. Wind and slope multiply `calm_rate` by 1 + their factors."""

    calm_rate: float
    reaction_intensity: float
    residence_minutes: float
    slope_coefficient: float  # the slope's factor is this, times the slope squared
    wind_coefficient: float  # the wind's factor is this, times its speed to the power below
    wind_exponent: float

    @staticmethod
    def of(model: FuelModel, moisture: Moisture) -> "FuelBed":
        dead_ratios = (model.fine_ratio, _RATIO_10H, _RATIO_100H)
        dead_moistures = (moisture.dead_1h, moisture.dead_10h, moisture.dead_100h)
        dead = list(map(_Particle, model.dead_loads, dead_ratios, dead_moistures))
        herb, woody = model.live_loads
        if cured := herb * _cured_share(moisture.live_herb) * model.cures:
            dead.append(_Particle(cured, model.live_ratios[0], moisture.dead_1h))
        live_moistures = (moisture.live_herb, moisture.live_woody)
        live = list(map(_Particle, (herb - cured, woody), model.live_ratios, live_moistures))
        live = [particle for particle in live if particle.load]
        everything = dead + live

        ratio = _by_surface(everything, [particle.ratio for particle in everything])
        bulk_density = sum(particle.load for particle in everything) / model.depth
        packing = bulk_density / _DENSITY
        relative_packing = packing / (3.348 * ratio**-0.8189)
        shape = 133 * ratio**-0.7913
        velocity = ratio**1.5 / (495 + 0.0594 * ratio**1.5)
        velocity *= relative_packing**shape * math.exp(shape * (1 - relative_packing))

        # Loads add within a size class, and a model's live fuels are all of one.
        class_loads = [sum(each.load for each in dead if each.size_class == own.size_class) for own in dead]
        burning_load = _by_surface(dead, class_loads) * _damping(dead, model.extinction)
        if live:
            extinction = _live_extinction(dead, live, model.extinction)
            burning_load += sum(particle.load for particle in live) * _damping(live, extinction)
        mineral_damping = 0.174 * _EFFECTIVE_MINERAL_SHARE**-0.19
        intensity = velocity * burning_load * (1 - _MINERAL_SHARE) * model.heat * mineral_damping

        flux_share = math.exp((0.792 + 0.681 * ratio**0.5) * (packing + 0.1)) / (192 + 0.2595 * ratio)
        to_ignite = [math.exp(-138 / each.ratio) * (250 + 1116 * each.moisture) for each in everything]
        return FuelBed(
            calm_rate=intensity * flux_share / (bulk_density * _by_surface(everything, to_ignite)),
            reaction_intensity=intensity,
            residence_minutes=384 / ratio,
            slope_coefficient=5.275 * packing**-0.3,
            wind_coefficient=7.47
            * math.exp(-0.133 * ratio**0.55)
            * relative_packing ** (-0.715 * math.exp(-3.59e-4 * ratio)),
            wind_exponent=0.02526 * ratio**0.54,
        )


def _cured_share(herb_moisture: float) -> float:
    """All at 30% moisture and none at 120%, on the line between them as Behave rounds it."""
    if herb_moisture < 0.3:
        return 1.0
    return 1.333 - 1.11 * herb_moisture if herb_moisture <= 1.2 else 0.0


def _by_surface(particles: list[_Particle], values: list[float]) -> float:
    weighted = sum(particle.surface * value for particle, value in zip(particles, values, strict=True))
    return weighted / sum(particle.surface for particle in particles)


def _damping(particles: list[_Particle], extinction: float) -> float:
    wetness = _by_surface(particles, [particle.moisture for particle in particles]) / extinction
    return 0.0 if wetness >= 1 else 1 - 2.59 * wetness + 5.11 * wetness**2 - 3.52 * wetness**3


def _live_extinction(dead: list[_Particle], live: list[_Particle], dead_extinction: float) -> float:
    """Live fuel burns wetter when there is much dry, fine dead fuel to heat it."""
    fine_dead = [particle.load * math.exp(-138 / particle.ratio) for particle in dead]
    fine_live = sum(particle.load * math.exp(-500 / particle.ratio) for particle in live)
    water = sum(load * particle.moisture for load, particle in zip(fine_dead, dead, strict=True))
    dryness = 1 - water / sum(fine_dead) / dead_extinction
    return max(2.9 * sum(fine_dead) / fine_live * dryness - 0.226, dead_extinction)
