"""Vector map files and their coordinate systems. All but `files` need the extra `geo`."""
