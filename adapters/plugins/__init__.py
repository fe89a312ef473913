"""Users' heuristics and constraints, as Python code or as programs."""
