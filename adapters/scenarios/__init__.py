"""Scenarios as text: where they are found, and YAML in both directions."""
