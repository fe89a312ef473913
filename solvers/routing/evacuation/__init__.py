"""What is particular to an evacuation."""
