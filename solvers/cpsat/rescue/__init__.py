"""Forest-fire rescue by CP-SAT. docs/rescue-cpsat.md has the stages and why they are sound."""

from .plain import plain_model
from .stages import solve

__all__ = ["plain_model", "solve"]
