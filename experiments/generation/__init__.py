"""`generate`: seeded scenarios."""
