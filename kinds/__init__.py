"""The table of kinds. Each kind's row is in the module of its name."""

from . import convoy, parking, rescue, route, wildfire
from .row import Kind, Planning, Solver

__all__ = ["KINDS", "Kind", "Planning", "Solver"]

KINDS: dict[str, Kind] = {
    "rescue": rescue.KIND,
    "convoy": convoy.KIND,
    "parking": parking.KIND,
    "route": route.KIND,
    "wildfire": wildfire.KIND,
}
