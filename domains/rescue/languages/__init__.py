"""The rescue task in modelling languages, and the way back from their solvers."""
