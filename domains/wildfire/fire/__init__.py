"""Surface fire: Rothermel spread, elliptical growth, and least travel time over the grid."""
