"""Parking by min-conflicts."""

from .driver import solve

__all__ = ["solve"]
