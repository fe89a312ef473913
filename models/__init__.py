"""CP-SAT formulations: variables, named constraints and objectives. Nothing here runs a solver."""
