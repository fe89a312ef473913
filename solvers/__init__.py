"""The solvers other than A*. The native ones and CP-SAT's never import each other."""
