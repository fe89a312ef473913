"""Anderson's 13 fuel models (1982) and Scott and Burgan's 40 (2005), as Behave defines them, in US units."""

from typing import NamedTuple

_METRES_PER_CHAIN = 20.1
_POUNDS_A_SQUARE_FOOT = 2000 / 43_560  # in a ton an acre


class FuelModel(NamedTuple):
    depth: float  # feet
    extinction: float  # the moisture at which dead fuel stops burning
    dead_loads: tuple[float, float, float]  # pounds on a square foot, of 1-hour, 10-hour and 100-hour fuel
    live_loads: tuple[float, float]  # herbaceous and woody
    fine_ratio: float  # the 1-hour fuel's surface for its volume, in 1/feet
    line_chains: float  # the fireline that one person builds in an hour
    live_ratios: tuple[float, float] = (1500, 1500)
    heat: float = 8000  # Btu in a pound
    cures: bool = False  # whether herbaceous load turns dead as it dries: a dynamic model
    code: str = ""

    @property
    def line_metres_per_minute(self) -> float:
        return self.line_chains * _METRES_PER_CHAIN / 60


def _standard(
    code: str,
    depth: float,
    extinction: float,
    tons_an_acre: tuple[float, float, float, float, float],
    ratios: tuple[float, float, float],
    line_chains: float,
    heat: float = 8000,
) -> FuelModel:
    """One of Scott and Burgan's, all of whose herbs cure. The ratios are 1-hour, herbaceous and woody."""
    fine, medium, coarse, herb, woody = (tons * _POUNDS_A_SQUARE_FOOT for tons in tons_an_acre)
    dead, live = (fine, medium, coarse), (herb, woody)
    return FuelModel(depth, extinction, dead, live, ratios[0], line_chains, ratios[1:], heat, herb > 0, code)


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
    101: _standard("GR1", 0.4, 0.15, (0.1, 0, 0, 0.3, 0), (2200, 2000, 0), 4),
    102: _standard("GR2", 1, 0.15, (0.1, 0, 0, 1, 0), (2000, 1800, 0), 4),
    103: _standard("GR3", 2, 0.3, (0.1, 0.4, 0, 1.5, 0), (1500, 1300, 0), 0.7),
    104: _standard("GR4", 2, 0.15, (0.25, 0, 0, 1.9, 0), (2000, 1800, 0), 0.7),
    105: _standard("GR5", 1.5, 0.4, (0.4, 0, 0, 2.5, 0), (1800, 1600, 0), 0.7),
    106: _standard("GR6", 1.5, 0.4, (0.1, 0, 0, 3.4, 0), (2200, 2000, 0), 0.7, heat=9000),
    107: _standard("GR7", 3, 0.15, (1, 0, 0, 5.4, 0), (2000, 1800, 0), 0.7),
    108: _standard("GR8", 4, 0.3, (0.5, 1, 0, 7.3, 0), (1500, 1300, 0), 0.7),
    109: _standard("GR9", 5, 0.4, (1, 1, 0, 9, 0), (1800, 1600, 0), 0.7),
    121: _standard("GS1", 0.9, 0.15, (0.2, 0, 0, 0.5, 0.65), (2000, 1800, 1800), 3),
    122: _standard("GS2", 1.5, 0.15, (0.5, 0.5, 0, 0.6, 1), (2000, 1800, 1800), 3),
    123: _standard("GS3", 1.8, 0.4, (0.3, 0.25, 0, 1.45, 1.25), (1800, 1600, 1600), 0.7),
    124: _standard("GS4", 2.1, 0.4, (1.9, 0.3, 0.1, 3.4, 7.1), (1800, 1600, 1600), 0.7),
    141: _standard("SH1", 1, 0.15, (0.25, 0.25, 0, 0.15, 1.3), (2000, 1800, 1600), 0.7),
    142: _standard("SH2", 1, 0.15, (1.35, 2.4, 0.75, 0, 3.85), (2000, 0, 1600), 0.7),
    143: _standard("SH3", 2.4, 0.4, (0.45, 3, 0, 0, 6.2), (1600, 0, 1400), 0.7),
    144: _standard("SH4", 3, 0.3, (0.85, 1.15, 0.2, 0, 2.55), (2000, 0, 1600), 0.7),
    145: _standard("SH5", 6, 0.15, (3.6, 2.1, 0, 0, 2.9), (750, 0, 1600), 0.4),
    146: _standard("SH6", 2, 0.3, (2.9, 1.45, 0, 0, 1.4), (750, 0, 1600), 0.7),
    147: _standard("SH7", 6, 0.15, (3.5, 5.3, 2.2, 0, 3.4), (750, 0, 1600), 0.4),
    148: _standard("SH8", 3, 0.4, (2.05, 3.4, 0.85, 0, 4.35), (750, 0, 1600), 0.4),
    149: _standard("SH9", 4.4, 0.4, (4.5, 2.45, 0, 1.55, 7), (750, 1800, 1500), 0.4),
    161: _standard("TU1", 0.6, 0.2, (0.2, 0.9, 1.5, 0.2, 0.9), (2000, 1800, 1600), 2),
    162: _standard("TU2", 1, 0.3, (0.95, 1.8, 1.25, 0, 0.2), (2000, 0, 1600), 1),
    163: _standard("TU3", 1.3, 0.3, (1.1, 0.15, 0.25, 0.65, 1.1), (1800, 1600, 1400), 1),
    164: _standard("TU4", 0.5, 0.12, (4.5, 0, 0, 0, 2), (2300, 0, 2000), 1),
    165: _standard("TU5", 1, 0.25, (4, 4, 3, 0, 3), (1500, 0, 750), 1),
    181: _standard("TL1", 0.2, 0.3, (1, 2.2, 3.6, 0, 0), (2000, 0, 0), 2),
    182: _standard("TL2", 0.2, 0.25, (1.4, 2.3, 2.2, 0, 0), (2000, 0, 0), 2),
    183: _standard("TL3", 0.3, 0.2, (0.5, 2.2, 2.8, 0, 0), (2000, 0, 0), 2),
    184: _standard("TL4", 0.4, 0.25, (0.5, 1.5, 4.2, 0, 0), (2000, 0, 0), 2),
    185: _standard("TL5", 0.6, 0.25, (1.15, 2.5, 4.4, 0, 0), (2000, 0, 0), 2),
    186: _standard("TL6", 0.3, 0.25, (2.4, 1.2, 1.2, 0, 0), (2000, 0, 0), 2),
    187: _standard("TL7", 0.4, 0.25, (0.3, 1.4, 8.1, 0, 0), (2000, 0, 0), 1),
    188: _standard("TL8", 0.3, 0.35, (5.8, 1.4, 1.1, 0, 0), (1800, 0, 0), 2),
    189: _standard("TL9", 0.6, 0.35, (6.65, 3.3, 4.15, 0, 0), (1800, 0, 0), 2),
    201: _standard("SB1", 1, 0.25, (1.5, 3, 11, 0, 0), (2000, 0, 0), 1),
    202: _standard("SB2", 1, 0.25, (4.5, 4.25, 4, 0, 0), (2000, 0, 0), 1),
    203: _standard("SB3", 1.2, 0.25, (5.5, 2.75, 3, 0, 0), (2000, 0, 0), 1),
    204: _standard("SB4", 2.7, 0.25, (5.25, 3.5, 5.25, 0, 0), (2000, 0, 0), 0.4),
}
