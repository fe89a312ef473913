"""The files that we write."""
