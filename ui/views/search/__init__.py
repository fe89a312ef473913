"""A recorded search as a table, a page, and a few lines for the terminal."""
