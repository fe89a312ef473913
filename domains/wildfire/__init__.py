"""A firefighting team against a spreading fire: the scenario, and the record of a run."""
