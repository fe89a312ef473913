"""Parking: N confusion-causing vehicles (CCVs) on N x N cells, no two of them in line."""
