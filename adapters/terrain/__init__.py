"""Terrain from the outside: rasters, maps, places on them, and the files of routes."""
