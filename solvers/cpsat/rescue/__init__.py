"""Rescue by CP-SAT. docs/rescue-cpsat.md has the two methods and why they are sound."""
