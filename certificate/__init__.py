"""Checks a certificate of emberplan. It stands alone: see SPECIFICATION.md, and read in this order.

reading.py      takes nothing in the file on trust
network.py      what both kinds have in common: people, trucks and driving times
rescue.py       the rules of a rescue, and traffic.py its collisions
evacuation.py   the rules of an evacuation
claims.py       what has to be ruled out
windows.py      what follows from a branch's windows alone
steps.py        follows a proof
pricing.py      the bound from prices; labelling.py finds the routes that it needs
"""

from .claims import check, strongest_claim
from .effort import Effort, Exhausted
from .reading import Unproved, Unreadable, read

__all__ = ["Effort", "Exhausted", "Unproved", "Unreadable", "check", "read", "strongest_claim"]
