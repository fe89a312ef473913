"""What is particular to a rescue."""
