"""Forest-fire rescue in layers that share their pickups: the cell-by-turn grid, and the coarser routes."""
