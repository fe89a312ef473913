"""The core of the method `staged`, for both kinds. It ignores collisions."""
