"""`verify`, `grade` and `check --answers`: holds other people's answers against ours."""
