"""The pages that play on shaded relief: a route, and a wildfire run."""
