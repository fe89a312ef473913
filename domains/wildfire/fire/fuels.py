"""Anderson's 13 fuel models (USDA Forest Service, 1982), as the Behave system defines them, in US units."""

from typing import NamedTuple

_METRES_PER_CHAIN = 20.1


class FuelModel(NamedTuple):
    depth: float  # feet
    extinction: float  # the moisture at which dead fuel stops burning
    dead_loads: tuple[float, float, float]  # pounds on a square foot, of 1-hour, 10-hour and 100-hour fuel
    live_loads: tuple[float, float]  # herbaceous and woody
    fine_ratio: float  # the 1-hour fuel's surface for its volume, in 1/feet
    line_chains: float  # the fireline that one person builds in an hour

    @property
    def line_metres_per_minute(self) -> float:
        return self.line_chains * _METRES_PER_CHAIN / 60


FUEL_MODELS = {
    1: FuelModel(1.0, 0.12, (0.034, 0, 0), (0, 0), 3500, 4),
    2: FuelModel(1.0, 0.15, (0.092, 0.046, 0.023), (0.023, 0), 3000, 3),
    3: FuelModel(2.5, 0.25, (0.138, 0, 0), (0, 0), 1500, 0.7),
    4: FuelModel(6.0, 0.20, (0.230, 0.184, 0.092), (0, 0.230), 2000, 0.4),
    5: FuelModel(2.0, 0.20, (0.046, 0.023, 0), (0, 0.092), 2000, 0.7),
    6: FuelModel(2.5, 0.25, (0.069, 0.115, 0.092), (0, 0), 1750, 0.7),
    7: FuelModel(2.5, 0.40, (0.052, 0.086, 0.069), (0, 0.017), 1750, 0.7),
    8: FuelModel(0.2, 0.30, (0.069, 0.046, 0.115), (0, 0), 2000, 2),
    9: FuelModel(0.2, 0.25, (0.134, 0.019, 0.007), (0, 0), 2500, 2),
    10: FuelModel(1.0, 0.25, (0.138, 0.092, 0.230), (0, 0.092), 2000, 1),
    11: FuelModel(1.0, 0.15, (0.069, 0.207, 0.253), (0, 0), 1500, 1),
    12: FuelModel(2.3, 0.20, (0.184, 0.644, 0.759), (0, 0), 1500, 1),
    13: FuelModel(3.0, 0.25, (0.322, 1.058, 1.288), (0, 0), 1500, 0.4),
}
