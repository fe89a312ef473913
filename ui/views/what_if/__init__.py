"""A sweep over a scenario's keys, in figures, tables and words."""
