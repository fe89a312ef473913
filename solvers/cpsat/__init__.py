"""Runs CP-SAT: the engine, and each kind's stages and horizon proof."""
