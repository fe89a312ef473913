"""Other processes and machines that take the jobs of a batch."""
