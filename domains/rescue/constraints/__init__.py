"""The constraints that a scenario may declare, one to a file."""
