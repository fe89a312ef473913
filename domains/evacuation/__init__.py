"""Evacuation: trucks with few seats fetch groups over roads that a fire closes."""
