"""`horizon`: one scenario at one horizon after another."""
