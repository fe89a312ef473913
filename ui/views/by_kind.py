"""The table of views. Each kind's is in the module of its name."""

from . import convoy, parking, rescue, route
from .view import View

__all__ = ["VIEWS", "View"]

VIEWS: dict[str, View] = {
    "rescue": rescue.VIEW,
    "convoy": convoy.VIEW,
    "parking": parking.VIEW,
    "route": route.VIEW,
}
