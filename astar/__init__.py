"""The native solvers: A* and its heuristics for each kind."""
