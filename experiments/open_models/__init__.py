"""A scenario's whole model, opened to a user's constraints or written for another solver."""
