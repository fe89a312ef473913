# The mountains as a 32 x 32 pocket map, small enough for both solvers.
kind: route
terrain: {generate: mountains, seed: 1, size: 128}
resample: 4
start: {row: 4, col: 4}
goal: {row: 123, col: 123}
