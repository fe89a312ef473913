"""A planner whose answers two independent solvers prove."""
