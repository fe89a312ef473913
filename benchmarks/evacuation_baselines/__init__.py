"""Two peers. They get our table of driving times, and start from the same greedy plan."""
