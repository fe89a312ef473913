"""The one table of kinds. Each row lies in a module of its own, which is imported on first use."""

from ..core.deferred import DeferredTable
from .row import CPSAT, Kind, Method, Planning

__all__ = ["CPSAT", "KINDS", "Kind", "Method", "Planning"]


def _rescue() -> Kind:
    from .rescue import KIND

    return KIND


def _convoy() -> Kind:
    from .convoy import KIND

    return KIND


def _parking() -> Kind:
    from .parking import KIND

    return KIND


def _route() -> Kind:
    from .route import KIND

    return KIND


def _wildfire() -> Kind:
    from .wildfire import KIND

    return KIND


def _evacuation() -> Kind:
    from .evacuation import KIND

    return KIND


KINDS = DeferredTable(
    rescue=_rescue, convoy=_convoy, parking=_parking, route=_route, wildfire=_wildfire, evacuation=_evacuation
)
