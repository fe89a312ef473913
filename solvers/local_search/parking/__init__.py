"""Parking by min-conflicts."""

from .driver import solve, warm_up

__all__ = ["solve", "warm_up"]
