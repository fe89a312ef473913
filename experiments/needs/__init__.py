"""The fewest trucks and the latest start of an evacuation, by solving variants of it."""
