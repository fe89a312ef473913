"""Bounds for a town that is too large for a tree, or whose clock is too fine, from a coarser picture of it.

Its size depends on neither. docs/evacuation-solvers.md gives the argument.
"""
