"""`sweep`: one scenario under each combination of values for some of its keys."""
