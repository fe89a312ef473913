"""Sweeps, comparisons, campaigns, grading and audits. They print nothing."""
