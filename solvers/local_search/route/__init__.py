"""The baselines for crew routes: greedy search and simulated annealing."""
