"""Crew routes over terrain: the rules and the referee."""
