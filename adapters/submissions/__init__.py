"""What people hand in to be marked, and the feedback that they get."""
