"""The legs that routing goes by are the task's own."""

from ...domains.legs import LATER, TAKES, UNTIL, Legs, arrival

__all__ = ["LATER", "TAKES", "UNTIL", "Legs", "arrival"]
