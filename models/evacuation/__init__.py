"""The CP-SAT formulations of an evacuation."""
