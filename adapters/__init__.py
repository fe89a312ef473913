"""The outside world: files, users' code, other processes and Numba."""
