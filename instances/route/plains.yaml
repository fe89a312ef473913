# Across 128 x 128 cells of rolling plains.
kind: route
terrain: {generate: plains, seed: 1, size: 128}
start: {row: 4, col: 4}
goal: {row: 123, col: 123}
