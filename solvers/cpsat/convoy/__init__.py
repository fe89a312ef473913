"""Truck sorting by CP-SAT. docs/puzzles.md has the model and why its proof holds."""

from .lengths import plain_model, solve

__all__ = ["plain_model", "solve"]
