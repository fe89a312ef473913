"""A folder for each kind: its schema, rules, referee and generator."""
