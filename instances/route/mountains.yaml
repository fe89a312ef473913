# Across 128 x 128 cells of mountains, where cliffs bar the straight line.
kind: route
terrain: {generate: mountains, seed: 1, size: 128}
start: {row: 4, col: 4}
goal: {row: 123, col: 123}
