"""Bounds and proofs with no table by turn, so that their cost does not depend on the fineness of the clock.

Where each turn of a wait costs the same, a route's cost is the sum of its legs, each times the weight that
is still to come. docs/evacuation-solvers.md gives the arguments.
"""
