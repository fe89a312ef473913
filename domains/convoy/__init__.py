"""Truck sorting: the compound, the rules and the referee."""
