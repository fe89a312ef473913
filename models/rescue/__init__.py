"""Rescue in layers that share their pickups: the traffic on each place and turn, and the coarser routes."""
